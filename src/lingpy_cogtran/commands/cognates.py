"""
Find cognate sets. A linguist's own judgements are kept, and sets are proposed for the other words.

Writes wordlist.tsv, cldf/, merges.tsv and report.html.
"""

from argparse import ArgumentParser, Namespace

from lingpy_cogtran import cli_util
from lingpy_cogtran.formats.reading import Reading
lazy from lingpy_cogtran.tasks.cognates.task import find_cognates


def register(parser: ArgumentParser) -> None:
    cli_util.add_reading(parser)
    cli_util.add_output(parser, "cogtran-cognates")


@cli_util.command
def run(args: Namespace) -> None:
    reading = Reading.pop_from(vars(args).copy())
    result = find_cognates(args.dataset, args.output, args.coding, args.decisions, **vars(reading))
    cli_util.print_lines(result.notes)
    cli_util.print_result(result, args.output)
