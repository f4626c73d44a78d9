"""The judgements in a CLDF CognateTable."""

import re
from collections import defaultdict
from functools import partial
from typing import NamedTuple

from lingpy_cogtran.cognates import BOUNDARY, Sounds, natural_key
from lingpy_cogtran.dataset import Omission
from lingpy_cogtran.formats.entries import MISCOUNTED, Codings, get_doubts
from lingpy_cogtran.formats.table import Table
from lingpy_cogtran.judgements import Coding, Entry, Judgement
from lingpy_cogtran.phonology.sounds import clean_sounds

_EXPERT = re.compile(r"^$|expert|^manual|^(by )?hand", re.IGNORECASE)
_AUTOMATIC = re.compile(
    r"auto|comput|lingpy|lingrex|lexstat|infomap|turchin|edit.?dist|\bsca\b", re.IGNORECASE
)
_RANGE = re.compile(r"([0-9]{1,9})(?::([0-9]{1,9}))?")


class _Row(NamedTuple):
    id: str
    form_id: str
    cogid: str
    part: str  # a morpheme's index, or ranges of segments
    alignment: str
    doubtful: bool

    def judge(self, morpheme: int | None = None, sounds: Sounds | None = None) -> Judgement:
        return Judgement(self.form_id, self.cogid, morpheme, self.alignment, self.doubtful, sounds)


def find_table_codings(table: Table, entries: list[Entry], counts_from_zero: bool) -> Codings:
    """One coding for each detection method and each label in `Cognate_Coding`: the experts' first."""
    parts = zip(table.get("Segment_Slice"), table.get("Morpheme_Index"), strict=True)
    rows = map(
        _Row,
        *(table.get(name) for name in ("ID", "Form_ID", "Cognateset_ID")),
        (segments or index for segments, index in parts),
        table.get("Alignment"),
        get_doubts(table),
    )
    kinds = list(zip(table.get("Cognate_Detection_Method"), table.get("Cognate_Coding"), strict=True))
    labels = {label for _, cell in set(kinds) for label in _split_labels(cell)}
    names = {kind: _name_codings(*kind, labels) for kind in set(kinds)}
    groups = defaultdict(list)
    for row, kind in zip(rows, kinds, strict=True):
        for key in names[kind]:
            groups[key].append(row)
    ranked = sorted(
        groups, key=lambda key: (_is_automatic(key[0]), key[0] != "expert", -len(groups[key]), key)
    )
    segments = {entry.id: entry.segments for entry in entries}
    codings: Codings = {}
    for method, label in ranked:
        if any(row.cogid for row in groups[method, label]):
            name = label if label and method == "expert" else f"{method} {label}".strip()
            template = partial(
                Coding,
                f"the CognateTable ({name})",
                automatic=_is_automatic(method),
                counts_from_zero=counts_from_zero,
            )
            codings[name] = partial(_read, template, groups[method, label], segments)
    return codings


def _split_labels(cell: str) -> list[str]:
    return [label.strip() for label in cell.split(";") if label.strip()]


def _name_codings(method: str, cell: str, labels: set[str]) -> list[tuple[str, str]]:
    """A row without a label is part of every coding."""
    method = "expert" if _EXPERT.search(method) else method
    return [(method, label) for label in _split_labels(cell) or labels or [""]]


def _is_automatic(method: str) -> bool:
    return bool(_AUTOMATIC.search(method))


def _read(
    template: partial[Coding], rows: list[_Row], segments: dict[str, str], sounds: dict[str, Sounds]
) -> Coding:
    coding = template()
    coding.omissions += [
        Omission(row.form_id, "it is in the CognateTable but not in the FormTable")
        for row in rows
        if row.form_id not in segments
    ]
    rows = [row for row in rows if row.form_id in sounds]
    parts = {row.part for row in rows} - {""}
    # A program puts a whole word into one set only, so its further rows are further morphemes.
    unnumbered = not parts and coding.automatic and len({row.form_id for row in rows}) < len(rows)
    coding.partial = bool(parts) or unnumbered
    if not coding.partial:
        coding.judgements = [row.judge() for row in rows]
    elif any(":" in part or " " in part for part in parts):
        _add_slices(coding, rows, segments)
    elif unnumbered or _holds_set_ids(rows, sounds):
        _add_in_order(coding, rows, sounds)
    else:
        _add_indices(coding, rows, sounds)
    return coding


def _place(row: _Row, first: int, sounds: dict[str, Sounds]) -> int | None:
    """The place of the row's morpheme, if the form has it when the indices start at `first`."""
    if not row.part.isdecimal() or len(row.part) > 9:
        return None
    place = int(row.part) - first
    return place if 0 <= place <= sounds[row.form_id].count(BOUNDARY) else None


def _count_misfits(rows: list[_Row], first: int, sounds: dict[str, Sounds]) -> int:
    return sum(_place(row, first, sounds) is None for row in rows if row.part)


def _holds_set_ids(rows: list[_Row], sounds: dict[str, Sounds]) -> bool:
    """Real indices recur in many sets and fit their forms. These go with one set each, and do not fit."""
    pairs = {(row.part, row.cogid) for row in rows}
    if len(pairs) > 1.1 * len({part for part, _ in pairs}) or len(pairs) > 1.1 * len({id for _, id in pairs}):
        return False
    return all(_count_misfits(rows, first, sounds) for first in (0, 1))


def _add_indices(coding: Coding, rows: list[_Row], sounds: dict[str, Sounds]) -> None:
    first = min((1, 0), key=lambda first: _count_misfits(rows, first, sounds))
    coding.notes.append(f"The CognateTable's indices are read as morphemes, counted from {first}.")
    for row in rows:
        place = _place(row, first, sounds)
        if place is None and row.part:
            coding.omissions.append(Omission(row.form_id, "a judgement names a morpheme that it lacks"))
        else:
            coding.judgements.append(row.judge(place))


def _add_in_order(coding: Coding, rows: list[_Row], sounds: dict[str, Sounds]) -> None:
    coding.notes.append(
        "The CognateTable does not number the morphemes, so a form's rows go in the order of their IDs."
    )
    by_form = defaultdict(list)
    for row in sorted(rows, key=lambda row: natural_key(row.id)):
        by_form[row.form_id].append(row)
    for form_id, group in by_form.items():
        if len(group) == sounds[form_id].count(BOUNDARY) + 1:
            coding.judgements += [row.judge(place) for place, row in enumerate(group)]
        else:
            coding.omissions.append(Omission(form_id, MISCOUNTED))


def _add_slices(coding: Coding, rows: list[_Row], segments: dict[str, str]) -> None:
    """As CLDF defines them: `1:3 5` is the first three segments and the fifth."""
    for row in rows:
        tokens = segments[row.form_id].split()
        matches = [_RANGE.fullmatch(part) for part in row.part.split()]
        spans = [(int(match[1]), int(match[2] or match[1])) for match in matches if match]
        part = clean_sounds(token for start, end in spans for token in tokens[start - 1 : end])
        if not row.part:
            coding.judgements.append(row.judge())
        elif part and len(spans) == len(matches) and all(1 <= a <= b <= len(tokens) for a, b in spans):
            up_to_start = clean_sounds([*tokens[: spans[0][0]], part[0]])
            coding.judgements.append(row.judge(up_to_start.count(BOUNDARY), part))
        else:
            coding.omissions.append(Omission(row.form_id, "a judgement names segments that it lacks"))
