"""The columns of a wordlist that were read under another name than ours."""

from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.formats.table import fold
from lingpy_cogtran.formats.tables.wordlist import CONCEPT, LANGUAGE, SEGMENTS
from lingpy_cogtran.formats.text import tidy

SAMPLE = 20  # rows in which two columns must agree to be taken for one


def find_twins(dataset: Dataset, columns: list[str]) -> dict[str, list[str]]:
    """For `DOCULECT`, `CONCEPT` and `TOKENS`, the other columns that say the same, as `LANGUAGE` may."""
    records = [record for id, record in dataset.original.records.items() if id in dataset.forms][:SAMPLE]
    by_fold = {} if dataset.is_cldf else {fold(name): name for name in columns}
    twins = {}
    for (ours, *others), field in ((LANGUAGE, "language"), (CONCEPT, "concept"), (SEGMENTS, "segments")):
        twins[ours] = [
            name
            for name in filter(None, (by_fold.get(fold(other)) for other in others))
            if all(tidy(r.cells.get(name, "")).split() == getattr(r, field).split() for r in records)
        ]
    return twins
