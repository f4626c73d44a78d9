"""What a user may say about how a dataset is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from lingpy_cogtran.errors import InputError

ROLES = ("language", "proto", "concept", "set", "remark")  # what a column of a wide table can hold


@dataclass(frozen=True)
class Reading:
    """The commands' options, under the same names. Pairs are a mapping, or texts like `NAME=VALUE`."""

    sheet: str | None = None  # of a workbook
    columns: Mapping[str, str] | Sequence[str] = ()  # the role of a column, by its name
    profile: str | Path | Mapping[str, str | Path] | Sequence[str | Path] = ()  # for all, or by language
    join_vowels: bool = False  # without a profile, neighbouring vowels are one sound
    detect: bool = True  # find cognate sets where the dataset has no judgements

    @classmethod
    def pop_from(cls, settings: dict[str, Any]) -> Reading:
        """Take these options out of a call's keywords."""
        given = {field.name: settings.pop(field.name, None) for field in fields(cls)}
        return cls(**{name: value for name, value in given.items() if value})

    @property
    def roles(self) -> dict[str, str]:
        """The role that the user gave each column."""
        roles = {name: str(role).strip().lower() for name, role in _get_pairs(self.columns)}
        for name, role in roles.items():
            if not name or role not in ROLES:
                raise InputError(f"--columns takes NAME=ROLE, where the role is one of {', '.join(ROLES)}.")
        return roles

    @property
    def profiles(self) -> list[tuple[str, Path]]:
        """Each profile after its language, which is empty for one that serves all."""
        return [(language, Path(path).expanduser()) for language, path in _get_pairs(self.profile)]


def _get_pairs(given: str | Path | Mapping | Sequence) -> list[tuple[str, str]]:
    if isinstance(given, Mapping):
        return [(str(name), str(value)) for name, value in given.items()]
    pairs = []
    for item in [given] if isinstance(given, str | Path) else given:
        name, _, value = ("", "", item) if Path(item).exists() else str(item).rpartition("=")
        pairs.append((name.strip(), str(value)))
    return pairs


DEFAULT_READING = Reading()
