"""What it is worth to put two sounds in one column.

A gap costs nothing. Instead every match earns a reward, on top of LingPy's score for the two sound classes.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.phonology.phonetics import TONE_CLASSES, UNCLASSED, VOWEL_CLASSES, sound_class
from lingpy_cogtran.phonology.sound_table import SoundTable
from lingpy_cogtran.quiet import lingpy

MATCH = 3
SAME_SOUND = 2
SAME_ROLE = 2  # both stand before a vowel, or neither does
SAME_EDGE = 1  # both begin their word
RUN = 2  # the match continues a run of matches
IMPOSSIBLE = np.float32(-1e6)  # the score of padding

# In place of LingPy's scores.
TWO_BOUNDARIES, BOUNDARY_AND_SOUND = 6, -20
TWO_TONES = 5
GLIDE_AND_ITS_VOWEL, GLIDE_AND_OTHER_VOWEL = 0, -4
GLIDES = "JW"
GLIDES_AND_VOWELS = ({"J", "I"}, {"W", "Y"}, {"W", "U"})

SOUND_BUCKETS = 29  # two sounds count as the same if their hashes fall in one bucket
ASCII = 128  # a class is named by one such character


def score_sounds(sounds: Sequence[str]) -> np.ndarray:
    """What a match of any two of these sounds scores, wherever they stand."""
    numbers, scores = _get_class_scores()
    classes = numbers[[ord(sound_class(sound)) for sound in sounds]]
    return scores[np.ix_(classes, classes)] + SAME_SOUND * np.eye(len(sounds), dtype=np.float32)


def find_kinds(words: np.ndarray, sound_table: SoundTable) -> np.ndarray:
    """Each sound's row in the tables of `get_vectors`. The last axis of `words` runs along a word."""
    classes = _get_class_scores()[0][sound_table.classes[words]]
    buckets = sound_table.hashes[words] % SOUND_BUCKETS
    before_vowel, initial = np.zeros((2, *words.shape), int)
    before_vowel[..., :-1] = sound_table.vowels[words[..., 1:]]
    initial[..., 0] = 1
    return np.ravel_multi_index((classes, buckets, before_vowel, initial), _get_shape_of_kinds())


@cache
def get_vectors() -> tuple[np.ndarray, np.ndarray]:
    """A key and a query for each kind of sound, such that `key @ query` is the score of a match.

    So the sum of the keys in a column scores a new sound against all of the column's sounds at once.
    """
    class_scores = _get_class_scores()[1]
    shape = _get_shape_of_kinds()
    classes, buckets, before_vowel, initial = np.indices(shape).reshape(len(shape), -1)
    sounds, roles, edges = np.eye(SOUND_BUCKETS)[buckets], np.eye(2)[before_vowel], initial[:, None]
    keys = np.hstack([np.eye(len(class_scores))[classes], sounds, roles, edges])
    queries = np.hstack([class_scores[classes], SAME_SOUND * sounds, SAME_ROLE * roles, SAME_EDGE * edges])
    return keys.astype(np.float32), queries.astype(np.float32)


def _get_shape_of_kinds() -> tuple[int, ...]:
    """A kind is a class, a bucket, whether a vowel follows, and whether the sound begins its word."""
    return len(_get_class_scores()[1]), SOUND_BUCKETS, 2, 2


@cache
def _get_class_scores() -> tuple[np.ndarray, np.ndarray]:
    """The number of each class by its code point, and the scores of all pairs of classes."""
    classes = sorted(set(lingpy.rc("sca").converter.values()) - set("_-X+") | {BOUNDARY, UNCLASSED})
    numbers = np.zeros(ASCII, int)
    numbers[[ord(name) for name in classes]] = range(len(classes))
    scores = [[round(_score_classes(first, second)) + MATCH for second in classes] for first in classes]
    return numbers, np.array(scores, np.float32)


def _score_classes(first: str, second: str) -> float:
    if BOUNDARY in (first, second):
        return TWO_BOUNDARIES if first == second else BOUNDARY_AND_SOUND
    if first in TONE_CLASSES and second in TONE_CLASSES:
        return TWO_TONES
    both = {first, second}
    if both & set(GLIDES) and both & set(VOWEL_CLASSES):
        return GLIDE_AND_ITS_VOWEL if both in GLIDES_AND_VOWELS else GLIDE_AND_OTHER_VOWEL
    return lingpy.rc("sca").scorer[first, second]
