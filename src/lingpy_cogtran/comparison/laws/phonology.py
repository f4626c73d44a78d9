"""The historical phonology of a family: ordered laws on each branch, and how it is found and tested."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from lingpy_cogtran.cognates import Family, Sounds
from lingpy_cogtran.comparison.laws.cascade import Lexicon
from lingpy_cogtran.comparison.laws.pairs import Pair, cut_to_shared
from lingpy_cogtran.comparison.laws.search.rounds import find_rules
from lingpy_cogtran.comparison.laws.search.wording import word_laws
from lingpy_cogtran.phonology.laws import SoundLaw

MAX_WORDS = 2_000  # of one language that the search looks at

LawId = tuple[str, int]  # a branch, and the law's number on it, from 1
Pairs = Mapping[str, Mapping[str, Pair]]  # daughter -> set -> the shared parts of proto-form and reflex


@dataclass(frozen=True)
class Phonology:
    branches: Mapping[str, Sequence[SoundLaw]]  # by the node or daughter that the branch leads to
    lineages: Mapping[str, Sequence[str]]  # for each daughter its branches, the oldest first

    @classmethod
    def flat(cls, laws: Mapping[str, Sequence[SoundLaw]]) -> Phonology:
        return cls(laws, {daughter: [daughter] for daughter in laws})

    @cached_property
    def laws(self) -> dict[LawId, SoundLaw]:
        return {(b, order): law for b, laws in self.branches.items() for order, law in enumerate(laws, 1)}

    @cached_property
    def daughters(self) -> dict[str, list[str]]:
        """The daughters that descend through each branch."""
        daughters: dict[str, list[str]] = {branch: [] for branch in self.branches}
        for daughter, lineage in self.lineages.items():
            for branch in daughters.keys() & lineage:
                daughters[branch].append(daughter)
        return daughters

    def get_laws(self, daughter: str) -> dict[LawId, SoundLaw]:
        """All that a daughter has undergone, in order."""
        lineage = [(branch, self.branches.get(branch, ())) for branch in self.lineages[daughter]]
        return {(branch, order): law for branch, laws in lineage for order, law in enumerate(laws, 1)}


def find_pairs(family: Family, protos: Mapping[str, Sounds], daughters: Collection[str]) -> Pairs:
    """`protos` has the proto-forms by the IDs of their sets."""
    words: dict[str, dict[str, Pair]] = {daughter: {} for daughter in daughters}
    for cognates in family.sets:
        for language, word in cognates.reflexes.items() if cognates.id in protos else ():
            if language in words:
                words[language][cognates.id] = protos[cognates.id], word.sounds
    return {
        daughter: dict(zip(pairs, cut_to_shared(list(pairs.values())), strict=True))
        for daughter, pairs in words.items()
    }


def learn_laws(pairs: Sequence[Pair], protos: Sequence[Sounds] = (), most: int = MAX_WORDS) -> list[SoundLaw]:
    """A short ordered list of laws that derives one language's words from their proto-forms.

    `protos` are further forms that the laws are meant for. They only affect how the laws are worded.
    """
    pairs = sorted(pairs)  # the order of a dataset's rows has no say
    if len(pairs) > most:
        pairs = random.Random(0).sample(pairs, most)
    return word_laws(find_rules(Lexicon(pairs)), protos) if pairs else []
