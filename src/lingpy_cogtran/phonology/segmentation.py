"""Split a word in IPA into sounds."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lingpy_cogtran.cognates import BOUNDARY

UNREADABLE = "<?>"  # as in Lexibank's profiles
BOUNDARY_SIGNS = " +_#=-‐‑–—◦"

# Each character is of one kind. A word's kinds form a text, in which patterns find the sounds.
_KINDS = {
    "N": "ⁿᵐᵑᶮᶯᶬᶰ",  # prenasalises a consonant that follows, and else belongs to the sound before it
    "h": "ʰʱ",  # between a vowel and a consonant, preaspiration
    "q": "'’ʼ‘ʻ`´′ꞌ",  # an apostrophe
    "t": "\u0361\u035c",  # a tie bar
    "m": ":·˞",  # like all diacritics, belongs to the sound before it
    "T": "0123456789⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉⁻˥˦˧˨˩ꜛꜜ↑↓",  # a tone
    "s": "ˈˌ.‿*†",  # stress, a syllable break, or a mark on the whole word: no sound
    "b": BOUNDARY_SIGNS,
}
_VOWELS = "aeiouyæøœɐɑɒɔɘəǝɚɛɜɝɞɤɨɩɪɯɵɶɷʉʊʌʏɿʅʮʯıᴀᴇᵻᵿαεηιουωаеиоуыэюяієә"
_VOWEL_MARKS = "(?:m|[Nh](?!C))*"
_LETTER = f"(?:V{_VOWEL_MARKS}|C(?:[mhq]|N(?!C))*)"
_SOUND = re.compile(f"[mNh]*{_LETTER}(?:tm*{_LETTER})*|T+{_VOWEL_MARKS}|.")
_SYLLABLE = re.compile("C.*V")
_NON_SYLLABIC = re.compile("[\u032f\u0311]")
_TIED_AFFRICATE = re.compile("[ʦʣʧʤʨʥ]|[tdʈɖ][\u0361\u035c]")
_AFFRICATES = frozenset("ts dz tʃ dʒ tɕ dʑ tʂ dʐ ʈʂ ɖʐ tɬ dɮ tθ cç ɟʝ cɕ ɟʑ ȶɕ ȡʑ pf".split())  # noqa: SIM905
_RESPELLED = str.maketrans(":·'’`´′ꞌ‘ʻ", "ːːʼʼʼʼʼʼʰʰ")  # after a letter
_LONGEST = 4  # letters that a known sound may join


class Piece(NamedTuple):
    spelling: str
    sounds: str  # with spaces between them; empty for a mark that is dropped


@dataclass(frozen=True)
class Habits:
    """What the data or the user says about one language's way of writing."""

    known: Collection[str] = frozenset()  # the sounds of words that are split already
    join_vowels: bool = False
    ties_affricates: bool = False  # it writes t͡s, so ts is two sounds
    apostrophe_is_stress: bool = False  # else one that follows no consonant is a glottal stop
    capitals: Collection[str] = frozenset()  # those that only begin words, and so are no sounds of their own


def learn_habits(words: Iterable[str], known: Collection[str] = (), join_vowels: bool = False) -> Habits:
    words = list(words)
    text = " ".join(words)
    kinds = _get_kinds(text)
    after_apostrophes = re.findall("(?<![Cm])q(.?)", kinds)
    ends_words = any(following not in ("C", "V") for following in after_apostrophes)
    inside = {letter for word in text.split() for letter in word[1:]}  # also what follows the star in *Ruma
    return Habits(
        known,
        join_vowels,
        ties_affricates=bool(_TIED_AFFRICATE.search(text)),
        apostrophe_is_stress=not ends_words and 2 * after_apostrophes.count("C") > len(after_apostrophes),
        capitals={letter for letter in set(text) - inside if letter.isupper()},
    )


def tokenise(word: str) -> str:
    """The segments of a single word, of whose language nothing is known."""
    return " ".join(piece.sounds for piece in cut(word, Habits()) if piece.sounds)


def cut(word: str, habits: Habits) -> list[Piece]:
    """The pieces of a word in NFC. Their spellings add up to the word."""
    kinds = _get_kinds(word)
    if habits.apostrophe_is_stress:
        kinds = re.sub("q(?=C)|(?<![Cm])q", "s", kinds)
    pieces: list[Piece] = []
    for match in _SOUND.finditer(kinds):
        spelling = word[match.start() : match.end()]
        piece = Piece(spelling, _read(spelling, match[0], habits))
        if pieces and _belong_together(pieces[-1].sounds, piece.sounds, habits):
            piece = _join([pieces.pop(), piece])
        pieces.append(piece)
    return _join_known(pieces, habits.known) if habits.known else pieces


@lru_cache(maxsize=1 << 16)
def is_syllable(token: str) -> bool:
    """It has a consonant before a vowel, and so is more than one sound."""
    return bool(_SYLLABLE.search(_get_kinds(token)))


def is_one_sound(token: str) -> bool:
    """It cannot be a word of several sounds: it is one vowel, or consonants alone, or no letter at all."""
    letters = re.sub("[^VCT]", "", _get_kinds(token))
    return bool(re.fullmatch("V|C{1,3}|T*", letters))


def is_vowel_letter(letter: str) -> bool:
    return _get_kind(letter) == "V"


def _get_kinds(text: str) -> str:
    return "".join(map(_get_kind, text))


@lru_cache(maxsize=1 << 14)
def _get_kind(character: str) -> str:
    """One of `_KINDS`, or V for a vowel, C for a consonant, and x for a sign that is no IPA."""
    for kind, characters in _KINDS.items():
        if character in characters:
            return kind
    category = unicodedata.category(character)
    if category in ("Ll", "Lu", "Lt", "Lo"):
        return "V" if unicodedata.normalize("NFD", character)[0].lower() in _VOWELS else "C"
    if category == "Cf":  # invisible
        return "s"
    return "m" if category in ("Mn", "Mc", "Me", "Lm", "Sk") else "x"


def _read(spelling: str, kinds: str, habits: Habits) -> str:
    if not {"V", "C", "T"}.intersection(kinds):
        return {"s": "", "b": BOUNDARY, "q": "ʔ"}.get(kinds, UNREADABLE)
    if spelling[0] in habits.capitals:
        spelling = spelling[0].lower() + spelling[1:]
    return spelling.translate(_RESPELLED)


def _belong_together(first: str, second: str, habits: Habits) -> bool:
    """The halves of an affricate or of a diphthong."""
    if not first or not second:
        return False
    if is_vowel_letter(first[0]) and is_vowel_letter(second[0]):
        if habits.join_vowels or _NON_SYLLABIC.search(second):
            return True
        return _get_kinds(first).count("V") == len(_NON_SYLLABIC.findall(first))  # an onglide, as in i̯a
    stop = first.lstrip(_KINDS["N"] + _KINDS["h"] + "ˀ").rstrip("\u032a\u0320")  # dental or retracted
    return not habits.ties_affricates and stop + second[0] in _AFFRICATES


def _join(pieces: list[Piece]) -> Piece:
    return Piece("".join(piece.spelling for piece in pieces), "".join(piece.sounds for piece in pieces))


def _join_known(pieces: list[Piece], known: Collection[str]) -> list[Piece]:
    """From left to right, join the longest run of pieces that the data has as one sound."""
    joined = []
    while pieces:
        runs = (pieces[:size] for size in range(_LONGEST, 1, -1))
        run = next((r for r in runs if all(p.sounds for p in r) and _join(r).sounds in known), pieces[:1])
        joined.append(_join(run))
        pieces = pieces[len(run) :]
    return joined
