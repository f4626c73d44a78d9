"""One set as the newest decisions leave it, at once, while the family is still being made anew."""

from collections.abc import Mapping
from dataclasses import dataclass

from lingpy_cogtran.cognates import CognateSet, Family, Word
from lingpy_cogtran.editor.edition import Edition
from lingpy_cogtran.editor.sketcher import Sketcher
from lingpy_cogtran.formats.decisions.draft import Draft, name_morpheme
from lingpy_cogtran.output.aligned import AlignedPrediction, lay_out
from lingpy_cogtran.output.report.content import ReportEntry
from lingpy_cogtran.output.report.encoding import Json, encode_colours, encode_entry, encode_set
from lingpy_cogtran.selection.words import keep_languages, set_loans_aside
from lingpy_cogtran.tasks.guess import Guess, spell
from lingpy_cogtran.tasks.renaming import Renaming

PROVISIONAL = "provisional, until the family has followed"


@dataclass(frozen=True)
class Preview:
    draft: Draft
    edition: Edition  # which may be older than the draft
    sketcher: Sketcher

    def describe_set(self, cogid: str) -> Json:
        """The set and its entry. Either is None once it is gone, or has no daughter's word left."""
        job, cognates = self.edition.result.job, self._find_set(cogid)
        if cognates is None:
            return {"id": cogid, "set": None, "entry": None, "colours": []}
        sounds, entry = {sound for word in cognates.members for sound in word.sounds}, None
        if witnesses := self._count_witnesses(cognates):
            aligned = self._lay_out(cognates)
            marks = job.get_marks(Guess(cognates, aligned.prediction))
            marks += [PROVISIONAL] if self._has_changed(cognates) else []
            entry = encode_entry(ReportEntry(aligned, witnesses, marks), "reconstruct")
            sounds.update(aligned.predicted)
        encoded = encode_set(cognates, job.name_concept(cognates))
        return {"id": cogid, "set": encoded, "entry": entry, "colours": encode_colours(sounds)}

    def list_words(self, cogid: str) -> list[Json]:
        """The attested words, each with its row of the alignment."""
        cognates = self._find_set(cogid)
        rows = self._lay_out(cognates).rows if cognates and self._count_witnesses(cognates) else ()
        return [
            self._describe(word) | {"row": row} for word, row in rows if word.language != self.edition.node
        ]

    def _describe(self, word: Word) -> Json:
        return {
            "form": word.form_id,
            "morpheme": name_morpheme(word),
            "language": word.language,
            "concept": self.draft.dataset.concepts.get(word.concept, ""),
            "sounds": spell(word.sounds),
            "whole": spell(self.draft.forms[word.form_id].sounds),
            "loan": word.loan,
            "doubtful": word.doubtful,
            "note": self.draft.form_notes.get(word.form_id, ""),
        }

    def _find_set(self, cogid: str) -> CognateSet | None:
        """As `select` would leave it."""
        selection = self.edition.result.job.selection
        found = Family((self.draft.get_set(cogid),) if cogid in self.draft.sets else ())
        for cognates in keep_languages(found, {*selection.tree.leaves, selection.node}).sets:
            return cognates if selection.settings.get("loans") else set_loans_aside(cognates)
        return None

    def _count_witnesses(self, cognates: CognateSet) -> int:
        return len(cognates.reflexes.keys() & self.edition.result.job.selection.daughters)

    def _has_changed(self, cognates: CognateSet) -> bool:
        """A set's own proto-form has no say in its prediction, and so is no change."""
        node, aligned = self.edition.node, self.edition.result.job.options.aligned
        last = self.edition.guesses.get(cognates.id)
        return not last or cognates.query(node, aligned) != last.cognates.query(node, aligned)

    def _lay_out(self, cognates: CognateSet) -> AlignedPrediction:
        edition = self.edition
        if self._has_changed(cognates):
            prediction = self.sketcher.sketch(cognates, edition)
        else:
            prediction = edition.guesses[cognates.id].prediction
        then, now = (
            holder.renamed.get(edition.node, {}) for holder in (edition.result.job.dataset, self.draft)
        )
        return lay_out([(_rename_since(then, now).rename(prediction), cognates.members)])[0]


def _rename_since(then: Mapping[str, str], now: Mapping[str, str]) -> Renaming:
    names = {then.get(old, old): now.get(old, old) for old in sorted({*then, *now})}
    return Renaming({before: after for before, after in names.items() if before != after})
