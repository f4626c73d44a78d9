"""Find the training sites that are most like a column: the precedents that the network reasons from."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lingpy_cogtran.methods.cogtran.evidence.contexts import Context
from lingpy_cogtran.methods.cogtran.evidence.site_table import SiteTable
from lingpy_cogtran.phonology.sound_table import END, GAP_ID, RANK_BITS, SoundTable

PRECEDENTS = 32
WINDOW = 1024  # sites compared with each column, so that a look-up takes the same time in any family

# A precedent can match a cell in each of its contexts, and in two more ways.
TYPICAL_SOUND = len(Context)  # the cell's sound is the precedent's typical one
AGREES = TYPICAL_SOUND + 1  # at the precedent, the target has the same sound as the cell's language
MATCHES = AGREES + 1

# The search gives points for each language with the same context. The first twelve contexts count.
POINTS = np.array([4, *[1] * Context.VOWEL_AFTER], np.int8)
PRESENCE = 4  # what a language costs that has a word at the site, so that disagreeing is worse than absence
TYPICAL = 5  # points for the same typical sound, whichever languages have it
NO_KEY = np.iinfo(np.int64).max
LEFT_OUT = -1000  # the score of the asking set's own sites
CACHED_ROWS = 32  # compared with their windows at once, which fits the processor's cache


def _get_keys(contexts: np.ndarray, sound_table: SoundTable) -> np.ndarray:
    """Each cell's place in a phonetic order, by its sound and the one beside it. Gaps come last."""
    sounds, ranks = contexts[..., Context.SOUND], sound_table.ranks
    beside = np.where(sounds == END, contexts[..., Context.BEFORE], contexts[..., Context.AFTER])
    return np.where(sounds > GAP_ID, ranks[sounds] << RANK_BITS | ranks[beside], NO_KEY)


def _find_typical(keys: np.ndarray, sounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The key and the sound of the median cell of each site. Both arguments are sites x rows."""
    each = np.arange(len(keys))
    median = keys.argsort(1)[each, (sounds > GAP_ID).sum(1) // 2]
    return keys[each, median], sounds[each, median]


def _pack(matches: np.ndarray) -> np.ndarray:
    return np.packbits(matches.ravel(), bitorder="little").reshape(*matches.shape[:-1], MATCHES // 8)


class PrecedentIndex:
    """Sites in phonetic order. A column is compared with the sites in a window around its own place."""

    def __init__(self, table: SiteTable, sites: np.ndarray, grid: np.ndarray, answers: np.ndarray) -> None:
        """`grid` has the sisters' cells at these sites of the table, and `answers` the target's sounds."""
        self.table, self.answers = table, answers
        places, languages = grid.nonzero()
        cells = table.get_contexts(sites[places], languages)[:, : len(POINTS)]
        keys = np.full(grid.shape, NO_KEY)
        keys[places, languages] = _get_keys(cells, table.sound_table)
        keys, typical = _find_typical(keys, grid)
        self.order = keys.argsort(kind="stable")
        self.keys, self.typical, self.sites = keys[self.order], typical[self.order], sites[self.order]
        self.window = min(WINDOW, len(sites))
        by_language = np.zeros((grid.shape[1], len(POINTS), len(sites)), np.int16)
        by_language[languages, :, self.order.argsort()[places]] = cells
        self._contexts = sliding_window_view(by_language, self.window, axis=2)
        self._typical = sliding_window_view(self.typical, self.window)
        self._sets = sliding_window_view(table.set_of[self.sites].astype(np.int32), self.window)

    def find(
        self, contexts: np.ndarray, languages: np.ndarray, sets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The precedents of some columns, and in what each matches each row (in nothing, if missing).

        The matches are packed eight to a byte.
        `contexts` is columns x rows x contexts, `languages` columns x rows; `sets` are left out.
        """
        if not self.window:  # one missing precedent tells the network as much as many
            matches = np.zeros((len(sets), 1, languages.shape[1], MATCHES), bool)
            return np.zeros((len(sets), 1), int), _pack(matches)
        places, own = self._search(contexts, languages, sets)
        found = self.order[places]
        theirs = self.table.get_contexts(self.sites[places][..., None], languages[:, None])
        matches = np.empty((*theirs.shape[:-1], MATCHES), bool)
        matches[..., : len(Context)] = theirs == contexts[:, None]
        matches[..., AGREES] = theirs[..., Context.SOUND] == self.answers[found[..., None]]
        matches[..., TYPICAL_SOUND] = self.typical[places][..., None] == contexts[:, None, :, Context.SOUND]
        matches[own] = False
        return found, _pack(matches)

    def _search(
        self, contexts: np.ndarray, languages: np.ndarray, sets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The places of each column's best sites, and which of them are its own set's, for lack of others."""
        keys, typical = _find_typical(
            _get_keys(contexts, self.table.sound_table), contexts[..., Context.SOUND]
        )
        starts = (np.searchsorted(self.keys, keys) - self.window // 2).clip(0, len(self.keys) - self.window)
        scores = np.empty((len(sets), self.window), np.int32)
        step = max(1, CACHED_ROWS // languages.shape[1])
        for i in range(0, len(sets), step):
            part = slice(i, i + step)
            theirs = self._contexts[languages[part], :, starts[part, None]]
            same = (theirs == contexts[part, :, : len(POINTS), None]).view(np.int8).sum(1, dtype=np.int8)
            present = (theirs[:, :, Context.SOUND] > 0).view(np.int8).sum(1, dtype=np.int8)
            scores[part] = (same * POINTS[:, None]).sum(1, dtype=np.int16) - PRESENCE * present
        scores += TYPICAL * (self._typical[starts] == typical[:, None]).view(np.int8)
        scores[self._sets[starts] == sets[:, None]] = LEFT_OUT
        # One number holds the score and the place in the window, which breaks ties.
        ranked = scores * WINDOW + np.arange(self.window, dtype=np.int32)
        size = min(PRECEDENTS, self.window)
        best = np.sort(np.partition(ranked, -size, axis=1)[:, -size:], axis=1)
        return starts[:, None] + best % WINDOW, best // WINDOW == LEFT_OUT
