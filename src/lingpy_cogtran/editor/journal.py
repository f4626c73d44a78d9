"""decisions.tsv on disk, which several tabs and servers may share."""

import csv
import hashlib
import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.decisions.file import COLUMNS, Change, parse_decision_table
from lingpy_cogtran.formats.rows import find_delimiter
from lingpy_cogtran.formats.table import read_text
from lingpy_cogtran.output.tsv import as_text

PATIENCE = 10  # seconds to wait for another server, which needs the file only for a moment


def get_version(text: str) -> str:
    """A short name for what the file holds, by which a tab says what it has seen."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()

    def read(self) -> str:
        return read_text(self.path) if self.path.exists() else ""

    @contextmanager
    def lock(self) -> Iterator[None]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=PATIENCE):
                yield
        except Timeout:
            raise InputError(f"Another program keeps {self.path} locked: try again.") from None

    def extend(self, text: str, number: int, changes: Sequence[Change]) -> str:
        """The text with rows added. What stands there stays as it is, a linguist's own columns too."""
        text = text if text.strip() else "\t".join(COLUMNS) + "\n"
        table = parse_decision_table(text, str(self.path))
        rows = io.StringIO()
        delimiter = find_delimiter(text.splitlines()[table.start - 1 :])
        writer = csv.writer(rows, delimiter=delimiter, lineterminator="\r\n" if "\r\n" in text else "\n")
        for change in changes:
            cells = {"number": str(number), **asdict(change)}
            if lacking := [name.upper() for name, cell in cells.items() if cell and not table.find(name)]:
                raise InputError(f"{self.path} lacks columns: add {', '.join(lacking)} to its header.")
            by_column = {table.find(name): as_text(cell) for name, cell in cells.items()}
            writer.writerow(by_column.get(column, "") for column in table.header)
        return text + ("" if text.endswith("\n") else "\n") + rows.getvalue()

    def write(self, text: str) -> None:
        """The file is whole at every moment, and on the disk when this returns."""
        unfinished = self.path.with_name(f".{self.path.name}.new")
        with unfinished.open("w", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(self.path)
        if os.name == "posix":  # where the new name is safe only once its folder is written too
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
