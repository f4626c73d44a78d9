"""The judgements in a CLDF CognateTable."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.dataset import Omission
from lingpy_cogtran.formats.entries import Codings
from lingpy_cogtran.formats.judgements.flags import DOUBT, get_flags
from lingpy_cogtran.formats.judgements.parts import Link, Segments, add_links
from lingpy_cogtran.formats.table import Table
from lingpy_cogtran.judgements import Coding, Judgement

OURS = "cogtran"  # the coding that a run added beside the table's own
PREFIX = f"{OURS}-"  # of its sets' IDs
EXPERT = "expert"
LIST = "; "  # between the items of a cell that the metadata declares a list

_EXPERT = re.compile(r"^$|expert|^manual|^(by )?hand", re.IGNORECASE)
_AUTOMATIC = re.compile(
    r"auto|comput|lingpy|lingrex|lexstat|infomap|turchin|edit.?dist|\bsca\b", re.IGNORECASE
)
Kind = tuple[str, str]  # a detection method, and a label in `Cognate_Coding`


class CognateTable:
    """The rows, sorted into the dataset's own codings and what an earlier run added to them."""

    def __init__(self, table: Table, computed: set[str]) -> None:
        """`computed` are the IDs of the forms that a run computed, adopted or not."""
        marks, automatic = get_flags(table, "Computed"), get_flags(table, "Automatic")
        rows = list(zip(_read_links(table, automatic), _read_kinds(table), marks, strict=True))
        added = [link for links, _, mark in rows if mark for link in links if link.form_id not in computed]
        # Unless it detected sets, a run only repeats the judgements that stand in a column of the FormTable.
        self.copies = [] if any(link.proposed for link in added) else added
        copied_sets, copies = {link.cogid for link in self.copies}, set(self.copies)
        self.groups: dict[Kind, list[Link]] = defaultdict(list)
        self.guests: list[tuple[Link, list[Kind]]] = []  # rows that join a coding, and make none themselves
        for links, kinds, _ in rows:
            for link in links:
                own_kinds = [(OURS, "")] if link.cogid.startswith(PREFIX) else kinds
                if link.form_id in computed or link.cogid in copied_sets:
                    if link not in copies:
                        self.guests.append((link, own_kinds))
                else:
                    for kind in own_kinds:
                        self.groups[kind].append(link)

    def find_codings(self, segments: Segments, counts_from_zero: bool) -> Codings:
        """One coding for each detection method and each label: the one in use before, then the experts'."""

        def rank(kind: Kind) -> tuple:
            method = kind[0]
            return method != OURS, _is_automatic(method), method != EXPERT, -len(self.groups[kind]), kind

        codings: Codings = {}
        for kind in sorted(self.groups, key=rank):
            method, label = kind
            if any(link.cogid for link in self.groups[kind]):
                name = label if label and method == EXPERT else f"{method} {label}".strip()
                codings[name] = partial(self._read, name, kind, segments, counts_from_zero)
        return codings

    def _read(
        self, name: str, kind: Kind, segments: Segments, counts_from_zero: bool, sounds: dict[str, Sounds]
    ) -> Coding:
        links = self.groups[kind] + [link for link, kinds in self.guests if kind in kinds]
        if kind[0] == OURS:
            links = list(map(_without_prefix, links))
        has_proposals = kind == (EXPERT, "") and any(link.proposed for link in self.groups[kind])
        coding = Coding(
            "the CognateTable" if has_proposals else f"the CognateTable ({name})",
            automatic=_is_automatic(kind[0]),
            counts_from_zero=counts_from_zero,
            kind=kind,
        )
        coding.omissions += [
            Omission(link.form_id, "it is in the CognateTable but not in the FormTable")
            for link in links
            if link.form_id not in segments.by_form
        ]
        add_links(coding, links, segments, sounds)
        return coding

    def add_guests(self, read: Callable[[dict[str, Sounds]], Coding], sounds: dict[str, Sounds]) -> Coding:
        """A column's coding, with the forms that the table links to its copies of that column's sets."""
        coding = read(sounds)
        judged = {(judgement.form_id, judgement.cogid) for judgement in coding.judgements}
        copies = map(_without_prefix, self.copies)
        shared = {link.cogid for link in copies if (link.form_id, link.cogid) in judged}
        for link in (_without_prefix(link) for link, _ in self.guests):
            if link.cogid in shared and not coding.written.get(link.form_id):
                coding.written[link.form_id] = link.cogid
                if link.form_id in sounds:
                    judgement = Judgement(link.form_id, link.cogid, None, link.alignment, link.doubtful)
                    coding.judgements.append(judgement)
        return coding


def get_row_ids(table: Table) -> list[str]:
    """Each row's ID, or its line where it has none."""
    return [id or f"line {line}" for id, line in zip(table.get("ID"), table.lines, strict=True)]


def _read_links(table: Table, automatic: list[bool]) -> list[list[Link]]:
    """The links of each row: several where a cell is a list."""
    parts = zip(table.get("Segment_Slice"), table.get("Morpheme_Index"), strict=True)
    cogids, proposals = table.get("Cognateset_ID"), table.get("Proposed_Cognateset")
    rows = zip(cogids, proposals, automatic, strict=True)
    links = map(
        Link,
        get_row_ids(table),
        table.get("Form_ID"),
        cogids,
        (segments or index for segments, index in parts),
        table.get("Alignment"),
        get_flags(table, *DOUBT),
        table.get("Computed_Morpheme"),
        (proposal or cogid * is_automatic for cogid, proposal, is_automatic in rows),
        strict=True,
    )
    return [_expand(link) if LIST in link.form_id or LIST in link.cogid else [link] for link in links]


def _expand(link: Link) -> list[Link]:
    forms, sets = link.form_id.split(LIST), link.cogid.split(LIST)
    return [link._replace(form_id=form_id, cogid=cogid) for form_id in forms for cogid in sets]


def _read_kinds(table: Table) -> list[list[Kind]]:
    """The codings of each row. One without a label is part of every coding of its method."""
    cells = list(zip(table.get("Cognate_Detection_Method"), table.get("Cognate_Coding"), strict=True))
    labels = {label for _, cell in set(cells) for label in _split_labels(cell)}
    kinds = {
        (method, cell): [
            (EXPERT if _EXPERT.search(method) else method, label)
            for label in _split_labels(cell) or labels or [""]
        ]
        for method, cell in set(cells)
    }
    return [kinds[pair] for pair in cells]


def _split_labels(cell: str) -> list[str]:
    return [label.strip() for label in cell.split(";") if label.strip()]


def _is_automatic(method: str) -> bool:
    return bool(_AUTOMATIC.search(method))


def _without_prefix(link: Link) -> Link:
    return link._replace(cogid=link.cogid.removeprefix(PREFIX), proposed=link.proposed.removeprefix(PREFIX))
