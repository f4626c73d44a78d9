"""Time the engine beside LingRex's SVM, and at growing sizes. Times are the processor's."""

import gc
import os
import random
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from sklearn.svm import SVC

from benchmarks.suites import SUITES, list_jobs
from lingpy_cogtran import Options, TransformerReconstructor
from lingpy_cogtran.evaluation.trials import Trial, run_trial
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.output.tsv import write_tsv
from lingpy_cogtran.quiet import silenced
from lingpy_cogtran.simulation.families import PROTO, draw_lexicon, simulate_family

with silenced():
    from lingrex.reconstruct import PatternReconstructor, eval_by_dist, transform_alignment

DATASETS = ("chaconarawakan", "blustaustronesian", "grollemundbantu")


def run_script(trial: Trial, create: Callable) -> list[float]:
    """Seconds in all, seconds a set one by one and in a batch, and edit distance, for one LingRex script."""
    rows = [["doculect", "concept", "form", "tokens", "cogid"]]
    for number, cognates in enumerate(trial.family.sets, 1):
        rows += [[w.language, cognates.id, "", list(w.sounds), number] for w in cognates.words]
    sets = [([list(word) for word in q.query.words.values()], list(q.query.words)) for q in trial.questions]
    gc.collect()  # what the last script left
    start = process_time()
    with silenced():
        model = create(dict(enumerate(rows)), trial.targets[0], ref="cogid", fuzzy=False)
        model.fit(SVC(kernel="linear"), True, partial(transform_alignment, position=True, prosody=True))
        fitted = process_time()
        words = [model.predict(*pair) for pair in sets]
    done = process_time()
    if isinstance(model, TransformerReconstructor):
        model.predict_batch(sets, top=5)
    batch = process_time() - done
    distance = eval_by_dist([(word, list(q.gold)) for word, q in zip(words, trial.questions, strict=True)])
    return [done - start, (done - fitted) / len(sets), batch / len(sets), distance]


def compare(data: Path) -> str:
    methods = [
        PatternReconstructor,
        *(partial(TransformerReconstructor, effort=e) for e in ("fast", "normal")),
    ]
    results, jobs = {}, list_jobs("reconstruction", data, [0.1], folds=[1])
    for method in methods[:2]:  # imports and first calls are not timed
        run_script(SUITES["reconstruction"].get_trial(min(jobs, key=lambda job: job.cost)), method)
    for job in jobs:
        results[job.family] = [run_script(SUITES[job.suite].get_trial(job), method) for method in methods]
    rows = [[name, *(f"{r[0]:.1f} s, ED {r[3]:.3f}" for r in runs)] for name, runs in results.items()]
    seconds, distances = ([sum(runs[m][i] for runs in results.values()) for m in range(3)] for i in (0, 3))
    rows.append(
        ["All", *(f"{s:.1f} s, ED {d / len(results):.3f}" for s, d in zip(seconds, distances, strict=True))]
    )
    rows.append(["Speed against the SVM", *(f"{seconds[0] / s:.1f} times" for s in seconds)])
    svm, fast, _ = results["Romance"]
    rates = f"SVM {1 / svm[1]:.0f}, `fast` one by one {1 / fast[1]:.0f}, in a batch {1 / fast[2]:.0f}"
    table = format_table(["Family", "SVM", "fast", "normal"], rows)
    return f"{table}\n\nRomance sets a second: {rates} ({svm[1] / fast[2]:.0f} times the SVM)."


def paper(data: Path) -> str:
    """`normal` beside the published network, trained on one family for the paper's epochs."""
    (job,) = list_jobs("reconstruction", data, [0.1], ["Burmish"], [1])
    trial = SUITES[job.suite].get_trial(job)
    run_trial(trial, Options("cogtran-small", epochs=0.1))  # imports and first calls are not timed
    ours, small = (
        run_trial(trial, options).seconds for options in (Options(), Options("cogtran-small", epochs=24))
    )
    return (
        f"Burmish: `normal` {ours:.1f} s, `cogtran-small` {small:.0f} s ({small / ours:.0f} times as long)."
    )


def run_command(*arguments: object) -> tuple[float, float]:
    """The processor's seconds and the peak GiB of a whole command at `fast`, with its imports and output."""
    with TemporaryDirectory() as folder:
        call = [
            sys.executable,
            "-m",
            "cldfbench",
            *map(str, arguments),
            "--effort",
            "fast",
            "--output",
            folder,
        ]
        process = subprocess.Popen(call, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, call)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)


def write_simulated(path: Path, sets: int, languages: int) -> None:
    """A wordlist with the proto-form of every other set."""
    rng = random.Random(1)
    family = simulate_family(draw_lexicon(25_000, rng)[:sets], languages, rng)
    family = family.hide(PROTO, {s.id for s in family.sets[::2]})
    rows = ([w.language, s.id, " ".join(w.sounds), int(s.id) + 1] for s in family.sets for w in s.words)
    write_tsv(path, ["DOCULECT", "CONCEPT", "TOKENS", "COGID"], rows)


def scale(_: Path) -> str:
    rows = []
    for sizes in ([(2_500, 8), (25_000, 8)], [(1_000, 40), (1_000, 400)]):
        runs = []
        for size in sizes:
            with TemporaryDirectory() as folder:
                write_simulated(path := Path(folder, "wordlist.tsv"), *size)
                runs.append(run_command("cogtran.reconstruct", path))
        for (sets, languages), (seconds, peak) in zip(sizes, runs, strict=True):
            rows.append(
                [f"{sets:,}", languages, f"{seconds:.1f}", f"{seconds / runs[0][0]:.1f}", f"{peak:.2f}"]
            )
    return format_table(["Sets", "Languages", "Seconds", "Ratio", "Peak GiB"], rows)


def commands(data: Path) -> str:
    calls = ["reconstruct", "check", "predict --limit 500"]
    rows = []
    for name in DATASETS:
        runs = [run_command(*f"cogtran.{call}".split(), data.parent / "cldf" / name) for call in calls]
        rows.append([name, *(f"{seconds:.0f} s, {peak:.2f}" for seconds, peak in runs)])
    return format_table(["Dataset", *(f"`{call}`" for call in calls)], rows)


def start_up(_: Path) -> str:
    """What importing the plugin's commands adds to every cldfbench call."""
    (plugin,) = entry_points(group="cldfbench.commands", name="cogtran")
    code = f"""
import time; start = time.perf_counter()
import cldfbench.__main__, cldfbench.commands, {plugin.module}
from clldutils.clilib import iter_modules
list(iter_modules(cldfbench.commands)); middle = time.perf_counter()
list(iter_modules({plugin.module})); print((time.perf_counter() - middle) / (middle - start))
"""
    shares = sorted(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(7))
    return f"Loading the plugin's commands adds {shares[3]:.1%} to the imports of cldfbench (median of 7)."


if __name__ == "__main__":
    # The commands are first, since a child process inherits its parent's peak memory.
    parts = {"scale": scale, "commands": commands, "compare": compare, "paper": paper, "start-up": start_up}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=list(parts))
    parser.add_argument("--data", type=Path, default=Path("../shared/benchmarks"))
    args = parser.parse_args()
    for part in filter(args.parts.__contains__, parts):
        print(parts[part](args.data), end="\n\n", flush=True)
