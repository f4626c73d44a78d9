"""What `reconstruct` gives back, and how it is printed and written."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from lingpy_cogtran.output.aligned import lay_out
from lingpy_cogtran.output.computed import ComputedForm, Results, spell_fuzzy
from lingpy_cogtran.output.export import export
from lingpy_cogtran.output.report.content import ReportEntry
from lingpy_cogtran.output.report.correspondence_table import count_in_reconstructions
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.output.tsv import write_tsv
from lingpy_cogtran.tasks.guess import Guess, percent, spell, spell_alternatives
from lingpy_cogtran.tasks.reconstruct.lessons import Lesson
from lingpy_cogtran.tasks.result import PREVIEW, Result

TABLE, LESSONS, WORDLIST, CLDF = "reconstructions.tsv", "to-reconstruct.tsv", "wordlist.tsv", "cldf"
FEW = 50  # with fewer given proto-forms than this, more of them help much
ZERO_SHOT = (
    "No proto-form was learned from: these forms rest on the daughters alone, and on the usual directions of "
    "sound change. If the ancestor is in the data, name it, as in --proto Latin."
)
ZERO_SHOT_MARK = "no proto-form was learned from (name an ancestor with --proto)"


@dataclass(frozen=True, repr=False)
class Reconstruction(Result):
    proto: str
    guesses: list[Guess]  # one for each set with a daughter's word
    lessons: list[Lesson]  # the sets whose reconstruction by hand would teach most

    @property
    def zero_shot(self) -> bool:
        return self.accuracy is None

    @property
    def warnings(self) -> list[str]:
        return [ZERO_SHOT] * self.zero_shot + self.job.get_warnings()

    @property
    def summary(self) -> list[str]:
        new = [guess for guess in self.guesses if not guess.given]
        weak = sum(guess.witnesses == 1 for guess in new)
        text = f"Reconstructed {len(self.guesses):,} sets, "
        text += f"{len(new):,} of them new." if new else "all of which have a proto-form in the dataset."
        if weak:
            text += f" New forms that rest on one witness: {weak:,}."
        if odds := [guess.probability for guess in new if guess.probability is not None]:
            text += f" By the method's own odds, about {fmean(odds):.0%} of the new forms are exactly right."
        if rest := len(self.job.sets) - len(self.guesses):
            text += f" Sets left out, as they have no daughter's word, or only loans: {rest:,}."
        lines = [text, self.accuracy.describe("given proto-forms")] if self.accuracy else [text]
        if self.lessons and len(self.guesses) - len(new) < FEW:
            sets = ", ".join(self._name_set(lesson.guess) for lesson in self.lessons[:5])
            lines.append(
                f"Reconstructing these sets by hand would teach it most: {sets}. {LESSONS} has more."
            )
        return lines

    def _name_set(self, guess: Guess) -> str:
        concept = self.job.name_concept(guess.cognates)
        return f"{guess.cogid} ‘{concept}’" if concept else guess.cogid

    def preview(self) -> str:
        """The best attested sets: half of them new, half with a given form, as far as there are such."""
        ranked = sorted(self.guesses, key=lambda guess: -guess.witnesses)
        new, old = [g for g in ranked if not g.given], [g for g in ranked if g.given]
        chosen = (new[: max(PREVIEW // 2, PREVIEW - len(old))] + old)[:PREVIEW]
        rows = [
            [
                g.cogid,
                self.job.name_concept(g.cognates),
                "*" + spell(g.sounds),
                percent(g.probability),
                g.witnesses,
            ]
            + ["*" + spell(g.given[0].sounds) if g.given else ""]
            for g in chosen
        ]
        return format_table(["Set", "Concept", "Reconstruction", "Probability", "Witnesses", "Given"], rows)

    def get_marks(self, guess: Guess) -> list[str]:
        return self.job.get_marks(guess) + [ZERO_SHOT_MARK] * self.zero_shot

    def write(self, folder: Path) -> None:
        job = self.job
        self._write_tables(folder)
        aligned = lay_out((g.prediction, g.cognates.members) for g in self.guesses)
        forms = [
            ComputedForm(self.proto, g.cogid, g.prediction, g.witnesses, self.get_marks(g))
            for g in self.guesses
        ]
        alignments = {guess.cogid: rows for guess, rows in zip(self.guesses, aligned, strict=True)}
        export(
            folder,
            job.dataset,
            Results(job.provenance, forms, alignments, self.warnings, job.selection.settings),
        )
        ranks = {lesson.guess.cogid: rank for rank, lesson in enumerate(self.lessons, 1)}
        entries = [
            ReportEntry(rows, guess.witnesses, job.get_marks(guess), lesson=ranks.get(guess.cogid))
            for guess, rows in zip(self.guesses, aligned, strict=True)
        ]
        figures = [
            (f"{len(self.guesses):,}", "sets reconstructed"),
            (f"{sum(not guess.given for guess in self.guesses):,}", "new proto-forms"),
        ]
        name = job.name_language(self.proto) if job.selection.proto else "the common ancestor"
        table = count_in_reconstructions(self.proto, aligned)
        self.write_report(folder, "reconstruct", f"Reconstruction of {name}", figures, entries, table)

    def _write_tables(self, folder: Path) -> None:
        header = "COGID CONCEPT SEGMENTS PROBABILITY ALTERNATIVES WITNESSES GIVEN FUZZY NOTES"
        write_tsv(folder / TABLE, header.split(), map(self._get_row, self.guesses))
        rows = [
            [rank, g.cogid, self.job.name_concept(g.cognates), spell(g.sounds), g.probability, g.witnesses]
            + [spell(lesson.sounds), "; ".join(self.get_marks(g))]
            for rank, lesson in enumerate(self.lessons, 1)
            for g in [lesson.guess]
        ]
        header = "RANK COGID CONCEPT SEGMENTS PROBABILITY WITNESSES SETTLES NOTES"
        write_tsv(folder / LESSONS, header.split(), rows)

    def _get_row(self, guess: Guess) -> list[object]:
        given = list(dict.fromkeys(spell(word.sounds) for word in guess.given)) or [""]
        return [
            guess.cogid,
            self.job.name_concept(guess.cognates),
            spell(guess.sounds),
            guess.probability,
            spell_alternatives(guess.prediction),
            guess.witnesses,
            given[0],
            spell_fuzzy(guess.prediction),
            "; ".join(self.get_marks(guess) + [f"also given: {other}" for other in given[1:]]),
        ]
