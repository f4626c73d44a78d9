"""
Find the words that do not fit their cognate sets: loans, typing errors, wrong judgements.

Writes irregular.tsv, the most suspect word first, and report.html.
"""

from argparse import ArgumentParser, Namespace

from lingpy_cogtran import cli_util
lazy from lingpy_cogtran.tasks.check.task import check


def register(parser: ArgumentParser) -> None:
    cli_util.add_dataset(parser)
    cli_util.add_output(parser, "cogtran-check")
    cli_util.add_aligned(parser)
    cli_util.add_method(parser)


@cli_util.command
def run(args: Namespace) -> None:
    selection = cli_util.get_selection(args, one_proto=False)
    cli_util.print_lines(selection.notes)
    result = check(selection, args.output, **vars(cli_util.get_options(args)))
    cli_util.print_result(result, args.output)
