"""decisions.tsv: one row for each change. Rows are only ever added, and an `undo` row takes one back."""

import re
from collections import defaultdict
from dataclasses import dataclass, fields

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.table import Table, fold, parse_table

ACTIONS = (
    "proto-form",
    "loan",
    "doubtful",
    "move",
    "split",
    "merge",
    "sounds",
    "alignment",
    "note",
    "rename",
)
UNDO, REDO = "undo", "redo"


@dataclass(frozen=True)
class Change:
    """A row. `word` and the witnesses say what the dataset had, to tell later whether the row still fits."""

    action: str
    set: str = ""
    language: str = ""
    word: str = ""
    value: str = ""
    model: str = ""  # the proto-form that the model had
    form: str = ""
    morpheme: str = ""  # from 1
    time: str = ""
    witnesses: str = ""  # some words of the set
    other_witnesses: str = ""  # of the set that `value` names


@dataclass(frozen=True)
class Decision:
    """The rows with one number. They hold together or not at all."""

    number: int
    changes: tuple[Change, ...]
    undone: bool = False


@dataclass(frozen=True)
class Decisions:
    made: tuple[Decision, ...] = ()  # in the order of their numbers
    last_number: int = 0  # `undo` and `redo` have numbers too


COLUMNS = ["NUMBER", *(field.name.upper() for field in fields(Change))]


def parse_decision_table(text: str, name: str) -> Table:
    table = parse_table(text, name, lambda header: {"number", "action", "value"} <= set(map(fold, header)))
    if table is None:
        raise InputError(f"{name} is no file of decisions: it needs the columns NUMBER, ACTION and VALUE.")
    return table


def parse_decisions(text: str, name: str) -> Decisions:
    if not text.strip():
        return Decisions()
    table = parse_decision_table(text, name)
    groups: dict[int, list[Change]] = defaultdict(list)
    for line, number, action, *rest in zip(table.lines, *map(table.get, COLUMNS), strict=True):
        change, where = Change(action.lower(), *rest), f"{name}, line {line}"
        if change.action not in (*ACTIONS, UNDO, REDO):
            raise InputError(f"{where}: there is no action {action!r}. Choose from {', '.join(ACTIONS)}.")
        if change.action in (UNDO, REDO):
            _read_number(change.value, where)
        group = groups[_read_number(number, where)]
        if group and group[0].action != change.action:
            raise InputError(f"{where}: another action has the number {number}. Give each its own.")
        group.append(change)

    undone: dict[int, bool] = {}
    for number in sorted(groups):
        for change in groups[number]:
            if change.action not in (UNDO, REDO):
                undone[number] = False
            elif int(change.value) in undone:
                undone[int(change.value)] = change.action == UNDO
    made = (Decision(number, tuple(groups[number]), undone[number]) for number in undone)
    return Decisions(tuple(made), max(groups, default=0))


def _read_number(cell: str, where: str) -> int:
    if not re.fullmatch(r"\d{1,9}", cell):
        raise InputError(f"{where}: {cell!r} is not the number of a decision. Write a whole number.")
    return int(cell)
