"""Predict the words that languages lack, as a sheet to take to speakers."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lingpy_cogtran.cognates import Sounds, natural_key
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.output.computed import spell_fuzzy
from lingpy_cogtran.selection import find_language
from lingpy_cogtran.tasks import PREDICTION_LIMIT
from lingpy_cogtran.tasks.accuracy import measure
from lingpy_cogtran.tasks.guess import Guess, Ranks
from lingpy_cogtran.tasks.job import SHOWN, Job, Source, as_list
from lingpy_cogtran.tasks.predict.compounds import build_compound, find_structure
from lingpy_cogtran.tasks.predict.lexicon import Lexicon
from lingpy_cogtran.tasks.predict.missing_word import STATUSES, MissingWord
from lingpy_cogtran.tasks.predict.result import FILES, MissingWords
from lingpy_cogtran.tasks.result import get_basis

SAMPLE = 500  # attested words on which the accuracy is measured


def predict(
    dataset: Source,
    language: str | Sequence[str] = (),
    output: str | Path | None = None,
    limit: int = PREDICTION_LIMIT,
    **settings: Any,
) -> MissingWords:
    """Do what `cldfbench cogtran.predict` does. `settings` are its options, such as `effort="fast"`.

    Files are written only if `output` names a folder. A `limit` of 0 is none.
    """
    if limit < 0:
        raise InputError(f"The limit cannot be {limit}: give a number of predictions, or 0 for all.")
    job = Job(dataset, False, settings)
    targets = _find_targets(job, as_list(language))
    with job.open_output(output, FILES) as folder:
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


def _get_rank(word: MissingWord) -> tuple:
    """By status, and then the surest first."""
    sureness = -(word.probability or 0), -word.witnesses
    return STATUSES.index(word.status), *sureness, word.language, natural_key(word.cogid)


class _Sheet:
    """Finds the gaps and fills them, one language at a time."""

    def __init__(self, job: Job, targets: list[str], limit: int) -> None:
        self.job, self.targets = job, targets
        self.sets = [cognates for cognates in job.sets.values() if cognates.words]
        self.concepts = {s.id: next(iter(s.concepts), "") for s in self.sets}
        self.structures = {s.id: find_structure(s, job.dataset) for s in self.sets}
        self.lexicon = Lexicon(job.dataset)
        self.attested: dict[str, dict[str, Sounds]] = defaultdict(dict)
        for cognates in self.sets:
            for word in (*cognates.set_aside, *cognates.reflexes.values()):
                self.attested[word.language][cognates.id] = word.sounds
        counts = [len(self.sets) - len(self.attested[target]) for target in targets]
        self.gaps = sum(counts)
        self.quota = max(1, limit // len(targets)) if 0 < limit < self.gaps else len(self.sets)
        self.total = sum(min(count, self.quota) for count in counts)

    def fill(self) -> MissingWords:
        job = self.job
        ranks = Ranks(_get_rank, SHOWN)
        tests: list[Guess] = []
        cells = [(t, s.id) for s in self.sets if len(s.reflexes) > 1 for t in self.targets if t in s.reflexes]
        sample = sorted(random.Random(job.options.seed).sample(cells, min(SAMPLE, len(cells))))
        with job.show_progress(self.total, "predicting") as progress:
            for target in self.targets:
                ranks.add(self._fill_language(target))
                tests += job.guess([job.ask(cogid, t) for t, cogid in sample if t == target])
                progress.update(len(ranks) - progress.n)
        return MissingWords(job, measure(tests), ranks.to_list(), tests, self.gaps)

    def _choose_gaps(self, target: str) -> list[str]:
        """First the concepts for which the language has no word at all, then the best attested sets."""
        gaps = [cognates for cognates in self.sets if cognates.id not in self.attested[target]]
        gaps.sort(key=lambda s: ((target, self.concepts[s.id]) in self.lexicon.words, -len(s.reflexes)))
        return [cognates.id for cognates in gaps[: self.quota]]

    def _fill_language(self, target: str) -> list[MissingWord]:
        job, gaps, attested = self.job, self._choose_gaps(target), self.attested[target]
        parts = {part for cogid in gaps for part in self.structures[cogid] if part in self.concepts}
        cogids = gaps + sorted(parts - set(gaps) - set(attested))
        guesses = job.guess([job.ask(cogid, target) for cogid in cogids])
        predicted = {guess.cogid: guess.sounds for guess in guesses}
        return [
            MissingWord(
                guess.cognates,
                guess.prediction,
                tuple(get_basis(guess)),
                tuple(sorted(self.lexicon.words.get((target, self.concepts[guess.cogid]), ()))),
                build_compound(structure, attested, predicted) if structure else None,
                spell_fuzzy(guess.prediction),
                self.lexicon.find_match(guess),
            )
            for guess in guesses[: len(gaps)]
            for structure in [self.structures[guess.cogid]]
        ]
