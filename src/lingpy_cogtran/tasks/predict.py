"""Predict the words that languages lack, as a sheet to take to speakers."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lingpy_cogtran.cognates import Sounds, Word
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.evaluation.tables import format_table
from lingpy_cogtran.formats.computed import spell_fuzzy
from lingpy_cogtran.formats.tsv import write_tsv
from lingpy_cogtran.report.content import Entry
from lingpy_cogtran.selection import find_language
from lingpy_cogtran.tasks import PREDICTION_LIMIT
from lingpy_cogtran.tasks.accuracy import measure
from lingpy_cogtran.tasks.compounds import Compound, build_compound, find_structure
from lingpy_cogtran.tasks.job import (
    SHOWN,
    Guess,
    Job,
    Source,
    as_list,
    natural_order,
    percent,
    spell,
    spell_alternatives,
    strip,
)
from lingpy_cogtran.tasks.result import PREVIEW, Result, get_basis

TABLE = "predictions.tsv"
HEADER = (
    "LANGUAGE CONCEPT COGID SEGMENTS PROBABILITY ALTERNATIVES WHOLE_WORD MORPHEMES OTHER_WORDS WITNESSES "
    "BASED_ON FUZZY NOTES"
)

SAMPLE = 500  # attested words on which the accuracy is measured
BASIS = 20  # sisters named in a row of the sheet


@dataclass(frozen=True)
class MissingWord(Guess):
    basis: tuple[Word, ...]  # the words that it rests on
    other_words: tuple[Sounds, ...]  # what the language already has for the concept
    compound: Compound | None  # the whole word, where the sisters have this morpheme in compounds
    fuzzy: str


def predict(
    dataset: Source,
    language: str | Sequence[str] = (),
    output: str | Path | None = None,
    limit: int = PREDICTION_LIMIT,
    **settings: Any,
) -> "MissingWords":
    """Do what `cldfbench cogtran.predict` does. `settings` are its options, such as `effort="fast"`.

    Files are written only if `output` names a folder. A `limit` of 0 is none.
    """
    if limit < 0:
        raise InputError(f"The limit cannot be {limit}: give a number of predictions, or 0 for all.")
    job = Job(dataset, False, settings)
    targets = _find_targets(job, as_list(language))
    with job.open_output(output, [TABLE]) as folder:
        job.method.fit(job.family, targets)
        result = _Sheet(job, targets, limit).fill()
        if folder:
            result.write(folder)
    return result


def _find_targets(job: Job, names: list[str]) -> list[str]:
    targets = sorted({find_language(job.dataset, name) for name in names})
    if absent := [target for target in targets if target not in job.family.languages]:
        raise InputError(
            f"{absent[0]} has no word in the chosen cognate sets, so its sounds cannot be learned: "
            "name another --language, or change --languages and --exclude."
        )
    return targets or sorted(set(job.selection.daughters) & set(job.family.languages))


class _Sheet:
    """Finds the gaps and fills them, one language at a time."""

    def __init__(self, job: Job, targets: list[str], limit: int) -> None:
        self.job, self.targets = job, targets
        self.sets = [cognates for cognates in job.sets.values() if cognates.words]
        self.concepts = {s.id: next(iter(s.concepts), "") for s in self.sets}
        self.structures = {s.id: find_structure(s, job.dataset) for s in self.sets}
        self.lexicon: dict[tuple[str, str], set[Sounds]] = defaultdict(set)
        for form in job.dataset.forms.values():
            if form.concept:
                self.lexicon[form.language, form.concept].add(form.sounds)
        self.attested: dict[str, dict[str, Sounds]] = defaultdict(dict)
        for cognates in self.sets:
            for word in (*cognates.set_aside, *cognates.reflexes.values()):
                self.attested[word.language][cognates.id] = word.sounds
        counts = [len(self.sets) - len(self.attested[target]) for target in targets]
        self.gaps = sum(counts)
        self.quota = max(1, limit // len(targets)) if 0 < limit < self.gaps else len(self.sets)
        self.total = sum(min(count, self.quota) for count in counts)

    def fill(self) -> "MissingWords":
        job = self.job
        words: list[MissingWord] = []
        tests: list[Guess] = []
        cells = [(t, s.id) for s in self.sets if len(s.reflexes) > 1 for t in self.targets if t in s.reflexes]
        sample = sorted(random.Random(job.options.seed).sample(cells, min(SAMPLE, len(cells))))
        with job.show_progress(self.total, "predicting") as progress:
            for target in self.targets:
                words += self._fill_language(target)
                tests += job.guess([job.ask(cogid, t) for t, cogid in sample if t == target], explain=True)
                progress.update(len(words) - progress.n)
        words.sort(key=lambda w: (-(w.probability or 0), -w.witnesses, w.language, natural_order(w.cogid)))
        return MissingWords(job, measure(tests), words, tests, self.gaps)

    def _choose_gaps(self, target: str) -> list[str]:
        """First the concepts for which the language has no word at all, then the best attested sets."""
        gaps = [cognates for cognates in self.sets if cognates.id not in self.attested[target]]
        gaps.sort(key=lambda s: ((target, self.concepts[s.id]) in self.lexicon, -len(s.reflexes)))
        return [cognates.id for cognates in gaps[: self.quota]]

    def _fill_language(self, target: str) -> list[MissingWord]:
        job, gaps, attested = self.job, self._choose_gaps(target), self.attested[target]
        parts = {part for cogid in gaps for part in self.structures[cogid] if part in self.concepts}
        cogids = gaps + sorted(parts - set(gaps) - set(attested))
        guesses = job.guess([job.ask(cogid, target) for cogid in cogids], explain=True)
        predicted = {guess.cogid: guess.sounds for guess in guesses}
        return [
            MissingWord(
                guess.cognates,
                (guess if self.total <= SHOWN else strip(guess)).prediction,
                tuple(get_basis(guess)),
                tuple(sorted(self.lexicon.get((target, self.concepts[guess.cogid]), ()))),
                build_compound(structure, attested, predicted) if structure else None,
                spell_fuzzy(guess.prediction),
            )
            for guess in guesses[: len(gaps)]
            for structure in [self.structures[guess.cogid]]
        ]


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
            Entry(rows, g.witnesses, self.job.get_marks(g), _get_facts(g), listed=isinstance(g, MissingWord))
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
