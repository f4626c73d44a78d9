"""Write the rules of a cascade as a linguist would: a class for a long list, and a list for a small class."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.comparison.laws.cascade import Cascade
from lingpy_cogtran.comparison.laws.search.costs import SoundChange, decode_changes, get_difference
from lingpy_cogtran.phonology.laws import SoundLaw, derive
from lingpy_cogtran.phonology.laws.features import change_values, get_chart_place, get_kind
from lingpy_cogtran.phonology.laws.interpreter import join_words
from lingpy_cogtran.phonology.laws.terms import EDGE, NASAL, ONCE, Change, NaturalClass, Term

SHORT_LIST = 3  # sounds; a class with several features may have one more and still be listed


def word_laws(cascade: Cascade, protos: Sequence[Sounds]) -> list[SoundLaw]:
    """The laws do what the rules do to the cascade's words. `protos` are all that they are meant for."""
    alphabet, laws = cascade.lexicon.alphabet, []
    forms = list(dict.fromkeys([*protos, *map(alphabet.decode, cascade.lexicon.protos)]))
    for rule, rewriter, stage in zip(cascade.rules, cascade.rewriters, cascade.stages, strict=False):
        used = set(rewriter.pattern.findall(join_words(stage)))
        changes = decode_changes(
            replace(rule, changes=tuple(c for c in rule.changes if c[0] in used)), alphabet
        )
        if not changes:
            continue
        changes.sort(key=lambda change: list(map(get_chart_place, change[0])))
        inventory = sorted(set(chain.from_iterable(forms)) - {BOUNDARY}, key=get_chart_place)
        left, right = (
            tuple(_word_term(term, inventory) for term in side) for side in (rule.left, rule.right)
        )
        law = SoundLaw(tuple(Change.of(*change) for change in changes), left, right)
        wordings = _iter_with_classes(law, changes, rule.source_class)
        for part in _choose_same([law], wordings, list(map(alphabet.decode, stage))):
            laws += _choose_same([part], _iter_with_word_edges(part), forms)
            forms = derive(forms, laws[-1:])
    return laws


def _choose_same(
    laws: list[SoundLaw], wordings: Iterator[list[SoundLaw]], words: Sequence[Sounds]
) -> list[SoundLaw]:
    """The first of the wordings that does to the words what the laws do, or else the laws."""
    return next((other for other in wordings if derive(words, other) == derive(words, laws)), laws)


def _word_term(term: Term, inventory: Sequence[str]) -> Term:
    """`inventory` has the sounds of the language at this stage."""
    classes = [member for member in term.members if isinstance(member, NaturalClass)]
    values = sum(len(natural.values) for natural in classes)
    if term.times != ONCE or {EDGE, BOUNDARY} & set(term.members) or (classes and not values):
        return term
    sounds = [sound for sound in inventory if sound in term]
    is_short = not classes or len(sounds) <= SHORT_LIST + (values > 1) + len(term.members) - 1
    return Term.of(*sounds) if sounds and is_short else term


def _iter_with_classes(
    law: SoundLaw, changes: Sequence[SoundChange], source_class: NaturalClass | None
) -> Iterator[list[SoundLaw]]:
    """A long list as a class with one result, or as a few changes and then one of features."""
    if len(changes) <= SHORT_LIST or any(len(source) != 1 for source, _ in changes):
        return
    kind = NaturalClass(get_kind(changes[0][0][0]))
    if len({result for _, result in changes}) == 1:
        for natural in filter(None, [kind, NaturalClass(NASAL), source_class]):
            yield [replace(law, changes=(Change((Term.of(natural),), changes[0][1]),))]
    counts = Counter(value for change in changes for value in sorted(get_difference(change)))
    frequent = [value for value, _ in counts.most_common(2)]
    for values in dict.fromkeys([tuple(frequent), *zip(frequent)]) if frequent else ():
        rest = [Change.of(*c) for c in changes if (change_values(c[0][0], values),) != c[1]]
        if len(changes) - len(rest) > SHORT_LIST + bool(rest):
            general = replace(law, changes=(Change((Term.of(kind),), (NaturalClass(values=values),)),))
            yield [replace(law, changes=tuple(rest))] * bool(rest) + [general]


def _iter_with_word_edges(law: SoundLaw) -> Iterator[list[SoundLaw]]:
    """The law with the word's edge in place of the morpheme's."""

    def reword(side: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(replace(t, members=tuple(EDGE if m == BOUNDARY else m for m in t.members)) for t in side)

    if (other := replace(law, left=reword(law.left), right=reword(law.right))) != law:
        yield [other]
