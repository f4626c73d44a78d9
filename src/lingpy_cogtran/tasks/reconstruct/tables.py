"""The tables that `reconstruct` writes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from lingpy_cogtran.cognates import BOUNDARY, GAP
from lingpy_cogtran.output.changes import CHANGES, Change, choose_form
from lingpy_cogtran.output.computed import ComputedForm, spell_fuzzy
from lingpy_cogtran.output.export import CLDF, WORDLIST
from lingpy_cogtran.output.report.correspondence_table import CorrespondenceTable
from lingpy_cogtran.output.tsv import write_tsv
from lingpy_cogtran.tasks.guess import Guess, spell, spell_alternatives
from lingpy_cogtran.tasks.job import Job
from lingpy_cogtran.tasks.reconstruct.lessons import Lesson
from lingpy_cogtran.tasks.reconstruct.reach import Reach

TABLE, LESSONS = "reconstructions.tsv", "to-reconstruct.tsv"
NODES, INVENTORY, TREE = "nodes.tsv", "inventory.tsv", "tree.nwk"
FILES = [TABLE, LESSONS, NODES, INVENTORY, TREE, CHANGES, WORDLIST, CLDF]


def write_reconstructions(
    folder: Path, job: Job, guesses: Iterable[Guess], forms: Mapping[str, ComputedForm], reach: Reach
) -> None:
    def get_row(guess: Guess) -> list[object]:
        chosen = choose_form(job.dataset, guess.given, guess.sounds)
        others = dict.fromkeys(word.sounds for word in guess.given if word.sounds != chosen)
        form = forms[guess.cogid]
        return [
            guess.cogid,
            job.name_concept(guess.cognates),
            spell(guess.sounds),
            guess.probability,
            spell_alternatives(guess.prediction),
            form.witnesses,
            spell(chosen) if guess.given else "",
            spell_fuzzy(guess.prediction),
            "; ".join([*form.marks, *(f"also given: {spell(other)}" for other in others)]),
            reach.highest[guess.cogid] or "",
            spell(chosen),
        ]

    header = "COGID CONCEPT SEGMENTS PROBABILITY ALTERNATIVES WITNESSES GIVEN FUZZY NOTES REACHES FORM"
    write_tsv(folder / TABLE, header.split(), map(get_row, guesses))


def write_lessons(
    folder: Path, job: Job, lessons: Iterable[Lesson], forms: Mapping[str, ComputedForm]
) -> None:
    rows = []
    for rank, lesson in enumerate(lessons, 1):
        form = forms[lesson.guess.cogid]
        concept = job.name_concept(lesson.guess.cognates)
        rows.append(
            [rank, form.cogid, concept, *_describe(form), spell(lesson.sounds), "; ".join(form.marks)]
        )
    header = "RANK COGID CONCEPT SEGMENTS PROBABILITY WITNESSES SETTLES NOTES"
    write_tsv(folder / LESSONS, header.split(), rows)


def write_changes(folder: Path, job: Job, changes: Iterable[Change]) -> None:
    rows = (
        [form.cogid, job.name_concept(job.sets[form.cogid]), spell(before), *_describe(form)]
        for form, before in changes
    )
    write_tsv(folder / CHANGES, ["COGID", "CONCEPT", "BEFORE", "SEGMENTS", "PROBABILITY", "WITNESSES"], rows)


def write_nodes(folder: Path, forms: Iterable[ComputedForm], reach: Reach) -> None:
    rows = (
        [form.language, form.cogid, *_describe(form), spell(reach.get_given(form.cogid, form.language))]
        for form in forms
    )
    write_tsv(folder / NODES, ["NODE", "COGID", "SEGMENTS", "PROBABILITY", "WITNESSES", "GIVEN"], rows)


def write_inventory(folder: Path, table: CorrespondenceTable, daughters: Sequence[str]) -> None:
    """A row for each proto-sound. A daughter's cell has its reflexes, each with its number of sets."""

    def spell_reflexes(sound: str, daughter: str) -> str:
        reflexes = table.sets.get(sound, {}).get(daughter, {})
        counts = Counter({"∅" if r == GAP else r: len(cogids) for r, cogids in sorted(reflexes.items())})
        return " ".join(f"{reflex}:{count}" for reflex, count in counts.most_common())

    counts = Counter(sound for form in table.forms.values() for sound in form if sound != BOUNDARY)
    rows = (
        [sound, count, *(spell_reflexes(sound, daughter) for daughter in daughters)]
        for sound, count in counts.most_common()
    )
    write_tsv(folder / INVENTORY, ["SOUND", "COUNT", *daughters], rows)


def _describe(form: ComputedForm) -> list[object]:
    return [spell(form.prediction.sounds), form.prediction.probability, form.witnesses]
