"""
Pretrain the network by masked-word prediction on any datasets.

A killed run resumes when it is started again. Under torchrun, the processes share the work.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lingpy_cogtran import cli_util
from lingpy_cogtran.options import Options
lazy from lingpy_cogtran.formats.load import read_dataset
lazy from lingpy_cogtran.learning.corpus import split_corpus
lazy from lingpy_cogtran.learning.pretraining import Schedule, get_workers, pretrain
lazy from lingpy_cogtran.methods.cogtran.network.weights import SHIPPED
lazy from lingpy_cogtran.methods.cogtran.training.curriculum import Episodes
lazy from lingpy_cogtran.methods.published.masked_words import MaskedWords


def register(parser: ArgumentParser) -> None:
    parser.add_argument("datasets", metavar="DATASET", nargs="+", help="datasets with cognate judgements")
    parser.add_argument("--output", metavar="FILE", type=Path, required=True, help="the weights to write")
    parser.add_argument("--method", choices=["cogtran", "cogtran-tiny", "cogtran-small"], default="cogtran")
    parser.add_argument(
        "--validate",
        metavar="DATASET",
        nargs="+",
        default=[],
        help="datasets whose families are held out; else, for cogtran, the smallest of three or more",
    )
    parser.add_argument(
        "--pretrained", metavar="FILE", help="weights to start from, or 'shipped'; else from scratch"
    )
    parser.add_argument("--steps", type=int, help="batches per process; for cogtran, 10,000")
    cli_util.add_epochs(parser)
    parser.add_argument("--rate", type=float, help="the highest learning rate; for cogtran, 0.003")
    parser.add_argument("--simulated", type=float, default=0.3, help="the share of simulated families")
    parser.add_argument("--interval", type=int, default=200, help="steps between checkpoints")
    parser.add_argument("--batch-size", type=int, help="words per step; for cogtran, 32, or 512 on a GPU")
    parser.add_argument(
        "--jobs", type=int, help="processes that draw cogtran's examples; 1, or more for a GPU"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the first weights and of the examples")
    parser.add_argument("--device", help="cpu or cuda; else CUDA if there is one")


@cli_util.command
def run(args: Namespace) -> None:
    schedule, engine = (
        Schedule(args.steps, args.rate, args.simulated, args.interval, args.batch_size, args.jobs),
        args.method == "cogtran",
    )
    start = SHIPPED if args.pretrained == "shipped" else args.pretrained
    options = Options(
        args.method, seed=args.seed, device=args.device, pretrained=start, epochs=args.epochs, progress=True
    )
    datasets, validation = (map(read_dataset, specs) for specs in (args.datasets, args.validate))
    sources, held_out = split_corpus(datasets, validation, choose=engine)
    first = get_workers()[0] == 0
    for role, group in (("Training on", sources), ("Held out", held_out)) if first else ():
        print(f"{role}: {', '.join(source.family.name for source in group) or 'nothing'}.", flush=True)
    pretrain(
        (Episodes if engine else MaskedWords)(sources, held_out, schedule, options), args.output, options
    )
    if first:
        print(f"The weights are in {args.output}. Use them with --pretrained.")
