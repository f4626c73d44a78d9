"""Leaving a word out by cross-fitting, for methods that cannot forget one word once they have learned it."""

import random
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Self

from tqdm import tqdm

from lingpy_cogtran.cognates import CognateSet, Family, Query, natural_key, without_gaps
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.methods.base import Method
from lingpy_cogtran.predictions import Prediction

FOLDS = 5
Predictor = Callable[[Sequence[Query], int, bool], list[Prediction]]  # as `Method.predict`


def get_lessons(family: Family, target: str) -> list[CognateSet]:
    """The sets where the target's word can be predicted from another."""
    return [s for s in family.sets if target in s.reflexes and len(s.reflexes) > 1]


class CrossFitted(Method):
    """A method that answers for a training word with a model that has not seen that word's set.

    The sets are dealt into seeded folds. A model is trained when it is first needed, on all the sets or on
    all but one fold. A subclass gives `train`.
    """

    one_model_per_target = False
    unlearned = "its answer is the majority sound of each column"  # for a target with no words

    @abstractmethod
    def train(self, family: Family, targets: Sequence[str]) -> Predictor:
        """A model of the family that predicts the targets."""

    def fit(self, family: Family, targets: Sequence[str] | None = None) -> Self:
        self.family = replace(family, sets=tuple(sorted(family.sets, key=lambda s: natural_key(s.id))))
        self.targets = tuple(family.languages if targets is None else targets)
        shuffled = random.Random(self.options.seed).sample(self.family.sets, len(family.sets))
        self._folds = {(s.id, language): i % FOLDS for i, s in enumerate(shuffled) for language in s.reflexes}
        self._set_folds = {s.id: i % FOLDS for i, s in enumerate(shuffled)}
        self._get_model = lru_cache(maxsize=4 * FOLDS)(self._train_without)
        self._restored: Predictor | None = None
        return self

    def prepare(self) -> None:
        for targets in [(t,) for t in self.targets] if self.one_model_per_target else [self.targets]:
            self._get_model(None, tuple(targets))

    def get_caveats(self) -> list[str]:
        name, caveats = self.options.method, []
        if unseen := [target for target in self.targets if not get_lessons(self.family, target)]:
            caveats.append(f"{name} had no word of {', '.join(unseen)} to learn from, so {self.unlearned}.")
        if self.options.aligned:
            caveats.append(f"{name} does not use the given alignments.")
        return caveats

    def predict(self, queries: Sequence[Query], top: int = 5, explain: bool = False) -> list[Prediction]:
        groups: dict[tuple[int | None, tuple[str, ...]], list[int]] = {}
        for index, query in enumerate(queries):
            if not any(map(without_gaps, query.words.values())):
                raise InputError(f"There is no word to predict {query.target} from: give at least one.")
            fold = None if query.cogid is None else self._folds.get((query.cogid, query.target))
            targets = (query.target,) if self.one_model_per_target else tuple(self.targets)
            groups.setdefault((fold, targets), []).append(index)
        answers: dict[int, Prediction] = {}
        hidden = None if self.options.progress else True
        for key, indices in tqdm(
            groups.items(), self.options.method, unit="model", leave=False, disable=hidden
        ):
            predictions = self._get_model(*key)([queries[index] for index in indices], top, explain)
            answers.update(zip(indices, predictions, strict=True))
        return [answers[index] for index in range(len(queries))]

    def _train_without(self, fold: int | None, targets: tuple[str, ...]) -> Predictor:
        if fold is None and self._restored:
            return self._restored
        sets = tuple(s for s in self.family.sets if self._set_folds[s.id] != fold)
        return self.train(replace(self.family, sets=sets), targets)
