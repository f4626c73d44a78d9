"""Read a LingPy wordlist: one row a form."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from lingpy_cogtran.dataset import Dataset, Language
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.assembly import assemble
from lingpy_cogtran.formats.entries import check_spellings, is_proto_name, number_by_content
from lingpy_cogtran.formats.judgements.columns import find_column_codings
from lingpy_cogtran.formats.judgements.flags import DOUBT, LOAN, describe_flags, get_flags
from lingpy_cogtran.formats.newick import parse_newick
from lingpy_cogtran.formats.reading import DEFAULT_READING, Reading
from lingpy_cogtran.formats.rounds.earlier import SETTINGS, mark_origins, parse_settings
from lingpy_cogtran.formats.table import Table, find_free_name, fold, parse_table
from lingpy_cogtran.formats.text import tidy
from lingpy_cogtran.formats.words.cells import split_cell
from lingpy_cogtran.judgements import Entry, Origin
from lingpy_cogtran.phonology.sounds import clean_sounds

LANGUAGE = ("DOCULECT", "LANGUAGE", "LANGUAGE_ID", "TAXON", "TAXA", "LANGUAGE_NAME", "VARIETY")
CONCEPT = ("CONCEPT", "GLOSS", "MEANING", "PARAMETER_ID", "CONCEPT_NAME", "CONCEPTS", "SENSE", "ENGLISH")
SEGMENTS = ("TOKENS", "SEGMENTS")
FORM = ("IPA", "FORM", "TRANSCRIPTION", "WORD", "COUNTERPART", "VALUE")
_REMARK = re.compile(r"[(\[{‘“«<]")


def parse_wordlist(text: str, path: Path) -> Table | None:
    """The text's table, if it has a column of languages, and one of words or cognate IDs."""

    def is_header(cells: list[str]) -> bool:
        names = {fold(cell) for cell in cells if not cell.endswith(":")}  # `Language:` is in a title
        others = (*SEGMENTS, *FORM, "ALIGNMENT", "COGID", "COGIDS")
        return all(names.intersection(map(fold, group)) for group in (LANGUAGE, others))

    return parse_table(text, str(path), is_header)


def read_wordlist(
    table: Table, path: Path, coding: str | None = None, reading: Reading = DEFAULT_READING
) -> Dataset:
    if not table.find(*SEGMENTS, *FORM, "ALIGNMENT"):
        raise InputError(f"{path} has no column of words: add TOKENS (segments) or FORM.")
    check_spellings(table, table.get_names(*LANGUAGE))
    table = _split_synonyms(table)
    entries = mark_origins(table, _read_entries(table))
    settings = parse_settings(next(filter(None, table.get(SETTINGS)), ""), f"the column {SETTINGS} of {path}")
    dataset = assemble(
        path,
        entries,
        find_column_codings(table, entries),
        coding,
        languages=_read_languages(table, entries),
        notes=describe_flags(table, *LOAN, *DOUBT, "COMPUTED") + _compare_segments(table),
        reading=reading,
        table=table,
        settings=settings,
    )
    if (
        not dataset.proposed
        and any(get_flags(table, "AUTOMATIC"))
        and fold(dataset.original.coding) in ("cogid", "cogids")
    ):
        dataset = replace(dataset, automatic=True)
    return replace(dataset, tree=parse_newick(settings["tree"], str(path))) if "tree" in settings else dataset


def _read_languages(table: Table, entries: list[Entry]) -> dict[str, Language]:
    """A language's name, family and mark may stand in any of its rows."""
    facts = defaultdict(set)
    stars: Counter[str] = Counter()  # the lead of the starred forms over the others
    rows = zip(table.get("DOCULECT_NAME"), table.get("FAMILY"), get_flags(table, "IS_PROTO"), strict=True)
    for entry, row in zip(entries, rows, strict=True):
        if entry.origin != Origin.COMPUTED:
            facts[entry.language].add(row)
            stars[entry.language] += 1 if "*" in (entry.segments[:1], entry.form[:1]) else -1
    languages = {}
    for id, known in facts.items():
        name, family, marked = map(max, zip(*known, strict=True))
        is_starred = stars[id] > 0 and not table.find("IS_PROTO")
        is_proto = bool(marked) or is_starred or is_proto_name(name or id, id)
        languages[id] = Language(id, name or id, is_proto, family)
    return languages


def _compare_segments(table: Table) -> list[str]:
    """A correction in the column that is not read must not pass unseen."""
    rows = zip(table.lines, table.get("TOKENS"), table.get("SEGMENTS"), strict=True)
    lines = [
        line
        for line, tokens, other in rows
        if tokens and other and clean_sounds(tokens) != clean_sounds(other)
    ]
    if not lines:
        return []
    return [f"Warning: TOKENS is read. SEGMENTS differs in {len(lines):,} rows, first in line {lines[0]}."]


def _split_synonyms(table: Table) -> Table:
    """A row for each word, where a cell of segments has several. The further rows get IDs like `7-2`."""
    name = table.find(*SEGMENTS)
    synonyms = {cell: words for cell in set(table.get(name)) if len(words := split_cell(cell)) > 1}
    if name is None or not synonyms:
        return table
    place, ids = table.header.index(name), set(table.get("ID"))
    id_place = table.header.index(column) if (column := table.find("ID")) else None
    split = replace(table, rows=[], lines=[], written=[])
    for row, line, written in zip(table.rows, table.lines, table.written, strict=True):
        # A remark would be lost, so its cell stays whole, and is left out and listed.
        words = synonyms.get(row[place], []) if not _REMARK.search(row[place]) else []
        for number, word in enumerate(words or [""], 1):
            changes = {place: word} if word else {}
            if number > 1 and id_place is not None:
                changes[id_place] = find_free_name(f"{row[id_place]}-{number}", ids.__contains__)
            split.rows.append([changes.get(column, cell) for column, cell in enumerate(row)])
            split.written.append([changes.get(column, cell) for column, cell in enumerate(written)])
            split.lines.append(line)
    return split


def tabulate(wordlist: Any) -> Table:
    """Every column of a LingPy `Wordlist`, as a file would have it."""
    columns = {name.upper(): wordlist.header[name] for name in wordlist.columns if name != "id"}
    ids = list(wordlist)
    written = [[str(id), *(_to_text(wordlist[id][place]) for place in columns.values())] for id in ids]
    return Table("The wordlist", ["ID", *columns], [list(map(tidy, row)) for row in written], ids, written)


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
    marks = (get_flags(table, *LOAN), get_flags(table, *DOUBT))
    return list(
        map(
            Entry,
            ids,
            languages,
            concepts,
            segments,
            forms,
            *marks,
            table.get(),
            table.get_cells(),
            strict=True,
        )
    )
