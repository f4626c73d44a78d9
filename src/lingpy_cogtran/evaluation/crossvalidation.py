"""Seeded cross-validation of methods on one family."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean, stdev

from tqdm import tqdm

from lingpy_cogtran.cognates import Family
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.evaluation.metrics import TOP5, score_words
from lingpy_cogtran.evaluation.trials import Answer, Outcome, Trial, iter_parallel, run_trial
from lingpy_cogtran.options import Options
from lingpy_cogtran.selection import Selection, find_language


@dataclass(frozen=True, slots=True)
class Spread:
    mean: float
    deviation: float | None  # the standard deviation over the folds; None with a single one


@dataclass(frozen=True)
class Evaluation:
    """One method's outcome on each fold."""

    method: str
    folds: tuple[Outcome, ...]

    @property
    def answers(self) -> list[Answer]:
        return [answer for fold in self.folds for answer in fold.answers]

    @property
    def caveats(self) -> list[str]:
        return list(dict.fromkeys(caveat for fold in self.folds for caveat in fold.caveats))

    def get_scores(self, language: str | None = None) -> dict[str, Spread]:
        """Each metric over the folds, for one language or for all. Top-5 needs a method that ranks."""
        folds = [[a for a in fold.answers if language in (None, a.language)] for fold in self.folds]
        scores = [score_words(answers) for answers in folds if answers]
        ranks = any(len(answer.guesses) > 1 for answer in self.answers)
        values = {name: [fold[name] for fold in scores] for name in scores[0] if ranks or name != TOP5}
        return {name: Spread(fmean(v), stdev(v) if len(v) > 1 else None) for name, v in values.items()}


def choose_targets(selection: Selection, reflexes: Sequence[str] | None) -> list[str]:
    """The proto-language, unless there is none or reflexes are asked for: of some daughters, or of all."""
    if reflexes is None and selection.proto:
        return [selection.proto]
    named = [find_language(selection.dataset, name) for name in reflexes or ()]
    for language in named:
        if language not in selection.daughters:
            raise InputError(f"{language} is not among the daughters in use: take it out of --reflexes.")
    return named or selection.daughters


def split(
    family: Family, targets: Sequence[str], folds: int = 5, seed: int = 0, aligned: bool = False
) -> list[Trial]:
    """Deal the targets' words into folds, each word that has a cognate into exactly one.

    A fold's words are hidden from training. A set's words go to different folds as far as they can, so that
    no set vanishes from a fold's training data.
    """
    if folds < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {folds}: raise --folds.")
    chance, wanted, cells = random.Random(seed), set(targets), []
    family = replace(family, sets=tuple(sorted(family.sets, key=lambda cognates: cognates.id)))
    for cognates in chance.sample(family.sets, len(family.sets)):
        if len(cognates.reflexes) > 1:
            languages = [language for language in cognates.reflexes if language in wanted]
            cells += [(cognates.id, language) for language in chance.sample(languages, len(languages))]
    if len(cells) < folds:
        raise InputError(
            f"Words with a cognate to test on: {len(cells)}, too few for {folds} folds. "
            "Lower --folds, or test other languages."
        )
    return [Trial.by_hiding(family, cells[fold::folds], aligned) for fold in range(folds)]


def cross_validate(trials: Sequence[Trial], methods: Sequence[Options], jobs: int = 1) -> list[Evaluation]:
    """Run each method on the same trials."""
    calls = [(trial, replace(options, progress=False)) for options in methods for trial in trials]
    hidden = None if methods[0].progress else True
    outcomes = list(tqdm(iter_parallel(run_trial, calls, jobs), "Folds", len(calls), False, disable=hidden))
    return [
        Evaluation(options.method, tuple(outcomes[i * len(trials) : (i + 1) * len(trials)]))
        for i, options in enumerate(methods)
    ]
