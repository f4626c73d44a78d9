"""What a report holds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lingpy_cogtran.cognates import Family, Word
from lingpy_cogtran.dataset import Omission
from lingpy_cogtran.output.aligned import AlignedPrediction
from lingpy_cogtran.output.report.correspondence_table import CorrespondenceTable


@dataclass(frozen=True)
class ReportEntry:
    """One prediction. The target's own words among the rows are the dataset's answer."""

    aligned: AlignedPrediction
    witnesses: int
    marks: Sequence[str] = ()
    facts: Sequence[tuple[str, str]] = ()
    listed: bool = True  # else it shows among the disagreements only
    lesson: int | None = None  # its rank among the sets to reconstruct by hand
    word: Word | None = None  # the word that was checked
    score: float | None = None
    concept: str | None = None  # the word's own; else the set's concepts are shown


@dataclass(frozen=True)
class Extension:
    """What a task adds to the page. Its script calls `extend(name, ...)`, as docs/report.md describes."""

    name: str
    files: Sequence[Path]  # scripts and style sheets
    data: Any  # for the script, as JSON
    sounds: Collection[str] = ()  # that need a colour, beyond those of the family and the entries


@dataclass(frozen=True)
class Report:
    task: str  # the command's name
    title: str
    family: Family
    languages: Mapping[str, str]  # ID -> name
    concepts: Mapping[str, str]  # by set
    figures: Sequence[tuple[str, str]]  # a number, and what it counts
    summary: Sequence[str]
    warnings: Sequence[str]
    notes: Sequence[str]  # what was read
    omissions: Sequence[Omission]
    provenance: str
    entries: Sequence[ReportEntry]
    correspondences: CorrespondenceTable | None
    extensions: Sequence[Extension] = ()
