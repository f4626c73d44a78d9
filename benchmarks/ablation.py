"""Pretrain from scratch without one part of the engine, and score the development data at `fast`."""

from argparse import ArgumentParser, Namespace
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from unittest.mock import patch

import torch

from benchmarks.development import give_forms, iter_ancestors, list_proto_forms
from benchmarks.suites import SUITES, list_jobs
from lingpy_cogtran.evaluation.metrics import ED, score_words
from lingpy_cogtran.evaluation.trials import Trial, run_trial
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.learning.corpus import get_source
from lingpy_cogtran.learning.pretraining import Schedule, pretrain
from lingpy_cogtran.methods.cogtran.network.batches import Batch
from lingpy_cogtran.methods.cogtran.network.transformer import Network, Shape
from lingpy_cogtran.methods.cogtran.training import episodes
from lingpy_cogtran.methods.cogtran.training.curriculum import Episodes
from lingpy_cogtran.options import Options
from lingpy_cogtran.output.terminal import format_table

SIMULATED = 0.45
QUESTIONS = 1000  # of each ancestor, at most
VARIANTS = ("whole", "no-revision", "no-counts", "no-simulation", "larger")
SHAPES = {"no-revision": Shape(revised=False), "larger": Shape(width=128, layers=4, recalls=3)}


def blank(*fields: str) -> AbstractContextManager:
    """The network sees zeros in these fields of its input."""
    draft = Network.draft

    def blanked(network: Network, batch: Batch) -> object:
        return draft(network, batch._replace(**{f: torch.zeros_like(getattr(batch, f)) for f in fields}))

    return patch.object(Network, "draft", blanked)


def list_trials(shared: Path) -> dict[str, list[Trial]]:
    """Reflexes, and proto-forms with half of them given, or at most 500."""
    trials = {
        "SIGTYP": [
            SUITES[j.suite].get_trial(j) for j in list_jobs("sigtyp-dev", shared / "benchmarks", [0.1])
        ]
    }
    for name, family in iter_ancestors(shared):
        trial = give_forms(family, min(500, len(list_proto_forms(family)) // 2))
        trials[name] = [replace(trial, questions=trial.questions[:QUESTIONS])]
    return trials


def run_variant(name: str, weights: Path, args: Namespace) -> dict[str, float]:
    sources = [get_source(read_dataset(spec)) for spec in args.datasets]
    simulated = 0 if name == "no-simulation" else SIMULATED
    schedule = Schedule(args.steps, None, simulated, args.interval, args.batch_size, args.jobs)
    with ExitStack() as changes:
        if name == "no-counts":
            changes.enter_context(blank("counts", "totals"))
        if name == "no-simulation":
            changes.enter_context(patch.object(episodes, "RESPELLED", 0))
        options = Options(device=args.device, progress=True)
        pretrain(Episodes(sources, [], schedule, options, SHAPES.get(name, Shape())), weights, options)
        options = Options(effort="fast", device=args.device, pretrained=weights)
        return {
            task: fmean(score_words(run_trial(trial, options).answers)[ED] for trial in trials)
            for task, trials in list_trials(args.shared).items()
        }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="+", help="to pretrain on")
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=VARIANTS)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="has benchmarks/ and cldf/")
    parser.add_argument("--weights", type=Path, help="a folder to keep the weights in")
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--interval", type=int, default=200)
    parser.add_argument("--batch-size", type=int, default=192)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--device")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        scores = {name: run_variant(name, Path(args.weights or folder, name), args) for name in args.variants}
    rows = [[name, *(f"{ed:.3f}" for ed in row.values())] for name, row in scores.items()]
    print(format_table(["ED", *scores[args.variants[0]]], rows))


if __name__ == "__main__":
    main()
