"""A wordlist in the making: the input's columns under their own names, and ours after them."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from lingpy_cogtran.formats.table import find_free_name, fold
from lingpy_cogtran.output.tsv import BREAKS, as_text

Line = dict[str, str]  # by column

INTEGER = re.compile(r"[1-9][0-9]{0,8}")
# Sounds may begin with a gap, and LingPy must read them as they are. Without these signs they run nothing.
_HARMLESS = re.compile(r"[-+] [^(!=@|\[]*")
# LingPy takes these for DOCULECT, CONCEPT and TOKENS, and opens no file that has two names for one column.
_ALIASES = ("language", "taxon", "taxa", "gloss", "concepts", "ipatokens", "tokenized_counterpart")
_RISKY_START = re.compile(r'\t[ =+\-@"]')
_SOUND_COLUMNS = ("tokens", "alignment")


class Sheet:
    def __init__(
        self, columns: Iterable[str], renamed: Mapping[str, str], twins: Mapping[str, list[str]]
    ) -> None:
        """`twins` are columns that say what one of ours does. If LingPy knows them, they stand for it."""
        self._names: dict[str, str] = {}  # folded -> as the header spells it
        self._found: dict[str, str] = {}  # the same by the names asked for, since to fold each is slow
        self._saved: dict[str, str] = {}
        names = {column: renamed.get(column, column) for column in columns}
        stand_ins: dict[str, str] = {}
        for ours, others in twins.items():
            if fold(ours) not in map(fold, names.values()):
                stand_ins |= dict.fromkeys([n for n in others if n.lower() in _ALIASES][:1], ours)
        self._own = {
            column: self.get_name(name) if column in stand_ins else self._add_new(name)
            for column, name in names.items()
        }
        self._names |= {fold(ours): name for name, ours in stand_ins.items()}
        self._input = set(self._names)

    def _add_new(self, name: str) -> str:
        def is_taken(name: str) -> bool:
            return _get_key(name) in self._names or name.lower() in _ALIASES

        return self.get_name(find_free_name(name, is_taken))

    def get_name(self, name: str) -> str:
        """The column's name in the header, to which it is added if it is new."""
        if name not in self._found:
            self._found[name] = self._names.setdefault(_get_key(name), name)
        return self._found[name]

    def had(self, name: str) -> bool:
        """Whether the input has this column."""
        return _get_key(name) in self._input

    def start_line(self, cells: Mapping[str, str]) -> Line:
        return {self._own[column]: cell for column, cell in cells.items()}

    def get(self, line: Line, name: str) -> str:
        return line.get(self._found.get(name) or self._names.get(_get_key(name), ""), "").strip()

    def set(self, line: Line, name: str, cell: str) -> None:
        line[self._found.get(name) or self.get_name(name)] = cell

    def offer(self, line: Line, name: str, cell: str) -> None:
        """Fill a cell, unless it is the linguist's: in a column and a row of the input."""
        line.setdefault(self._found.get(name) or self.get_name(name), cell)

    def save(self, line: Line, name: str) -> None:
        """Keep a cell that will be replaced, in `SOURCE_NAME` or, if that is filled, a new column."""
        column = f"SOURCE_{name}"
        is_coding = name.startswith("COGID")  # its IDs must not mix with those of an earlier one
        if self.get(line, column) or (is_coding and self.had(column)):
            if name not in self._saved:
                self._saved[name] = self._add_new(column)
            column = self._saved[name]
        line[self.get_name(column)] = line[self.get_name(name)]

    def write(self, path: Path, lines: Iterable[Line | str]) -> None:
        """A text among the lines is a comment. LingPy knows no quoting, and wants the IDs first."""
        header = sorted(dict.fromkeys(self._names.values()), key=lambda name: fold(name) != "id")
        has_sounds, empty = [fold(name) in _SOUND_COLUMNS for name in header], [""] * len(header)
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.write("\t".join(map(as_text, header)) + "\n")
            for line in lines:
                text = (
                    line
                    if isinstance(line, str)
                    else _join(list(map(line.get, header, empty, strict=True)), has_sounds)
                )
                file.write(text + "\n")


@cache
def _get_key(name: str) -> str:
    return fold(name) or name


def _join(cells: list[str], has_sounds: list[bool]) -> str:
    """Few cells need guarding, so the whole line is searched for them at once."""
    text = "\t".join(cells)
    if not "".join(cells).isprintable():
        return "\t".join(map(_guard, cells, has_sounds, strict=True))
    for match in _RISKY_START.finditer(text):
        place = text.count("\t", 0, match.end())
        cells[place] = _guard(cells[place], has_sounds[place])
    return "\t".join(cells)


def _guard(cell: str, has_sounds: bool) -> str:
    if has_sounds and _HARMLESS.fullmatch(cell):
        return BREAKS.sub(" ", cell)
    cell = as_text(cell)
    return '"{}"'.format(cell.replace('"', '""')) if cell.lstrip().startswith('"') else cell


def number(ids: list[str]) -> list[int]:
    """Both tools need whole numbers as IDs. Those keep their value, once; all else is numbered after them."""
    unused = set(filter(INTEGER.fullmatch, ids))
    last, numbers = max(map(int, unused), default=0), []
    for id in ids:
        last += id not in unused
        numbers.append(int(id) if id in unused else last)
        unused.discard(id)
    return numbers
