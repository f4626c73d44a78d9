"""Forms as a file gives them, and the cognate judgements on them, before they become a `Dataset`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.dataset import Omission, Place


class Origin(IntEnum):
    GIVEN = 0
    COMPUTED = 1  # by an earlier run, and so no evidence
    ADOPTED = 2  # computed, and then accepted or corrected by a linguist


class Entry(NamedTuple):
    """A form as the file gives it."""

    id: str
    language: str
    concept: str
    segments: str
    form: str = ""  # unsegmented
    loan: bool = False
    doubtful: bool = False
    problem: str = ""  # why it must be left out
    cells: Mapping[str, str] = {}  # its row as it was typed, which the writers keep
    origin: Origin = Origin.GIVEN
    computed: str = ""  # how the run that computed it spelled it; ? if that cannot be told


class Judgement(NamedTuple):
    """A form, or a part of it, is in a cognate set."""

    form_id: str
    cogid: str
    morpheme: int | None = None  # from 0
    alignment: str = ""
    doubtful: bool = False
    sounds: Sounds | None = None  # of the part, where it is given as a range of segments


@dataclass
class Coding:
    """One way in which a dataset divides its forms into cognate sets."""

    description: str
    judgements: list[Judgement] = field(default_factory=list)
    partial: bool = False
    automatic: bool = False
    counts_from_zero: bool = False  # `0` may be the ID of a set
    literal_ids: bool = False  # every ID names a set, whatever it looks like
    omissions: list[Omission] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    proposed: dict[Place, str] = field(default_factory=dict)  # the sets that detection chose
    written: dict[str, str] = field(default_factory=dict)  # each form's IDs as typed, readable or not
    kind: tuple[str, str] | None = None  # in a CognateTable, the detection method and the label
    rows: dict[str, int | None] = field(default_factory=dict)  # that table's rows by ID, and their morphemes
