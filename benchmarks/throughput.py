"""Words a second in pretraining and in prediction: the engine beside `cogtran-small`, on one device."""

from argparse import ArgumentParser
from pathlib import Path
from time import perf_counter

from benchmarks.__main__ import DATA
from benchmarks.suites import SUITES, list_jobs
from lingpy_cogtran.evaluation.trials import Trial
from lingpy_cogtran.learning.corpus import Source
from lingpy_cogtran.learning.pretraining import Curriculum, Schedule
from lingpy_cogtran.learning.trainer import get_device
from lingpy_cogtran.methods.base import create_method
from lingpy_cogtran.methods.cogtran.training.curriculum import Episodes
from lingpy_cogtran.methods.published.masked_words import MaskedWords
from lingpy_cogtran.options import Options
from lingpy_cogtran.output.terminal import format_table


def time_steps(curriculum: Curriculum, steps: int, device_name: str | None) -> float:
    """Steps a second, with the drawing of their examples."""
    device = get_device(device_name)
    trainer = curriculum.create_trainer(curriculum.network.to(device))
    for count in (1, steps):  # first calls are not timed
        start = perf_counter()
        *_, loss = trainer.iter_losses(curriculum.iter_batches(range(count), device))
        loss.item()  # waits for the device
    return steps / (perf_counter() - start)


def time_predictions(trial: Trial, options: Options) -> float:
    """Sets a second, with their alignment."""
    method = create_method(options).fit(trial.family, trial.targets)
    first, *queries = (question.query for question in trial.questions)
    method.predict([first])
    start = perf_counter()
    method.predict(queries)
    return len(queries) / (perf_counter() - start)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="the benchmarks' folder")
    parser.add_argument("--device")
    parser.add_argument("--steps", type=int, default=50, help="of each network; give a GPU 1,000")
    args = parser.parse_args()
    jobs = list_jobs("reconstruction", args.data, [0.5], folds=[1])
    trials = {job.family: SUITES[job.suite].get_trial(job) for job in jobs}
    sources = [Source(trial.family, frozenset(trial.targets)) for trial in trials.values()]
    schedule = Schedule(args.steps + 1)
    ours = Options(effort="fast", device=args.device)
    theirs = Options("cogtran-small", device=args.device, epochs=0.01)  # weights have no say in the time
    episodes, masked = Episodes(sources, [], schedule, ours), MaskedWords(sources, [], schedule, theirs)
    rates = {
        "Pretraining": [
            size * time_steps(curriculum, args.steps, args.device)
            for curriculum, size in ((episodes, episodes.batch_size), (masked, masked.recipe.batch_size))
        ],
        "Prediction": [time_predictions(trials["Romance"], options) for options in (ours, theirs)],
    }
    rows = [[name, f"{a:,.0f}", f"{b:,.0f}", f"{a / b:.1f}"] for name, (a, b) in rates.items()]
    print(format_table(["Words a second", "`cogtran`", "`cogtran-small`", "Ratio"], rows))


if __name__ == "__main__":
    main()
