"""What `check` gives back, and how it is printed and written."""

from dataclasses import dataclass
from pathlib import Path

from lingpy_cogtran.cognates import Word
from lingpy_cogtran.output.report.content import ReportEntry
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.output.tsv import write_tsv
from lingpy_cogtran.tasks.guess import Guess, spell
from lingpy_cogtran.tasks.job import SHOWN
from lingpy_cogtran.tasks.result import PREVIEW, Result

TABLE = "irregular.tsv"
HEADER = "COGID LANGUAGE CONCEPT FORM_ID SEGMENTS EXPECTED BREAKS SCORE PROBABILITY WITNESSES LOAN NOTES LAW"


@dataclass(frozen=True)
class CheckedWord(Guess):
    word: Word
    score: float  # the higher, the more suspect
    breaks: str  # the sounds that differ from the expected word's
    law: str = ""  # the sound law that it breaks, where proto-forms are given


@dataclass(frozen=True, repr=False)
class Audit(Result):
    guesses: list[CheckedWord]  # the most suspect first
    unchecked: int  # words with no other language's word in their set

    @property
    def differing(self) -> int:
        return sum(bool(guess.breaks) for guess in self.guesses)

    @property
    def summary(self) -> list[str]:
        lines = [
            f"Checked {len(self.guesses):,} words, of which {self.differing:,} differ from the expected one. "
            "High scores point to loans, typing errors and wrong cognate judgements."
        ]
        if self.unchecked:
            lines.append(
                f"Words with no cognate in another language, which cannot be checked: {self.unchecked:,}."
            )
        if len(self.guesses) > SHOWN:
            lines.append(f"The report explains the {SHOWN:,} most suspect; {TABLE} has them all.")
        return lines + ([self.accuracy.describe("words")] if self.accuracy else [])

    def preview(self) -> str:
        rows = [
            [g.cogid, g.language, self._name_concept(g), spell(g.word.sounds) + " (loan)" * g.word.loan]
            + [spell(g.sounds), f"{g.score:.1f}"]
            for g in self.guesses[:PREVIEW]
        ]
        return format_table(["Set", "Language", "Concept", "Word", "Expected", "Score"], rows)

    def write(self, folder: Path) -> None:
        write_tsv(folder / TABLE, HEADER.split(), map(self._get_row, self.guesses))
        shown = self.guesses[:SHOWN]
        entries = [
            ReportEntry(rows, g.witnesses, self._get_marks(g), _get_facts(g), word=g.word, score=g.score)
            for g, rows in zip(shown, self.lay_out_briefly(shown), strict=True)
        ]
        figures = [(f"{len(self.guesses):,}", "words checked"), (f"{self.differing:,}", "not as expected")]
        self.write_report(folder, "check", "Words that break the pattern", figures, entries)

    def _name_concept(self, guess: CheckedWord) -> str:
        return self.job.dataset.concepts.get(guess.word.concept) or guess.word.concept

    def _get_marks(self, guess: CheckedWord) -> list[str]:
        return ["marked as a loan"] * guess.word.loan + self.job.get_marks(guess)

    def _get_row(self, guess: CheckedWord) -> list[object]:
        return [
            guess.cogid,
            guess.language,
            self._name_concept(guess),
            guess.word.form_id,
            spell(guess.word.sounds),
            spell(guess.sounds),
            guess.breaks,
            guess.score,
            guess.probability,
            guess.witnesses,
            "loan" * guess.word.loan,
            "; ".join(self.job.get_marks(guess)),
            guess.law,
        ]


def _get_facts(guess: CheckedWord) -> list[tuple[str, str]]:
    facts = [("Breaks", guess.breaks), ("Sound law", guess.law), ("Form", guess.word.form_id)]
    return [(name, text) for name, text in facts if text]
