"""Forms as a file gives them, and the cognate judgements on them, before they become a `Dataset`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.dataset import Omission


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
