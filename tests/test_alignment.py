import random

import pytest

from lingpy_cogtran.cognates import without_gaps
from lingpy_cogtran.phonology.alignment import align_words, extend_alignment
from lingpy_cogtran.phonology.phonetics import is_tone, is_vowel, sound_class

SOUNDS = ["p", "t", "kʰ", "m", "ŋ", "s", "a", "i", "uː", "⁵⁵", "+", "N", "平", "ж"]


def words(*texts):
    return [tuple(text.split()) for text in texts]


@pytest.mark.parametrize(
    "rows",
    [
        ["k a r a n", "tʃ a l a -", "- a r - -"],
        ["p l a ŋ ⁵⁵", "pʰ - o - ³¹", "b j a n ²"],
        ["m a + t i k u", "- - - d i g -"],
        ["k a n 平", "k ɔ - ˥˩"],
    ],
)
def test_words_are_aligned_as_a_linguist_would(rows):
    assert align_words([[without_gaps(row) for row in words(*rows)]]) == [words(*rows)]


def test_an_alignment_keeps_its_words_and_depends_on_neither_batch_nor_row_order():
    rng = random.Random(0)
    sets = [
        [tuple(rng.choices(SOUNDS, k=rng.randint(1, 9))) for _ in range(rng.randint(1, 8))]
        for _ in range(150)
    ]
    sets = [list(dict.fromkeys(cognates)) for cognates in sets]
    for cognates, rows in zip(sets, align_words(sets), strict=True):
        assert [without_gaps(row) for row in rows] == cognates
        assert all(set(column) != {"-"} for column in zip(*rows, strict=True))
        assert align_words([cognates[::-1]])[0] == rows[::-1]


def test_words_are_added_to_an_alignment_that_stays_as_it_was():
    odd = words("k a r a -", "k a - - r")
    extended = words("- k a r a -", "- k a - - r", "s k a r a -", "- g a - - -")
    assert extend_alignment(odd, words("s k a r a", "g a")) == extended


def test_sounds_that_lingpy_lacks_get_a_class():
    assert all(map(is_tone, ["平", "˧˥", "55", "⁰"]))
    assert all(map(is_vowel, ["V", "i̯au̯", "É"]))
    assert [sound_class(sound) for sound in ["N", "\u0361ts", "ⁿd"]] == ["N", "C", "T"]
