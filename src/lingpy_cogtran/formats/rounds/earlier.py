"""What an earlier run left in a dataset: its computed forms, which a linguist may adopt, and its settings."""

import json
import re
from functools import partial
from typing import Any, NamedTuple

from lingpy_cogtran.cognates import GAP, Sounds
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.judgements.flags import get_flags
from lingpy_cogtran.formats.table import Table
from lingpy_cogtran.judgements import Entry, Origin
from lingpy_cogtran.phonology.sounds import clean_sounds
lazy from lingpy_cogtran.phonology.segmentation import tokenise

SUFFIX = "-computed"  # of the doculect that holds a language's computed forms in a wordlist
SETTINGS = "COGTRAN_SETTINGS"  # the wordlist's column
ADOPTED = "adopted"  # in `Computed_Notes`, once a run has written the form as the linguist's
SPELLINGS = ("Form", "IPA", "Value")  # the columns that have a computed form without spaces
_SETTING_TYPES = {"proto": str, "coding": str, "tree": str, "languages": list, "exclude": list, "loans": bool}
_ONE_WORD = re.compile(r"[^,;/~()\[\]{}#=]+")


class _Traces(NamedTuple):
    """The cells from which the computed sounds can be told."""

    sounds: str  # as they were computed; version 0.1 did not write them
    distribution: str
    alignment: str
    spellings: tuple[str, ...]

    @property
    def aligned_sounds(self) -> Sounds:
        """A spreadsheet turns an alignment that begins with a gap into a formula, or into its error."""
        is_intact = " " in self.alignment and not self.alignment.startswith(("=", "#"))
        return clean_sounds(self.alignment) if is_intact else ()


def mark_origins(table: Table, entries: list[Entry], cognates: Table | None = None) -> list[Entry]:
    """The entries, with those marked that a run computed. `cognates` is a CLDF CognateTable.

    A computed form is adopted if its mark is taken off, or if its sounds are edited.
    """
    has_suffixes = any(entry.language.endswith(SUFFIX) for entry in entries)
    if not table.find("Computed") and not has_suffixes:
        return entries
    marks = get_flags(table, "Computed")
    if not table.find("Computed"):
        marks = [entry.language.endswith(SUFFIX) for entry in entries]
    other_segments = table.get("Segments") if table.find("Tokens") else table.get()
    spellings = zip(*map(table.get, SPELLINGS), other_segments, strict=True)
    columns = (table.get("Computed_Segments"), table.get("Computed_Distribution", "Fuzzy"))
    adopted, linked = _read_links(cognates)
    alignments = table.get("Alignment")
    if linked and not table.find("Computed_Segments"):
        alignments = [linked.get(entry.id, "") for entry in entries]
    all_traces = map(_Traces, *columns, alignments, spellings, strict=True)
    rows = zip(
        entries, marks, all_traces, table.get("Computed_Witnesses"), table.get("Computed_Notes"), strict=True
    )
    marked = []
    for entry, mark, traces, witnesses, notes in rows:
        suffixed = entry.language.endswith(SUFFIX)
        if notes == ADOPTED and not mark:
            entry = entry._replace(origin=Origin.ADOPTED)
        elif suffixed or traces.sounds or witnesses or (mark and traces.distribution):
            computed = _join(traces.sounds) or _recall(entry, traces)
            edited = _find_edit(entry, traces, computed)
            unmarked = not mark or entry.id in adopted or (has_suffixes and not suffixed)
            origin = Origin.ADOPTED if edited or unmarked else Origin.COMPUTED
            entry = (edited or entry)._replace(origin=origin, computed=computed or "?")
        elif mark:
            entry = entry._replace(origin=Origin.COMPUTED)
        marked.append(entry._replace(language=entry.language.removesuffix(SUFFIX)) if suffixed else entry)
    return marked


def _read_links(cognates: Table | None) -> tuple[set[str], dict[str, str]]:
    """The forms with a judgement that is not marked as computed, and each form's alignment."""
    if cognates is None or not cognates.find("Computed"):
        return set(), {}
    unmarked = set(cognates.without(get_flags(cognates, "Computed")).get("Form_ID"))
    return unmarked, dict(zip(cognates.get("Form_ID"), cognates.get("Alignment"), strict=True))


def _find_edit(entry: Entry, traces: _Traces, computed: str) -> Entry | None:
    """The entry with the sounds that the linguist gave it, in whichever column. None if there are none."""
    sounds, aligned = clean_sounds(entry.segments), traces.aligned_sounds
    if sounds and ("".join(sounds) != computed or (traces.sounds and sounds != clean_sounds(traces.sounds))):
        return entry
    if aligned and "".join(aligned) != computed:
        return entry._replace(segments=" ".join(aligned))
    for spelling in traces.spellings:
        if spelling and not spelling.startswith("#") and _join(spelling) != computed:
            return _respell(entry, spelling)
    return None


def _join(text: str) -> str:
    return "".join(text.split()).lstrip("*")


def _recall(entry: Entry, traces: _Traces) -> str:
    """The computed form in an output of version 0.1, or nothing if every column has been edited.

    Where the columns disagree, the edit is in the segments, unless one other column alone is less likely.
    """
    odds = partial(_get_odds, traces.distribution)
    own = "".join(clean_sounds(entry.segments))
    copies = [copy for copy in (*map(_join, traces.spellings), "".join(traces.aligned_sounds)) if copy]
    others = [copy for copy in copies if copy != own and not copy.startswith("#")]
    if not others:
        return own if odds(own) else ""
    if len(others) == 1 and odds(others[0]) < odds(own) and (own in copies or not odds(others[0])):
        return own
    likeliest = max(others, key=odds)
    return likeliest if odds(likeliest) else ""


def _get_odds(distribution: str, spelling: str) -> float:
    """How likely a distribution such as `t:98 a:90¦e:10` makes a spelling; 0 if it does not allow it."""
    if not distribution:
        return 1.0
    odds = {0: 1.0}  # by the number of letters that the sites so far can spell
    for site in distribution.split():
        after: dict[int, float] = {}
        for label, _, share in (choice.rpartition(":") for choice in site.split("¦")):
            if not label or not share.isdecimal():  # a method that gives no odds
                label, share = site, "100"
            letters = "" if label == GAP else label.replace(".", "")
            for start, before in odds.items():
                if spelling.startswith(letters, start):
                    end = start + len(letters)
                    after[end] = max(after.get(end, 0.0), before * int(share) / 100)
        odds = after
    return odds.get(len(spelling), 0.0)


def _respell(entry: Entry, spelling: str) -> Entry:
    if not _ONE_WORD.fullmatch(spelling):
        return entry._replace(problem="its form was edited, and its segments were not")
    is_segmented = " " in spelling and len(_join(spelling)) < 2 * len(spelling.split())
    return entry._replace(segments=spelling if is_segmented else tokenise(spelling))


def parse_settings(text: str, where: str) -> dict[str, Any]:
    try:
        settings = dict(json.loads(text or "{}"))
        if all(isinstance(value, _SETTING_TYPES.get(name, object)) for name, value in settings.items()):
            return settings
    except TypeError, ValueError:
        pass
    raise InputError(f"The earlier run's settings in {where} are damaged: delete them, and give the options.")
