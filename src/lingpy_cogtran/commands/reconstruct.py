"""
Reconstruct the proto-form of every cognate set.

Writes reconstructions.tsv, nodes.tsv, inventory.tsv, report.html, wordlist.tsv for LingPy and EDICTOR,
and a CLDF dataset.
"""

from argparse import ArgumentParser, Namespace

from lingpy_cogtran import cli_util
lazy from lingpy_cogtran.tasks.reconstruct.task import reconstruct


def register(parser: ArgumentParser) -> None:
    cli_util.add_dataset(parser)
    cli_util.add_output(parser, "cogtran-reconstruct")
    cli_util.add_reconstruction(parser)
    cli_util.add_aligned(parser)
    cli_util.add_method(parser)


@cli_util.command
def run(args: Namespace) -> None:
    selection = cli_util.get_selection(args)
    cli_util.print_lines(selection.notes)
    options = vars(cli_util.get_options(args))
    result = reconstruct(selection, None, args.output, args.all_sets, args.inventory, **options)
    cli_util.print_result(result, args.output)
