"""What `predict` gives back, and how it is printed and written."""

from dataclasses import dataclass
from pathlib import Path

from lingpy_cogtran.cognates import Sounds, Word
from lingpy_cogtran.output.report.content import ReportEntry
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.output.tsv import write_tsv
from lingpy_cogtran.tasks.guess import Guess, percent, spell, spell_alternatives
from lingpy_cogtran.tasks.job import SHOWN
from lingpy_cogtran.tasks.predict.compounds import Compound
from lingpy_cogtran.tasks.result import PREVIEW, Result

TABLE = "predictions.tsv"
HEADER = (
    "LANGUAGE CONCEPT COGID SEGMENTS PROBABILITY ALTERNATIVES WHOLE_WORD MORPHEMES OTHER_WORDS WITNESSES "
    "BASED_ON FUZZY NOTES"
)
BASIS = 20  # sisters named in a row of the sheet


@dataclass(frozen=True)
class MissingWord(Guess):
    basis: tuple[Word, ...]  # the words that it rests on
    other_words: tuple[Sounds, ...]  # what the language already has for the concept
    compound: Compound | None  # the whole word, where the sisters have this morpheme in compounds
    fuzzy: str


@dataclass(frozen=True, repr=False)
class MissingWords(Result):
    guesses: list[MissingWord]  # the most confident first
    tests: list[Guess]  # the sample of attested words behind `accuracy`
    gaps: int  # all the missing words, predicted or not

    @property
    def summary(self) -> list[str]:
        count, others = len(self.guesses), sum(bool(guess.other_words) for guess in self.guesses)
        text = f"Predicted {count:,} missing words. A probability assumes that the language kept the word."
        if others:
            text += f" In {others:,} cases it already has another word for the concept."
        lines = [text if count else "No word is missing: these languages have a word in every cognate set."]
        if count < self.gaps:
            lines.append(
                f"There are {self.gaps:,} gaps in all. Each language got an equal share: first the concepts "
                "for which it has no word, then the sets with most witnesses. --limit 0 predicts them all."
            )
        if count > SHOWN:
            lines.append(f"The report explains the {SHOWN:,} most confident; {TABLE} has them all.")
        return lines + ([self.accuracy.describe("attested words drawn at random")] if self.accuracy else [])

    def preview(self) -> str:
        rows = [
            [
                g.language,
                self.job.name_concept(g.cognates),
                g.cogid,
                spell(g.sounds),
                percent(g.probability),
                g.witnesses,
            ]
            for g in self.guesses[:PREVIEW]
        ]
        header = ["Language", "Concept", "Set", "Prediction", "Probability", "Witnesses"]
        return format_table(header, rows) if rows else ""

    def write(self, folder: Path) -> None:
        write_tsv(folder / TABLE, HEADER.split(), map(self._get_row, self.guesses))
        shown = [*self.guesses[:SHOWN], *(test for test in self.tests if not test.agrees)]
        entries = [
            ReportEntry(
                rows, g.witnesses, self.job.get_marks(g), _get_facts(g), listed=isinstance(g, MissingWord)
            )
            for g, rows in zip(shown, self.lay_out_briefly(shown), strict=True)
        ]
        figures = [
            (f"{len(self.guesses):,}", "words predicted"),
            (f"{sum(not g.other_words for g in self.guesses):,}", "for concepts with no word yet"),
        ]
        self.write_report(folder, "predict", "Predictions of missing words", figures, entries)

    def _get_row(self, guess: MissingWord) -> list[object]:
        basis = [f"{word.language}: {spell(word.sounds)}" for word in guess.basis]
        return [
            guess.language,
            self.job.name_concept(guess.cognates),
            guess.cogid,
            spell(guess.sounds),
            guess.probability,
            spell_alternatives(guess.prediction),
            guess.compound and spell(guess.compound.sounds),
            guess.compound and _spell_parts(guess.compound),
            " | ".join(map(spell, guess.other_words)),
            guess.witnesses,
            " | ".join(basis[:BASIS] + [f"and {len(basis) - BASIS} more"] * (len(basis) > BASIS)),
            guess.fuzzy,
            "; ".join(self.job.get_marks(guess)),
        ]


def _spell_parts(compound: Compound) -> str:
    return " + ".join(f"{cogid or '?'} ({status})" for cogid, status in compound.parts)


def _get_facts(guess: Guess) -> list[tuple[str, str]]:
    facts = []
    if isinstance(guess, MissingWord) and guess.compound:
        facts += [
            ("Whole word", spell(guess.compound.sounds)),
            ("From the sets", _spell_parts(guess.compound)),
        ]
    if isinstance(guess, MissingWord) and guess.other_words:
        facts.append(("Already has for the concept", ", ".join(map(spell, guess.other_words))))
    return facts
