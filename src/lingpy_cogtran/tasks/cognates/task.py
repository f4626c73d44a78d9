"""Read a dataset's codings of words and of morphemes, and complete both."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from lingpy_cogtran.comparison.detection.coding import has_morphemes
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.assembly import DETECT
from lingpy_cogtran.formats.decisions.apply import apply_file
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.formats.reading import Reading
from lingpy_cogtran.formats.tables.wide import ROWS
from lingpy_cogtran.tasks.cognates.proposals import propose
from lingpy_cogtran.tasks.cognates.result import FILES, FoundCognates
from lingpy_cogtran.tasks.job import open_output


def find_cognates(
    dataset: Any,
    output: str | Path | None = None,
    coding: str | None = None,
    decisions: str | Path | None = None,
    **reading: Any,
) -> FoundCognates:
    """Do what `cldfbench cogtran.cognates` does. `reading` are its other options, such as `sheet="Verbs"`.

    Files are written only if `output` names a folder.
    """

    def read(name: str | None) -> Dataset:
        return read_dataset(dataset, name, reading=Reading(**reading), detect=False)

    given = apply_file(read(coding), decisions)
    if not any(form.concept for form in given.forms.values()):
        raise InputError(
            f"{given.path} has no concepts, within which cognates are sought: add a column CONCEPT."
        )
    if not given.family.sets and not given.proposed:
        given = replace(given, partial=has_morphemes(given.forms.values()))
    other = _read_other_level(given, read, anew=given.original.coding == DETECT)
    with open_output(given, output, FILES) as folder:
        first = propose(given, other, with_merges=True)
        second = propose(other, given, with_merges=False) if other else None
        result = FoundCognates(given, first, second)
        if folder:
            result.write(folder)
    return result


def _read_other_level(given: Dataset, read: Callable[[str], Dataset], anew: bool) -> Dataset | None:
    """Beside a coding of morphemes one of whole words, and the reverse if the words have morphemes."""
    names = [name for name in given.codings if name not in (given.original.coding, ROWS)]
    for other in map(read, [] if anew else names):
        is_another_programs = other.automatic and not other.proposed
        if other.partial != given.partial and not is_another_programs:
            return replace(other, forms=given.forms)
    if not given.partial and not has_morphemes(given.forms.values()):
        return None
    family, original = replace(given.family, sets=()), replace(given.original, coding=DETECT)
    return replace(given, family=family, partial=not given.partial, proposed={}, original=original)
