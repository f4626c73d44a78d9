"""Scores of predicted words, as LingRex and the SIGTYP 2022 shared task compute them."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from lingpy_cogtran.evaluation.trials import TOP, Answer
from lingpy_cogtran.quiet import lingpy

# isort: split
from lingrex.reconstruct import eval_by_bcubes, eval_by_dist
from lingrex.util import bleu_score

Scores = dict[str, float]

ED, NED, BCUBED, BLEU, EXACT, TOP5 = "ED", "NED", "B-cubed", "BLEU", "Exact", f"Top-{TOP}"
NO_WORD = ("?",)  # LingRex's stand-in for an empty prediction


def align(word: Sequence[str], other: Sequence[str]) -> list[tuple[str, str]]:
    """The columns of the two words' Needleman-Wunsch alignment."""
    first, second, _ = lingpy.nw_align(list(word or NO_WORD), list(other or NO_WORD))
    return list(zip(first, second, strict=True))


def score_words(answers: Sequence[Answer]) -> Scores:
    """LingRex's scores (List, Forkel and Hill 2022) per language, then their mean over the languages."""
    return mean_scores(map(_score_like_lingrex, by_language(answers).values()))


def score_sigtyp(answers: Sequence[Answer]) -> Scores:
    """The shared task's scores (List et al. 2022) per language, then their mean over the languages."""
    return mean_scores(map(_score_like_sigtyp, by_language(answers).values()))


def mean_scores(scores: Iterable[Mapping[str, float]]) -> Scores:
    """The mean of each metric that all the scores have."""
    rows = list(scores)
    return {name: fmean(row[name] for row in rows) for name in rows[0] if all(name in row for row in rows)}


def by_language(answers: Iterable[Answer]) -> dict[str, list[Answer]]:
    groups: dict[str, list[Answer]] = {}
    for answer in answers:
        groups.setdefault(answer.language, []).append(answer)
    return groups


def _score_like_lingrex(answers: Sequence[Answer]) -> Scores:
    pairs = _get_pairs(answers)
    return {
        ED: fmean(answer.distance for answer in answers),
        NED: eval_by_dist(pairs, normalized=True),
        BCUBED: eval_by_bcubes(pairs),
        EXACT: fmean(answer.exact for answer in answers),
        TOP5: fmean(answer.in_top for answer in answers),
    }


def _score_like_sigtyp(answers: Sequence[Answer]) -> Scores:
    # The task counts the differing columns of one alignment, which may exceed the edit distance.
    # It passes the solution first, which decides ties in the alignment and the direction of BLEU.
    pairs = [(gold, predicted) for predicted, gold in _get_pairs(answers)]
    differences = [[a != b for a, b in align(*pair)] for pair in pairs]
    return {
        ED: fmean(map(sum, differences)),
        NED: fmean(map(fmean, differences)),
        BCUBED: eval_by_bcubes(pairs),
        BLEU: fmean(bleu_score(*pair, n=4, trim=False) for pair in pairs),
    }


def _get_pairs(answers: Sequence[Answer]) -> list[tuple[list[str], list[str]]]:
    return [(list(answer.sounds or NO_WORD), list(answer.gold)) for answer in answers]
