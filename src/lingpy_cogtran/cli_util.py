"""The options and the error handling that the commands share. Nothing heavy is imported at the top."""

import functools
import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.reading import ROLES, Reading
from lingpy_cogtran.options import EFFORTS, METHODS, Options
lazy from lingpy_cogtran.dataset import Dataset
lazy from lingpy_cogtran.formats.decisions.apply import apply_file
lazy from lingpy_cogtran.formats.load import read_dataset
lazy from lingpy_cogtran.selection import Selection, select

Run = Callable[[Namespace], int | None]


def add_dataset(parser: ArgumentParser) -> None:
    add_reading(parser)
    parser.add_argument(
        "--proto",
        metavar="LANGUAGE",
        help="ID or name of the ancestor; else the one marked as a proto-language",
    )
    add_languages(parser, "--languages", "use only these daughters")
    add_languages(parser, "--exclude", "leave out these languages")
    parser.add_argument("--loans", action="store_true", help="take forms marked as loans as evidence too")
    parser.add_argument(
        "--tree",
        metavar="FILE",
        help="a Newick tree of the languages, 'infer' or 'none'; else the dataset's own",
    )


def add_reading(parser: ArgumentParser) -> None:
    parser.add_argument(
        "dataset",
        metavar="DATASET",
        help="CLDF metadata or its folder, a cldfbench dataset's ID or module, a LingPy wordlist, "
        "a wide table or workbook, or 'example'",
    )
    parser.add_argument(
        "--decisions", metavar="FILE", help="the decisions.tsv of cogtran.edit, to apply first"
    )
    parser.add_argument("--coding", help="which cognate judgements to read, where the dataset has several")
    parser.add_argument("--sheet", metavar="NAME", help="which sheet of a workbook to read")
    parser.add_argument(
        "--columns",
        metavar="NAME=ROLE",
        nargs="+",
        action="extend",
        default=[],
        help=f"what columns of a wide table hold: {', '.join(ROLES)}",
    )
    parser.add_argument(
        "--profile",
        metavar="[LANGUAGE=]FILE",
        action="append",
        default=[],
        help="an orthography profile, or a folder of them; may be repeated",
    )
    parser.add_argument(
        "--join-vowels", action="store_true", help="without a profile, read neighbouring vowels as one sound"
    )


def add_languages(parser: ArgumentParser, flag: str, help: str) -> None:
    parser.add_argument(flag, metavar="LANGUAGE", nargs="+", action="extend", default=[], help=help)


def get_dataset(args: Namespace) -> Dataset:
    """As it is in its file, before any decisions."""
    return read_dataset(args.dataset, args.coding, Reading.pop_from(vars(args).copy()))


def get_choice(args: Namespace) -> dict[str, Any]:
    """The options for `select`."""
    return {name: getattr(args, name) for name in ("proto", "languages", "exclude", "loans", "tree")}


def get_selection(args: Namespace, one_proto: bool = True) -> Selection:
    return select(apply_file(get_dataset(args), args.decisions), one_proto=one_proto, **get_choice(args))


def add_method(parser: ArgumentParser, several: bool = False) -> None:
    """With `several`, `args.method` is a list, and `get_options` has its first."""
    defaults = Options()
    parser.add_argument(
        "--method",
        choices=list(METHODS),
        nargs="+" if several else None,
        default=[defaults.method] if several else defaults.method,
        help="the predictors to compare" if several else "the predictor",
    )
    parser.add_argument("--effort", choices=EFFORTS, default=defaults.effort, help="how long to learn")
    parser.add_argument("--seed", type=int, default=defaults.seed, help="one seed gives one result")
    parser.add_argument("--device", help="cpu, cuda or cuda:N; else CUDA if there is one")
    parser.add_argument("--pretrained", metavar="FILE", help="weights to use in place of the shipped ones")
    add_epochs(parser)


def add_epochs(parser: ArgumentParser) -> None:
    parser.add_argument("--epochs", type=float, help="for the papers' networks; else as published")


def add_reconstruction(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--inventory",
        metavar="SOUND",
        nargs="+",
        help="the sounds that the proto-language may have, or a file of them such as an edited inventory.tsv",
    )
    parser.add_argument(
        "--all-sets", action="store_true", help="count and export the sets that do not reach the node too"
    )


def add_aligned(parser: ArgumentParser) -> None:
    parser.add_argument("--aligned", action="store_true", help="use the dataset's own alignments")


def get_options(args: Namespace) -> Options:
    return Options(
        method=args.method if isinstance(args.method, str) else args.method[0],
        effort=args.effort,
        seed=args.seed,
        device=args.device,
        pretrained=args.pretrained,
        aligned=getattr(args, "aligned", False),
        epochs=args.epochs,
        progress=True,
    )


def add_output(parser: ArgumentParser, default: str | Path | None) -> None:
    parser.add_argument("--output", metavar="DIR", type=Path, default=default, help="the folder to write in")


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, flush=True)


def print_result(result: object, folder: Path) -> None:
    print(f"\n{result}\n\nThe results are in {folder}. Start with {folder / 'report.html'}.")


def command(run: Run) -> Run:
    """Turn bad input, a failing disk and Ctrl-C into one line and a status other than 0."""

    @functools.wraps(run)
    def guarded(args: Namespace) -> int:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack the IPA's letters
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return run(args) or 0
        except InputError as error:
            message, status = f"Error: {error}", 1
        except OSError as error:
            place = f" ({error.filename})" if error.filename else ""
            message, status = f"Error: {error.strerror or error}{place}.", 1
        except KeyboardInterrupt:
            message, status = "Interrupted.", 130
        print(" ".join(message.splitlines()), file=sys.stderr)
        return status

    return guarded
