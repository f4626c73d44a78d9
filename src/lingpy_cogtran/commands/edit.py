"""
Reconstruct in a dialogue with the model, in a browser.

The dataset is never changed. Decisions go into decisions.tsv, which the commands take with --decisions.
"""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path
lazy import webbrowser

from lingpy_cogtran import cli_util
from lingpy_cogtran.errors import InputError
lazy from lingpy_cogtran.editor.server import create_server, listen
lazy from lingpy_cogtran.editor.workbench import Workbench
lazy from lingpy_cogtran.formats.inventory import read_inventory


def register(parser: ArgumentParser) -> None:
    cli_util.add_dataset(parser)
    cli_util.add_output(parser, "cogtran-edit")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--port", metavar="N", type=int, default=0, help="else any free one")
    cli_util.add_reconstruction(parser)
    cli_util.add_aligned(parser)
    cli_util.add_method(parser)
    parser.set_defaults(effort="fast")


@cli_util.command
def run(args: Namespace) -> None:
    with listen(args.port) as listener:
        dataset = cli_util.get_dataset(args)
        if dataset.is_cldf and args.output.resolve().is_relative_to(dataset.path.parent.resolve()):
            raise InputError(f"{args.output} lies within the input: name another folder with --output.")
        path = Path(args.decisions or args.output / "decisions.tsv")
        inventory = read_inventory(args.inventory) if args.inventory else None
        choice, options = cli_util.get_choice(args), cli_util.get_options(args)
        with closing(Workbench(dataset, path, choice, options, args.all_sets, inventory)) as bench:
            server, address = create_server(bench, args.output, listener)
            cli_util.print_lines(bench.edition.result.notes)
            print(f"\nYour decisions are kept in {path}. Ctrl-C stops the workbench.\n{address}", flush=True)
            if not args.no_browser:
                webbrowser.open(address)
            server.serve_forever()
