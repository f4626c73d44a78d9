"""Cross-validate methods on a dataset, to see how far to trust them."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from lingpy_cogtran import cli_util
lazy from lingpy_cogtran.evaluation import crossvalidation
lazy from lingpy_cogtran.output.folder import output_folder
lazy from lingpy_cogtran.tasks.evaluate import summary


def register(parser: ArgumentParser) -> None:
    cli_util.add_dataset(parser)
    parser.add_argument(
        "--reflexes",
        metavar="LANGUAGE",
        nargs="*",
        help="test these daughters' words, or with no name those of all; else the proto-forms, if any",
    )
    cli_util.add_method(parser, several=True)
    cli_util.add_aligned(parser)
    parser.add_argument("--folds", type=int, default=5, help="how many parts to split the words into")
    parser.add_argument("--jobs", type=int, default=1, help="folds to run at a time; -1 for all cores")
    cli_util.add_output(parser, "cogtran-evaluation")


@cli_util.command
def run(args: Namespace) -> None:
    selection = cli_util.get_selection(args, one_proto=args.reflexes is None)
    cli_util.print_lines(selection.notes)
    targets = crossvalidation.choose_targets(selection, args.reflexes)
    trials = crossvalidation.split(selection.family, targets, args.folds, args.seed, args.aligned)
    methods = [replace(cli_util.get_options(args), method=method) for method in dict.fromkeys(args.method)]
    with output_folder(args.output, [selection.dataset.path], summary.FILES) as folder:
        evaluations = crossvalidation.cross_validate(trials, methods, args.jobs)
        summary.write_results(evaluations, folder)
    cli_util.print_lines(summary.iter_summary(evaluations))
    print(f"\nThe tables and plots are in {args.output}.")
