"""Choose what pretraining learns from and what it is validated on."""

from collections import Counter
from collections.abc import Iterable

from lingpy_cogtran.cognates import CognateSet, Family
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.engine.episodes import Source
from lingpy_cogtran.errors import InputError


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
