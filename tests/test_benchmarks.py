import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from made_up_tables import LANGUAGES, ROWS, write_sigtyp, write_table

from benchmarks import papers, store
from benchmarks.__main__ import get_parser, run
from benchmarks.suites import SUITES, list_jobs
from lingpy_cogtran import Options
from lingpy_cogtran.evaluation.trials import Answer, Outcome
from lingpy_cogtran.learning.model_files import read_file

PROTO = LANGUAGES[-1]


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data"
    for family, size in (("Large", 30), ("Small", 20)):
        write_table(folder / "reconstruction" / family / "cognates.tsv", dict(enumerate(ROWS[:size])))
        (folder / "reconstruction" / family / "folds.tsv").write_text(
            "PROPORTION\tFOLD\tTEST_COGIDS\n0.1\t1\t1 2\n0.1\t2\t3 4\n0.5\t1\t1 2 3 4\n0.8\t1\t1 2 3 4 5\n"
        )
    write_sigtyp(folder / "sigtyp2022/data/simulated")
    for name, part in (("train", range(20)), ("dev", range(20, 23)), ("test", range(23, 27))):
        write_table(folder / "wikihan" / f"{name}.tsv", {i: ROWS[i] for i in part})
    (folder / "published.tsv").write_text(
        "BENCHMARK\tPROPORTION\tDATASET\tSYSTEM\tED\tNED\tBCUBED\n"
        "reconstruction\t0.1\tLarge\tMade-up\t1\t0.2\t0.7\nreconstruction\t0.1\tSmall\tMade-up\t2\t0.4\t0.5\n"
    )
    return folder


@pytest.fixture
def benchmark(data, tmp_path):
    places = ["--data", str(data), "--results", str(tmp_path / "results")]
    return lambda line, *more: run(get_parser().parse_args([*line.split(), *map(str, more), *places]))


@pytest.fixture
def trials(monkeypatch):
    """The trials that were run, by a stand-in that misses one sound per word in the larger family."""
    seen = []

    def run_trial(trial, options):
        seen.append(trial)
        extra = ("x",) * (len(trial.family.sets) > 20)
        answers = [
            Answer(q.id, PROTO, q.gold, (q.gold + extra,), 0.9, 1 + i) for i, q in enumerate(trial.questions)
        ]
        return Outcome(answers, [], 1.0)

    monkeypatch.setattr(store, "run_trial", run_trial)
    return seen


def get_trial(name, data, setting):
    return SUITES[name].get_trial(list_jobs(name, data, [setting])[0])


def get_rows(text):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines() if "|" in line]


def test_reconstruction_hides_only_the_tested_proto_forms(data):
    trial = get_trial("reconstruction", data, 0.1)
    assert len(trial.family.sets) == 30
    assert {s.id for s in trial.family.sets if PROTO not in s.reflexes} == {"1", "2"}
    assert {q.query.cogid: " ".join(q.gold) for q in trial.questions} == {
        "1": ROWS[1][PROTO],
        "2": ROWS[2][PROTO],
    }
    assert not any(PROTO in q.query.words for q in trial.questions)


def test_one_witness_cuts_the_test_sets_alone(data):
    trial = get_trial("one-witness", data, 0.5)
    single = {s.id: s.query(PROTO) for s in trial.family.sets if len(s.words) == 1}
    assert single == {question.id: question.query for question in trial.questions}
    assert sorted(single) == list("1234") and all(query.words for query in single.values())


def test_the_curve_adds_proto_forms_and_keeps_its_test(data):
    points = [get_trial("curve", data, given) for given in (0, 5, 10)]
    none, five, ten = ({s.id for s in point.family.sets if PROTO in s.reflexes} for point in points)
    assert (len(none), len(five), len(ten)) == (0, 5, 10)
    assert five < ten and ten.isdisjoint("1234")
    assert points[0].questions == points[2].questions


@pytest.mark.parametrize(
    "name, setting, size", [("wikihan", 0, 20), ("wikihan-dev", 0, 20), ("sigtyp-dev", 0.1, 30)]
)
def test_no_test_row_enters_the_family(data, name, setting, size):
    trial = get_trial(name, data, setting)
    assert {s.id for s in trial.family.sets} == set(map(str, range(size)))
    assert {question.query.cogid for question in trial.questions} == {None}


def test_the_table_stands_beside_the_published_and_counts_folds(benchmark, trials, tmp_path, capsys):
    page = tmp_path / "page.md"
    page.write_text("Top\n<!-- begin reconstruction svm -->\nold\n<!-- end reconstruction svm -->\nEnd\n")
    assert benchmark("reconstruction --method svm --proportions 0.1 --folds 1") == 0
    assert [len(trial.family.sets) for trial in trials] == [30, 20]  # the longest first
    assert benchmark("reconstruction --method svm --proportions 0.1 --families Large") == 0
    assert benchmark("reconstruction --method svm --stored --write", page) == 0
    assert len(trials) == 3
    text = page.read_text()
    assert text.startswith("Top\n<!--") and text.endswith("-->\nEnd\n") and "\nold" not in text
    header, _, *rows = get_rows(text)
    assert header == ["Family", "svm (folds)", "Made-up"]
    assert [(name, ours.split()[0], ours.partition("(")[2], theirs) for name, ours, theirs in rows] == [
        ("Large", "1.000", "2)", "1.000 / .200 / .700"),
        ("Small", ".000", "1)", "2.000 / .400 / .500"),
        ("**Mean of 2**", ".500", "1 to 2)", "1.500 / .300 / .600"),
    ]


