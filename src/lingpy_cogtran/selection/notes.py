"""Say what was read and what was chosen."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from lingpy_cogtran.cognates import CognateSet, Family
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.selection.names import list_some, name_languages


def count_shared(sets: Sequence[CognateSet]) -> int:
    return sum(len({word.language for word in cognates.words}) > 1 for cognates in sets)


def describe_reading(dataset: Dataset) -> list[str]:
    sets = dataset.family.sets
    kind = ("automatic " if dataset.automatic else "") + ("partial" if dataset.partial else "whole-word")
    languages = {form.language for form in dataset.forms.values()}
    notes = [
        f"Read {dataset.family.name}: {len(languages):,} languages, {len(dataset.forms):,} forms, "
        f"{len(sets):,} cognate sets ({count_shared(sets):,} in two or more languages).",
        f"The sets are {kind} cognates, from {dataset.coding}.",
        *dataset.notes,
    ]
    reasons = defaultdict(list)
    for omission in dataset.omissions:
        reasons[omission.reason].append(omission.form_id)
    for reason, ids in sorted(reasons.items()):
        forms = "1 form, as" if len(ids) == 1 else f"{len(ids):,} forms, each as"
        notes.append(f"Left out {forms} {reason}: {list_some(ids, 5)}.")
    return notes


def describe_choice(dataset: Dataset, family: Family, proto: str | None, daughters: list[str]) -> list[str]:
    notes = [f"{'Daughters' if proto else 'Languages'} in use: {len(daughters):,}."]
    if proto:
        shared = count_shared([s for s in family.sets if any(word.language == proto for word in s.words)])
        notes.append(
            f"Sets with a proto-form and a daughter's word: {shared:,}."
            if shared
            else f"Warning: {name_languages(dataset, [proto])} shares no cognate set with a daughter, "
            "so no proto-form is learned from."
        )
    if doubts := sum(word.doubtful for cognates in family.sets for word in cognates.words):
        notes.append(f"Doubtful judgements, which count as evidence: {doubts:,}.")
    families = Counter(dataset.languages[id].family for id in daughters if dataset.languages[id].family)
    if len(families) > 1:
        counts = [f"{name} ({count})" for name, count in families.most_common()]
        notes.append(
            f"Warning: the languages belong to {len(families)} families, {list_some(counts, 10)}. "
            "Choose related ones with --languages or --exclude."
        )
    return notes
