"""What `find_cognates` gives back, and how it is printed and written."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lingpy_cogtran import __version__
from lingpy_cogtran.cognates import CognateSet, Family, Sounds, Word
from lingpy_cogtran.comparison.detection.coding import DESCRIPTION
from lingpy_cogtran.comparison.detection.merges import find_homophony
from lingpy_cogtran.dataset import Dataset, Place
from lingpy_cogtran.output.computed import Results
from lingpy_cogtran.output.export import CLDF, WORDLIST, export
from lingpy_cogtran.output.merge.alignments import align_sets
from lingpy_cogtran.output.report.content import Extension, Report
from lingpy_cogtran.output.report.correspondence_table import count_in_family
from lingpy_cogtran.output.report.page import write_report
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.output.tsv import write_tsv
from lingpy_cogtran.output.wordlist.sets import number_sets
from lingpy_cogtran.selection.names import list_some
from lingpy_cogtran.selection.notes import count_shared, describe_reading
from lingpy_cogtran.tasks.cognates.proposals import Merge, Proposals
from lingpy_cogtran.tasks.job import REPORT, name_concept, name_language
from lingpy_cogtran.tasks.result import PREVIEW

MERGES = "merges.tsv"
FILES = (WORDLIST, CLDF, MERGES)
HEADER = "PROBABILITY {id} CONCEPT WORDS OTHER_{id} OTHER_CONCEPT OTHER_WORDS NOTES"
PROVENANCE = f"lingpy-cogtran {__version__} (cognate detection)"
UNSURE = 0.7  # a proposal with a lower confidence is worth a look
EXAMPLES = 4  # words that stand for a set


@dataclass(frozen=True, repr=False)
class FoundCognates:
    given: Dataset  # as it was read
    first: Proposals  # the coding that was read, which has the alignments and the merges
    second: Proposals | None  # that of the other level, where words have morphemes

    @property
    def words(self) -> Proposals:
        """The sets of whole words."""
        return self.second if self.second and self.given.partial else self.first

    @property
    def morphemes(self) -> Proposals | None:
        """The partial cognates, if words have morphemes."""
        return self.first if self.given.partial else self.second

    @property
    def family(self) -> Family:
        return self.first.dataset.family

    @property
    def merges(self) -> list[Merge]:
        return self.first.merges

    @cached_property
    def confidence(self) -> dict[Place, float]:
        """Of each proposal, by form ID and morpheme. The morpheme of a whole word is None."""
        return self.first.confidence | (self.second.confidence if self.second else {})

    @cached_property
    def sets(self) -> dict[str, CognateSet]:
        return {cognates.id: cognates for cognates in self.family.sets}

    @cached_property
    def alignments(self) -> dict[str, list[Sounds]]:
        """For each set, a row for each of its words."""
        return align_sets({cogid: list(cognates.words) for cogid, cognates in self.sets.items()}, {})

    @property
    def notes(self) -> list[str]:
        sources = [self.given.coding] if self.given.family.sets else []
        sources += [DESCRIPTION] if self.first.confidence else []
        return describe_reading(replace(self.first.dataset, coding=" and ".join(sources)))

    @property
    def warnings(self) -> list[str]:
        text = "Some of the proposals are wrong: unmarked loans and look-alikes pass for cognates."
        return [text] if self.confidence else []

    @property
    def summary(self) -> list[str]:
        lines = [_describe(proposals) for proposals in (self.first, self.second) if proposals]
        if unsought := sum(not form.concept for form in self.given.forms.values()):
            lines.append(f"Forms with no concept, for which nothing is proposed: {unsought:,}.")
        across = sum(not self._share_a_concept(merge) for merge in self.merges)
        lines.append(f"Likely merges of sets: {len(self.merges):,}, of which {across:,} are across meanings.")
        column = _name_column(self.given)
        return [
            *lines,
            f"The other commands read {column} from {WORDLIST}: correct it, and run on that file.",
        ]

    def __repr__(self) -> str:
        shown = [cognates for cognates in self.family.sets if len(cognates.reflexes) > 1][:PREVIEW]
        rows = [[s.id, name_concept(self.given, s), len(s.words), _list_examples(s)] for s in shown]
        preview = format_table(["Set", "Concept", "Words", "Such as"], rows) if rows else ""
        lines = self.summary + [f"Note: {warning}" for warning in self.warnings]
        return "\n\n".join(filter(None, [preview, "\n".join(lines)]))

    def write(self, folder: Path) -> None:
        second = self.second.dataset if self.second else None
        results = Results(
            PROVENANCE, warnings=self.warnings, confidence=self.confidence, second_coding=second
        )
        export(folder, self.first.dataset, results)
        header = HEADER.format(id=_name_column(self.given))
        write_tsv(folder / MERGES, header.split(), self._iter_merge_rows())
        write_report(folder / REPORT, self._build_report())

    def _share_a_concept(self, merge: Merge) -> bool:
        return not set(self.sets[merge.first].concepts).isdisjoint(self.sets[merge.second].concepts)

    def _explain(self, merge: Merge) -> str:
        same, different = find_homophony(self.sets[merge.first].words, self.sets[merge.second].words)
        parts = ["one meaning" if self._share_a_concept(merge) else "across meanings"]
        for text, languages in (("the same word in", same), ("different words in", different)):
            if languages:
                parts.append(f"{text} {list_some([name_language(self.given, id) for id in languages], 3)}")
        return "; ".join(parts)

    def _iter_merge_rows(self) -> Iterator[list[object]]:
        numbers = number_sets(self.first.dataset)
        for merge in self.merges:
            row: list[object] = [merge.probability]
            for cognates in (self.sets[merge.first], self.sets[merge.second]):
                row += [numbers[cognates.id], name_concept(self.given, cognates), _list_examples(cognates)]
            yield [*row, self._explain(merge)]

    def _build_report(self) -> Report:
        given, shared = self.given, count_shared(self.family.sets)
        data = {
            "unsure": UNSURE,
            "sets": [self._encode_set(cognates) for cognates in self.family.sets],
            "merges": [merge._asdict() | {"notes": self._explain(merge)} for merge in self.merges],
        }
        figures = [
            (shared, "sets in two or more languages"),
            (
                len(self.first.confidence),
                f"{'morphemes' if given.partial else 'words'} proposed",
            ),
            (len(self.merges), "likely merges"),
        ]
        return Report(
            task="cognates",
            title="Cognate sets",
            family=self.family,
            languages={language: name_language(given, language) for language in given.languages},
            concepts={cogid: name_concept(given, cognates) for cogid, cognates in self.sets.items()},
            figures=[(f"{number:,}", text) for number, text in figures],
            summary=self.summary,
            warnings=self.warnings,
            notes=self.notes,
            omissions=given.omissions,
            provenance=PROVENANCE,
            entries=[],
            correspondences=count_in_family(self.family, None) if shared else None,
            extensions=[Extension("cognates", [Path(__file__).with_name("cognates.js")], data)],
        )

    def _encode_set(self, cognates: CognateSet) -> dict[str, Any]:
        rows = zip(cognates.words, self.alignments[cognates.id], strict=True)
        words = [self._encode_word(word, row) for word, row in rows]
        return {"id": cognates.id, "examples": _list_examples(cognates), "words": words}

    def _encode_word(self, word: Word, row: Sounds) -> list[object]:
        """The language, the row, the confidence, the whole form of a morpheme, and whether it is a loan."""
        form = self.given.forms[word.form_id].sounds
        confidence = self.first.confidence.get((word.form_id, word.morpheme))
        return [
            word.language,
            " ".join(row),
            confidence,
            "".join(form) * (form != word.sounds),
            int(word.loan),
        ]


def _list_examples(cognates: CognateSet) -> str:
    spellings = Counter("".join(word.sounds) for word in cognates.words)
    return ", ".join(
        [text for text, _ in spellings.most_common(EXAMPLES)] + ["…"] * (len(spellings) > EXAMPLES)
    )


def _name_column(dataset: Dataset) -> str:
    return "COGIDS" if dataset.partial else "COGID"


def _describe(proposals: Proposals) -> str:
    level = (
        f"{'Morphemes' if proposals.dataset.partial else 'Whole words'} ({_name_column(proposals.dataset)})"
    )
    sets, proposed = proposals.dataset.family.sets, len(proposals.confidence)
    kept = sum(len(cognates.words) for cognates in sets) - proposed
    unsure = sum(confidence < UNSURE for confidence in proposals.confidence.values())
    return (
        f"{level}: {len(sets):,} sets, {count_shared(sets):,} of them in two or more languages. "
        f"Judgements kept: {kept:,}. "
        f"Proposed: {proposed:,}, of which {unsure:,} have a confidence below {UNSURE}."
    )
