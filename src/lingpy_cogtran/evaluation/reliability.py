"""Whether a method is right as often as it says."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from lingpy_cogtran.evaluation.trials import Answer


@dataclass(frozen=True, slots=True)
class Bin:
    """Answers of about the same probability."""

    count: int
    probability: float  # their mean
    accuracy: float  # the share that is exactly right


def get_reliability(answers: Iterable[Answer], bins: int = 10) -> list[Bin]:
    """The filled ones of `bins` equal ranges of probability. Answers with no probability are left out."""
    groups: dict[int, list[tuple[float, bool]]] = {}
    for answer in answers:
        if answer.probability is not None:
            index = min(int(answer.probability * bins), bins - 1)
            groups.setdefault(index, []).append((answer.probability, answer.exact))
    return [
        Bin(len(group), fmean(stated for stated, _ in group), fmean(right for _, right in group))
        for _, group in sorted(groups.items())
    ]


def calibration_error(bins: Sequence[Bin]) -> float | None:
    """The expected calibration error: the gap between probability and accuracy, weighted by bin size."""
    if not bins:
        return None
    return fmean([abs(b.probability - b.accuracy) for b in bins], [b.count for b in bins])
