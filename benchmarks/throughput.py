"""The speed of pretraining, prediction and fitting: the engine beside `cogtran-small`, on each device."""

from argparse import ArgumentParser
from dataclasses import replace
from itertools import product
from pathlib import Path
from time import perf_counter

from benchmarks.__main__ import DATA
from benchmarks.suites import SUITES, list_jobs
from lingpy_cogtran.evaluation.trials import Trial, run_trial
from lingpy_cogtran.learning.corpus import Source
from lingpy_cogtran.learning.pretraining import Curriculum, Schedule
from lingpy_cogtran.learning.trainer import get_device
from lingpy_cogtran.methods.base import create_method
from lingpy_cogtran.methods.cogtran.training.curriculum import Episodes
from lingpy_cogtran.methods.published.masked_words import MaskedWords
from lingpy_cogtran.options import Options
from lingpy_cogtran.output.terminal import format_table

CPU_STEPS, GPU_STEPS, INTERVAL = 10, 300, 100
SINGLES = 100


def time_steps(curriculum: Curriculum, steps: int, device_name: str | None) -> float:
    """Steps a second, with the drawing of their examples."""
    device = get_device(device_name)
    trainer = curriculum.create_trainer(curriculum.network.to(device))
    for count in (1, steps):  # first calls are not timed
        start = perf_counter()
        *_, loss = trainer.iter_losses(curriculum.iter_batches(range(count), device))
        loss.item()  # waits for the device
    return steps / (perf_counter() - start)


def time_predictions(trial: Trial, options: Options) -> list[float]:
    """Sets a second, with their alignment: in a batch, and one by one."""
    method = create_method(options).fit(trial.family, trial.targets)
    # Without one of its words a set is new to the method, which must align it.
    queries = [replace(q.query, words=dict(list(q.query.words.items())[1:])) for q in trial.questions]
    queries = [query for query in queries if query.words]
    singles, batch = queries[:SINGLES], queries[SINGLES:]
    method.predict(singles[:1])
    start = perf_counter()
    method.predict(batch)
    middle = perf_counter()
    for query in singles:
        method.predict([query])
    return [len(batch) / (middle - start), len(singles) / (perf_counter() - middle)]


def measure(trials: dict[str, Trial], device: str, steps: int) -> dict[str, list[str]]:
    """For each kind of work: the engine's figure, that of `cogtran-small`, and their ratio."""
    sources = [Source(trial.family, frozenset(trial.targets)) for trial in trials.values()]
    schedule = Schedule(steps + 1, interval=min(steps, INTERVAL))
    ours = Options(effort="fast", device=device)
    theirs = Options("cogtran-small", device=device, epochs=0.01)  # the time does not depend on the weights
    episodes, masked = Episodes(sources, [], schedule, ours), MaskedWords(sources, [], schedule, theirs)
    pretraining = [
        size * time_steps(curriculum, steps, device)
        for curriculum, size in ((episodes, episodes.batch_size), (masked, masked.recipe.batch_size))
    ]
    batch, single = zip(
        *(time_predictions(trials["Romance"], options) for options in (ours, theirs)), strict=True
    )
    rates = {"Pretraining": pretraining, "Prediction in a batch": batch, "Prediction one by one": single}
    rows = {
        f"{name}, words a second": [f"{a:,.0f}", f"{b:,.0f}", f"{a / b:.1f}"]
        for name, (a, b) in rates.items()
    }
    for family, effort in product(("Burmish", "Lalo"), ("fast", "normal")):
        seconds = run_trial(trials[family], replace(ours, effort=effort)).seconds
        rows[f"{family} at `{effort}`, seconds"] = [f"{seconds:.2f}", "", ""]
    return rows


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="the benchmarks' folder")
    parser.add_argument("--device", nargs="+", default=["cpu"])
    args = parser.parse_args()
    jobs = list_jobs("reconstruction", args.data, [0.5], folds=[1])
    trials = {job.family: SUITES[job.suite].get_trial(job) for job in jobs}
    for device in args.device:
        rows = measure(trials, device, CPU_STEPS if device == "cpu" else GPU_STEPS)
        header = [f"On {device}", "`cogtran`", "`cogtran-small`", "Ratio"]
        print(format_table(header, [[name, *row] for name, row in rows.items()]), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
