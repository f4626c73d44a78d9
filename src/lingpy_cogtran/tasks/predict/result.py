"""What `predict` gives back, and how it is printed and written."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from lingpy_cogtran.output.report.content import ReportEntry
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.output.tsv import write_tsv
from lingpy_cogtran.tasks.guess import Guess, percent, spell, spell_alternatives
from lingpy_cogtran.tasks.job import SHOWN
from lingpy_cogtran.tasks.predict.compounds import Compound
from lingpy_cogtran.tasks.predict.fieldwork.elicitation import list_questions
from lingpy_cogtran.tasks.predict.fieldwork.printout import PRINTOUT, write_printout
from lingpy_cogtran.tasks.predict.fieldwork.workbook import WORKBOOK, write_workbook
from lingpy_cogtran.tasks.predict.lexicon import Match
from lingpy_cogtran.tasks.predict.missing_word import GAP, MERGE, REPLACED, MissingWord
from lingpy_cogtran.tasks.result import PREVIEW, Result

TABLE, MERGES = "predictions.tsv", "merges.tsv"
FILES = (TABLE, MERGES, WORKBOOK, PRINTOUT)
HEADER = (
    "LANGUAGE CONCEPT COGID SEGMENTS PROBABILITY ALTERNATIVES WHOLE_WORD MORPHEMES OTHER_WORDS WITNESSES "
    "BASED_ON FUZZY NOTES STATUS"
)
MERGES_HEADER = "LANGUAGE CONCEPT COGID PREDICTION PROBABILITY WORD WORD_CONCEPT WORD_COGID FORM_ID DISTANCE"
BASIS = 20  # sisters named in a row of the sheet


@dataclass(frozen=True, repr=False)
class MissingWords(Result):
    guesses: list[MissingWord]  # the real gaps first, and of each status the most confident
    tests: list[Guess]  # the sample of attested words behind `accuracy`
    gaps: int  # all the missing words, predicted or not

    @property
    def summary(self) -> list[str]:
        count, statuses = len(self.guesses), Counter(guess.status for guess in self.guesses)
        text = f"Predicted {count:,} missing words. A probability assumes that the language kept the word."
        lines = [text if count else "No word is missing: these languages have a word in every cognate set."]
        if count:
            lines.append(
                f"Real gaps, with no word for the concept: {statuses[GAP]:,}. Likely merges, where the "
                f"language seems to have the word in another set: {statuses[MERGE]:,}. "
                f"Concepts with another word: {statuses[REPLACED]:,}."
            )
        if count < self.gaps:
            lines.append(
                f"{self.gaps:,} words are missing in all. Each language got an equal share: first the "
                "concepts for which it has no word, then the sets with most witnesses. "
                "--limit 0 predicts them all."
            )
        if count > SHOWN:
            lines.append(f"The report explains the first {SHOWN:,}; {TABLE} has them all.")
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
                g.status,
            ]
            for g in self.guesses[:PREVIEW]
        ]
        header = ["Language", "Concept", "Set", "Prediction", "Probability", "Witnesses", "Status"]
        return format_table(header, rows) if rows else ""

    def write(self, folder: Path) -> None:
        write_tsv(folder / TABLE, HEADER.split(), map(self._get_row, self.guesses))
        matched = [(guess, guess.match) for guess in self.guesses if guess.match]
        matched.sort(
            key=lambda pair: (pair[1].form.concept not in pair[0].cognates.concepts, pair[1].distance)
        )
        write_tsv(folder / MERGES, MERGES_HEADER.split(), (self._get_merge(*pair) for pair in matched))
        questions = list_questions(self.job, self.guesses)
        write_workbook(folder / WORKBOOK, questions, self.job.name_language)
        write_printout(folder / PRINTOUT, questions, self.job.name_language)
        shown = [*self.guesses[:SHOWN], *(test for test in self.tests if not test.agrees)]
        entries = [
            ReportEntry(
                rows,
                g.witnesses,
                self.job.get_marks(g),
                self._get_facts(g),
                listed=isinstance(g, MissingWord),
            )
            for g, rows in zip(shown, self.lay_out_briefly(shown), strict=True)
        ]
        figures = [
            (f"{len(self.guesses):,}", "words predicted"),
            (f"{sum(g.status == GAP for g in self.guesses):,}", "for concepts with no word yet"),
            (f"{sum(g.status == MERGE for g in self.guesses):,}", "likely merges"),
        ]
        self.write_report(folder, "predict", "Predictions of missing words", figures, entries)

    def _begin_row(self, guess: MissingWord) -> list[object]:
        concept = self.job.name_concept(guess.cognates)
        return [guess.language, concept, guess.cogid, spell(guess.sounds), guess.probability]

    def _get_row(self, guess: MissingWord) -> list[object]:
        basis = [f"{word.language}: {spell(word.sounds)}" for word in guess.basis]
        return [
            *self._begin_row(guess),
            spell_alternatives(guess.prediction),
            guess.compound and spell(guess.compound.sounds),
            guess.compound and _spell_parts(guess.compound),
            " | ".join(map(spell, guess.other_words)),
            guess.witnesses,
            " | ".join(basis[:BASIS] + [f"and {len(basis) - BASIS} more"] * (len(basis) > BASIS)),
            guess.fuzzy,
            "; ".join(self.job.get_marks(guess)),
            guess.status,
        ]

    def _get_merge(self, guess: MissingWord, match: Match) -> list[object]:
        return [
            *self._begin_row(guess),
            spell(match.sounds),
            self.job.dataset.concepts.get(match.form.concept, ""),
            match.cogid,
            match.form.id,
            match.distance,
        ]

    def _get_facts(self, guess: Guess) -> list[tuple[str, str]]:
        if not isinstance(guess, MissingWord):
            return []
        facts = []
        if compound := guess.compound:
            facts += [("Whole word", spell(compound.sounds)), ("From the sets", _spell_parts(compound))]
        if guess.other_words:
            facts.append(("Already has for the concept", ", ".join(map(spell, guess.other_words))))
        if match := guess.match:
            concept = self.job.dataset.concepts.get(match.form.concept, "")
            home = f"in set {match.cogid}" if match.cogid else "in no set"
            facts.append(("Likely merge with", f"{spell(match.sounds)} ‘{concept}’, {home}"))
        return facts


def _spell_parts(compound: Compound) -> str:
    return " + ".join(f"{cogid or '?'} ({status})" for cogid, status in compound.parts)
