"""The options that choose the data, with those of an earlier run as defaults."""

from collections.abc import Iterable
from typing import Any

from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.selection.names import find_language, match_language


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
        if earlier["proto"] not in dataset.languages:  # it named the ancestor of those languages
            earlier["proto"] = None
    kept = {name: value for name, value in earlier.items() if value and not given[name]}
    if kept:
        notes.append(f"As in the earlier run: {' '.join(_spell(*option) for option in kept.items())}.")
    return {name: value for name, value in given.items() if value} | kept


def _spell(name: str, value: str | list[str] | bool) -> str:
    if isinstance(value, bool):
        return f"--{name}"
    return f"--{name} {value if isinstance(value, str) else ' '.join(value)}"
