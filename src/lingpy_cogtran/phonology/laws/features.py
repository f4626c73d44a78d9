"""The distinctive features of a sound, from soundvectors (Rubehn, Nieder and List 2024) and CLTS."""

import unicodedata
import warnings
from collections.abc import Hashable, Sequence
from functools import cache

from linse.annotate import clts
from soundvectors import SoundVectors

from lingpy_cogtran.phonology.phonetics import is_tone, is_vowel

VOWEL, CONSONANT, TONE = "V", "C", "T"
PRIMARY_STRESS, SECONDARY_STRESS, ACUTE = "ˈ", "ˌ", "\u0301"

# The name of each feature in a law, by its name in soundvectors. A law may use either.
NAMES = {
    "syl": "syllabic", "cons": "consonantal", "son": "sonorant", "cont": "continuant", "delrel": "affricate",
    "strid": "strident", "lat": "lateral", "nas": "nasal", "voi": "voice", "sg": "aspirated",
    "cg": "glottalised", "lab": "labial", "cor": "coronal", "ant": "anterior", "distr": "distributed",
    "dorsal": "dorsal", "pharyngeal": "pharyngeal", "laryngeal": "laryngeal", "hi": "high", "lo": "low",
    "front": "front", "back": "back", "round": "round", "tense": "tense", "long": "long",
}  # fmt: skip
FEATURES = (*NAMES.values(), "stress", "secondary", "diphthong", "retracted")

ASPECTS = 5  # of each sound, with its kind
MANNER = 3  # its place among a consonant's aspects
_ASPECTS = {
    VOWEL: ["high low", "front back", "round tense", "nasal long diphthong"],
    CONSONANT: ["labial coronal dorsal", "anterior high low", "sonorant continuant lateral", "voice nasal"],
}

# What a change of features can give: one of these letters, the most usual first, or a mark more or less.
_LETTERS = """
    p t k b d g m n ŋ ɲ f v s z ʃ ʒ x ɣ θ ð h ɦ ʔ l r j w ts dz tʃ dʒ tɕ dʑ ɕ ʑ ʈʂ ɖʐ ʂ ʐ ʈ ɖ ɳ c ɟ q ɢ χ ʁ
    ɸ β ç ʝ ʎ ɬ ɾ ɥ a e i o u ɛ ɔ ə y ø œ ɨ ɯ ɤ ʌ ɪ ʊ æ ɑ ɒ
"""
_MARKS = "ː\u0303ʰʼʷʲ\u0325\u0329\u032f\u0330"


@cache
def get_distinctive_features(sound: str) -> frozenset[str]:
    """The features that a sound has. It lacks all others; a tone or an unknown symbol lacks most."""
    if is_tone(sound):
        return frozenset()
    spelling = unicodedata.normalize("NFD", sound)
    with warnings.catch_warnings(action="ignore"):  # linse warns of each unknown symbol
        name = clts([spelling.replace(ACUTE, "") or sound])[0]
    try:
        vector = SoundVectors()[name].as_dict(valid_values={1})
        features = {NAMES[feature] for feature in vector if feature in NAMES}
    except ValueError:
        features = set()
    if is_vowel(sound) and not name.startswith("non-syllabic"):
        features.add("syllabic")
    if spelling.lstrip(PRIMARY_STRESS + SECONDARY_STRESS).startswith("a"):
        features.discard("front")  # as most sources use the letter, it is central
    marked = {
        "stress": PRIMARY_STRESS in spelling or (ACUTE in spelling and "syllabic" in features),
        "secondary": SECONDARY_STRESS in spelling,
        "diphthong": name.endswith("diphthong"),
        "retracted": "\u0320" in spelling or "\u0331" in spelling,
        "long": "ː" in spelling,
        "nasal": "\u0303" in spelling,
    }
    return frozenset(features | {feature for feature, holds in marked.items() if holds})


@cache
def get_kind(sound: str) -> str:
    """`VOWEL` for all that is syllabic, `TONE`, or else `CONSONANT`."""
    if is_tone(sound):
        return TONE
    return VOWEL if "syllabic" in get_distinctive_features(sound) else CONSONANT


def has_values(sound: str, values: Sequence[str]) -> bool:
    """Whether the sound has all of these values, such as `+voice` and `-nasal`."""
    features = get_distinctive_features(sound)
    return all((value[1:] in features) == (value[0] == "+") for value in values)


@cache
def get_aspects(sound: str) -> tuple[Hashable, ...]:
    """A sound's kind, and then such aspects as its place and manner. Like sounds share most of them."""
    kind, features = get_kind(sound), get_distinctive_features(sound)
    if kind == TONE:
        return (kind, kind, kind, sound, sound)
    return (kind, *((aspect, features.intersection(aspect.split())) for aspect in _ASPECTS[kind]))


@cache
def get_chart_place(sound: str) -> tuple[bool, int, str]:
    """A key that lists sounds as linguists do: p t k, m n ŋ, a e i o u."""
    letters = "".join(
        c for c in unicodedata.normalize("NFD", sound) if unicodedata.category(c) in ("Ll", "Lo")
    )
    chart = _LETTERS.split()
    place = next((chart.index(key) for key in (letters, letters[:1]) if key in chart), len(chart))
    return get_kind(sound) != CONSONANT, place, sound


@cache
def change_values(sound: str, values: tuple[str, ...]) -> str:
    """The nearest sound that has these values: `p` with `+voice` is `b`. With none, the sound itself."""
    for value in values:
        if not has_values(sound, [value]):
            sound = _change_value(sound, value)
    return sound


def _change_value(sound: str, value: str) -> str:
    spelling = unicodedata.normalize("NFD", sound)
    stress_marks = PRIMARY_STRESS + SECONDARY_STRESS
    stress = spelling[0] if spelling[0] in stress_marks else ""
    marks = "".join(mark for mark in spelling if mark in _MARKS)
    options = [spelling.replace(mark, "") for mark in _MARKS + stress_marks + ACUTE]
    letters = [stress + letter + marks for letter in _LETTERS.split()]
    marked = [spelling + mark for mark in _MARKS] + [mark + spelling for mark in stress_marks]
    # A vowel is lengthened or nasalised by a mark; a consonant takes another letter where there is one.
    options += marked + letters if value in ("+long", "+stress", "+secondary") else letters + marked
    if get_kind(sound) == VOWEL and value == "+nasal":
        options = [spelling.removesuffix("ː") + "\u0303" + "ː" * spelling.endswith("ː")]
    options = [unicodedata.normalize("NFC", option) for option in options if option]
    features = get_distinctive_features(sound)
    fitting = (option for option in options if has_values(option, [value]))
    return min(fitting, key=lambda option: len(get_distinctive_features(option) ^ features), default=sound)
