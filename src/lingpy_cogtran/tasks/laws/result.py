"""What `find_laws` gives back, and how it is printed and written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lingpy_cogtran import __version__
from lingpy_cogtran.cognates import Family, Sounds
from lingpy_cogtran.comparison.laws.evidence import Evidence
from lingpy_cogtran.comparison.laws.phonology import LawId, Pairs, Phonology
from lingpy_cogtran.output.report.correspondence_table import CorrespondenceTable, count_correspondences
from lingpy_cogtran.output.report.page import write_report
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.selection.names import list_some
from lingpy_cogtran.tasks.guess import percent
from lingpy_cogtran.tasks.job import AUTOMATIC, REPORT
from lingpy_cogtran.tasks.laws import latex, tables
from lingpy_cogtran.tasks.laws.derivations import Derivation, Score, iter_derivations
from lingpy_cogtran.tasks.laws.view import build_view
from lingpy_cogtran.tasks.result import Result

FILES = [tables.LAWS, tables.DERIVATIONS, tables.CORRESPONDENCES, latex.LAWS, latex.CORRESPONDENCES]
PREVIEW = 40  # daughters printed in the terminal
FEW_WORDS = 20  # of a daughter, which show few of its laws


@dataclass(frozen=True, repr=False)
class HistoricalPhonology(Result):
    phonology: Phonology
    evidence: Mapping[LawId, Evidence]
    protos: Mapping[str, Sounds]  # by set
    computed: frozenset[str]  # the sets whose proto-form was reconstructed
    stems: Family  # the node and its daughters, without the affixes that these have gained
    pairs: Pairs
    unseen: Mapping[str, Score]  # of each daughter, by cross-validation; empty for laws from a file
    file_warnings: list[str]

    def iter_derivations(self, attested_only: bool = False) -> Iterator[Derivation]:
        """One daughter after another."""
        for daughter, pairs in self.pairs.items():
            protos = {cogid: self.protos[cogid] for cogid in pairs} if attested_only else self.protos
            yield from iter_derivations(self.phonology, daughter, protos, self.job.sets, pairs)

    @cached_property
    def attested(self) -> dict[tuple[str, str], Derivation]:
        """The derivations of the attested words, by daughter and set."""
        return {(d.language, d.cogid): d for d in self.iter_derivations(attested_only=True)}

    @cached_property
    def fit(self) -> dict[str, Score]:
        """Of each daughter, on all its words."""
        return {d: Score.of(self.attested[d, cogid] for cogid in pairs) for d, pairs in self.pairs.items()}

    @cached_property
    def correspondences(self) -> CorrespondenceTable:
        node = self.job.selection.node
        return count_correspondences(
            self.stems, node, {cogid: self.protos[cogid] for cogid in sorted(self.computed)}
        )

    @cached_property
    def _covered(self) -> list[str]:
        """The daughters that the summary speaks of. A linguist's file may have laws for only some."""
        return [daughter for daughter in self.pairs if self.unseen or self.phonology.get_laws(daughter)]

    @property
    def summary(self) -> list[str]:
        laws, fit = len(self.phonology.laws), sum((self.fit[daughter] for daughter in self._covered), Score())
        sources = (
            f"{len(self.protos) - len(self.computed):,} given and {len(self.computed):,} computed proto-forms"
        )
        lines = [
            f"Laws {'found' if self.unseen else 'applied'}: {laws:,}. "
            f"Daughters: {len(self._covered):,} of {len(self.pairs):,}. The laws start from {sources}."
        ]
        unseen = sum(self.unseen.values(), Score())
        if unseen.words:
            lines.append(f"By cross-validation, laws found from the other words {_describe(unseen)}")
            lines.append(f"Of the words that they were found from, they derive {percent(fit.share)} exactly.")
        elif fit.words:
            lines.append(f"They {_describe(fit)} Laws that were made from these words do worse on new ones.")
        failing = [id for id, its in self.evidence.items() if len(its.exceptions) > len(its.support)]
        idle = [id for id, its in self.evidence.items() if not its.exceptions and not its.support]
        for ids, what in [(failing, "with more exceptions than support"), (idle, "that no word shows")]:
            if ids:
                lines.append(f"Laws {what}: {list_some([tables.name_law(id) for id in ids], 10)}.")
        return lines

    @property
    def warnings(self) -> list[str]:
        # Asking the job for its warnings would load the network, which given proto-forms do not need.
        warnings = self.job.get_warnings() if self.computed else [AUTOMATIC] * self.job.dataset.automatic
        if self.computed:
            warnings.append(
                "Too few proto-forms are given, so the rest were reconstructed. As those were made from the "
                "very words that the laws derive, even the cross-validation flatters the laws."
            )
        if poor := [daughter for daughter in self._covered if len(self.pairs[daughter]) < FEW_WORDS]:
            warnings.append(
                f"Daughters with under {FEW_WORDS} words to show their laws: {list_some(poor, 10)}."
            )
        return warnings + self.file_warnings

    def preview(self) -> str:
        header = ["Daughter", "Words", "Laws", "Derived exactly"] + ["On unseen words"] * bool(self.unseen)
        rows = []
        for daughter in self._covered[:PREVIEW]:
            ids, fit = list(self.phonology.get_laws(daughter)), self.fit[daughter]
            best = max(ids, key=lambda id: len(self.evidence[id].support), default=None)
            unseen = [percent(self.unseen[daughter].share)] if self.unseen else []
            law = self.phonology.laws[best] if best else ""
            rows.append([daughter, fit.words, len(ids), percent(fit.share), *unseen, law])
        return format_table([*header, "Best supported law"], rows)

    def write(self, folder: Path) -> None:
        job, phonology, table = self.job, self.phonology, self.correspondences
        tables.write_laws(folder, job, phonology, self.evidence, self.attested)
        tables.write_derivations(folder, job, phonology, self.iter_derivations(), self.computed)
        tables.write_correspondences(folder, table, list(self.pairs))
        latex.write_laws(folder, job, phonology, self.evidence, self.attested)
        latex.write_correspondences(folder, job, table, list(self.pairs))
        score = sum(((self.unseen or self.fit)[daughter] for daughter in self._covered), Score())
        where = "of unseen words" if self.unseen else "of the words"
        figures = [
            (f"{len(phonology.laws):,}", "sound laws"),
            (percent(score.share), f"{where} derived exactly"),
        ]
        total = len(self.protos) * len(self.pairs)
        view = build_view(
            phonology, self.evidence, self.attested, self.iter_derivations(), total, self.computed
        )
        title = f"Sound laws from {job.name_language(job.selection.node)}"
        report = self.build_report("laws", title, figures, [], table, [view])
        write_report(
            folder / REPORT,
            report
            if self.computed
            else replace(report, provenance=f"lingpy-cogtran {__version__} (seed {job.options.seed})"),
        )


def _describe(score: Score) -> str:
    text = f"derive {percent(score.share)} of {score.words:,} words exactly"
    if score.in_part:
        shared = (score.exact + score.in_part) / score.words
        text += f", and {percent(shared)} if morphemes that only the word or its proto-form has are left out"
    return text + "."
