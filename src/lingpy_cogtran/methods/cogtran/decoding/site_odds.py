"""Site by site: what else a prediction might have."""

from operator import itemgetter

import numpy as np

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.methods.cogtran.evidence.correspondences import BLANK, SLOTS, UNSEEN
from lingpy_cogtran.predictions import Candidate

NEGLIGIBLE = 0.005


def split_slots(columns: int) -> list[slice]:
    """The slots of each site. Those of the start and end columns go to the sites beside them."""
    edges = [0, *range(2 * SLOTS, (columns - 1) * SLOTS, SLOTS), columns * SLOTS]
    return [slice(a, b) for a, b in zip(edges, edges[1:], strict=False)]


def list_likely(slots: np.ndarray) -> list[list[tuple[int, float]]]:
    """Each slot's likely candidates with their probabilities, the likeliest first."""
    likely: list[list[tuple[int, float]]] = [[] for _ in slots]
    rows, candidates = (slots > np.log(NEGLIGIBLE)).nonzero()
    cells = zip(np.exp(slots[rows, candidates]).tolist(), rows.tolist(), candidates.tolist(), strict=True)
    for probability, row, candidate in sorted(cells, reverse=True):
        if candidate != UNSEEN:
            likely[row].append((candidate, probability))
    return likely


def list_fillings(slots: list[list[tuple[int, float]]], names: Sounds) -> dict[Sounds, float]:
    """The network's likely fillings of one site. Unlikely and unseen sounds take the remainder."""
    beam: dict[tuple[Sounds, int], float] = {((), BLANK): 1.0}
    for likely in slots:
        grown: dict[tuple[Sounds, int], float] = {}
        for (sounds, last), p in beam.items():
            for i, q in likely:
                if p * q < NEGLIGIBLE:
                    break
                key = sounds if i in (BLANK, last) else (*sounds, names[i]), i
                grown[key] = grown.get(key, 0) + p * q
        beam = grown
    totals: dict[Sounds, float] = {}
    for (sounds, _), p in beam.items():
        totals[sounds] = totals.get(sounds, 0) + p
    return totals


def spell(path: list[int], names: Sounds) -> Sounds:
    return tuple([names[i] for i in path if i != BLANK])


def get_odds(
    ranked: list[tuple[list[int], float]], slots: list[list[tuple[int, float]]], names: Sounds
) -> tuple[Candidate, ...]:
    """The odds of a site's fillings, each as likely as the best whole word that has it.

    `ranked` has each word's path through the site and its probability, the best first. A filling that none
    of them has keeps the network's odds against the best, but stays below the last word.
    """
    (best_path, best), (_, last) = ranked[0], ranked[-1]
    chosen, by_network = spell(best_path, names), list_fillings(slots, names)
    odds = {chosen: best}
    for path, probability in ranked:
        if path != best_path:
            odds.setdefault(spell(path, names), probability)
    scale = best / by_network.get(chosen, NEGLIGIBLE)
    for filling, probability in by_network.items():
        odds.setdefault(filling, min(probability * scale, last))
    scale = min(sum(by_network.values()) or 1, 1) / (sum(odds.values()) or 1)
    first, *others = sorted(odds.items(), key=itemgetter(1), reverse=True)
    shown = [first, *(item for item in others if item[1] * scale >= NEGLIGIBLE)]
    return tuple([Candidate(filling, share * scale) for filling, share in shown])
