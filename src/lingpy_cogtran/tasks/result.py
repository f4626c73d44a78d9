"""What a job gives back, and how it reaches the terminal and the report."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lingpy_cogtran.cognates import Word
from lingpy_cogtran.output.aligned import AlignedPrediction, lay_out
from lingpy_cogtran.output.report.content import Extension, Report, ReportEntry
from lingpy_cogtran.output.report.correspondence_table import CorrespondenceTable, count_in_family
from lingpy_cogtran.output.report.page import write_report
from lingpy_cogtran.tasks.accuracy import ENOUGH, Accuracy
from lingpy_cogtran.tasks.guess import Guess, percent
from lingpy_cogtran.tasks.job import REPORT, Job

PREVIEW = 8  # rows printed in the terminal
ROWS = 40  # sisters shown with a prediction of one word


@dataclass(frozen=True, repr=False)
class Result(ABC):
    job: Job
    accuracy: Accuracy | None  # on the dataset's own words; None if it has none to test on

    @property
    @abstractmethod
    def summary(self) -> list[str]:
        """What came out and how far to trust it, a sentence or two each."""

    @abstractmethod
    def preview(self) -> str:
        """Some rows, as a table."""

    @property
    def notes(self) -> list[str]:
        """What was read, chosen and left out."""
        return self.job.selection.notes

    @property
    def warnings(self) -> list[str]:
        return self.job.get_warnings()

    def __repr__(self) -> str:
        warnings = [f"Note: {warning}" for warning in self.warnings]
        return "\n\n".join(filter(None, [self.preview(), "\n".join(self.summary + warnings)]))

    def write_report(
        self,
        folder: Path,
        task: str,
        title: str,
        figures: list[tuple[str, str]],
        entries: Sequence[ReportEntry],
        correspondences: CorrespondenceTable | None = None,
        extensions: Sequence[Extension] = (),
    ) -> None:
        """If no correspondences are given, those of the attested words are counted."""
        table = correspondences or count_in_family(self.job.family, self.job.selection.proto)
        write_report(folder / REPORT, self.build_report(task, title, figures, entries, table, extensions))

    def build_report(
        self,
        task: str,
        title: str,
        figures: list[tuple[str, str]],
        entries: Sequence[ReportEntry],
        correspondences: CorrespondenceTable | None = None,
        extensions: Sequence[Extension] = (),
    ) -> Report:
        job = self.job
        if self.accuracy and self.accuracy.tested >= ENOUGH:
            figures = [
                *figures,
                (percent(self.accuracy.exact), f"of {self.accuracy.tested:,} known forms came out exactly"),
                (percent(self.accuracy.top5), "among the five best"),
            ]
        return Report(
            task=task,
            title=title,
            family=job.family,
            languages={language: job.name_language(language) for language in job.dataset.languages},
            concepts={cogid: job.name_concept(cognates) for cogid, cognates in job.sets.items()},
            figures=figures,
            summary=self.summary,
            warnings=self.warnings,
            notes=self.notes,
            omissions=job.dataset.omissions,
            provenance=job.provenance,
            entries=[self._add_concept(entry) for entry in entries],
            correspondences=correspondences,
            extensions=extensions,
        )

    def _add_concept(self, entry: ReportEntry) -> ReportEntry:
        """A word may mean something else than the others of its set."""
        if entry.concept or not entry.word or not entry.word.concept:
            return entry
        return replace(entry, concept=self.job.dataset.concepts.get(entry.word.concept, entry.word.concept))

    def lay_out_briefly(self, guesses: Sequence[Guess]) -> list[AlignedPrediction]:
        """Each guess with the dataset's own word and, in a large set, only the sisters it read."""
        return lay_out((guess.prediction, _choose_words(guess)) for guess in guesses)


def get_basis(guess: Guess) -> list[Word]:
    """The words that the method read."""
    sites = guess.prediction.sites
    read = sites[0].pattern if sites else guess.prediction.query.words
    return [word for language, word in guess.cognates.reflexes.items() if language in read]


def _choose_words(guess: Guess) -> list[Word]:
    words = guess.cognates.members
    return list(words) if len(words) <= ROWS else guess.given + get_basis(guess)[:ROWS]
