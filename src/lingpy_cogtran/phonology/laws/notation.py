"""Read a law as linguists write it: `p t k > b d g / V _ V`. docs/laws.md describes the notation."""

import re
import unicodedata
from dataclasses import dataclass, replace

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.phonology.laws.features import ACUTE, FEATURES, NAMES, PRIMARY_STRESS
from lingpy_cogtran.phonology.laws.terms import (
    ANY_NUMBER,
    ANYTHING,
    EDGE,
    ONCE,
    OPTIONAL,
    RESERVED,
    Change,
    Member,
    NaturalClass,
    Term,
)

MAX_TERMS = 8  # on one side of an environment, or in one source
MAX_REPEATED = 3  # terms such as `C₀` and `…` on one side
MAX_SOURCE_CLASSES = 2

_CLASS_MARKS = {"ː": "+long", ":": "+long", "\u0303": "+nasal", ACUTE: "+stress", PRIMARY_STRESS: "+stress"}
_TOKEN = re.compile(
    rf"""(?P<space>\s+) | (?P<arrow>-*>|→) | (?P<anything>…|\.\.\.) | (?P<nothing>[∅Ø]|0(?![^\s/,]))
    | (?P<repeat>(?<=[VCNT\]}}])[₀0*]) | (?P<star>\*)
    | (?P<class>{PRIMARY_STRESS}?[VCNT][ː:\u0303{ACUTE}]*(?:\[[^\[\]]*\])? | \[[^\[\]]*\])
    | (?P<sound>(?:\\.|(?!-+>)[^\s{RESERVED}])+) | (?P<focus>_+) | (?P<mark>.)""",
    re.VERBOSE,
)
_VALUE = re.compile(r"([+\-−–])\s*([a-z]+)")


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str


def parse_law(text: str) -> tuple[tuple[Change, ...], tuple[Term, ...], tuple[Term, ...]]:
    """The changes of a law, and its environment on the left and on the right."""
    matches = _TOKEN.finditer(unicodedata.normalize("NFD", text))
    tokens = [_Token(str(m.lastgroup), m[0]) for m in matches if m.lastgroup != "star"]
    change, *environments = _split(tokens, "/")
    sides = _split(change, "arrow")
    if len(sides) != 2:
        raise InputError("a law has one arrow, as in t > s / _ i. Give each step a row of its own.")
    contexts = _split(environments[0], "focus") if environments else [[], []]
    if len(environments) > 1 or len(contexts) != 2:
        raise InputError("a law has one environment, with one _ for the sound's place, as in t > s / _ i.")
    changes = _pair(*map(_read_list, sides))
    left, right = map(_read_context, contexts)
    _check_context(left[::-1])
    _check_context(right)
    if not left and not right and not all(change.source for change in changes):
        raise InputError("an insertion needs an environment, as in ∅ > e / # _ s C.")
    return changes, left, right


def _split(tokens: list[_Token], separator: str) -> list[list[_Token]]:
    parts: list[list[_Token]] = [[]]
    for token in tokens:
        if token.kind == separator or token == _Token("mark", separator):
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _read_groups(tokens: list[_Token]) -> list[list[Term] | None]:
    """The sequences that spaces set apart. `∅` is an empty one, and None stands for a comma."""
    groups: list[list[Term] | None] = []
    current: list[Term] | None = None
    waiting = tokens[::-1]
    while waiting:
        token = waiting.pop()
        if token.kind == "space" or token.text == ",":
            current = None
            groups += [None] * (token.text == ",")
            continue
        if current is None:
            current = []
            groups.append(current)
        if token.kind == "repeat" and current:
            current[-1] = replace(current[-1], times=ANY_NUMBER)
        elif token.text in ("{", "("):
            current.append(_read_brackets(token.text, waiting))
        elif token.kind == "anything":
            current.append(ANYTHING)
        elif token.kind != "nothing" and token.text != ".":
            current.append(Term.of(_read_member(token)))
    return groups


def _read_brackets(opening: str, waiting: list[_Token]) -> Term:
    """`{a e}`, any one of them, or `(C)`, which may be absent. Takes its tokens from the end of `waiting`."""
    closing = "}" if opening == "{" else ")"
    inside = []
    while waiting and waiting[-1].text != closing:
        inside.append(waiting.pop())
    if not waiting:
        raise InputError(f"a {opening} is not closed by a {closing}.")
    waiting.pop()
    groups = [group for group in _read_groups(inside) if group is not None]
    terms = [group[0] for group in groups if len(group) == 1 and group[0].times == ONCE]
    if not groups or len(terms) < len(groups):
        raise InputError(f"{opening} {closing} holds single sounds or classes, as in {{i e}} or (C).")
    if opening == "(" and len(terms) > 1 and not all(term.sound for term in terms):
        raise InputError("( ) holds one place: write (C) (V) for two, or ({C V}) for either.")
    members = tuple(member for term in terms for member in term.members)
    return Term(members, ONCE if opening == "{" else OPTIONAL)


