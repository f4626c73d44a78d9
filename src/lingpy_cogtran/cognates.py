"""The data model: words, cognate sets, families, and what is asked about them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

Sounds = tuple[str, ...]

GAP = "-"
BOUNDARY = "+"
WILDCARD = "any sound"  # in a hypothesis; no sound has a space in it
_NUMBER = re.compile(r"([0-9]{1,18})")


def natural_key(id: str) -> tuple[Sequence[str | int], str]:
    """Sorts `2` before `10`, and `hand-2` before `hand-10`."""
    parts: list = _NUMBER.split(id)
    parts[1::2] = map(int, parts[1::2])
    return parts, id


def without_gaps(sites: Iterable[str]) -> Sounds:
    return tuple([sound for sound in sites if sound != GAP])


@dataclass(frozen=True, slots=True)
class Word:
    """A form, or with partial cognates one morpheme of it. `sounds` is clean, and never empty."""

    language: str
    sounds: Sounds
    form_id: str = ""
    concept: str = ""
    morpheme: int | None = None  # its place in the form, from 0; None for a whole form
    alignment: Sounds | None = None  # the linguist's own: `sounds` with gaps
    loan: bool = False
    doubtful: bool = False
    irregular: tuple[int, ...] = ()  # places in `sounds` that the linguist has marked as no evidence


@dataclass(frozen=True)
class CognateSet:
    """Related words. A language may have several."""

    id: str
    words: tuple[Word, ...]
    set_aside: tuple[Word, ...] = ()  # members that are no evidence, such as loans
    hand_aligned: bool = False  # the linguist has corrected its alignment, which is then always used

    @classmethod
    def from_sounds(cls, id: str, words: Mapping[str, Iterable[str]]) -> CognateSet:
        return cls(id, tuple(Word(language, tuple(sounds)) for language, sounds in words.items()))

    @cached_property
    def reflexes(self) -> dict[str, Word]:
        """One word per language, in the order of the languages' IDs.

        Among synonyms, a certain judgement goes first, then the language's most frequent form in the set,
        then the shortest, then the first by code point. Other languages' words play no part.
        """
        synonyms: dict[str, list[Word]] = {}
        for word in self.words:
            synonyms.setdefault(word.language, []).append(word)
        return {language: _choose(synonyms[language]) for language in sorted(synonyms)}

    @property
    def members(self) -> tuple[Word, ...]:
        return self.words + self.set_aside

    @property
    def concepts(self) -> list[str]:
        """The concepts of the words, the most frequent first."""
        counts = Counter(word.concept for word in self.members if word.concept)
        return sorted(counts, key=lambda concept: (-counts[concept], concept))

    def without(self, languages: Collection[str]) -> CognateSet:
        return replace(
            self,
            words=tuple(word for word in self.words if word.language not in languages),
            set_aside=tuple(word for word in self.set_aside if word.language not in languages),
        )

    def query(self, target: str, aligned: bool = False) -> Query:
        """Ask for the target's word, given the others; with `aligned`, in the linguist's own alignment."""
        sisters = {language: word for language, word in self.reflexes.items() if language != target}
        rows = own_alignment(sisters.values()) if aligned or self.hand_aligned else None
        words = rows or [word.sounds for word in sisters.values()]
        irregular = {language: word.irregular for language, word in sisters.items() if word.irregular}
        return Query(target, dict(zip(sisters, words, strict=True)), self.id, rows is not None, (), irregular)


def _choose(synonyms: list[Word]) -> Word:
    if len(synonyms) == 1:
        return synonyms[0]
    counts = Counter(word.sounds for word in synonyms)
    return min(synonyms, key=lambda w: (w.doubtful, -counts[w.sounds], len(w.sounds), w.sounds, w.form_id))


def own_alignment(words: Iterable[Word]) -> list[Sounds] | None:
    """The linguist's alignment of the words, if it covers them all with rows of one length."""
    rows = [word.alignment or () for word in words]
    return rows if all(rows) and len(set(map(len, rows))) == 1 else None


@dataclass(frozen=True)
class Family:
    """The cognate sets of related languages. Their IDs are unique."""

    sets: tuple[CognateSet, ...]
    name: str = ""
    ancestor: str | None = None  # the language from which the others descend, if it is known

    @cached_property
    def languages(self) -> list[str]:
        return sorted({word.language for cognates in self.sets for word in cognates.words})

    def hide(self, language: str, cogids: Collection[str]) -> Family:
        """The family without one language's words in some sets."""
        return replace(self, sets=tuple(s.without([language]) if s.id in cogids else s for s in self.sets))


@dataclass(frozen=True)
class Query:
    """What is the target's word, given these words of other languages?"""

    target: str
    words: Mapping[str, Sounds]
    cogid: str | None = None  # the family's set that the words come from, if any
    aligned: bool = False  # the words are rows of an alignment, with gaps
    hypotheses: tuple[Sounds, ...] = ()  # answers whose likelihood is wanted
    irregular: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # by language, as in `Word`
