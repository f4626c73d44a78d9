"""Site by site: what else a prediction might have."""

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


def _list_fillings(slots: list[list[tuple[int, float]]], names: Sounds) -> dict[Sounds, float]:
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


def get_odds(
    ranked: list[tuple[Sounds, float]], slots: list[list[tuple[int, float]]], names: Sounds
) -> tuple[Candidate, ...]:
    """The odds of a site's fillings, each as likely as the best whole word that has it.

    `ranked` has the filling and the probability of each ranked word, the best first. A filling that none of
    them has keeps the network's odds against the best, but stays below the last word.
    """
    by_network = _list_fillings(slots, names)
    (chosen, best), (_, last) = ranked[0], ranked[-1]
    scale = best / by_network.get(chosen, NEGLIGIBLE)
    odds = dict(reversed(ranked))
    odds |= {filling: min(p * scale, last) for filling, p in by_network.items() if filling not in odds}
    scale = min(sum(by_network.values()) or 1, 1) / (sum(odds.values()) or 1)
    others = sorted(
        (f for f in odds if f != chosen and odds[f] * scale >= NEGLIGIBLE), key=lambda f: -odds[f]
    )
    return tuple(Candidate(filling, float(odds[filling] * scale)) for filling in [chosen, *others])
