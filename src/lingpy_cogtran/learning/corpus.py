"""Choose what pretraining learns from and what it is validated on."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from lingpy_cogtran.cognates import CognateSet, Family
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.errors import InputError

MIN_WORDS = 15  # that a target shares with its sisters
LONGEST_WORD = 16  # longer words are phrases, and slow every batch that they are in


@dataclass(frozen=True)
class Source:
    """A dataset to pretrain on."""

    family: Family
    ancestors: frozenset[str] = frozenset()
    stock: str = ""  # the language family, which other datasets may share

    @cached_property
    def sets_by_language(self) -> dict[str, list[CognateSet]]:
        """The usable sets of each language that has enough of them."""
        found: dict[str, list[CognateSet]] = {}
        for cognates in self.family.sets:
            words = tuple(word for word in cognates.reflexes.values() if len(word.sounds) <= LONGEST_WORD)
            usable = CognateSet(cognates.id, words)
            for word in words if len(words) > 1 else ():
                found.setdefault(word.language, []).append(usable)
        return {language: sets for language, sets in sorted(found.items()) if len(sets) >= MIN_WORDS}


def get_source(dataset: Dataset) -> Source:
    """The dataset's sets without loans. Its stock is the Glottolog family of most of its languages."""
    sets = (CognateSet(s.id, tuple(word for word in s.words if not word.loan)) for s in dataset.family.sets)
    stocks = Counter(language.family for language in dataset.languages.values() if language.family)
    ancestors = frozenset(language.id for language in dataset.languages.values() if language.proto)
    return Source(
        Family(tuple(sets), dataset.family.name),
        ancestors,
        max(sorted(stocks), key=stocks.__getitem__, default=dataset.family.name),
    )


def split_corpus(
    datasets: Iterable[Dataset], validation: Iterable[Dataset], choose: bool = True
) -> tuple[list[Source], list[Source]]:
    """The sources to train on, and those to validate on. No stock is in both.

    If none are given for validation, `choose` holds out the smallest of three or more stocks.
    """
    sources, held_out = [get_source(d) for d in datasets], [get_source(d) for d in validation]
    sizes: Counter[str] = Counter()
    for source in sources:
        sizes[source.stock] += sum(map(len, source.sets_by_language.values()))
    if choose and not held_out and len(+sizes) >= 3:
        smallest = min(+sizes, key=lambda stock: (sizes[stock], stock))
        held_out = [source for source in sources if source.stock == smallest]
    training = [source for source in sources if source.stock not in {other.stock for other in held_out}]
    if not training:
        raise InputError("Every dataset is of a family that is held out: validate on another family.")
    return training, held_out
