"""The accuracy to expect on a dataset, from its own words, each predicted without itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from lingpy_cogtran.evaluation.trials import Answer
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
    """Score the guesses for which the dataset has a word."""
    answers = [
        Answer.from_prediction(guess.cogid, guess.prediction, [word.sounds for word in guess.given])
        for guess in guesses
        if guess.language in guess.cognates.reflexes
    ]
    if not answers:
        return None
    sure = [answer.exact for answer in answers if (answer.probability or 0) >= SURE]
    return Accuracy(
        tested=len(answers),
        exact=fmean(answer.exact for answer in answers),
        top5=fmean(answer.in_top for answer in answers),
        distance=fmean(answer.distance for answer in answers),
        sure=len(sure),
        sure_exact=sum(sure),
    )
