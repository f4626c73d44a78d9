"""Why a form's segments cannot be read for certain."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.formats.words.cells import is_no_word, is_remark, is_several_sounds
from lingpy_cogtran.judgements import Entry
from lingpy_cogtran.phonology.segmentation import is_syllable

_RARE = 3  # occurrences
_NOT_A_WORD = re.compile(r"^\W*\d+\b|^[^\w'’]*$|^(cf\.|see |same as |id\.$|=\s)|^#\w+[?!]$", re.IGNORECASE)


def is_no_transcription(text: str) -> bool:
    """An unsplit text that is a number, a date, a cross-reference or a spreadsheet's error."""
    return bool(_NOT_A_WORD.search(text))


def find_strays(words: Iterable[Sounds]) -> set[str]:
    """Segments like `ta` or `or` that are too rare to be meant as sounds: a missing space, or a remark."""
    counts = Counter(chain.from_iterable(words))
    rare = (sound for sound, count in counts.items() if count < _RARE)
    return {s for s in rare if s == "or" or is_several_sounds(s)}


def find_problem(entry: Entry, sounds: Sounds, variants: set[str], strays: set[str]) -> str | None:
    """`variants` and `strays` are what `find_variants` and `find_strays` have found in the dataset."""
    if not entry.language:
        return "it has no language"
    if not sounds or is_no_word(entry.segments):
        return "it has no segments"
    if entry.segments in variants:
        return "it has two variants with a slash between them"
    if any(map(is_remark, re.findall(r"\(\S+\)", entry.segments) if "(" in entry.segments else ())):
        return "it has a remark among its sounds"
    if (len(sounds) == 1 and is_syllable(sounds[0])) or not strays.isdisjoint(sounds):
        return "it is not split into sounds"
    return next(filter(None, map(find_fault, sounds)), None)


@lru_cache(maxsize=1 << 14)
def find_fault(sound: str) -> str | None:
    """Why a segment is no sound, if it is none."""
    if sound[0] == "<" and sound[-1] == ">":
        return "a segment marks a failed transcription, such as <?>"
    if "?" in sound or "\ufffd" in sound:
        return "a segment is unknown or damaged, such as ? (a glottal stop is ʔ)"
    if "," in sound or ";" in sound:
        return "it has several words"
    letters = sum(unicodedata.category(letter) in ("Ll", "Lu", "Lo") for letter in sound)
    return "it is not split into sounds" if letters > 3 and is_syllable(sound) else None
