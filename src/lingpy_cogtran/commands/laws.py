"""
Find the ordered sound laws of each daughter, or test your own.

Writes laws.tsv, derivations.tsv, correspondences.tsv, the laws and the correspondences as LaTeX, and
report.html.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lingpy_cogtran import cli_util
lazy from lingpy_cogtran.tasks.laws.task import find_laws

FOUND, TESTED = (
    Path("cogtran-laws"),
    Path("cogtran-laws-tested"),
)  # so an edited laws.tsv can stay in its place


def register(parser: ArgumentParser) -> None:
    cli_util.add_dataset(parser)
    parser.add_argument("--laws", metavar="FILE", help="a laws.tsv to apply, in place of finding the laws")
    cli_util.add_output(parser, None)
    parser.add_argument("--jobs", type=int, help="processes at a time; else all cores, for a large dataset")
    cli_util.add_method(parser)


@cli_util.command
def run(args: Namespace) -> None:
    selection = cli_util.get_selection(args)
    cli_util.print_lines(selection.notes)
    output = args.output or (TESTED if args.laws else FOUND)
    result = find_laws(selection, None, output, args.laws, args.jobs, **vars(cli_util.get_options(args)))
    cli_util.print_result(result, output)
