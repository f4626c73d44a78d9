"""What a report holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Report:
    task: str  # reconstruct, predict or check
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
    correspondences: CorrespondenceTable
