"""The accuracy to expect on a dataset, from its own words, each predicted without itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from lingpy_cogtran.quiet import lingpy
from lingpy_cogtran.tasks.guess import Guess

SURE = 0.8
ENOUGH = 10  # words, for a share of them to mean something


@dataclass(frozen=True)
class Accuracy:
    tested: int
    exact: float  # the share of best guesses that are the dataset's word
    top5: float  # the share with that word among the five best
    distance: float  # mean edit distance, in sounds
    sure: int  # guesses with a probability of at least SURE
    sure_exact: int

    def describe(self, what: str) -> str:
        text = (
            f"Of {self.tested:,} {what}, each predicted without itself, {self.exact:.0%} came out exactly "
            f"and {self.top5:.0%} were among the five best; the mean edit distance is {self.distance:.2f}."
        )
        if self.sure >= ENOUGH:
            text += f" Of the {self.sure:,} rated {SURE:.0%} or more, {self.sure_exact:,} were right."
        if self.tested < ENOUGH:
            text += " These are too few to go by."
        return text


def measure(guesses: Iterable[Guess]) -> Accuracy | None:
    """Score the guesses for which the dataset has a word. Any of its synonyms counts as right."""
    tested = [
        (guess, {w.sounds for w in guess.given})
        for guess in guesses
        if guess.language in guess.cognates.reflexes
    ]
    if not tested:
        return None
    sure = [guess.sounds in right for guess, right in tested if (guess.probability or 0) >= SURE]
    return Accuracy(
        tested=len(tested),
        exact=fmean(guess.sounds in right for guess, right in tested),
        top5=fmean(
            any(c.sounds in right for c in guess.prediction.candidates[:5]) for guess, right in tested
        ),
        distance=fmean(
            min(lingpy.edit_dist(guess.sounds, word) for word in right) for guess, right in tested
        ),
        sure=len(sure),
        sure_exact=sum(sure),
    )
