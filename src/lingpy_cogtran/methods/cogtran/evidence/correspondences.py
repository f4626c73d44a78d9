"""What a family's sites say about one target language. Every look-up leaves the asking set out."""

from functools import cached_property

import numpy as np

from lingpy_cogtran.methods.cogtran.evidence.precedents import NeighbourIndex
from lingpy_cogtran.methods.cogtran.evidence.sites import Sites
from lingpy_cogtran.phonology.ngrams import Phonotactics
from lingpy_cogtran.phonology.sound_table import END, GAP_ID, OTHER, START

SLOTS = 3  # sounds that the target may have at one site
COMMON = 32  # sounds of the other languages that are always candidates
BLANK, UNSEEN = 0, 1  # the first two candidates: no sound, and any sound that is no candidate


class Correspondences:
    """The sites where the target has a word and a sister has a sound, with the target's sounds at each.

    As in trimmed alignments (List, Forkel and Hill 2022), a sound of the target alone joins the site before
    it, or the end site when it ends the word.
    """

    def __init__(self, sites: Sites, target: str) -> None:
        self.family, self.target, self.sound_table = sites, target, sites.sound_table
        self.language = sites.find_language(target)
        attested = np.flatnonzero(sites.grid[:, self.language])
        grid = sites.grid[attested]
        answers = grid[:, self.language].copy()
        grid[:, self.language] = 0
        kept = grid.max(1) > GAP_ID
        self.sites, self.grid = attested[kept], grid[kept]
        self.set_of = sites.set_of[self.sites]
        self.size = int((answers == START).sum())  # the target's words
        self._choose_candidates(answers[answers > OTHER])

        places = np.zeros(len(sites.frequencies), int)
        places[self.candidates] = range(len(self.candidates))
        self.labels = places[_fill_slots(answers, kept, grid.max(1) > 0)]  # sites x slots, as candidates

        rows, languages = self.grid.nonzero()
        self._cells, kinds = np.unique(languages << 16 | self.grid[rows, languages], return_inverse=True)
        self._counts = self._tally(kinds, len(self._cells) + 1, rows)
        self._totals = self._tally(languages, self.grid.shape[1], rows)

        # For each set and language: the sites shared with the target, and those where they agree.
        inner = self.grid.max(1, initial=0) > OTHER
        agrees = self.grid[rows, languages] == answers[kept][rows]
        self.agreement = np.zeros((*sites.traits.shape[:2], 2), np.float32)
        for i, values in enumerate([inner[rows], inner[rows] & agrees]):
            words = self.set_of[rows] * self.grid.shape[1] + languages
            self.agreement.reshape(-1, 2)[:, i] = np.bincount(words, values, self.agreement[..., i].size)
        self.total_agreement = self.agreement.sum(0, dtype=float)

    def _choose_candidates(self, answers: np.ndarray) -> None:
        own = np.bincount(answers, minlength=len(self.family.frequencies))
        others = self.family.frequencies - own
        others[: OTHER + 1] = 0
        known = np.flatnonzero(others)
        common = known[np.lexsort((self.sound_table.hashes[known], -others[known]))[:COMMON]]
        sounds = np.union1d(np.flatnonzero(own), common)
        self.candidates = np.concatenate([[GAP_ID, OTHER], sounds[self.sound_table.hashes[sounds].argsort()]])
        self.places = {sound: i for i, sound in enumerate(self.candidates.tolist())}
        self.always = np.isin(self.candidates, [GAP_ID, OTHER, *common])
        self.frequencies = own[self.candidates].astype(np.float32)
        self.sister_shares = np.append(others / max(others.sum(), 1), 0).astype(np.float32)

    def _tally(self, keys: np.ndarray, size: int, rows: np.ndarray) -> np.ndarray:
        width = len(self.candidates)
        counts = np.bincount(keys * width + self.labels[rows, 0], minlength=size * width)
        return counts.reshape(size, width).astype(np.float32)

    @cached_property
    def neighbours(self) -> NeighbourIndex:
        return NeighbourIndex(self.family, self.sites, self.grid, self.candidates[self.labels[:, 0]])

    @cached_property
    def phonotactics(self) -> Phonotactics:
        words = (cognates.reflexes.get(self.target) for cognates in self.family.sets)
        return Phonotactics(word.sounds for word in words if word)

    def get_own_word(self, set_index: int) -> tuple[str, ...]:
        """The target's word in a training set, or nothing."""
        word = (
            self.family.sets[set_index].reflexes.get(self.target)
            if set_index < len(self.family.sets)
            else None
        )
        return word.sounds if word else ()

    def count(
        self, cells: np.ndarray, languages: np.ndarray, sets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """How often each candidate stands with each cell's sound, and with any sound of each row's language.

        `cells` is queries x rows x columns, `languages` queries x rows, and `sets` has the set of each query.
        """
        keys = languages[..., None] << 16 | cells
        found = np.searchsorted(self._cells, keys)
        found[np.append(self._cells, -1)[found] != keys] = len(self._cells)
        counts, totals = self._counts[found], self._totals[languages]

        first, last = np.searchsorted(self.set_of, [sets, sets + 1])
        if (size := (last - first).max()) > 0:
            own = first[:, None] + np.arange(size)
            valid, own = own < last[:, None], np.minimum(own, len(self.sites) - 1)
            own_cells = self.grid[own[:, None], languages[..., None]] * valid[:, None]
            labels = (self.labels[own, :1] == np.arange(len(self.candidates))).astype(np.float32)
            same = (cells[..., None] == own_cells[:, :, None]) & (cells[..., None] > 0)
            counts -= (same.reshape(len(sets), -1, size).astype(np.float32) @ labels).reshape(counts.shape)
            totals -= (own_cells > 0).astype(np.float32) @ labels
        return counts, totals


def _fill_slots(answers: np.ndarray, kept: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """The target's sounds at each kept site. `shared` tells the sites of sets that have a sister."""
    main = answers[kept]
    slots = np.full((len(main), SLOTS), GAP_ID)
    slots[:, 0] = np.where(main > OTHER, main, GAP_ID)
    extra = np.flatnonzero(~kept & shared & (answers > OTHER))
    site = kept.cumsum()[extra] - 1
    site += main[site + 1] == END
    slot = np.arange(len(site)) - np.searchsorted(site, site) + ~np.isin(main[site], (START, END))
    fits = slot < SLOTS
    slots[site[fits], slot[fits]] = answers[extra[fits]]
    return slots
