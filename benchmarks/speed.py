"""Time the engine beside LingRex's SVM, and at growing sizes. All figures are ratios within one run."""

import gc
import random
import resource
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from time import perf_counter

from joblib.externals.loky import ProcessPoolExecutor
from sklearn.svm import SVC

from benchmarks.suites import SUITES, list_jobs
from lingpy_cogtran import Family, Options, TransformerReconstructor, create_method
from lingpy_cogtran.evaluation.trials import Trial, run_trial
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.quiet import silenced
from lingpy_cogtran.simulation.families import PROTO, draw_lexicon, simulate_family

with silenced():
    from lingrex.reconstruct import PatternReconstructor, eval_by_dist, transform_alignment


def run_script(trial: Trial, create: Callable) -> list[float]:
    """Seconds in all, seconds a set one by one and in a batch, and edit distance, for one LingRex script."""
    rows = [["doculect", "concept", "form", "tokens", "cogid"]]
    for number, cognates in enumerate(trial.family.sets, 1):
        rows += [[w.language, cognates.id, "", list(w.sounds), number] for w in cognates.words]
    sets = [([list(word) for word in q.query.words.values()], list(q.query.words)) for q in trial.questions]
    gc.collect()  # what the last script left
    start = perf_counter()
    with silenced():
        model = create(dict(enumerate(rows)), trial.targets[0], ref="cogid", fuzzy=False)
        model.fit(SVC(kernel="linear"), True, partial(transform_alignment, position=True, prosody=True))
        fitted = perf_counter()
        words = [model.predict(*pair) for pair in sets]
    done = perf_counter()
    if isinstance(model, TransformerReconstructor):
        model.predict_batch(sets, top=5)
    batch = perf_counter() - done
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


def reconstruct_simulated(sets: int, languages: int) -> tuple[float, float]:
    """Seconds to fit at `fast` and to reconstruct every set, and the peak memory in GiB."""
    rng = random.Random(1)
    family = simulate_family(draw_lexicon(25_000, rng)[:sets], languages, rng)
    family = Family(tuple(s for s in family.sets if len(s.words) > 1))
    method, start = create_method(Options(effort="fast")), perf_counter()
    method.fit(family, [PROTO]).predict([cognates.query(PROTO) for cognates in family.sets])
    unit = 2**30 if sys.platform == "darwin" else 2**20
    return perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit


def scale(_: Path) -> str:
    rows = []
    for sizes in ([(2_500, 8), (25_000, 8)], [(1_000, 40), (1_000, 400)]):
        runs = []
        for size in sizes:
            with ProcessPoolExecutor(1) as fresh:  # a process each, for its peak memory
                runs.append(fresh.submit(reconstruct_simulated, *size).result())
        for (sets, languages), (seconds, peak) in zip(sizes, runs, strict=True):
            rows.append(
                [f"{sets:,}", languages, f"{seconds:.1f}", f"{seconds / runs[0][0]:.1f}", f"{peak:.2f}"]
            )
    return format_table(["Sets", "Languages", "Seconds", "Ratio", "Peak GiB"], rows)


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
    # `scale` is first, since a child process inherits its parent's peak memory.
    parts = {"scale": scale, "compare": compare, "paper": paper, "start-up": start_up}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=list(parts))
    parser.add_argument("--data", type=Path, default=Path("../shared/benchmarks"))
    args = parser.parse_args()
    for part in filter(args.parts.__contains__, parts):
        print(parts[part](args.data), end="\n\n", flush=True)
