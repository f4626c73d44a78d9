"""Site by site: what else a prediction might have, and what in the training data speaks for it."""

from collections.abc import Mapping

import numpy as np

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.methods.cogtran.evidence.correspondences import BLANK, SLOTS, UNSEEN, Correspondences
from lingpy_cogtran.phonology.sound_table import END, GAP_ID, START
from lingpy_cogtran.predictions import Candidate, Evidence

EXAMPLES = 5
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


def get_distribution(slots: list[list[tuple[int, float]]], names: Sounds) -> tuple[Candidate, ...]:
    """The likely fillings of one site. Unlikely and unseen sounds take the remainder."""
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
    ranked = sorted(totals.items(), key=lambda item: -item[1])
    return tuple(Candidate(sounds, min(p, 1.0)) for sounds, p in ranked)


class Patterns:
    """Finds the training sites that are compatible with a correspondence pattern (List 2019).

    They share a sound with it, and differ from it in no language that both have.
    """

    def __init__(self, known: Correspondences) -> None:
        self.known = known
        self.columns = np.ascontiguousarray(known.grid.T)
        names = known.sound_table.decode(known.candidates)
        fillings = [tuple(names[i] for i in row if i != BLANK) for row in known.labels.tolist()]
        for site in np.flatnonzero((known.grid == START).any(1)):
            fillings[site + 1] = fillings[site] + fillings[site + 1]
        for site in np.flatnonzero((known.grid == END).any(1)):
            fillings[site - 1] += fillings[site]
        self.kinds = {filling: i for i, filling in enumerate(dict.fromkeys(fillings))}
        self.fillings = np.array([self.kinds[filling] for filling in fillings], int)

    def find_evidence(self, pattern: Mapping[str, str], sounds: Sounds, left_out: int) -> Evidence:
        table = self.known.table
        theirs = self.columns[[table.find_language(language) for language in pattern]]
        ours = np.array([table.sound_table.ids.get(sound, -1) for sound in pattern.values()], np.int16)[
            :, None
        ]
        same = theirs == ours
        sites = np.flatnonzero((same | (theirs == 0)).all(0) & (same & (ours != GAP_ID)).any(0))
        sites = sites[self.known.set_of[sites] != left_out]
        support = sites[self.fillings[sites] == self.kinds.get(sounds, -1)]
        fullest = support[(-same[:, support].sum(0)).argsort(kind="stable")[: 3 * EXAMPLES]]
        cogids = dict.fromkeys(table.sets[i].id for i in self.known.set_of[fullest])
        return Evidence(len(support), len(sites), tuple(cogids)[:EXAMPLES])
