"""Weigh rival proto-forms by how well each predicts its reflexes (after Lu, Wang and Mortensen 2024)."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from lingpy_cogtran.cognates import Query, without_gaps
from lingpy_cogtran.methods.cogtran.decoding.paths import score_words
from lingpy_cogtran.methods.cogtran.decoding.ranking import Ranking, reweigh
from lingpy_cogtran.methods.cogtran.evidence.correspondences import Correspondences
from lingpy_cogtran.methods.cogtran.evidence.examples import Example, encode

RIVALS = 5
MIN_SHARE = 0.05  # of the best form's probability
WEIGHT = 0.15  # of each reflex's log likelihood
FLOOR = -30  # a loan or a stray affix must not decide alone


def weigh_by_reflexes(
    rankings: Sequence[Ranking],
    known: Correspondences,
    get_correspondences: Callable[[str], Correspondences],
    iter_slots: Callable[[list[Example]], Iterator[tuple[int, np.ndarray]]],
) -> None:
    """Move probability among each ranking's best forms. A single witness tells nothing new."""
    rivals, bonuses = [], [np.zeros(len(ranking.paths)) for ranking in rankings]
    asked: dict[str, list[tuple[int, int, Query]]] = {}
    for i, ranking in enumerate(rankings):
        query, forms, best = ranking.query, list(ranking.paths), ranking.choose_rivals(RIVALS, MIN_SHARE)
        daughters = ranking.witnesses.languages
        if len(best) > 1 and len(daughters) > 1:
            rivals.append((i, best))
            for daughter in daughters:
                reflex = (without_gaps(query.words[daughter]),)
                asked.setdefault(daughter, []).extend(
                    (i, k, Query(daughter, {query.target: forms[k]}, query.cogid, hypotheses=reflex))
                    for k in best
                )

    places, examples = [], []
    for daughter, questions in sorted(asked.items()):
        places += [(i, k) for i, k, _ in questions]
        examples += encode([query for _, _, query in questions], get_correspondences(daughter))
    for n, slots in iter_slots(examples):
        i, k = places[n]
        bonuses[i][k] += WEIGHT * max(score_words(slots, [examples[n].answer.tolist()])[0], FLOOR)
    for i, best in rivals:
        probabilities = rankings[i].probabilities
        probabilities[best] = reweigh(np.log(probabilities[best]), bonuses[i][best])
