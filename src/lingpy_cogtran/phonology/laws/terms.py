"""The parts of a law: sounds, natural classes and edges, and how each is written."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.phonology.laws.features import CONSONANT, TONE, get_kind, has_values

EDGE = "#"
NOTHING = "∅"
NASAL = "N"
RESERVED = r"VCNT#+∅Ø_/>→{}()\[\],.…*\\"  # in a sound's name, these stand behind a backslash
ONCE, OPTIONAL, ANY_NUMBER = "", "?", "*"


@dataclass(frozen=True)
class NaturalClass:
    """`V`, `C`, `N` or `T`, narrowed by values such as `+voice`. With no letter, any vowel or consonant."""

    letter: str = ""
    values: tuple[str, ...] = ()

    def __contains__(self, sound: str) -> bool:
        return sound != BOUNDARY and _is_member(sound, self.letter, self.values)

    def __str__(self) -> str:
        return self.letter + (f"[{' '.join(self.values)}]" if self.values or not self.letter else "")


@cache
def _is_member(sound: str, letter: str, values: tuple[str, ...]) -> bool:
    if letter == NASAL:
        letter, values = CONSONANT, ("+nasal", "+sonorant", *values)
    kind = get_kind(sound)
    return (kind == letter if letter else kind != TONE) and has_values(sound, values)


Member = str | NaturalClass  # a string is a sound, `EDGE` or `BOUNDARY`


@dataclass(frozen=True)
class Term:
    """One place in a law, which any of its members can fill."""

    members: tuple[Member, ...]
    times: str = ONCE

    @classmethod
    def of(cls, *members: Member) -> Term:
        return cls(members)

    @property
    def sound(self) -> str | None:
        """The term's sound, if it is just one."""
        first = self.members[0]
        alone = len(self.members) == 1 and self.times == ONCE
        return first if alone and isinstance(first, str) and first not in (EDGE, BOUNDARY) else None

    def __contains__(self, sound: str) -> bool:
        return any(sound == m if isinstance(m, str) else sound in m for m in self.members)

    def __str__(self) -> str:
        if self == ANYTHING:
            return "…"
        text = " ".join(map(_spell_member, self.members))
        text = f"{{{text}}}" if len(self.members) > 1 else text
        if self.times == ANY_NUMBER:
            return f"{text}₀" if text[-1] in "VCNT]}" else f"{{{text}}}₀"
        return f"({text})" if self.times == OPTIONAL else text


ANYTHING = Term((NaturalClass(),), ANY_NUMBER)  # any stretch of one morpheme


@dataclass(frozen=True)
class Change:
    """One sequence becomes another. Either may be empty.

    A class in the result is the sound that the same class matched in the source. Values alone, such as
    `[+voice]`, are the source's sound with those values.
    """

    source: tuple[Term, ...]
    result: tuple[Member, ...]

    @classmethod
    def of(cls, source: Sequence[str], result: Sequence[str]) -> Change:
        return cls(tuple(map(Term.of, source)), tuple(result))


def _spell_member(member: Member) -> str:
    if isinstance(member, NaturalClass) or member in (EDGE, BOUNDARY):
        return str(member)
    spelling = re.sub(f"[{RESERVED}]|^0$", r"\\\g<0>", unicodedata.normalize("NFD", member))
    return unicodedata.normalize("NFC", spelling)


def spell_sequence(parts: Sequence[Term | Member]) -> str:
    """One source or result: `a.i`."""
    return ".".join(str(p) if isinstance(p, Term) else _spell_member(p) for p in parts) or NOTHING


def spell_context(terms: Sequence[Term]) -> str:
    """One side of an environment. A dot joins two sounds in a row, as a space between them is "or"."""
    text = ""
    for place, term in enumerate(terms):
        in_a_row = place and term.sound and terms[place - 1].sound
        text += ("." if in_a_row else " ") + str(term)
    return text.strip()
