"""Run the published protocols of the papers' systems in full. It resumes, and wants a GPU or many days."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from benchmarks import __main__ as harness
from benchmarks.suites import SUITES, list_jobs
from lingpy_cogtran.cli_util import command
from lingpy_cogtran.learning.corpus import Source
from lingpy_cogtran.learning.pretraining import Schedule, pretrain
from lingpy_cogtran.methods.published.masked_words import MaskedWords
from lingpy_cogtran.options import Options

PROTOCOL = [
    "reconstruction --method cogtran-tiny cogtran-small nmt --together",
    "sigtyp --method cogtran-tiny cogtran-small --together",
    "sigtyp --method celano --proportions 0.1 0.2 0.3 0.4 0.5",
]
AFTER_PRETRAINING = [
    "reconstruction --method cogtran-small --together",
    "curve --method cogtran-small --together --given 0",
]


def list_sources(data: Path) -> list[Source]:
    """The training data of both tasks. SIGTYP has some of the proto-languages too, and none may be seen."""
    folds = list_jobs("reconstruction", data, [0.1], folds=[1])
    jobs = [*folds, *list_jobs("sigtyp-dev", data, [0.1]), *list_jobs("sigtyp", data, [0.1])]
    trials = [SUITES[job.suite].get_trial(job) for job in jobs]
    ancestors = {target for trial in trials[: len(folds)] for target in trial.targets}
    ancestors |= {name for trial in trials for name in trial.family.languages if "proto" in name.lower()}
    return [
        Source(replace(trial.family, name=job.family), frozenset(ancestors))
        for job, trial in zip(jobs, trials, strict=True)
    ]


@command
def run(args: Namespace) -> int:
    weights = args.results / f"cogtran-small-{args.epochs or 'full'}.safetensors"
    if not weights.exists():
        args.results.mkdir(parents=True, exist_ok=True)
        options = Options("cogtran-small", device=args.device, epochs=args.epochs, progress=True)
        pretrain(MaskedWords(list_sources(args.data), [], Schedule(interval=50), options), weights, options)
    print(f"The pretrained weights are in {weights}.")
    shared = ["--data", args.data, "--results", args.results, "--jobs", args.jobs]
    shared += ["--device", args.device] if args.device else []
    calls = [
        *map(str.split, PROTOCOL),
        *([*line.split(), "--pretrained", weights] for line in AFTER_PRETRAINING),
    ]
    for call in [] if args.pretrain_only else calls:
        print("\npython -m benchmarks", *call, flush=True)
        if status := harness.run(harness.get_parser().parse_args(map(str, call + shared))):
            return status
    return 0


def get_parser() -> ArgumentParser:
    parser = ArgumentParser("python -m benchmarks.papers", description=__doc__)
    parser.add_argument("--data", type=Path, default=harness.DATA, help="the benchmarks' folder")
    parser.add_argument("--results", type=Path, default=harness.RESULTS, help="where results are kept")
    parser.add_argument("--jobs", type=int, default=1, help="fits at a time")
    parser.add_argument("--device")
    parser.add_argument("--epochs", type=float, help="of the pretraining; else the paper's 48")
    parser.add_argument("--pretrain-only", action="store_true")
    return parser


if __name__ == "__main__":
    sys.exit(run(get_parser().parse_args()))
