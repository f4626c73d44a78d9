"""A family's sounds as small numbers, and how alike any two of them are before anything is learned."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from lingpy_cogtran.phonology.alignment.scores import IMPOSSIBLE, score_sounds
from lingpy_cogtran.phonology.phonetics import UNCLASSED, sound_class

NO_SOUND = 0  # the symbol of a gap, and its class
COMMON = 300  # sounds with a symbol of their own; the rarer ones share one for each ASJP class
CLASSES = "-ABCDEGHIJKLMNOPRSTUWY1" + UNCLASSED  # the gap, LingPy's SCA classes, and one for all tones


class Symbols:
    def __init__(self, sounds: Iterable[str]) -> None:
        counts = Counter(sounds)
        self.ids: dict[str, int] = {}
        examples: list[str] = []
        rare: dict[str, int] = {}
        for rank, sound in enumerate(sorted(counts, key=lambda sound: (-counts[sound], sound))):
            symbol = len(examples) + 1
            if rank >= COMMON:
                symbol = rare.setdefault(sound_class(sound, "asjp"), symbol)
            if symbol > len(examples):
                examples.append(sound)
            self.ids[sound] = symbol
        self.count = len(examples) + 1
        self.classes = np.array([NO_SOUND, *map(_number_class, examples)])
        scores = score_sounds(examples)
        self.scores = np.pad(scores, (1, 0), constant_values=IMPOSSIBLE)  # symbols x symbols
        self.likeness = np.pad(_compare(examples, scores), ((1, 0), (1, 0), (0, 0)))  # and x features


def _number_class(sound: str) -> int:
    name = sound_class(sound)
    return CLASSES.index("1" if name in "123456" else name if name in CLASSES else UNCLASSED)


def _compare(sounds: list[str], scores: np.ndarray) -> np.ndarray:
    """The aligner's score, and whether two sounds are the same, in full or by ever coarser classes."""
    namings = [sounds, [sound[0] for sound in sounds]]
    namings += [[sound_class(sound, model) for sound in sounds] for model in ("asjp", "sca", "dolgo", "art")]
    same = [names[:, None] == names for names in map(np.array, namings)]
    return np.stack([scores / 10, *same], axis=-1, dtype=np.float32)
