"""What `reconstruct` gives back, and how it is printed and written."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.comparison.ancestors.stems import trim_affixes
from lingpy_cogtran.formats.newick import spell_newick
from lingpy_cogtran.output.aligned import AlignedPrediction, lay_out
from lingpy_cogtran.output.changes import Change, describe_changes, find_changes
from lingpy_cogtran.output.computed import ComputedForm, Results
from lingpy_cogtran.output.export import export
from lingpy_cogtran.output.report.content import Report, ReportEntry
from lingpy_cogtran.output.report.correspondence_table import CorrespondenceTable, count_correspondences
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.predictions import Prediction
from lingpy_cogtran.selection.settings import GIVEN
from lingpy_cogtran.selection.words import keep_languages
from lingpy_cogtran.tasks.guess import Guess, percent, spell
from lingpy_cogtran.tasks.reconstruct import tables
from lingpy_cogtran.tasks.reconstruct.lessons import Lesson
from lingpy_cogtran.tasks.reconstruct.reach import Reach
from lingpy_cogtran.tasks.reconstruct.tables import LESSONS, TABLE
from lingpy_cogtran.tasks.reconstruct.tree_view import describe_nodes
from lingpy_cogtran.tasks.result import PREVIEW, Result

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
    nodes: dict[str, dict[str, Prediction]]  # node -> set -> reconstruction; `proto` is first
    reach: Reach
    inventory: Collection[str] | None  # the sounds that the linguist allowed

    @cached_property
    def counted(self) -> list[Guess]:
        """The guesses that count as forms of the proto-language."""
        return [guess for guess in self.guesses if self.reach.counts(guess.cogid)]

    @cached_property
    def forms(self) -> dict[str, ComputedForm]:
        """The guesses as the writers take them, by set."""
        witnesses = self.reach.count_witnesses
        return {
            g.cogid: ComputedForm(self.proto, g.cogid, g.prediction, witnesses(g.cogid), self.get_marks(g))
            for g in self.guesses
        }

    @cached_property
    def node_forms(self) -> list[ComputedForm]:
        """The forms that count, of every node."""
        forms = [self.forms[guess.cogid] for guess in self.counted]
        for node, predictions in list(self.nodes.items())[1:]:
            cogids = (id for id in self.job.sets if id in predictions and self.reach.counts(id, node))
            forms += (
                ComputedForm(node, id, predictions[id], self.reach.count_witnesses(id, node)) for id in cogids
            )
        return forms

    @cached_property
    def changes(self) -> list[Change]:
        return find_changes(self.job.dataset, self.forms.values())

    @property
    def zero_shot(self) -> bool:
        return self.accuracy is None

    @property
    def warnings(self) -> list[str]:
        return [ZERO_SHOT] * self.zero_shot + self._describe_inventory() + self.job.get_warnings()

    def _describe_inventory(self) -> list[str]:
        if not self.inventory:
            return []
        given = {sound for guess in self.guesses for word in guess.given for sound in word.sounds}
        lacking = sorted(given.difference(self.inventory, [BOUNDARY]))
        text = f"Only these sounds were allowed (--inventory): {spell(tuple(self.inventory))}."
        return [text + (f" The given forms also have {spell(tuple(lacking))}." if lacking else "")]

    @property
    def summary(self) -> list[str]:
        new = [guess for guess in self.counted if not guess.given]
        weak = sum(guess.witnesses == 1 for guess in new)
        text = f"Reconstructed {len(self.counted):,} sets, {len(new):,} of them new."
        if weak:
            text += f" New forms that rest on one witness: {weak:,}."
        if odds := [guess.probability for guess in new if guess.probability is not None]:
            text += f" By the method's own odds, about {fmean(odds):.0%} of the new forms are exactly right."
        if rest := len(self.job.sets) - len(self.guesses):
            text += f" Sets left out, as they have no daughter's word, or only loans: {rest:,}."
        lines = [text]
        if shallow := len(self.guesses) - len(self.counted):
            lines.append(
                f"Sets that cannot be shown to go back to {self.proto}, as they have one witness or one "
                f"branch only: {shallow:,}. They are in {TABLE}, but are not counted or exported as its "
                "forms (--all-sets does that)."
            )
        if len(self.nodes) > 1:
            lines.append(f"{tables.NODES} has {len(self.node_forms):,} forms at {len(self.nodes):,} nodes.")
        lines += describe_changes(self.job.dataset, self.changes)
        if self.accuracy:
            lines.append(self.accuracy.describe("given proto-forms"))
        if self.lessons and sum(bool(guess.given) for guess in self.guesses) < FEW:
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
        ranked = sorted(self.counted or self.guesses, key=lambda g: -self.reach.count_witnesses(g.cogid))
        new, old = [g for g in ranked if not g.given], [g for g in ranked if g.given]
        chosen = (new[: max(PREVIEW // 2, PREVIEW - len(old))] + old)[:PREVIEW]
        rows = [
            [
                g.cogid,
                self.job.name_concept(g.cognates),
                "*" + spell(g.sounds),
                percent(g.probability),
                self.reach.count_witnesses(g.cogid),
            ]
            + ["*" + spell(g.given[0].sounds) if g.given else ""]
            for g in chosen
        ]
        return format_table(["Set", "Concept", "Reconstruction", "Probability", "Witnesses", "Given"], rows)

    def get_marks(self, guess: Guess) -> list[str]:
        return self.job.get_marks(guess) + [ZERO_SHOT_MARK] * self.zero_shot

    @cached_property
    def alignments(self) -> dict[str, AlignedPrediction]:
        aligned = lay_out((guess.prediction, guess.cognates.members) for guess in self.guesses)
        return dict(zip((guess.cogid for guess in self.guesses), aligned, strict=True))

    def get_correspondences(self) -> CorrespondenceTable:
        """Over the forms that count, and the daughters' words without their affixes."""
        selection, computed = self.job.selection, {guess.cogid: guess.sounds for guess in self.counted}
        counted = replace(selection.family, sets=tuple(guess.cognates for guess in self.counted))
        family = keep_languages(counted, {self.proto, *selection.daughters})
        return count_correspondences(
            trim_affixes(family, selection.tree.subtrees[self.proto]), self.proto, computed
        )

    def get_report(self, correspondences: bool = True) -> Report:
        return self.build_report(**self._describe(self.get_correspondences() if correspondences else None))

    def _describe(self, table: CorrespondenceTable | None) -> dict[str, Any]:
        """The content of the report."""
        job = self.job
        ranks = {lesson.guess.cogid: rank for rank, lesson in enumerate(self.lessons, 1)}
        entries = [
            ReportEntry(
                self.alignments[guess.cogid],
                self.reach.count_witnesses(guess.cogid),
                job.get_marks(guess),
                lesson=ranks.get(guess.cogid),
            )
            for guess in self.guesses
        ]
        figures = [
            (f"{len(self.counted):,}", "sets reconstructed"),
            (f"{sum(not guess.given for guess in self.counted):,}", "new proto-forms"),
        ]
        is_named = job.selection.proto or job.selection.settings.get("proto") or len(self.nodes) > 1
        title = f"Reconstruction of {job.name_language(self.proto) if is_named else 'the common ancestor'}"
        return {
            "task": "reconstruct",
            "title": title,
            "figures": figures,
            "entries": entries,
            "correspondences": table,
            "extensions": [describe_nodes(self.reach, self.node_forms)],
        }

    def write(self, folder: Path) -> None:
        job, tree, table = self.job, self.job.selection.tree, self.get_correspondences()
        tables.write_reconstructions(folder, job, self.guesses, self.forms, self.reach)
        tables.write_lessons(folder, job, self.lessons, self.forms)
        tables.write_changes(folder, job, self.changes)
        tables.write_nodes(folder, self.node_forms, self.reach)
        tables.write_inventory(folder, table, job.selection.daughters)
        (folder / tables.TREE).write_text(spell_newick(tree) + "\n", encoding="utf-8")
        settings = job.selection.settings | ({"all_sets": True} if self.reach.all_sets else {})
        if self.inventory:
            settings |= {"inventory": list(self.inventory), "inventory_of": self.proto}
        is_known = len(tree.nodes) > 1 or settings.get("tree_choice") == GIVEN
        results = Results(
            job.provenance,
            self.node_forms,
            {guess.cogid: self.alignments[guess.cogid] for guess in self.counted},
            self.warnings,
            settings,
            tree if is_known else None,
        )
        export(folder, job.dataset, results)
        self.write_report(folder, **self._describe(table))
