"""A proto-form and its reflex: which morphemes they share, and how their sounds align."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations, product, takewhile

from rapidfuzz.distance import Levenshtein

from lingpy_cogtran.cognates import BOUNDARY, GAP, Sounds
from lingpy_cogtran.phonology.alignment import Columns, align_pairs
from lingpy_cogtran.phonology.phonetics import sound_class

Pair = tuple[Sounds, Sounds]

MAX_MORPHEMES = 6  # a longer word is taken whole
UNLIKENESS = 1.6  # a morpheme is shared if its length is more than this times its distance
OFTEN_LOST = 0.3  # a sound that is lost less often than this is not lost with a whole stretch by law


def without_boundaries(word: Sounds) -> Sounds:
    return tuple(sound for sound in word if sound != BOUNDARY) if BOUNDARY in word else word


def cut_to_shared(pairs: Sequence[Pair]) -> list[Pair]:
    """One language's pairs, each word without the marked morphemes at its edges that the other lacks."""
    if not any(BOUNDARY in word for pair in pairs for word in pair):
        return list(pairs)
    usual = _find_usual_reflexes([_cut(proto, reflex, {}) for proto, reflex in pairs])
    return [_cut(proto, reflex, usual) for proto, reflex in pairs]


def _cut(proto: Sounds, reflex: Sounds, usual: Mapping[str, str]) -> Pair:
    if BOUNDARY not in proto and BOUNDARY not in reflex:
        return proto, reflex

    def measure_likeness(pair: Pair) -> float:
        expected = [usual.get(sound, sound) for sound in without_boundaries(pair[0])]
        words = [expected, without_boundaries(pair[1])]
        classes = [[sound_class(sound) for sound in word] for word in words]
        distance = (Levenshtein.distance(*words) + Levenshtein.distance(*classes)) / 2
        return max(map(len, words)) - UNLIKENESS * distance

    return max(product(_list_stretches(proto), _list_stretches(reflex)), key=measure_likeness)


def _list_stretches(word: Sounds) -> list[Sounds]:
    """Each run of whole morphemes, the shortest first."""
    edges = [-1, *(place for place, sound in enumerate(word) if sound == BOUNDARY), len(word)]
    if len(edges) > MAX_MORPHEMES + 1:
        return [word]
    return sorted((word[start + 1 : end] for start, end in combinations(edges, 2)), key=len)


def _find_usual_reflexes(pairs: Sequence[Pair]) -> dict[str, str]:
    """The most frequent reflex of each proto-sound, unless that is a single case or a loss."""
    bare = [(without_boundaries(proto), without_boundaries(reflex)) for proto, reflex in pairs]
    usual = {}
    for sound, reflexes in _count_reflexes(align_pairs(bare)).items():
        [(reflex, count)] = reflexes.most_common(1)
        if count > 1 and reflex != GAP:
            usual[sound] = reflex
    return usual


def align_reflexes(pairs: Sequence[Pair]) -> list[Columns]:
    """The columns of one language's pairs, for the part of each proto-form that the reflex continues.

    The words are aligned twice: by their sounds, and then with each proto-sound read as its usual reflex.
    So *t finds Hawaiian k, though another sound of the word may be more like it.
    """
    bare = [(without_boundaries(proto), without_boundaries(reflex)) for proto, reflex in cut_to_shared(pairs)]
    usual = _find_usual_reflexes(bare)
    expected = [(tuple(usual.get(sound, sound) for sound in proto), reflex) for proto, reflex in bare]
    alignments = []
    for (proto, _), columns in zip(bare, align_pairs(expected), strict=True):
        sounds = iter(proto)
        alignments.append([(GAP if sound == GAP else next(sounds), reflex) for sound, reflex in columns])
    counts = _count_reflexes(alignments)
    often_lost = {sound for sound, seen in counts.items() if seen[GAP] >= OFTEN_LOST * seen.total()}
    return [_drop_absent(_drop_absent(columns, often_lost)[::-1], often_lost)[::-1] for columns in alignments]


def _count_reflexes(alignments: Sequence[Columns]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for columns in alignments:
        for sound, reflex in columns:
            counts[sound][reflex] += 1
    return counts


def _drop_absent(columns: Columns, often_lost: set[str]) -> Columns:
    """The columns without a first stretch that the reflex lacks, if no sound change explains it."""
    lacking = [sound for sound, _ in takewhile(lambda column: column[1] == GAP, columns)]
    return columns[len(lacking) :] if len(lacking) > 1 and not often_lost.issuperset(lacking) else columns