def _read_member(token: _Token) -> Member:
    if token.kind == "sound":
        return unicodedata.normalize("NFC", re.sub(r"\\(.)", r"\1", token.text))
    if token.text in (EDGE, BOUNDARY):
        return token.text
    if token.kind != "class":
        raise InputError(f"the {token.text} is out of place.")
    symbol, _, bracket = token.text.removesuffix("]").partition("[")
    values = [_CLASS_MARKS[mark] for mark in symbol if mark in _CLASS_MARKS]
    if _VALUE.sub("", bracket.lower()).strip(" ,") or not (symbol or bracket.strip()):
        raise InputError(f"[{bracket}] is no list of features, such as [+voice -nasal].")
    for sign, name in _VALUE.findall(bracket.lower()):
        name = NAMES.get(name, name)
        if name not in FEATURES:
            raise InputError(f"there is no feature {name!r}: choose from {', '.join(sorted(FEATURES))}.")
        values.append(("+" if sign == "+" else "-") + name)
    return NaturalClass(symbol.strip("".join(_CLASS_MARKS)), tuple(values))


def _read_list(tokens: list[_Token]) -> list[list[Term]]:
    """The sources or the results. Braces around them all change nothing."""
    sequences = []
    for group in _read_groups(tokens):
        if group and any(term.times != ONCE or EDGE in term.members for term in group):
            raise InputError("#, ( ), ₀ and … belong in the environment, after the /.")
        if group and len(group) == 1:
            sequences += [[Term.of(member)] for member in group[0].members]
        elif group is not None:
            sequences.append(group)
    if not sequences:
        raise InputError("one side of the arrow is empty: write ∅ for no sound.")
    return sequences


def _pair(sources: list[list[Term]], results: list[list[Term]]) -> tuple[Change, ...]:
    if len(results) == 1:
        results = results * len(sources)
    if len(results) != len(sources):
        raise InputError(
            f"{len(sources)} before the arrow and {len(results)} after it do not pair up. Give one result, "
            "or one for each source, and join the sounds of a sequence by a dot, as in o > a.u."
        )
    if len(set(map(tuple, sources))) < len(sources):
        raise InputError("a source stands twice. Join the sounds of a sequence by a dot, as in t.t > t.")
    return tuple(_make_change(source, result) for source, result in zip(sources, results, strict=True))


def _make_change(source: list[Term], result: list[Term]) -> Change:
    if len(source) > MAX_TERMS or sum(not term.sound for term in source) > MAX_SOURCE_CLASSES:
        raise InputError(f"a source has at most {MAX_TERMS} sounds, and {MAX_SOURCE_CLASSES} classes.")
    members = []
    for term in result:
        member = term.members[0]
        if len(term.members) > 1:
            raise InputError(f"the result {term} is no single sound.")
        if isinstance(member, NaturalClass) and source.count(term) != 1:
            if not member.values or not source:
                raise InputError(
                    f"the result {term} must stand once in the source too, as in V.r > r.V. "
                    f"For a sound that is written so, put a backslash before it."
                )
            member = NaturalClass(values=member.values)
        members.append(member)
    return Change(tuple(source), tuple(members))


def _read_context(tokens: list[_Token]) -> tuple[Term, ...]:
    """Sounds side by side are alternatives, and so is whatever a comma joins. All else is a sequence."""
    terms: list[Term] = []
    after_sound = after_comma = False
    for group in _read_groups(tokens):
        if group is None:
            after_comma = True
            continue
        if not group:
            raise InputError("∅ has no place in an environment: write # for the word's edge.")
        is_sound = len(group) == 1 and group[0].sound is not None
        if terms and (after_comma or (after_sound and is_sound)):
            if len(group) > 1 or group[0].times != ONCE:
                raise InputError("a comma joins single sounds or classes: write a law for each sequence.")
            terms[-1] = replace(terms[-1], members=terms[-1].members + group[0].members)
        else:
            terms += group
        after_sound, after_comma = is_sound, False
    return tuple(terms)


def _check_context(outwards: tuple[Term, ...]) -> None:
    if any(EDGE in term.members for term in outwards[:-1]):
        raise InputError("nothing can stand beyond the word's edge #. For “either”, write {C #}.")
    if any(term.times != ONCE and {EDGE, BOUNDARY} & set(term.members) for term in outwards[-1:]):
        raise InputError("an edge at the end of an environment cannot be optional: leave it out.")
    if len(outwards) > MAX_TERMS or sum(term.times == ANY_NUMBER for term in outwards) > MAX_REPEATED:
        raise InputError(
            f"a side of an environment has at most {MAX_TERMS} places, {MAX_REPEATED} with ₀ or …."
        )
