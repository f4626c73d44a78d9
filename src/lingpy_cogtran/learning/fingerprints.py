"""Recognise a pretraining dataset by its words, whatever its name or format."""

import heapq
from collections.abc import Mapping

from lingpy_cogtran.cognates import Family
from lingpy_cogtran.phonology.phonetics import stable_hash

SIZE = 200
OVERLAP = 0.25  # the share of either dataset's words that the other must have


def _hash_words(family: Family) -> set[int]:
    """Short words are left out, since unrelated languages share them."""
    words = {word.sounds for cognates in family.sets for word in cognates.words if len(word.sounds) > 4}
    return {stable_hash(" ".join(word)) for word in words}


def get_fingerprint(family: Family) -> list[int]:
    return heapq.nsmallest(SIZE, _hash_words(family))


def describe_overlaps(family: Family, corpus: Mapping[str, list[int]]) -> list[str]:
    """A warning, if datasets of the corpus share much with the family."""
    ours, found = _hash_words(family), []
    for name, theirs in corpus.items():
        shared, limit = len(ours.intersection(theirs)), max(theirs, default=0)
        if shared >= 4 and shared >= OVERLAP * min(len(theirs), sum(digest <= limit for digest in ours)):
            found.append(name)
    warning = (
        f"The weights were pretrained on words of this dataset ({', '.join(found)}), "
        "so agreement with its own forms may be higher than on new data."
    )
    return [warning] if found else []
