"""Pretrain briefly without each part of the engine, and score the development data at `fast`."""

from argparse import ArgumentParser
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from unittest.mock import patch

import torch

from benchmarks.suites import SUITES, list_jobs
from lingpy_cogtran.evaluation.metrics import ED
from lingpy_cogtran.evaluation.trials import run_trial
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.learning.corpus import get_source
from lingpy_cogtran.learning.pretraining import Schedule, pretrain
from lingpy_cogtran.methods.cogtran.decoding import ranking
from lingpy_cogtran.methods.cogtran.network.batches import Batch
from lingpy_cogtran.methods.cogtran.network.transformer import Network
from lingpy_cogtran.methods.cogtran.network.weights import SHIPPED, read_checkpoint
from lingpy_cogtran.methods.cogtran.training import episodes
from lingpy_cogtran.methods.cogtran.training.curriculum import Episodes
from lingpy_cogtran.options import Options
from lingpy_cogtran.output.terminal import format_table

SIMULATED = 0.35
COUNTS = ("counts", "totals", "row_traits")


def blank(*fields: str) -> AbstractContextManager:
    """The network sees zeros in these fields of its input."""
    forward = Network.forward

    def blanked(network: Network, batch: Batch) -> torch.Tensor:
        return forward(network, batch._replace(**{f: torch.zeros_like(getattr(batch, f)) for f in fields}))

    return patch.object(Network, "forward", blanked)


def score(data: Path, weights: Path) -> list[str]:
    cells = []
    for name, setting in (("sigtyp-dev", 0.1), ("wikihan-dev", 0)):
        suite, options = SUITES[name], Options(effort="fast", pretrained=weights)
        outcomes = (run_trial(suite.get_trial(job), options) for job in list_jobs(name, data, [setting]))
        cells.append(f"{fmean(suite.score(outcome.answers)[ED] for outcome in outcomes):.3f}")
    return cells


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="has benchmarks/ and cldf/")
    parser.add_argument("--steps", type=int, default=800)
    args = parser.parse_args()
    sources = [
        get_source(read_dataset(args.shared / "cldf" / name)) for name in read_checkpoint(SHIPPED).corpus
    ]
    variants = [
        ("All parts", nullcontext(), SIMULATED),
        ("No precedents", blank("matches"), SIMULATED),
        ("No counts", blank(*COUNTS), SIMULATED),
        ("No simulated or rewritten families", patch.object(episodes, "RESPELLED", 0), 0),
    ]
    rows, data = [], args.shared / "benchmarks"
    with TemporaryDirectory() as folder:
        for name, change, simulated in variants:
            with change:
                curriculum = Episodes(sources, [], Schedule(args.steps, simulated=simulated), Options())
                pretrain(curriculum, Path(folder, name), Options(progress=True))
                rows.append([name, *score(data, Path(folder, name))])
        with patch.dict(ranking.PHONOTACTICS, {False: 0}):
            rows.append(["No 4-gram ranking", *score(data, Path(folder, "All parts"))])
    print(format_table(["Engine", "SIGTYP development, 0.1", "WikiHan development"], rows))


if __name__ == "__main__":
    main()
