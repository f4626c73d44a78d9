"""Read a LingPy wordlist: one row a form."""

import unicodedata
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Any

from lingpy_cogtran.cognates import Family
from lingpy_cogtran.dataset import Dataset, Language
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.assembly import assemble
from lingpy_cogtran.formats.entries import (
    drop_computed,
    get_doubts,
    get_flags,
    get_loans,
    is_proto_name,
    number_by_content,
)
from lingpy_cogtran.formats.judgements.columns import find_column_codings, read_column
from lingpy_cogtran.formats.judgements.sets import build_sets
from lingpy_cogtran.formats.reading import DEFAULT_READING, Reading
from lingpy_cogtran.formats.segments import read_sounds
from lingpy_cogtran.formats.table import Table, fold, parse_table
from lingpy_cogtran.judgements import Entry
from lingpy_cogtran.limits import check_languages

LANGUAGE = ("DOCULECT", "LANGUAGE", "LANGUAGE_ID", "TAXON", "TAXA", "LANGUAGE_NAME", "VARIETY")
CONCEPT = ("CONCEPT", "GLOSS", "MEANING", "PARAMETER_ID", "CONCEPT_NAME", "CONCEPTS")
SEGMENTS = ("TOKENS", "SEGMENTS")
FORM = ("IPA", "FORM", "TRANSCRIPTION", "WORD", "COUNTERPART", "VALUE")
_MARKS = ("ALIGNMENT", "LOAN", "BORROWING", "BORROWED", "DOUBT")


def parse_wordlist(text: str, path: Path) -> Table | None:
    """The text's table, if it has a column of languages, and one of words or cognate IDs."""

    def is_header(cells: list[str]) -> bool:
        names = {fold(cell) for cell in cells if not cell.endswith(":")}  # `Language:` is in a title
        others = (*SEGMENTS, *FORM, "ALIGNMENT", "COGID", "COGIDS")
        return all(names.intersection(map(fold, group)) for group in (LANGUAGE, others))

    return parse_table(text, str(path), is_header)


def read_wordlist(
    table: Table, path: Path, coding: str | None = None, seed: int = 0, reading: Reading = DEFAULT_READING
) -> Dataset:
    if not table.find(*SEGMENTS, *FORM, "ALIGNMENT"):
        raise InputError(f"{path} has no column of words: add TOKENS (segments) or FORM.")
    table, notes = drop_computed(table)
    _check_spellings(table)
    entries = _read_entries(table)
    families = dict(sorted(zip(table.get_names(*LANGUAGE), table.get("FAMILY"), strict=True)))
    languages = {id: Language(id, id, is_proto_name(id), family) for id, family in families.items()}
    codings = find_column_codings(table, entries)
    dataset = assemble(
        path, entries, codings, coding, seed, languages=languages, notes=notes, reading=reading
    )
    return replace(dataset, automatic=True) if all(get_flags(table, "AUTOMATIC")) else dataset


def _check_spellings(table: Table) -> None:
    """A slip in a language's name would make two languages of one."""
    seen: dict[str, str] = {}
    for name, line in zip(table.get_names(*LANGUAGE), table.lines, strict=True):
        other = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if other != name:
            raise InputError(
                f"{table.name}, line {line}: the language {name!r} is also spelled {other!r}. "
                "Use one spelling for one language, and distinct names for two."
            )


def from_wordlist(wordlist: Any, ref: str, partial: bool) -> Family:
    """The sets of a LingPy `Wordlist`, by its column `ref`, which with `partial` has an ID per morpheme."""
    header = wordlist.header
    if ref.lower() not in header:
        raise InputError(f"The wordlist has no column {ref!r}: name its column of cognate IDs with `ref`.")
    wanted = set(map(fold, (*LANGUAGE, *CONCEPT, *SEGMENTS, *_MARKS, ref)))
    names = [name for name in header if fold(name) in wanted]
    ids = list(wordlist)
    get_cells = itemgetter(*(header[name] for name in names))
    rows = [[str(id), *map(_to_text, get_cells(wordlist[id]))] for id in ids]
    table = Table("The wordlist", ["ID", *names], rows, ids)
    entries = _read_entries(table)
    check_languages(len({entry.language for entry in entries}), table.name)
    sounds, _ = read_sounds(entries, "the wordlist")
    coding = read_column(ref, entries, table.get(ref), table.get("ALIGNMENT"), sounds, partial)
    sets, _ = build_sets(coding, {entry.id: entry for entry in entries}, sounds)
    return Family(sets, Path(str(wordlist.filename or "")).stem)


def _to_text(value: object) -> str:
    if isinstance(value, (list, tuple)):
        return " ".join(map(str, value))
    return "" if value is None else str(value).strip()


def _read_entries(table: Table) -> list[Entry]:
    segments = table.get(*SEGMENTS)
    if not any(segments):
        segments = table.get("ALIGNMENT")
    forms = next((cells for name in FORM if any(cells := table.get(name))), table.get())
    ids = table.get("ID") if table.find("ID") else number_by_content(table)
    table.check_unique(ids)
    languages, concepts = table.get_names(*LANGUAGE), table.get_names(*CONCEPT)
    return list(map(Entry, ids, languages, concepts, segments, forms, get_loans(table), get_doubts(table)))
