"""What the engine knows of a sound before it has seen any data."""

import unicodedata
import zlib
from functools import cache

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.quiet import lingpy

UNCLASSED = "0"
VOWEL_CLASSES = "AEIOUY"
TONE_CLASSES = "123456"
NON_SYLLABIC = "\u032f"
SERIES = ("edge", "voiceless", "aspirated", "voiced", "sonorant", "front", "central", "back", "tone")

# Other ways to write tones, and the cover symbols whose lower case would mislead.
_SPELLINGS = str.maketrans("˩˨˧˦˥平上去入0123456789₀₁₂₃₄₅₆₇₈₉VC", "¹²³⁴⁵¹²³⁴" + "⁰¹²³⁴⁵⁶⁷⁸⁹" * 2 + "ət")
_TONES = frozenset("⁰¹²³⁴⁵⁶⁷⁸⁹")


def stable_hash(text: str) -> int:
    return zlib.crc32(text.encode())


def _respell(sound: str) -> str:
    spelling = unicodedata.normalize("NFD", sound.translate(_SPELLINGS))
    return spelling.replace("\u0361", "").replace("\u035c", "")  # tie bars


@cache
def sound_class(sound: str, model: str = "sca") -> str:
    """LingPy's class of the sound, or of its nucleus, or of its first letter that has one."""
    if sound == BOUNDARY:
        return BOUNDARY
    converter = lingpy.rc(model).converter
    spelling = _respell(sound)
    if spelling and _TONES.issuperset(spelling):
        return converter.get(spelling, converter["¹"])
    letters = [
        letter
        for letter, following in zip(spelling, spelling[1:] + " ", strict=False)
        if unicodedata.category(letter) in ("Ll", "Lu", "Lo") and following != NON_SYLLABIC
    ]
    bare = "".join(letters).lower()
    for key in (sound, bare, bare[:2], *bare, *spelling):
        if converter.get(key, "_") not in "_+-X":
            return converter[key]
    return UNCLASSED


def is_vowel(sound: str) -> bool:
    return sound_class(sound) in VOWEL_CLASSES


def is_tone(sound: str) -> bool:
    return sound_class(sound) in TONE_CLASSES


def get_series(sound: str) -> int:
    """The sound's place in SERIES, the broad classes that most often condition a change."""
    spelling = _respell(sound).lower()
    letter = next((letter for letter in spelling if unicodedata.category(letter) == "Ll"), " ")
    if is_tone(sound):
        series = "tone"
    elif is_vowel(sound):
        series = "front" if letter in "iɪeɛyʏøœæ" else "back" if letter in "uʊoɔɯɤɒ" else "central"
    elif "ʰ" in spelling:
        series = "aspirated"
    elif sound_class(sound) in "MNLRJW":
        series = "sonorant"
    else:
        series = "voiced" if letter in "bdgɡɟɖɢɓɗβvðzʒʐʑʝɣʁɦʣʤʥ" else "voiceless"
    return SERIES.index(series)


def get_features(sound: str) -> list[str]:
    """The parts from which a sound's embedding is summed."""
    spelling = _respell(sound) or sound
    return [
        f"sound {spelling}",
        *(f"{model} {sound_class(sound, model)}" for model in ("sca", "dolgo", "asjp", "art")),
        f"first {spelling[0]}",
        f"last {spelling[-1]}",
        f"length {min(len(spelling), 4)}",
        *(f"letter {letter}" for letter in dict.fromkeys(spelling)),
    ]
