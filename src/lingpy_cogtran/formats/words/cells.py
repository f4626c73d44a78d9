"""What a linguist types in a cell besides one word: synonyms, remarks, and signs for a missing word."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from lingpy_cogtran.phonology.segmentation import is_one_sound, is_syllable, is_vowel_letter

_NO_WORD = re.compile(
    r"[-‐‑–—−?？Ø∅.…*/0\s]*|NA|NaN|NULL|None|X|#N/A"
    r"|[(\[]?(?i:n\.\s?[ad]\.?|n/[ad]|no (data|word|entry|form|answer|response)|unknown|missing"
    r"|not (known|attested|elicited|recorded|available|found))\.?[)\]]?"
)
_BRACKETS = r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|（[^（）]*）"
_GLOSS = r"(?<=\S\s)(?:‘[^‘’]{2,}’|'[^']{2,}'|\"[^\"]+\"|“[^“”]+”|«[^«»]+»)"
_ASIDE = re.compile(rf"(?<![^\s,;])(?:{_BRACKETS}|{_GLOSS})(?![^\s,;])")
_SYNONYM = re.compile(rf"(?:{_BRACKETS}|{_GLOSS}|(?!\s[/~]\s)[^,;，；、\n])+|\s[/~]\s")
_TWO_WORDS = re.compile(r"([^/\s-][^/]{2,})/([^/\s-][^/]{2,})")  # and not one word with two endings: pata/u
_PUNCTUATION = re.compile(r"[^\w \u0300-\u036f+\-]")
_WITH_A_GLIDE = re.compile(r"[jwɥ][aeiouəɛɔ]ː?|[^aeiou]{1,2}y|[qg]u")
_SEMIVOWELS = "ijyuwvoɪʊɥɰʋ"


def split_cell(cell: str) -> list[str]:
    """The words in a cell, in their order, without the remarks on them."""
    if is_no_word(cell):
        return []
    if not _PUNCTUATION.search(cell):
        return [" ".join(cell.split())]
    words: list[str] = []
    for text in _SYNONYM.findall(cell):
        word = _drop_remarks(" ".join(text.split()))
        pair = _TWO_WORDS.fullmatch(word)
        words += pair.groups() if pair and not is_split(word) else [word]
    return [word.strip() for word in words if word != "~" and not is_no_word(word)]


def is_no_word(text: str) -> bool:
    return bool(_NO_WORD.fullmatch(text))


def is_split(word: str) -> bool:
    """It has spaces between its sounds."""
    return " " in word and not has_syllable(word)


def is_spaced(word: str) -> bool:
    """Among whole words, `p a t a` is split already, and `ok ua` is two words."""
    tokens = word.split()
    return len(tokens) > 1 and all(is_one_sound(token.rpartition("/")[2]) for token in tokens)


def has_syllable(word: str) -> bool:
    """Something between its spaces is more than one sound. In `á/a`, the sound is after the slash."""
    tokens = word.split()
    if all(map(is_syllable, tokens)):
        return bool(tokens)
    return any(is_several_sounds(token.rstrip("/").rpartition("/")[2]) for token in tokens)


@lru_cache(maxsize=1 << 14)
def is_several_sounds(token: str) -> bool:
    """Among single sounds, `wa`, `ny` or `qu` may be meant as one."""
    return is_syllable(token) and not _WITH_A_GLIDE.fullmatch(token)


def is_remark(aside: str) -> bool:
    """Among sounds, `(h)` is an optional one, and `(old)` a remark."""
    return not all(is_one_sound(token) and "." not in token[-1:] for token in aside[1:-1].split())


def find_variants(words: Iterable[str]) -> set[str]:
    """The split words in which a slash parts two variants, and not a spelling from its sound as in `á/a`.

    One word seldom shows which is meant, so the habit of the dataset decides.
    """
    slashed = {word for word in words if "/" in word}
    halves = {word: pair for word in slashed if (pair := _halve(word))}
    likely = sum(_are_two_words(*pair) for pair in halves.values())
    return set(halves) if 2 * likely >= len(slashed) else set()


def _halve(word: str) -> tuple[list[str], list[str]] | None:
    """What stands before and after its first slash, if each stretch between slashes could be a word."""
    first, second, *more = (stretch.split() for stretch in word.split("/"))
    if min(map(len, (first, second, *more))) < 2:
        return None
    return (first, second) if first[-1][0].isalpha() and second[0][0].isalpha() else None


def _are_two_words(first: list[str], second: list[str]) -> bool:
    """They are alike, or what meets at the slash is no likely pair of a spelling and its sound."""
    spelling, sound = first[-1], second[0]
    mixed = is_vowel_letter(spelling[0]) != is_vowel_letter(sound[0])
    if spelling == sound or (mixed and not {spelling[0], sound[0]} <= set(_SEMIVOWELS)):
        return True
    return first[:-1] != second[1:] and SequenceMatcher(None, first, second).ratio() >= 0.5


def _drop_remarks(text: str) -> str:
    """Brackets around a whole word stay, since nothing else is the word."""
    word = " ".join(_ASIDE.sub("", text).split())
    if not word or word == text:
        return text
    if is_split(word):
        return " ".join(_ASIDE.sub(lambda aside: "" if is_remark(aside[0]) else aside[0], text).split())
    return word
