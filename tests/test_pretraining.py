import logging
import random
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import torch
from cldfbench.__main__ import main

from lingpy_cogtran import InputError, Options, create_method
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.learning.corpus import Source, split_corpus
from lingpy_cogtran.learning.model_files import read_file
from lingpy_cogtran.learning.pretraining import Schedule, pretrain
from lingpy_cogtran.methods.cogtran.network.transformer import Shape
from lingpy_cogtran.methods.cogtran.network.weights import read_checkpoint
from lingpy_cogtran.methods.cogtran.training.curriculum import Episodes
from lingpy_cogtran.methods.cogtran.training.episodes import draw_examples
from lingpy_cogtran.methods.published.masked_words import MaskedWords
from lingpy_cogtran.simulation import EXAMPLE_PROTO, example_family
from lingpy_cogtran.simulation.families import draw_lexicon, simulate_family

SMALL = Shape(width=16, layers=2, heads=2, recalls=1)


def simulate(seed):
    rng = random.Random(seed)
    return simulate_family(draw_lexicon(80, rng), 3, rng)


def write_table(path, family):
    rows = [
        [s.id, *(" ".join(s.reflexes[x].sounds) if x in s.reflexes else "" for x in family.languages)]
        for s in family.sets
    ]
    path.write_text(
        "".join("\t".join(row) + "\n" for row in [["COGID", *family.languages], *rows]), encoding="utf-8"
    )
    return str(path)


def test_pretraining_from_scratch_serves_a_new_family(tmp_path):
    lines, sources = [], [Source(simulate(seed)) for seed in range(3)]
    schedule = Schedule(60, rate=0.01, simulated=0, interval=20)
    episodes = Episodes(sources, [Source(example_family())], schedule, Options(), SMALL)
    pretrain(episodes, tmp_path / "weights", Options(), lines.append)
    losses = [float(line.split()[-1]) for line in lines]
    assert losses[-1] < 0.9 * losses[0]
    family = example_family(3)
    method = create_method(Options(effort="fast", pretrained=tmp_path / "weights")).fit(family)
    predictions = method.predict([s.query(EXAMPLE_PROTO) for s in family.sets])
    assert (
        sum(
            p.sounds == s.reflexes[EXAMPLE_PROTO].sounds
            for p, s in zip(predictions, family.sets, strict=True)
        )
        > 90
    )


@pytest.mark.parametrize(
    "method, curriculum, jobs",
    [("cogtran", partial(Episodes, shape=SMALL), jobs) for jobs in (None, 2)]
    + [("cogtran-tiny", MaskedWords, 1)],
)
def test_a_killed_run_resumes_to_the_same_weights(tmp_path, method, curriculum, jobs):
    def run(name, report, steps=4):
        options = Options(method, device="cpu")
        lessons = curriculum([Source(simulate(0))], [], Schedule(steps, interval=2, jobs=jobs), options)
        pretrain(lessons, tmp_path / name, options, report)
        return read_file(tmp_path / name)[1]

    def kill(line):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run("resumed", kill)
    with pytest.raises(InputError, match="other datasets or settings"):
        run("resumed", print, steps=9)
    lines = []
    resumed, whole = run("resumed", lines.append), run("whole", print)
    assert lines[0].startswith("Resuming at step 2")
    assert all(torch.equal(resumed[name], whole[name]) for name in whole)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed", "whole"]


def test_two_processes_learn_together_and_resume_after_one_is_killed(tmp_path):
    def run(*death):
        torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
        worker = [Path(__file__).with_name("torchrun_worker.py"), tmp_path, *death]
        return subprocess.run(
            [*torchrun, "--nproc-per-node=2", *worker], capture_output=True, text=True, timeout=120
        )

    killed = run("15")
    assert killed.returncode and not (tmp_path / "weights").exists()
    resumed = run()
    assert resumed.stdout.startswith("Resuming at step 10"), killed.stderr + resumed.stderr
    assert float(resumed.stdout.split()[-1]) < 0.8 * float(killed.stdout.split()[-1])
    assert torch.equal(torch.load(tmp_path / "worker0"), torch.load(tmp_path / "worker1"))


def test_a_small_round_has_the_given_share_of_simulated_examples(monkeypatch):
    real = Source(simulate(0))
    monkeypatch.setattr(
        "lingpy_cogtran.methods.cogtran.training.episodes.iter_episode",
        lambda source, *_: [source is real] * 48,
    )
    assert draw_examples([real], [1], 100, 0.3, None, random.Random(0)).count(False) == 30


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_step_gets_a_batch_of_its_own_of_the_given_size(jobs):
    schedule = Schedule(interval=3, batch_size=5, jobs=jobs)
    episodes = Episodes([Source(simulate(0))], [], schedule, Options(), SMALL)
    batches = list(episodes.iter_batches(range(3, 10), torch.device("cpu")))
    assert [len(batch.cells) for batch in batches] == [5] * 7
    assert len({batch.matches.numpy().tobytes() for batch in batches}) == 7


@pytest.mark.parametrize(
    "name, value",
    [("steps", 0), ("rate", float("nan")), ("batch_size", 5000), ("jobs", -1), ("simulated", 2)],
)
def test_a_setting_out_of_range_is_named(name, value):
    with pytest.raises(InputError, match=f"--{name.replace('_', '-')} is {value}"):
        Schedule(**{name: value})


def test_the_command_holds_a_family_out_and_continues_from_given_weights(tmp_path, capsys):
    tables = [write_table(tmp_path / f"family{seed}.tsv", simulate(seed)) for seed in range(3)]
    arguments = ["--output", str(tmp_path / "weights"), "--steps", "2", "--pretrained", "shipped"]
    assert not main(["--no-config", "cogtran.pretrain", *tables, *arguments], log=logging.getLogger(__name__))
    assert "held-out loss" in capsys.readouterr().out
    corpus = read_checkpoint(tmp_path / "weights").corpus
    assert sum(name.startswith("family") for name in corpus) == 2 and "tuled" in corpus
    assert (
        main(
            ["--no-config", "cogtran.pretrain", *tables, "--output", tables[0]],
            log=logging.getLogger(__name__),
        )
        == 1
    )
    assert "no model of ours" in capsys.readouterr().err


def test_no_family_is_both_trained_and_validated_on():
    example = read_dataset("example")
    with pytest.raises(InputError, match="held out"):
        split_corpus([example], [example])


def test_the_shipped_weights_are_small_and_from_permitted_data_only(shared):
    from lingpy_cogtran.methods.cogtran.network.weights import SHIPPED

    rows = [
        line.split("\t") for line in (shared / "cldf" / "INDEX.tsv").read_text(encoding="utf-8").splitlines()
    ]
    permitted = {row[0] for row in rows if row[rows[0].index("PRETRAIN")] == "yes"}
    dictionaries = (shared / "dictionaries" / "README.md").read_text(encoding="utf-8")
    permitted |= set(re.findall(r"^\| `(\w+)` \|.*\| yes \|", dictionaries, re.MULTILINE))
    assert set() < set(read_checkpoint(SHIPPED).corpus) <= permitted
    assert SHIPPED.stat().st_size < 8_000_000
