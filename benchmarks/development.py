"""The development data, on which the engine's settings are chosen. No test answer is among it."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.suites import SUITES, list_jobs
from lingpy_cogtran.cognates import Family
from lingpy_cogtran.evaluation.trials import Trial
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.selection import select

ANCESTORS = {"kahd": None, "davletshinaztecan": None, "PILA": "Proto-Italic"}


def iter_ancestors(shared: Path) -> Iterator[tuple[str, Family]]:
    """Families with a proto-language, by name. Of WikiHan, these are the training sets."""
    (job,) = list_jobs("wikihan-dev", shared / "benchmarks")
    han = SUITES[job.suite].get_trial(job)
    yield "WikiHan", replace(han.family, ancestor=han.targets[0])
    for name, proto in ANCESTORS.items():
        yield name, select(read_dataset(shared / "cldf" / name), proto).family


def list_proto_forms(family: Family) -> list[str]:
    """The sets that have a proto-form and a reflex, in a seeded order."""
    cogids = [s.id for s in family.sets if family.ancestor in s.reflexes and len(s.reflexes) > 1]
    random.Random(0).shuffle(cogids)
    return cogids


def give_forms(family: Family, given: int) -> Trial:
    """Ask for all the proto-forms but the first few."""
    hidden = list_proto_forms(family)[given:]
    return Trial.by_hiding(family, [(cogid, str(family.ancestor)) for cogid in hidden])
