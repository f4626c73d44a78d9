"""The conditions that the search can put on a law: a class of sounds, in some place near the change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.comparison.laws.search.costs import FAMILIAR, FAMILIAR_LEFT, FAMILIAR_RIGHT, get_term_cost
from lingpy_cogtran.phonology.laws.features import CONSONANT, TONE, VOWEL, get_distinctive_features
from lingpy_cogtran.phonology.laws.interpreter import NEWLINE, Alphabet
from lingpy_cogtran.phonology.laws.terms import ANY_NUMBER, ANYTHING, EDGE, NASAL, NaturalClass, Term

LEFT, RIGHT = -1, 1
MIXED = "mixed"  # the kind of a class that has edges, or both vowels and consonants
KINDS = (VOWEL, CONSONANT, TONE, MIXED)

V, C, T = (Term.of(NaturalClass(kind)) for kind in (VOWEL, CONSONANT, TONE))
C0 = Term(C.members, ANY_NUMBER)

# The features that may define a class, the most familiar first.
_FEATURES = {
    VOWEL: "front high low back round long nasal stress secondary diphthong tense glottalised aspirated "
    "retracted",
    CONSONANT: "voice sonorant continuant labial coronal dorsal aspirated consonantal nasal lateral strident "
    "affricate anterior high laryngeal glottalised long stress",
}
_SERIES = [
    (voice, "-sonorant", manner)
    for voice in ("+voice", "-voice")
    for manner in ("-continuant", "+continuant")
]


@dataclass(frozen=True)
class Place:
    """Where a condition looks: to one side of the change, behind the terms of a path."""

    side: int
    path: tuple[Term, ...]

    @property
    def is_initial(self) -> bool:
        """Whether it is the first sound of the morpheme."""
        return self.side == LEFT and self.path[-1:] == (ANYTHING,)

    @property
    def kinds(self) -> tuple[str, ...]:
        if self.path[-1:] == (ANYTHING,):
            return (VOWEL, CONSONANT) if self.is_initial else (TONE,)
        return (VOWEL, TONE, MIXED) if self.path[-1:] == (C0,) else KINDS

    def passes(self, inner: Place, kind: str) -> bool:
        """Whether the path leads over a sound of this kind in the inner place."""
        return self.path[: len(inner.path) + 1] == (*inner.path, Term.of(NaturalClass(kind)))


_PATHS = [
    (), (C,), (V,), (C, C), (C, V), (V, C), (C0,), (C, C0), (V, C0), (C0, V), (C0, V, C0),
    (ANYTHING,), (C, ANYTHING), (V, ANYTHING), (C0, V, ANYTHING),
]  # fmt: skip
PLACES = [Place(side, path) for path in _PATHS for side in (RIGHT, LEFT)]


def build_context(side: int, conditions: Sequence[tuple[Place, Term]]) -> tuple[Term, ...]:
    """One side of an environment, from left to right."""
    conditions = sorted((c for c in conditions if c[0].side == side), key=lambda c: -len(c[0].path))
    if not conditions:
        return ()
    outermost, term = conditions[0]
    outwards = [*outermost.path, term] + [Term.of(BOUNDARY)] * outermost.is_initial
    for place, term in conditions[1:]:
        outwards[len(place.path)] = term
    return tuple(outwards[::side])


@cache
def get_path_costs(taken: frozenset[tuple[int, str]]) -> np.ndarray:
    """For each place and kind of class, what the way there adds to the cost of an environment.

    `taken` has the number of each place that has a condition already, with its kind. What cannot be written
    together with these costs infinity.
    """
    costs = np.full((len(PLACES), len(KINDS)), np.inf, np.float32)
    for number, place in enumerate(PLACES):
        others = [(PLACES[other], kind) for other, kind in taken if PLACES[other].side == place.side]
        paid = max((len(other.path) + 1 for other, _ in others), default=0)
        for kind in place.kinds:
            if all(place.passes(other, its) or other.passes(place, kind) for other, its in others):
                replaced = get_term_cost(C) if len(place.path) < paid else 0
                costs[number, KINDS.index(kind)] = sum(map(get_term_cost, place.path[paid:])) - replaced
    return costs


class Classes:
    """The single sounds, natural classes and edges of one language. Each set of sounds stands once."""

    def __init__(self, alphabet: Alphabet, has_boundaries: bool) -> None:
        self.alphabet = alphabet
        self.width = ord(max(alphabet.sounds)) + 1
        self.is_kind = np.array([self.mark(term) for term in (V, C, T)])
        cheapest: dict[str, Term] = {}
        for term in sorted(
            self._iter_terms(has_boundaries), key=lambda t: (t not in FAMILIAR_RIGHT, get_term_cost(t))
        ):
            codes = self._find_codes(term)
            if len(codes) > 1 or (codes and not isinstance(term.members[0], NaturalClass)):
                cheapest.setdefault(codes, term)
        self.terms = list(cheapest.values())
        self.members = np.array([self.mark(term) for term in self.terms])  # classes x codes
        self.costs = np.array([get_term_cost(term) for term in self.terms], np.float32)
        outside = self.members @ (1 - self.is_kind.T)  # classes x kinds
        self.kinds = np.where(outside.min(1) == 0, outside.argmin(1), KINDS.index(MIXED))
        # Behind C₀ no consonant can stand, so a class that has some would mean something else there.
        with_consonants = self.members @ self.is_kind[KINDS.index(CONSONANT)] > 0
        behind_consonants = np.array([place.path[-1:] == (C0,) for place in PLACES])
        self.costs_in_places = np.where(np.outer(behind_consonants, with_consonants), np.inf, self.costs)
        for side in (LEFT, RIGHT):
            neighbour = PLACES.index(Place(side, ()))
            self.costs_in_places[neighbour] = [self.get_cost(neighbour, term) for term in self.terms]

    def get_cost(self, place: int, term: Term) -> float:
        is_familiar = term in (FAMILIAR_LEFT if PLACES[place].side == LEFT else FAMILIAR_RIGHT)
        return FAMILIAR if is_familiar and not PLACES[place].path else get_term_cost(term)

    def mark(self, term: Term) -> np.ndarray:
        """1 for each code that fills the term."""
        marks = np.zeros(self.width, np.float32)
        marks[list(map(ord, self._find_codes(term)))] = 1
        return marks

    def _find_codes(self, term: Term) -> str:
        codes = self.alphabet.get_members(term)
        if BOUNDARY in term.members:
            codes += self.alphabet.get_members(T)
        return codes + NEWLINE * (EDGE in term.members or BOUNDARY in term.members)

    def _iter_terms(self, has_boundaries: bool) -> Iterator[Term]:
        sounds = [sound for sound in self.alphabet.codes if sound != BOUNDARY]
        has_tones = bool(self.alphabet.get_members(T))
        for edge in [EDGE] * (not has_tones) + [BOUNDARY] * (has_tones or has_boundaries):
            yield from (Term.of(edge), Term.of(*C.members, edge), Term.of(*V.members, edge))
        yield from map(Term.of, sounds)
        yield Term.of(NaturalClass(NASAL))
        for glide, value in (("j", "+front"), ("w", "+round")):
            if glide in sounds:
                yield Term.of(NaturalClass(VOWEL, (value,)), glide)
        yield Term.of(*V.members, NaturalClass(CONSONANT, ("+sonorant", "-nasal")))
        present = {feature for sound in sounds for feature in get_distinctive_features(sound)}
        for kind, features in _FEATURES.items():
            values = [sign + feature for feature in features.split() if feature in present for sign in "+-"]
            for size in range(3):
                yield from (Term.of(NaturalClass(kind, chosen)) for chosen in combinations(values, size))
        yield from (Term.of(NaturalClass(CONSONANT, values)) for values in _SERIES)

    def look_around(self, text: str, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """For each stretch of the text, the code in each of `PLACES`, or 0 where its path does not fit."""
        codes = np.frombuffer(f"{text}\0".encode("utf-32-le"), np.uint32).astype(np.intp)
        nowhere = len(text)
        vowels, consonants, _ = self.is_kind.astype(bool)
        fits = {V: vowels, C: consonants, C0: consonants, ANYTHING: vowels | consonants}
        reached = {Place(LEFT, ()): starts - 1, Place(RIGHT, ()): ends}
        seen = np.empty((len(starts), len(PLACES)), np.intp)
        for number, place in enumerate(PLACES):
            if place.path:
                step, start = place.path[-1], reached[Place(place.side, place.path[:-1])]
                positions, passable = start, fits[step]
                if step.times == ANY_NUMBER:
                    while (moving := passable[codes[positions]]).any():
                        positions = positions + place.side * moving
                else:
                    positions = np.where(passable[codes[start]], start + place.side, nowhere)
                if place.is_initial:
                    positions = np.where(positions == start, nowhere, positions + 1)
                reached[place] = positions
            seen[:, number] = codes[reached[place]]
        return seen
