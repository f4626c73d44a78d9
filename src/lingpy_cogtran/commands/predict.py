"""
Predict the words that languages lack in each cognate set.

Writes predictions.tsv, a sheet to take to speakers, and report.html.
"""

from argparse import ArgumentParser, Namespace

from lingpy_cogtran import cli_util
from lingpy_cogtran.tasks import PREDICTION_LIMIT


def register(parser: ArgumentParser) -> None:
    cli_util.add_dataset(parser)
    cli_util.add_languages(parser, "--language", "predict only the words of these; else of all daughters")
    parser.add_argument(
        "--limit",
        metavar="N",
        type=int,
        default=PREDICTION_LIMIT,
        help="the most words to predict; 0 for all",
    )
    cli_util.add_output(parser, "cogtran-predict")
    cli_util.add_aligned(parser)
    cli_util.add_method(parser)


@cli_util.command
def run(args: Namespace) -> None:
    from lingpy_cogtran.tasks.predict.task import predict

    selection = cli_util.get_selection(args, one_proto=False)
    cli_util.print_lines(selection.notes)
    result = predict(selection, args.language, args.output, args.limit, **vars(cli_util.get_options(args)))
    cli_util.print_result(result, args.output)
