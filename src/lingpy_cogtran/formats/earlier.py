"""What an earlier run left in a dataset: its computed forms, which a linguist may adopt, and its settings."""

import json
import re
from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.flags import get_flags
from lingpy_cogtran.formats.table import Table
from lingpy_cogtran.judgements import Entry, Origin
from lingpy_cogtran.phonology.sounds import clean_sounds

SUFFIX = "-computed"  # of the doculect that holds a language's computed forms in a wordlist
SETTINGS = "COGTRAN_SETTINGS"  # the wordlist's column
ADOPTED = "adopted"  # in `Computed_Notes`, once a run has written the form as the linguist's
_SETTING_TYPES = {"proto": str, "coding": str, "tree": str, "languages": list, "exclude": list, "loans": bool}
_ONE_WORD = re.compile(r"[^,;/~()\[\]{}#=]+")


class _Traces(NamedTuple):
    """The cells from which the computed sounds can be told."""

    sounds: str  # as they were computed; version 0.1 did not write them
    distribution: str
    alignment: str
    spellings: tuple[str, ...]


def mark_origins(table: Table, entries: list[Entry], adopted: Collection[str] = ()) -> list[Entry]:
    """The entries, with those marked that a run computed. `adopted` are those that another table adopts.

    A computed form is adopted if its mark is taken off, or if its sounds are edited.
    """
    has_suffixes = any(entry.language.endswith(SUFFIX) for entry in entries)
    if not table.find("Computed") and not has_suffixes:
        return entries
    marks = get_flags(table, "Computed")
    if not table.find("Computed"):
        marks = [entry.language.endswith(SUFFIX) for entry in entries]
    spellings = zip(table.get("Form"), table.get("IPA"), table.get("Value"), strict=True)
    columns = (table.get("Computed_Segments"), table.get("Computed_Distribution", "Fuzzy"))
    all_traces = map(_Traces, *columns, table.get("Alignment"), spellings)
    rows = zip(
        entries, marks, all_traces, table.get("Computed_Witnesses"), table.get("Computed_Notes"), strict=True
    )
    marked = []
    for entry, mark, traces, witnesses, notes in rows:
        suffixed = entry.language.endswith(SUFFIX)
        if notes == ADOPTED and not mark:
            entry = entry._replace(origin=Origin.ADOPTED)
        elif suffixed or traces.sounds or witnesses or (mark and traces.distribution):
            edited = _find_edit(entry, traces)
            unmarked = not mark or entry.id in adopted or (has_suffixes and not suffixed)
            origin = Origin.ADOPTED if edited or unmarked else Origin.COMPUTED
            entry = (edited or entry)._replace(origin=origin)
        elif mark:
            entry = entry._replace(origin=Origin.COMPUTED)
        marked.append(entry._replace(language=entry.language.removesuffix(SUFFIX)) if suffixed else entry)
    return marked


def _find_edit(entry: Entry, traces: _Traces) -> Entry | None:
    """The entry with the sounds that the linguist gave it, in whichever column. None if there are none."""
    sounds = clean_sounds(entry.segments)
    # A spreadsheet turns an alignment that begins with a gap into a formula, or its error.
    is_intact = " " in traces.alignment and not traces.alignment.startswith("=")
    aligned = clean_sounds(traces.alignment) if is_intact else ()
    spellings = [spelling for spelling in traces.spellings if spelling and not spelling.startswith("#")]
    if traces.sounds:
        computed = _join(traces.sounds)
        if sounds and sounds != clean_sounds(traces.sounds):
            return entry
    else:
        computed = _recall([*map(_join, spellings), "".join(aligned), "".join(sounds)], traces.distribution)
    if sounds and "".join(sounds) != computed:
        return entry
    if aligned and "".join(aligned) != computed:
        return entry._replace(segments=" ".join(aligned))
    for spelling in spellings:
        if _join(spelling) != computed:
            return _respell(entry, spelling)
    return None


def _join(text: str) -> str:
    return "".join(text.split()).lstrip("*")


def _recall(copies: list[str], distribution: str) -> str | None:
    """The computed form is the spelling that most columns have, if its distribution allows that."""
    pattern = ""
    for site in distribution.split():
        labels = (choice.rpartition(":")[0] or choice for choice in site.split("¦"))
        pattern += "(?:{})".format("|".join(re.escape("".join(_split_label(label))) for label in labels))
    allowed = [copy for copy in copies if copy and (not pattern or re.fullmatch(pattern, copy))]
    return Counter(allowed).most_common(1)[0][0] if allowed else None


def _split_label(label: str) -> list[str]:
    return [] if label == "-" else label.split(".")


def _respell(entry: Entry, spelling: str) -> Entry:
    from lingpy_cogtran.phonology.segmentation import tokenise

    if not _ONE_WORD.fullmatch(spelling):
        return entry._replace(problem="its form was edited, and its segments were not")
    is_segmented = all(len(part) <= 2 for part in spelling.split()) and " " in spelling
    return entry._replace(segments=spelling if is_segmented else tokenise(spelling))


def parse_settings(text: str, where: str) -> dict[str, Any]:
    try:
        settings = dict(json.loads(text or "{}"))
        if all(isinstance(value, _SETTING_TYPES.get(name, object)) for name, value in settings.items()):
            return settings
    except (TypeError, ValueError):
        pass
    raise InputError(f"The earlier run's settings in {where} are damaged: delete them, and give the options.")
