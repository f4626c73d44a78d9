"""A prediction together with its cognate set, and how tables spell it."""

from bisect import insort
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from lingpy_cogtran.cognates import CognateSet, Query, Sounds, Word
from lingpy_cogtran.predictions import Prediction


@dataclass(frozen=True)
class Guess:
    """A prediction of one language's word in one cognate set."""

    cognates: CognateSet
    prediction: Prediction

    @property
    def cogid(self) -> str:
        return self.cognates.id

    @property
    def language(self) -> str:
        return self.prediction.query.target

    @property
    def sounds(self) -> Sounds:
        return self.prediction.sounds

    @property
    def probability(self) -> float | None:
        return self.prediction.probability

    @property
    def witnesses(self) -> int:
        return count_witnesses(self.cognates, self.language)

    @property
    def given(self) -> list[Word]:
        """The dataset's own words in this place, unseen by the method. The chosen synonym is first."""
        words = [w for w in self.cognates.members if w.language == self.language]
        chosen = self.cognates.reflexes.get(self.language)
        return sorted(words, key=lambda word: (word != chosen, word.sounds, word.form_id))

    @property
    def agrees(self) -> bool:
        return any(word.sounds == self.sounds for word in self.given)

    def _repr_html_(self) -> str:
        return self.prediction._repr_html_()


def count_witnesses(cognates: CognateSet, target: str) -> int:
    return len(cognates.reflexes) - (target in cognates.reflexes)


class Ranks[G: Guess]:
    """Guesses in order. Only the first ones keep their input and sites, which would fill the memory."""

    def __init__(self, key: Callable[[G], tuple], explained: int) -> None:
        self._key, self._explained = key, explained
        self._first: list[G] = []
        self._rest: list[G] = []

    def add(self, guesses: Iterable[G]) -> None:
        for guess in guesses:
            insort(self._first, guess, key=self._key)
            if len(self._first) > self._explained:
                last = self._first.pop()
                bare = Prediction(Query(last.language, {}, last.cogid), last.prediction.candidates)
                self._rest.append(replace(last, prediction=bare))

    def __len__(self) -> int:
        return len(self._first) + len(self._rest)

    def to_list(self) -> list[G]:
        return self._first + sorted(self._rest, key=self._key)


def spell(sounds: Sounds) -> str:
    return " ".join(sounds)


def spell_alternatives(prediction: Prediction) -> str:
    """The answers after the best one: `t a (0.2100) | t o (0.0300)`."""
    return " | ".join(
        spell(c.sounds) + ("" if c.probability is None else f" ({c.probability:.4f})")
        for c in prediction.candidates[1:]
    )


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"