def test_a_result_serves_only_its_own_weights_options_and_data(benchmark, trials, data, tmp_path):
    def count_runs(*more):
        trials.clear()
        assert benchmark("wikihan-dev --pretrained", weights, *more) == 0
        return len(trials)

    weights = tmp_path / "weights.safetensors"
    weights.write_text("one")
    assert [count_runs(), count_runs(), count_runs("--effort", "fast"), count_runs("--seed", 1)] == [
        1,
        0,
        1,
        1,
    ]
    weights.write_text("two")
    assert [count_runs(), count_runs()] == [1, 0]
    write_table(data / "wikihan/dev.tsv", {40: ROWS[40]})
    assert count_runs() == 1


def test_a_result_of_other_code_must_be_asked_for(trials, data, tmp_path):
    (job,), old = list_jobs("wikihan", data), store.Store.open(tmp_path, Options("svm"))
    old.run(job)
    new = replace(old, code="other")
    assert new.load(job) is None
    assert new.load(job, any_code=True) == store.run_trial(trials[0], None)


def test_calibration_comes_from_stored_results(benchmark, trials, tmp_path, capsys):
    assert benchmark("calibration reconstruction") == 1
    assert benchmark("reconstruction --proportions 0.1") == 0
    capsys.readouterr()
    assert benchmark("calibration reconstruction --plot", tmp_path / "plot.svg") == 0
    last = get_rows(capsys.readouterr().out)[-1]
    assert " ".join(last[2:]) == "8 0.900 0.500 0.400 4 0.900 0.500 0.400"
    assert "one witness (ECE 0.400)" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(
    "line", ["sigtyp-dev --proportions 0.1", "wikihan", "curve --given 0 5 --families Small"]
)
def test_a_real_method_runs_and_its_answers_are_kept(benchmark, tmp_path, capsys, line):
    assert benchmark(line, "--method", "svm") == 0
    record = json.loads(next((tmp_path / "results").rglob("*.json")).read_bytes())
    assert record["seconds"] > 0
    assert {" ".join(answer["gold"]) for answer in record["answers"]} < {
        w for row in ROWS for w in row.values()
    }
    assert get_rows(capsys.readouterr().out)[2][0] in ("simulated", "svm", "Small")


def test_exchanges_come_from_stored_results(benchmark, capsys):
    assert benchmark("curve --given 0 5 --families Small --method svm") == 0
    capsys.readouterr()
    assert benchmark("exchanges curve --method svm") == 0
    shares = [float(row[2].rstrip("%")) for row in get_rows(capsys.readouterr().out)[2:]]
    assert sum(shares) == pytest.approx(100, abs=1)


@pytest.mark.parametrize(
    "line, message",
    [
        ("reconstruction --families Tiny", "choose from Large, Small"),
        ("reconstruction --proportions 0.3", "no test at 0.3"),
        ("curve --given -1", "whole number"),
        ("sigtyp", "--data"),
    ],
)
def test_a_bad_request_is_refused_before_any_run(benchmark, trials, capsys, line, message):
    assert benchmark(line) == 1
    assert message in capsys.readouterr().err
    assert not trials


def test_families_can_share_one_fit(benchmark, trials, capsys):
    assert benchmark("reconstruction --proportions 0.1 --folds 1 --together") == 0
    (trial,) = trials
    assert len({s.id for s in trial.family.sets}) == 50
    assert {s.id for s in trial.family.sets if PROTO not in s.reflexes} == {
        q.query.cogid for q in trial.questions
    }
    assert [row[0] for row in get_rows(capsys.readouterr().out)[2:4]] == ["Large", "Small"]
    assert benchmark("reconstruction --proportions 0.1 --folds 1 --together --families Small") == 0
    assert len(trials) == 2  # a model of other families is another result


def test_the_papers_protocol_runs_and_pretrains_on_no_proto_form(data, tmp_path, trials):
    for proportion in ("0.10", "0.20", "0.30", "0.40", "0.50"):
        for table in (data / "sigtyp2022/data/simulated").glob("*-0.10.tsv"):
            copy = data / "sigtyp2022/data-surprise/simulated" / table.name.replace("0.10", proportion)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(table.read_bytes())
    line = f"--data {data} --results {tmp_path / 'results'} --epochs 0.01"
    assert papers.run(papers.get_parser().parse_args(line.split())) == 0
    vocabulary = read_file(next(tmp_path.glob("results/*.safetensors")))[0]["vocabulary"]
    assert f"<{LANGUAGES[0]}>" in vocabulary and f"<{PROTO}>" not in vocabulary
    assert len(trials) == 4 * 4 + 2 * 3 + 5 + 1  # methods by folds or proportions, and zero-shot


def test_a_result_depends_on_every_module_that_a_benchmark_runs():
    script = """
import sys, benchmarks.suites, lingpy_cogtran
lingpy_cogtran.create_method()
for name, module in list(sys.modules.items()):
    if name.startswith("lingpy_cogtran."):
        print(module.__file__)
"""
    used = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert len(used) > 40 and set(map(Path, used)) <= set(store.list_code())
