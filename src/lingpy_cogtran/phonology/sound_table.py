"""Sounds as numbers."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from lingpy_cogtran.cognates import GAP, Sounds
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.phonology.phonetics import (
    get_features,
    get_series,
    is_tone,
    is_vowel,
    sound_class,
    stable_hash,
)

# The first IDs are markers. No sound has a space in it, so their names are safe.
PAD, GAP_ID, START, END, OTHER = range(5)
MARKERS = ["no cell", GAP, "word start", "word end", "other sound"]

MAX_DISTINCT_SOUNDS = 2**15 - 1
FEATURE_BUCKETS = 4096
MAX_FEATURES = 14
RANK_BITS = 28
_MARKER, _CONSONANT, _VOWEL, _TONE = range(4)


class _Sound(NamedTuple):
    sound_class: int  # the code point of LingPy's letter for it
    is_vowel: bool
    hash: int
    rank: int  # sorts markers, consonants, vowels and tones, then by class
    series: int


@cache
def _describe(sound: str) -> tuple[int, ...]:
    """The fields of `_Sound`, then the sound's features, hashed and padded with zeros."""
    digest = stable_hash(sound)
    if sound in MARKERS:
        group, kind, features = MARKERS.index(sound), _MARKER, [sound]
    else:
        group, features = ord(sound_class(sound)), get_features(sound)[:MAX_FEATURES]
        kind = _VOWEL if is_vowel(sound) else _TONE if is_tone(sound) else _CONSONANT
    series = 0 if sound in MARKERS else get_series(sound)
    buckets = [1 + stable_hash(feature) % (FEATURE_BUCKETS - 1) for feature in features]
    rank = kind << 24 | group << 16 | digest % 2**16
    return (
        *_Sound(group, kind == _VOWEL, digest, rank, series),
        *buckets,
        *[0] * (MAX_FEATURES - len(buckets)),
    )


class SoundTable:
    """Numbers sounds as they come. No result may depend on a sound's number, only on its properties."""

    def __init__(self) -> None:
        self.sounds: list[str] = []
        self.ids: dict[str, int] = {}
        self._table = np.zeros((0, len(_Sound._fields) + MAX_FEATURES), np.int64)
        self._add(MARKERS)

    def _add(self, sounds: list[str]) -> None:
        if len(self.sounds) + len(sounds) > MAX_DISTINCT_SOUNDS:
            raise InputError(
                f"The data has over {MAX_DISTINCT_SOUNDS:,} distinct sounds: put spaces between sounds."
            )
        self.ids.update((sound, i) for i, sound in enumerate(sounds, len(self.sounds)))
        self.sounds += sounds
        self._table = np.concatenate([self._table, np.array([_describe(sound) for sound in sounds])])
        fields, self.features = np.hsplit(self._table, [len(_Sound._fields)])
        self.classes, self.vowels, self.hashes, self.ranks, self.series = np.ascontiguousarray(fields.T)

    def encode(self, words: Sequence[Sounds]) -> np.ndarray:
        """The words as the rows of a padded array."""
        sounds = list(chain.from_iterable(words))
        if new := set(sounds).difference(self.ids):
            self._add(sorted(new))
        lengths = np.fromiter(map(len, words), int, len(words))
        rows = np.zeros((len(words), lengths.max(initial=0)), np.int16)
        rows[np.arange(rows.shape[1]) < lengths[:, None]] = list(map(self.ids.__getitem__, sounds))
        return rows

    def decode(self, ids: np.ndarray) -> Sounds:
        return tuple(map(self.sounds.__getitem__, ids.tolist()))
