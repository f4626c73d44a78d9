"""Derive each daughter's word from each proto-form, by the written laws alone."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from lingpy_cogtran.cognates import CognateSet, Sounds
from lingpy_cogtran.comparison.laws.pairs import Pair, without_boundaries
from lingpy_cogtran.comparison.laws.phonology import LawId, Phonology
from lingpy_cogtran.phonology.laws import derive, trace

# How a derived word compares with the attested one. Boundaries do not count.
EXACT, IN_PART, WRONG = "exact", "shared morphemes", "wrong"


@dataclass(frozen=True, slots=True)
class Derivation:
    cogid: str
    language: str
    proto: Sounds
    steps: tuple[tuple[LawId, Sounds], ...]  # each law that changed the word, with the form that it gave
    attested: Sounds  # empty if the language has no word in the set
    match: str  # `EXACT`, `IN_PART` or `WRONG`; empty with no attested word

    @property
    def derived(self) -> Sounds:
        return self.steps[-1][1] if self.steps else self.proto


@dataclass(frozen=True)
class Score:
    words: int = 0
    exact: int = 0
    in_part: int = 0  # more words, which are right once a morpheme that one side lacks is left out

    @classmethod
    def of(cls, derivations: Iterable[Derivation]) -> Score:
        counts = Counter(derivation.match for derivation in derivations if derivation.match)
        return cls(counts.total(), counts[EXACT], counts[IN_PART])

    def __add__(self, other: Score) -> Score:
        return Score(self.words + other.words, self.exact + other.exact, self.in_part + other.in_part)

    @property
    def share(self) -> float | None:
        return self.exact / self.words if self.words else None


def iter_derivations(
    phonology: Phonology,
    daughter: str,
    protos: Mapping[str, Sounds],
    sets: Mapping[str, CognateSet],
    pairs: Mapping[str, Pair],
) -> Iterator[Derivation]:
    """`protos` has the forms to derive from, and `pairs` the parts that they share with their reflexes."""
    ids, laws = list(phonology.get_laws(daughter)), list(phonology.get_laws(daughter).values())
    parts = {cogid: pairs[cogid] for cogid in protos if cogid in pairs}
    derived_parts = dict(zip(parts, derive([proto for proto, _ in parts.values()], laws), strict=True))
    for (cogid, proto), steps in zip(protos.items(), trace(list(protos.values()), laws), strict=True):
        attested: Sounds = ()
        match = ""
        if cogid in parts:
            derived = without_boundaries(steps[-1][1] if steps else proto)
            synonyms = [word.sounds for word in sets[cogid].words if word.language == daughter]
            same = [word for word in synonyms if without_boundaries(word) == derived]
            attested = min(same, default=sets[cogid].reflexes[daughter].sounds)
            in_part = without_boundaries(derived_parts[cogid]) == without_boundaries(parts[cogid][1])
            match = EXACT if same else IN_PART if in_part else WRONG
        yield Derivation(cogid, daughter, proto, tuple((ids[n], form) for n, form in steps), attested, match)
