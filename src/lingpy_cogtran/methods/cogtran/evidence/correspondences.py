"""What a family's sites say about one target language. Every look-up leaves the asking set out."""

from functools import cached_property

import numpy as np

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.methods.cogtran.evidence.precedents import PrecedentIndex
from lingpy_cogtran.methods.cogtran.evidence.reflex_odds import ReflexOdds, find_reflexes
from lingpy_cogtran.methods.cogtran.evidence.site_table import SiteTable, pair_up
from lingpy_cogtran.phonology.ngrams import Phonotactics
from lingpy_cogtran.phonology.sound_table import END, GAP_ID, OTHER, START

SLOTS = 3  # sounds that the target may have at one site
COMMON = 32  # sounds of the other languages that are always candidates
MAX_COUNT = 60_000  # counts are passed on in 16 bits
BLANK, UNSEEN = 0, 1  # the first two candidates: no sound, and any sound that is no candidate


class Correspondences:
    """The sites where the target has a word and a sister has a sound, with the target's sounds at each.

    As in trimmed alignments (List, Forkel and Hill 2022), a sound of the target alone joins the site before
    it, or the end site when it ends the word. The target's sounds are given as places in `candidates`.
    """

    def __init__(self, table: SiteTable, target: str) -> None:
        self.table, self.target, self.sound_table = table, target, table.sound_table
        self.language = table.find_language(target)
        attested = np.flatnonzero(table.grid[:, self.language])
        sisters = table.grid[attested]
        own = sisters[:, self.language].copy()
        sisters[:, self.language] = 0
        kept = sisters.max(1) > GAP_ID
        self.sites, self.grid = attested[kept], sisters[kept]
        self.set_of = table.set_of[self.sites]
        self.size = int((own == START).sum())  # the target's words
        self._choose_candidates(own[own > OTHER])

        places = np.zeros(len(table.frequencies), int)
        places[self.candidates] = range(len(self.candidates))
        self.labels = places[_fill_slots(own, kept, sisters.max(1) > 0)]  # sites x slots

        # A reflex is one sound of one language. An extra row of counts stands for any unseen reflex.
        sites, languages = self.grid.nonzero()
        cells = self.grid[sites, languages]
        self._reflexes, reflex_of = np.unique(pair_up(languages, cells), return_inverse=True)
        self._counts = self._tally(reflex_of, len(self._reflexes) + 1, sites)
        self._totals = self._tally(languages, self.grid.shape[1], sites)

        # For each set and language: the sites shared with the target, and those where they agree.
        shared = (self.grid.max(1, initial=0) > OTHER)[sites]
        agreeing = shared & (cells == own[kept][sites])
        words = self.set_of[sites] * self.grid.shape[1] + languages
        self.agreement = np.zeros((*table.traits.shape[:2], 2), np.float32)
        for i, values in enumerate([shared, agreeing]):
            self.agreement.reshape(-1, 2)[:, i] = np.bincount(words, values, self.agreement[..., i].size)
        self.total_agreement = self.agreement.sum(0, dtype=float)

    def _choose_candidates(self, own_sounds: np.ndarray) -> None:
        """The target's own sounds and its sisters' commonest, ordered by hash so that no ID matters."""
        hashes = self.sound_table.hashes
        own = np.bincount(own_sounds, minlength=len(self.table.frequencies))
        others = self.table.frequencies - own
        others[: OTHER + 1] = 0
        known = np.flatnonzero(others)
        common = known[np.lexsort((hashes[known], -others[known]))[:COMMON]]
        sounds = np.union1d(np.flatnonzero(own), common)
        self.candidates = np.concatenate([[GAP_ID, OTHER], sounds[hashes[sounds].argsort()]])
        self.places = {sound: i for i, sound in enumerate(self.candidates.tolist())}
        self.always = np.isin(self.candidates, [GAP_ID, OTHER, *common])
        self.frequencies = own[self.candidates].astype(np.float32)
        self.sister_shares = np.append(others / max(int(others.sum()), 1), 0).astype(np.float32)

    def _tally(self, keys: np.ndarray, size: int, sites: np.ndarray) -> np.ndarray:
        """Keys x candidates: how often each candidate fills the first slot of the key's sites."""
        width = len(self.candidates)
        counts = np.bincount(keys * width + self.labels[sites, 0], minlength=size * width)
        return counts.reshape(size, width).astype(np.float32)

    @cached_property
    def precedents(self) -> PrecedentIndex:
        return PrecedentIndex(self.table, self.sites, self.grid, self.candidates[self.labels[:, 0]])

    @cached_property
    def fillings(self) -> np.ndarray:
        """For each site the target's sounds in its slots, then the last one before and the first one after.

        BLANK stands for the word's edge there.
        """
        slots = np.flatnonzero(self.labels.ravel() != BLANK)
        sounds = np.append(self.labels.ravel()[slots], BLANK)
        sets = np.append(self.set_of[slots // SLOTS], -1)
        starts = SLOTS * np.arange(len(self.sites))
        sides = np.searchsorted(slots, starts) - 1, np.searchsorted(slots, starts + SLOTS)
        beside = [np.where(sets[side] == self.set_of, sounds[side], BLANK) for side in sides]
        return np.column_stack([self.labels, *beside]).astype(np.int16)

    @cached_property
    def phonotactics(self) -> Phonotactics:
        words = (cognates.reflexes.get(self.target) for cognates in self.table.sets)
        return Phonotactics(word.sounds for word in words if word)

    @cached_property
    def reflex_odds(self) -> ReflexOdds | None:
        """With the target as the ancestor, if it shares a set with another language."""
        sites, languages = find_reflexes(self.grid)
        contexts = self.table.get_contexts(self.sites[sites], np.array(self.language))
        reflexes = self.grid[sites, languages]
        return ReflexOdds(languages, contexts, reflexes, self.sound_table) if len(sites) else None

    def get_own_word(self, set_index: int) -> Sounds:
        """The target's word in a training set, or nothing."""
        if set_index == len(self.table.sets):
            return ()
        word = self.table.sets[set_index].reflexes.get(self.target)
        return word.sounds if word else ()

    def count(
        self, cells: np.ndarray, languages: np.ndarray, sets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """How often each candidate stands with each cell's sound, and with any sound of each row's language.

        `cells` is queries x rows x columns, `languages` queries x rows, and `sets` has the set of each query.
        """
        reflexes = pair_up(languages[..., None], cells)
        found = np.searchsorted(self._reflexes, reflexes)
        found[np.append(self._reflexes, -1)[found] != reflexes] = len(self._reflexes)
        counts, totals = self._counts[found], self._totals[languages]

        # Take back what each query's own set has added.
        first, last = np.searchsorted(self.set_of, [sets, sets + 1])
        if (width := (last - first).max()) > 0:
            own = first[:, None] + np.arange(width)
            valid, own = own < last[:, None], np.minimum(own, len(self.sites) - 1)
            own_cells = self.grid[own[:, None], languages[..., None]] * valid[:, None]
            labels = (self.labels[own, :1] == np.arange(len(self.candidates))).astype(np.float32)
            same = (cells[..., None] == own_cells[:, :, None]) & (cells[..., None] > 0)
            counts -= (same.reshape(len(sets), -1, width).astype(np.float32) @ labels).reshape(counts.shape)
            totals -= (own_cells > 0).astype(np.float32) @ labels
        return np.minimum(counts, MAX_COUNT).astype(np.float16), totals


def _fill_slots(own: np.ndarray, kept: np.ndarray, has_sister: np.ndarray) -> np.ndarray:
    """The target's sounds at each kept site: its own there, then those of the dropped sites that join it."""
    main = own[kept]
    slots = np.full((len(main), SLOTS), GAP_ID)
    slots[:, 0] = np.where(main > OTHER, main, GAP_ID)
    extra = np.flatnonzero(~kept & has_sister & (own > OTHER))
    site = kept.cumsum()[extra] - 1
    site += main[site + 1] == END
    earlier_extras = np.arange(len(site)) - np.searchsorted(site, site)
    slot = earlier_extras + ~np.isin(main[site], (START, END))
    fits = slot < SLOTS
    slots[site[fits], slot[fits]] = own[extra[fits]]
    return slots
