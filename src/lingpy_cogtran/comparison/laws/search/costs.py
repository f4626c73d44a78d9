"""What a rule costs: how many wrong sounds it must mend to be worth stating. Natural rules are cheap."""

from collections.abc import Hashable
from functools import cache

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.comparison.laws.cascade import Rule
from lingpy_cogtran.phonology.laws import SoundLaw
from lingpy_cogtran.phonology.laws.features import (
    CONSONANT,
    MANNER,
    get_aspects,
    get_distinctive_features,
    get_kind,
)
from lingpy_cogtran.phonology.laws.interpreter import Alphabet
from lingpy_cogtran.phonology.laws.terms import ANYTHING, ONCE, NaturalClass, Term

LAW = 1.3
PARALLEL_CHANGE = 0.4  # one more change of the same kind, as t > d beside p > b
RELATED_CHANGE = 0.9  # one more change that only goes with the others, as a vowel's beside a vowel's
LONG_CHANGE = 0.3  # for each sound after the first, in a source or a result
CLASS = 0.9  # V, C or an edge
FEATURE = 0.6
SOUND = 1.5  # a single sound as a condition
LISTED_SOUND = 1.1  # each further sound of a list that is no natural class
SKIP = 0.5  # C₀, and twice that for …
FAMILIAR = 0.7  # a neighbour that often conditions a change
DISTANT = 0.2  # for each aspect after the first in which a result differs from its source

_MINOR_FEATURES = {"strident", "distributed"}  # these follow from others, so p > f is parallel to k > x

SoundChange = tuple[Sounds, Sounds]


def _read_terms(*texts: str) -> frozenset[Term]:
    return frozenset(SoundLaw.from_text(f"a > a / _ {text}").right[0] for text in texts)


FAMILIAR_LEFT = _read_terms("#", "+", "V", "N")
FAMILIAR_RIGHT = FAMILIAR_LEFT | _read_terms("C", "{C #}", "{C +}", "i", "j", "V[+front]", "{V[+front] j}")


@cache
def get_term_cost(term: Term) -> float:
    if term.times != ONCE:
        return SKIP * (2 if term == ANYTHING else 1)
    first = term.members[0]
    if isinstance(first, NaturalClass):
        cost = CLASS + FEATURE * len(first.values)
    else:
        cost = SOUND if Term.of(first).sound else CLASS
    further = term.members[1:]
    return cost + sum(LISTED_SOUND if Term.of(member).sound else FEATURE for member in further)


def get_cost(rule: Rule, alphabet: Alphabet) -> float:
    left = rule.left[1:] if rule.left[2:3] == (ANYTHING,) else rule.left  # the initial's edge goes with its …
    cost = LAW + sum(map(get_term_cost, left + rule.right))
    familiar = [*FAMILIAR_LEFT.intersection(left[-1:]), *FAMILIAR_RIGHT.intersection(rule.right[:1])]
    cost += sum(FAMILIAR - get_term_cost(term) for term in familiar)
    if rule.source_class:
        return (
            cost
            + get_term_cost(Term.of(rule.source_class))
            + max(map(get_change_cost, decode_changes(rule, alphabet)))
        )
    return cost + _get_list_cost(tuple(decode_changes(rule, alphabet)))


def decode_changes(rule: Rule, alphabet: Alphabet) -> list[SoundChange]:
    return [(alphabet.decode(source), alphabet.decode(result)) for source, result in rule.changes]


@cache
def _get_list_cost(changes: tuple[SoundChange, ...]) -> float:
    cost, seen = 0.0, set[Hashable]()
    for change in changes:
        if seen:
            cost += RELATED_CHANGE if seen.isdisjoint(get_patterns(change)) else PARALLEL_CHANGE
        cost += get_change_cost(change)
        seen.update(get_patterns(change))
    return cost


@cache
def get_change_cost(change: SoundChange) -> float:
    """What a change costs for being long, or phonetically far."""
    source, result = change
    cost = LONG_CHANGE * sum(max(len(sounds) - 1, 0) for sounds in change)
    for new in result if source else ():
        distance = min(len(set(get_aspects(new)) - set(get_aspects(old))) for old in source)
        cost += DISTANT * max(distance - 1, 0)
    return cost


@cache
def get_difference(change: SoundChange) -> frozenset[str]:
    """The features that a change adds and takes away."""
    before, after = ({f for sound in sounds for f in get_distinctive_features(sound)} for sounds in change)
    added, taken = after - before - _MINOR_FEATURES, before - after - _MINOR_FEATURES
    return frozenset({f"+{feature}" for feature in added} | {f"-{feature}" for feature in taken})


@cache
def _get_shape(change: SoundChange) -> tuple[str, str]:
    """As ("VC", "V") for a.n > ã."""
    source, result = ("".join(map(get_kind, sounds)) for sounds in change)
    return source, result


@cache
def get_patterns(change: SoundChange) -> tuple[Hashable, ...]:
    """Changes are parallel if they share a pattern: the same result, or the same change of features."""
    shape, difference = _get_shape(change), get_difference(change)
    same_result = (shape, change[1])
    return (same_result, (shape, difference)) if all(change) and difference else (same_result,)


@cache
def are_parallel(first: SoundChange, second: SoundChange) -> bool:
    """Whether two changes share a pattern, or swap two sounds, which only one law can do."""
    return not set(get_patterns(first)).isdisjoint(get_patterns(second)) or first == second[::-1]


@cache
def go_together(first: SoundChange, second: SoundChange) -> bool:
    """Whether one law may hold both changes: they are alike, or both shift vowels, or both tones."""
    if are_parallel(first, second):
        return True
    shapes = _get_shape(first), _get_shape(second)
    if not all(first + second) or shapes[0][0] != shapes[1][0]:
        return False
    if CONSONANT not in shapes[0][0]:
        return True
    if get_aspects(first[0][0])[MANNER] != get_aspects(second[0][0])[MANNER]:
        return False
    differences = get_difference(first), get_difference(second)
    return 2 * len(differences[0] & differences[1]) >= len(differences[0] | differences[1]) > 0
