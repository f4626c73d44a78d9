"""Write or score a submission to the SIGTYP 2022 shared task on cognate reflexes."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lingpy_cogtran import cli_util
lazy from lingpy_cogtran.formats.tables.sigtyp import find_tables
lazy from lingpy_cogtran.tasks.evaluate import shared_task


def register(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="a dataset's folder, or a folder of them")
    parser.add_argument("--proportion", type=float, default=0.1, help="which test, as in test-0.10.tsv")
    parser.add_argument("--score", metavar="DIR", type=Path, help="score this submission, and write nothing")
    cli_util.add_method(parser)
    cli_util.add_output(parser, "cogtran-sigtyp")


@cli_util.command
def run(args: Namespace) -> None:
    datasets = find_tables(args.folder, args.proportion)
    if args.score:
        scores = {tables.name: shared_task.score_submission(tables, args.score) for tables in datasets}
    else:
        scores, notes = shared_task.submit(datasets, cli_util.get_options(args), args.output)
        cli_util.print_lines([f"The submission is in {args.output}.", *notes])
    if scores:
        print(shared_task.format_scores(scores))
