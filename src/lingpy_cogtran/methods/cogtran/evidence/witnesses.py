"""The words that a prediction reads, and their alignment."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lingpy_cogtran.cognates import Query
from lingpy_cogtran.methods.cogtran.evidence.correspondences import Correspondences

MAX_ROWS = 16
FEW_SITES = 20  # a language that shares no more with the target counts as half as close


class Witnesses(NamedTuple):
    languages: list[str]
    grid: np.ndarray  # their words, aligned without the target's


def choose_witnesses(queries: Sequence[Query], known: Correspondences) -> list[Witnesses]:
    rows = [_choose_languages(query, known) for query in queries]
    groups = [tuple(query.words[name] for name in names) for query, names in zip(queries, rows, strict=True)]
    return list(
        map(
            Witnesses,
            rows,
            known.table.alignments.get(groups, [query.aligned for query in queries]),
            strict=True,
        )
    )


def _choose_languages(query: Query, known: Correspondences) -> list[str]:
    """At most MAX_ROWS, those that agree most with the target."""
    names = sorted([language for language in query.words if language != query.target])
    if len(names) <= MAX_ROWS:
        return names
    languages = np.fromiter(map(known.table.find_language, names), int)
    own = known.agreement[known.table.find_set(query.cogid), languages]
    shared, agreeing = (known.total_agreement[languages] - own).T
    best = np.lexsort((known.table.language_hashes[languages], -agreeing / (shared + FEW_SITES)))
    return [names[i] for i in sorted(best[:MAX_ROWS])]
