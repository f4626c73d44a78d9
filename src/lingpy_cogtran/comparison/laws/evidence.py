"""What the words say of each law: which follow it, which break it, and which fix its place in the order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lingpy_cogtran.comparison.laws.cascade import ONE_SOUND, Cascade, Edit, Lexicon, make_alphabet
from lingpy_cogtran.comparison.laws.pairs import Pair
from lingpy_cogtran.comparison.laws.phonology import LawId, Pairs, Phonology
from lingpy_cogtran.phonology.laws import SoundLaw
from lingpy_cogtran.phonology.laws.interpreter import Rewriter, join_words, split_words

Witness = tuple[str, str]  # a daughter, and the ID of a set


@dataclass(frozen=True)
class Ordering:
    """Why a law must come before another."""

    relation: str  # feeding, bleeding, counterfeeding or counterbleeding
    witness: Witness  # a word that the other order gets wrong


@dataclass
class Evidence:
    support: list[Witness] = field(default_factory=list)
    exceptions: list[Witness] = field(default_factory=list)
    precedes: dict[LawId, Ordering] = field(default_factory=dict)
    follows: list[LawId] = field(default_factory=list)


def gather_evidence(phonology: Phonology, pairs: Pairs) -> dict[LawId, Evidence]:
    evidence = {id: Evidence() for id in phonology.laws}
    for daughter in phonology.lineages:
        laws, cogids = phonology.get_laws(daughter), list(pairs[daughter])
        ids, cascade = list(laws), build_cascade(list(pairs[daughter].values()), list(laws.values()))
        for place, id in enumerate(ids):
            without = cascade.make(Edit([place]))
            support, exceptions = cascade.judge_words(place)
            evidence[id].support += [(daughter, cogids[word]) for word in support]
            evidence[id].exceptions += [(daughter, cogids[word]) for word in exceptions]
            for later, relation, word in _iter_orderings(cascade.rewriters[place], without, place):
                if ids[later] not in evidence[id].precedes:
                    evidence[id].precedes[ids[later]] = Ordering(relation, (daughter, cogids[word]))
                    evidence[ids[later]].follows.append(id)
    return evidence


def build_cascade(pairs: Sequence[Pair], laws: Sequence[SoundLaw]) -> Cascade:
    return Cascade.from_laws(Lexicon(pairs, make_alphabet(pairs, laws)), laws)


def _iter_orderings(law: Rewriter, without: Cascade, place: int) -> Iterator[tuple[int, str, int]]:
    """Move a law down the list, and yield each law that it cannot pass without making the words worse.

    Each comes as its place in the whole list, the relation of the two, and the word that shows it best.
    """
    early = law.apply(join_words(without.stages[place]))
    for stage in range(place, len(without.rules)):
        other = without.rewriters[stage]
        kept, swapped = other.apply(early), law.apply(join_words(without.stages[stage + 1]))
        early = swapped
        if kept == swapped:
            continue
        orders = split_words(kept), split_words(swapped)
        words = [word for word, (first, second) in enumerate(zip(*orders, strict=True)) if first != second]
        as_kept, as_swapped = (
            without.finish([forms[w] for w in words], words, stage + 1) for forms in orders
        )
        harm = as_swapped - as_kept
        if harm.sum() > ONE_SOUND:
            word = words[int((harm - as_kept).argmax())]
            yield stage + 1, _name_relation(law, other, join_words([without.stages[stage][word]])), word


def _name_relation(first: Rewriter, second: Rewriter, word: str) -> str:
    def count(law: Rewriter, form: str) -> int:
        return len(law.pattern.findall(form))

    if change := count(second, first.apply(word)) - count(second, word):
        return "feeding" if change > 0 else "bleeding"
    return "counterfeeding" if count(first, second.apply(word)) > count(first, word) else "counterbleeding"
