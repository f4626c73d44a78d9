"""Keep what a file has beyond the data model, so that the writers can give all of it back."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from lingpy_cogtran.dataset import EarlierForm, Language, Original, Record
from lingpy_cogtran.formats.table import Table
from lingpy_cogtran.judgements import Coding, Entry, Origin
from lingpy_cogtran.phonology.sounds import clean_sounds

SHOWN = 5  # lines in a note


def keep_original(
    entries: list[Entry], segmented: list[Entry], name: str, coding: Coding, table: Table | None
) -> Original:
    """`entries` are in the file's order. `segmented` are the linguist's, all with segments."""
    latest = {entry.id: entry for entry in segmented}
    records, computed = {}, {}
    for entry in entries:
        entry = latest.get(entry.id, entry)
        if entry.problem:
            entry = entry._replace(segments="", form=entry.form or entry.segments)
        judgement = coding.written.get(entry.id, "")
        records[entry.id] = Record(
            entry.language,
            entry.concept,
            entry.segments,
            entry.form,
            entry.cells,
            judgement,
            entry.loan,
            entry.doubtful,
        )
        if entry.origin == Origin.COMPUTED:
            cogid = judgement.removesuffix(" 0" * judgement.count(" 0"))  # a 0 stands for a further morpheme
            computed[entry.id] = EarlierForm(entry.language, cogid, clean_sounds(entry.segments))
    titles, comments = _place_comments(table, list(records)) if table else ([], {})
    return Original(
        records=records,
        computed=computed,
        adopted={entry.id: entry.computed for entry in entries if entry.origin == Origin.ADOPTED},
        coding=name,
        kind=coding.kind,
        links=coding.rows,
        titles=tuple(titles),
        comments=comments,
    )


def _place_comments(table: Table, ids: list[str]) -> tuple[list[str], dict[str, list[str]]]:
    """The lines above the header, and the others by the form below them if a row is a form."""
    titles, comments = [], defaultdict(list)
    for line, text in sorted(table.comments.items()):
        below = bisect(table.lines, line)
        if line < table.start:
            titles.append(text)
        else:
            comments[ids[below] if below < len(ids) == len(table.rows) else ""].append(text)
    return titles, dict(comments)


def describe_original(original: Original, table: Table | None) -> list[str]:
    notes = []
    if original.computed:
        notes.append(f"Forms marked as computed, and so not read: {len(original.computed):,}.")
    if original.adopted:
        notes.append(f"Computed forms that were adopted, and so count as given: {len(original.adopted):,}.")
    if table is None:
        return notes
    full = [
        line for line, text in sorted(table.comments.items()) if line > table.start and _is_full(text, table)
    ]
    if full:
        notes.append(f"Rows that are read as comments, as they begin with #: {_list_lines(full)}.")
    if hashed := [line for line, row in zip(table.lines, table.rows, strict=True) if row[0].startswith("#")]:
        notes.append(f"Rows that begin with # are read, unless a space follows it: {_list_lines(hashed)}.")
    return notes


def _is_full(comment: str, table: Table) -> bool:
    return any(sum(map(bool, comment.split(mark))) >= max(3, len(table.header) - 1) for mark in "\t,;")


def _list_lines(lines: list[int]) -> str:
    rest = f" and {len(lines) - SHOWN:,} more" if len(lines) > SHOWN else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:SHOWN]))}{rest}"


def recall_settings(
    written: Mapping[str, Any], original: Original, languages: Mapping[str, Language]
) -> dict[str, Any]:
    """The earlier run's choice of languages, as far as the dataset still has them."""
    settings = {name: value for name, value in written.items() if name not in ("coding", "tree")}
    for name in settings.keys() & {"languages", "exclude"}:
        settings[name] = [id for id in settings[name] if isinstance(id, str) and id in languages]
    reconstructed = {form.language for form in original.computed.values()}
    marked = [language for language in languages.values() if language.proto]
    if not written and len(reconstructed) == 1 and len(marked) > 1 and reconstructed <= languages.keys():
        settings["proto"] = reconstructed.pop()
    return {name: value for name, value in settings.items() if value}
