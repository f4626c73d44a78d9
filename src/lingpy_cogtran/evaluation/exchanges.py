"""The sounds that a method mistakes for each other (Akavarapu and Bhattacharya 2023, section 5.3)."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from lingpy_cogtran.cognates import BOUNDARY, GAP
from lingpy_cogtran.evaluation.metrics import NO_WORD, align
from lingpy_cogtran.evaluation.trials import Answer

NO_SOUND = {GAP, BOUNDARY, *NO_WORD}


@dataclass(frozen=True, slots=True)
class Exchange:
    sounds: tuple[str, str]  # either was predicted in place of the other
    count: int
    share: float

    @property
    def label(self) -> str:
        return " / ".join(self.sounds)


def count_exchanges(answers: Iterable[Answer]) -> Counter[tuple[str, str]]:
    """Pairs of different sounds in one column of prediction and right word. A lost or added sound is none."""
    return Counter(
        (min(column), max(column))
        for answer in answers
        if not answer.exact
        for column in align(answer.sounds, answer.gold)
        if column[0] != column[1] and NO_SOUND.isdisjoint(column)
    )


def rank_exchanges(families: Iterable[Iterable[Answer]]) -> list[Exchange]:
    """All exchanges, the largest share first. Each family weighs the same, whatever its size."""
    counted = [counts for answers in families if (counts := count_exchanges(answers))]
    totals = [counts.total() for counts in counted]
    exchanges = [
        Exchange(pair, count, sum(c[pair] / n for c, n in zip(counted, totals, strict=True)) / len(counted))
        for pair, count in sum(counted, Counter()).items()
    ]
    return sorted(exchanges, key=lambda exchange: (-exchange.share, exchange.sounds))
