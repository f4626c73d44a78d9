"""Expert judgements, and how well detected sets match them."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from statistics import fmean, harmonic_mean

from lingpy_cogtran.cognates import Word
from lingpy_cogtran.dataset import Dataset

Judgements = dict[Word, str]  # the set of each word or morpheme


def get_judgements(dataset: Dataset) -> Judgements:
    """The first set of each word that has a set and a concept, and is no loan."""
    judgements: Judgements = {}
    for cognates in dataset.family.sets:
        for word in cognates.words:
            if word.concept and not word.loan:
                morpheme = (word.morpheme or 0) if dataset.partial else None
                bare = replace(word, alignment=None, doubtful=False, morpheme=morpheme)
                judgements.setdefault(bare, cognates.id)
    return judgements


def score_sets(words: Sequence[Word], judgements: Judgements, found: Sequence[Hashable]) -> float:
    """The B-cubed F-score over the judged words. Sets are compared within concepts."""
    rows = [
        (w.concept, judgements[w], label) for w, label in zip(words, found, strict=True) if w in judgements
    ]
    both = Counter(rows)
    true_sizes = Counter((concept, true) for concept, true, _ in rows)
    found_sizes = Counter((concept, label) for concept, _, label in rows)
    precision = fmean(
        both[concept, true, label] / found_sizes[concept, label] for concept, true, label in rows
    )
    recall = fmean(both[concept, true, label] / true_sizes[concept, true] for concept, true, label in rows)
    return harmonic_mean([precision, recall])
