"""Find the training sites that are most like a column: the precedents that the network reasons from."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lingpy_cogtran.methods.cogtran.evidence.sites import CONTEXTS, SEARCHED, Sites
from lingpy_cogtran.phonology.sound_table import END, GAP_ID, SoundTable

NEIGHBOURS = 24
# After the contexts, of which the last tells that the language is there: whether the cell's sound is the
# neighbour's typical one, and whether at the neighbour the target has the same sound as the language.
PRESENT, TYPICAL_SOUND, AGREES, MATCHES = range(CONTEXTS - 1, CONTEXTS + 3)
WINDOW = 1024  # sites compared with each column, so that a look-up takes the same time in any family
# Points for a language with the same sound, class, left and right neighbour, and what its presence costs.
POINTS = np.array([3, 1, 1, 1], np.int8)
PRESENCE = 2
TYPICAL = 3  # points for the same typical sound, whichever languages have it


def _get_keys(contexts: np.ndarray, sound_table: SoundTable) -> np.ndarray:
    """Each cell's place in a phonetic order, by its sound and a neighbour. Gaps come last."""
    sounds = contexts[..., 0]
    beside = np.where(sounds == END, contexts[..., 2], contexts[..., 3])
    return np.where(sounds > GAP_ID, sound_table.ranks[sounds] << 28 | sound_table.ranks[beside], 2**62)


def _find_typical(contexts: np.ndarray, sound_table: SoundTable) -> tuple[np.ndarray, np.ndarray]:
    """The key and the sound of the median cell of each site. `contexts` is sites x rows x contexts."""
    keys, each = _get_keys(contexts, sound_table), np.arange(len(contexts))
    median = keys.argsort(1)[each, (contexts[..., 0] > GAP_ID).sum(1) // 2]
    return keys[each, median], contexts[each, median, 0]


class NeighbourIndex:
    """Sites in phonetic order. A column is compared with the sites in a window around its own place."""

    def __init__(self, family: Sites, sites: np.ndarray, grid: np.ndarray, answers: np.ndarray) -> None:
        self.family, self.answers = family, answers
        contexts = family.get_contexts(sites[:, None], np.arange(grid.shape[1]))[..., :SEARCHED]
        contexts = contexts * (grid > 0)[..., None]
        keys, typical = _find_typical(contexts, family.sound_table)
        self.order = keys.argsort(kind="stable")
        self.keys, self.typical, self.sites = keys[self.order], typical[self.order], sites[self.order]
        self.window = min(WINDOW, len(sites))
        table = np.ascontiguousarray(contexts[self.order].transpose(1, 2, 0))
        self._contexts = sliding_window_view(table, self.window, axis=2)
        self._typical = sliding_window_view(self.typical, self.window)
        self._sets = sliding_window_view(family.set_of[self.sites].astype(np.int32), self.window)

    def find(
        self, contexts: np.ndarray, languages: np.ndarray, sets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The neighbours of some columns, and in what each agrees with each row (in nothing, if missing).

        `contexts` is columns x rows x contexts, `languages` columns x rows; `sets` are left out.
        """
        found = np.zeros((len(sets), NEIGHBOURS), int)
        matches = np.zeros((len(sets), NEIGHBOURS, languages.shape[1], MATCHES), bool)
        if not self.window:
            return found, matches
        keys, typical = _find_typical(contexts, self.family.sound_table)
        starts = (np.searchsorted(self.keys, keys) - self.window // 2).clip(0, len(self.keys) - self.window)
        scores = np.empty((len(sets), self.window), np.int32)
        step = max(1, 128 // languages.shape[1])  # keeps the comparison in the processor's cache
        for i in range(0, len(sets), step):
            part = slice(i, i + step)
            theirs = self._contexts[languages[part], :, starts[part, None]]
            same = (theirs == contexts[part, :, :SEARCHED, None]).view(np.int8).sum(1, dtype=np.int8)
            present = (theirs[:, :, 0] > 0).view(np.int8).sum(1, dtype=np.int8)
            scores[part] = (same * POINTS[:, None]).sum(1, dtype=np.int16) - PRESENCE * present
        scores += TYPICAL * (self._typical[starts] == typical[:, None]).view(np.int8)
        scores[self._sets[starts] == sets[:, None]] = -1000
        # The place in the window breaks ties.
        size = min(NEIGHBOURS, self.window)
        best = np.partition(scores * WINDOW + np.arange(self.window, dtype=np.int32), -size, axis=1)[
            :, -size:
        ]
        best.sort(axis=1)
        places = starts[:, None] + best % WINDOW
        found[:, :size] = self.order[places]
        theirs = self.family.get_contexts(self.sites[places][..., None], languages[:, None])
        matches[:, :size, :, :CONTEXTS] = theirs == contexts[:, None]
        matches[:, :size, :, AGREES] = theirs[..., 0] == self.answers[found[:, :size, None]]
        matches[:, :size, :, TYPICAL_SOUND] = self.typical[places][..., None] == contexts[:, None, :, 0]
        matches[:, :size][best < -900 * WINDOW] = False
        return found, matches
