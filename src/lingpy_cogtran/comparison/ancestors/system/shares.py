"""What each site may have been in the proto-language, and with what probability."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY, GAP, Sounds
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.phonology.phonetics import is_tone, is_vowel, sound_class
from lingpy_cogtran.phonology.sound_table import GAP_ID
from lingpy_cogtran.predictions import Candidate

NOTHING = 0  # the place of the empty label
LIKELY = 0.1  # a label that the network never finds so likely is dropped
SAME_CLASS, LOST, UNLIKE = 0.05, 0.05, 0.003  # how likely a reflex is, beside the unchanged sound


@dataclass
class Shares:
    labels: list[Sounds]  # what a site may hold: nothing, a sound, or seldom several
    table: np.ndarray  # sites x labels

    @classmethod
    def from_distributions(cls, grid: Grid, distributions: Sequence[Sequence[Candidate]]) -> Shares:
        """A site that has no distribution gets the votes of its reflexes."""
        commonest = [(sound,) for sound in grid.sound_table.decode(grid.commonest)]
        likely = {c.sounds for site in distributions for c in site if (c.probability or 0) > LIKELY}
        labels = sorted({(), *likely, *commonest})
        places = {label: i for i, label in enumerate(labels)}
        table = np.zeros((grid.size, len(labels)), np.float32)
        for i, site in enumerate(distributions):
            for candidate in site:
                if candidate.sounds in places:
                    table[i, places[candidate.sounds]] = candidate.probability
            if not site:
                table[i, NOTHING] = grid.votes[i, GAP_ID]
                table[i, places[commonest[i]]] = 1 - grid.votes[i, GAP_ID]
        return cls(labels, table)

    @property
    def best(self) -> np.ndarray:
        return self.table.argmax(1)

    def find(self, label: Sounds) -> int:
        """The place of a label, which is added if it is new."""
        if label not in self.labels:
            self.labels = [*self.labels, label]
            self.table = np.pad(self.table, ((0, 0), (0, 1)))
        return self.labels.index(label)

    def move(self, sites: np.ndarray, parts: np.ndarray | float, old: Sounds, new: Sounds) -> None:
        """At some sites, give a part of one label's probability to another."""
        source, goal = self.find(old), self.find(new)
        moved = self.table[sites, source] * parts
        self.table[sites, source] -= moved
        self.table[sites, goal] += moved

    def rename(self, names: Sequence[Sounds]) -> Shares:
        """Give each label a name. Those with one name become one."""
        labels = list(dict.fromkeys([(), *names]))
        moves = np.eye(len(labels), dtype=self.table.dtype)[[labels.index(name) for name in names]]
        return Shares(labels, self.table @ moves)

    def restrict(self, inventory: Collection[str]) -> Shares:
        """Replace each sound by the allowed one that is most like it."""
        allowed = tuple(inventory)
        return self.rename([restrict_sounds(label, allowed) for label in self.labels])


@cache
def measure_likeness(label: Sounds, reflex: str) -> float:
    if not label:
        return 1.0 if reflex == GAP else UNLIKE
    if reflex == GAP:
        return LOST
    if len(label) > 1:
        return max(measure_likeness((sound,), reflex) for sound in label) / len(label)
    (sound,) = label
    if sound == reflex:
        return 1.0
    same_class = any(sound_class(sound, model) == sound_class(reflex, model) for model in ("sca", "dolgo"))
    return SAME_CLASS if same_class or (is_tone(sound) and is_tone(reflex)) else UNLIKE


def restrict_sounds(sounds: Sounds, allowed: Sounds) -> Sounds:
    return tuple(nearest for sound in sounds for nearest in _find_nearest(sound, allowed))


@cache
def _find_nearest(sound: str, allowed: Sounds) -> Sounds:
    """Nothing, for a tone where no tone is allowed."""
    if sound in allowed or sound == BOUNDARY:
        return (sound,)

    def rate(other: str) -> tuple[int, ...]:
        classes = [sound_class(sound, m) == sound_class(other, m) for m in ("dolgo", "sca", "asjp", "art")]
        return is_vowel(sound) == is_vowel(other), sum(classes), -len(set(sound) ^ set(other))

    kin = [other for other in allowed if is_tone(other) == is_tone(sound)]
    return (max(kin, key=rate),) if kin else ()
