"""
Predict the words that languages lack in each cognate set.

Writes elicitation.xlsx to take to speakers, predictions.tsv, merges.tsv and report.html.
With --answers, reads the filled sheet back, scores it, and writes wordlist.tsv with the new words.
"""

from argparse import ArgumentParser, Namespace

from lingpy_cogtran import cli_util
from lingpy_cogtran.tasks import PREDICTION_LIMIT
lazy from lingpy_cogtran.output.export import WORDLIST
lazy from lingpy_cogtran.tasks.predict.fieldwork.workbook import WORKBOOK
lazy from lingpy_cogtran.tasks.predict.scoring import add_answers
lazy from lingpy_cogtran.tasks.predict.task import predict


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
    parser.add_argument(
        "--answers",
        metavar="FILE",
        help="a filled elicitation.xlsx: score it and add its words, and predict nothing",
    )
    cli_util.add_output(parser, "cogtran-predict")
    cli_util.add_aligned(parser)
    cli_util.add_method(parser)


@cli_util.command
def run(args: Namespace) -> None:
    selection = cli_util.get_selection(args, one_proto=False)
    cli_util.print_lines(selection.notes)
    if args.answers:
        answers = add_answers(selection, args.answers, args.output)
        print(f"\n{answers}\n\nThe dataset with the new words is {args.output / WORDLIST}.")
        return
    result = predict(selection, args.language, args.output, args.limit, **vars(cli_util.get_options(args)))
    cli_util.print_result(result, args.output)
    print(f"Take {args.output / WORKBOOK} to speakers, and read it back with --answers.")
