"""Reconstruct the proto-form of every cognate set."""

from itertools import count
from pathlib import Path
from typing import Any

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.tasks.accuracy import measure
from lingpy_cogtran.tasks.guess import count_witnesses
from lingpy_cogtran.tasks.job import Job, Source
from lingpy_cogtran.tasks.reconstruct.lessons import choose_lessons
from lingpy_cogtran.tasks.reconstruct.result import (
    CLDF,
    FEW,
    LESSONS,
    TABLE,
    WORDLIST,
    Reconstruction,
)


def reconstruct(
    dataset: Source, proto: str | None = None, output: str | Path | None = None, **settings: Any
) -> Reconstruction:
    """Do what `cldfbench cogtran.reconstruct` does. `settings` are its options, such as `effort="fast"`.

    Files are written only if `output` names a folder.
    """
    job = Job(dataset, True, {"proto": proto, **settings})
    target = job.selection.proto or _name_ancestor(job)
    cogids = [cogid for cogid, cognates in job.sets.items() if count_witnesses(cognates, target)]
    if not cogids:
        raise InputError("No cognate set has a daughter's word: choose other languages.")
    with job.open_output(output, [TABLE, LESSONS, WORDLIST, CLDF]) as folder:
        job.method.fit(job.family, [target])
        guesses = job.guess([job.ask(cogid, target) for cogid in cogids], explain=True)
        result = Reconstruction(job, measure(guesses), target, guesses, choose_lessons(guesses, FEW))
        if folder:
            result.write(folder)
    return result


def _name_ancestor(job: Job) -> str:
    names = (f"Proto{number}" if number > 1 else "Proto" for number in count(1))
    taken = {form.language.casefold() for form in job.dataset.forms.values()}
    return next(name for name in names if name.casefold() not in taken)
