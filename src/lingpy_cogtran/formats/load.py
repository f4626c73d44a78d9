"""Find out what DATASET is, and read it."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

lazy from cldfbench.dataset import ENTRY_POINT, dataset_from_module, get_dataset

from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.reading import DEFAULT_READING, Reading
from lingpy_cogtran.formats.tables.wide import read_wide
from lingpy_cogtran.formats.tables.wordlist import parse_wordlist, read_wordlist, tabulate
from lingpy_cogtran.formats.text import read_text
from lingpy_cogtran.formats.workbook import is_workbook, read_sheet
from lingpy_cogtran.garbage_collection import uncollected
lazy from lingpy_cogtran.formats.cldf.reader import read_cldf
lazy from lingpy_cogtran.formats.cldf.source import CldfSource

EXAMPLE = Path(__file__).parent.parent / "example"
FORMS = "forms.csv"  # which is CLDF even without metadata


@uncollected()
def read_dataset(
    spec: Any,
    coding: str | None = None,
    reading: Reading = DEFAULT_READING,
    detect: bool = True,
) -> Dataset:
    """Read CLDF (metadata, a folder, a cldfbench ID or module), a wordlist, a wide table or `example`.

    `spec` may also be a `lingpy.Wordlist` or a `pycldf.Dataset`. `coding` names the cognate judgements where
    there are several. Missing ones are detected; without `detect`, there are then no sets.
    """
    reading = replace(reading, detect=detect and reading.detect)
    if not isinstance(spec, str | os.PathLike):
        return _read_object(spec, coding, reading)
    path = _locate(spec)
    if reading.sheet and not is_workbook(path):
        raise InputError(f"{path} is no workbook, and has no sheets: leave out --sheet.")
    is_metadata_free = path.name == FORMS and Path(spec).expanduser().is_dir()
    if path.suffix.lower() == ".json" or is_metadata_free:
        _refuse_columns(reading, path)
        source = CldfSource.from_data(path) if is_metadata_free else CldfSource.from_metadata(path)
        return read_cldf(source, coding, reading)
    if path.suffix.lower() == ".numbers":
        raise InputError(f"{path} is a Numbers workbook: export it as XLSX or CSV.")
    text = read_sheet(path, reading.sheet) if is_workbook(path) else read_text(path)
    if table := parse_wordlist(text, path):
        _refuse_columns(reading, path)
        return read_wordlist(table, path, coding, reading)
    return read_wide(path, coding, reading, text)


def _read_object(spec: Any, coding: str | None, reading: Reading) -> Dataset:
    """A library's object is told by its attributes, since importing LingPy is slow."""
    if hasattr(spec, "tablegroup"):
        return read_cldf(CldfSource.from_pycldf(spec), coding, reading)
    if hasattr(spec, "iter_rows") and hasattr(spec, "header"):
        path = Path(str(spec.filename or ""))
        return read_wordlist(tabulate(spec), path if path.is_file() else Path("Wordlist"), coding, reading)
    raise InputError(
        f"A {type(spec).__name__} is no dataset: give a path, a lingpy.Wordlist or a pycldf.Dataset."
    )


def _refuse_columns(reading: Reading, path: Path) -> None:
    if reading.columns:
        raise InputError(f"{path} has a row for each form, and --columns is for wide tables: leave it out.")


def _locate(spec: str | os.PathLike) -> Path:
    if "://" in str(spec):
        raise InputError(f"{spec} is a URL, and nothing is downloaded: fetch it and give its folder.")
    path = Path(spec).expanduser()
    if spec == "example" and not path.is_file() and not _list_metadata(path):
        return _find_metadata(EXAMPLE)
    if path.is_dir():
        return _find_metadata(path)
    if path.is_file() and path.suffix != ".py":
        return _find_owner(path) or path
    return _find_metadata(_find_cldfbench_folder(str(spec), path))


def _list_metadata(folder: Path) -> list[Path]:
    """The metadata of wordlists in the folder, or else in its `cldf`, or else in any folder just below."""
    for pattern in ("*.json", "cldf/*.json", "*/*.json", "cldf/*/*.json"):
        if found := [path for path in sorted(folder.glob(pattern)) if _describes_forms(path)]:
            return found
    return []


def _describes_forms(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b"terms.rdf#FormTable" in file.read(10_000_000)


def _find_metadata(folder: Path) -> Path:
    """The metadata of the folder's one wordlist, or its `forms.csv` if there is none."""
    tables = [*folder.glob(FORMS), *folder.glob(f"cldf/{FORMS}")]
    bare = [path for path in tables if not any(path.parent.glob("*-metadata.json"))]
    found = _list_metadata(folder) or bare[:1]
    if not found:
        raise InputError(f"{folder} holds no CLDF wordlist: give the file that has the words.")
    if len(found) > 1:
        names = ", ".join(str(path.relative_to(folder)) for path in found[:5]) + ", …" * (len(found) > 5)
        raise InputError(f"{folder} holds {len(found)} CLDF wordlists ({names}): give one metadata file.")
    return found[0]


def _find_owner(path: Path) -> Path | None:
    """The metadata beside a `forms.csv`, which alone lacks the judgements and the languages."""
    found = [other for other in path.parent.glob("*.json") if path.name == FORMS and _describes_forms(other)]
    return found[0] if len(found) == 1 else None


def _find_cldfbench_folder(spec: str, path: Path) -> Path:
    """The CLDF folder of a cldfbench dataset, given its module's file or its ID."""
    try:
        found = (
            dataset_from_module(path)
            if path.is_file()
            else get_dataset(spec, ENTRY_POINT) or get_dataset(spec, "lexibank.dataset")
        )
    except (ImportError, SyntaxError) as error:
        if (path.parent / "cldf").is_dir():  # reading needs none of the packages that made the data
            return path.parent / "cldf"
        raise InputError(f"The dataset {spec} cannot be imported ({error}): give its CLDF folder.") from None
    if found:
        return Path(found.cldf_dir)
    raise InputError(
        f"{spec} is no dataset: give a CLDF folder or metadata file, a cldfbench ID or module, "
        "a wordlist, a wide table, or `example`."
    )
