"""The options that choose the data, with those of an earlier run as defaults."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.selection.names import find_language, match_language
from lingpy_cogtran.selection.trees import INFER, NONE
from lingpy_cogtran.tree import Tree

GIVEN = "given"


def settle(
    dataset: Dataset,
    proto: str | None,
    languages: Iterable[str],
    exclude: Iterable[str],
    loans: bool,
    notes: list[str],
) -> dict[str, Any]:
    """The options that are not at their defaults, with IDs for languages.

    If the dataset is the output of an earlier run, that run's options hold until others are given.
    """
    given = {
        "proto": proto and (match_language(dataset, proto) or proto),
        "languages": sorted({find_language(dataset, name) for name in languages}),
        "exclude": sorted({find_language(dataset, name) for name in exclude}),
        "loans": loans,
    }
    earlier = {name: dataset.settings.get(name) for name in given}
    for name in ("languages", "exclude"):
        earlier[name] = [id for id in earlier[name] or () if id in dataset.languages]
    if given["languages"] or given["exclude"] or given["proto"] not in (None, earlier["proto"]):
        earlier["languages"] = earlier["exclude"] = None
        if dataset.settings.get("subgroup"):  # it named the ancestor of those languages
            earlier["proto"] = None
    kept = {name: value for name, value in earlier.items() if value and not given[name]}
    if kept:
        notes.append(f"As in the earlier run: {' '.join(_spell(*option) for option in kept.items())}.")
    return {name: value for name, value in given.items() if value} | kept


def recall_tree(
    dataset: Dataset, tree: str | Path | Tree | None, settings: dict[str, Any]
) -> str | Path | Tree | None:
    """The tree that was asked for, now or in the earlier run. `settings` keeps how it was chosen."""
    is_same_choice = all(
        settings.get(name) == dataset.settings.get(name) for name in ("languages", "exclude")
    )
    if tree is None and dataset.settings.get("tree_choice") == NONE:
        tree = NONE
    elif tree is None and dataset.settings.get("tree_choice") == GIVEN and is_same_choice:
        tree = dataset.tree  # the languages that it lacks were left out on purpose
    if tree is not None and tree != INFER:
        settings["tree_choice"] = NONE if tree == NONE else GIVEN
    return tree


def _spell(name: str, value: str | list[str] | bool) -> str:
    if isinstance(value, bool):
        return f"--{name}"
    return f"--{name} {value if isinstance(value, str) else ' '.join(value)}"
