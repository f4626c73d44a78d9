"""Read the sounds that a linguist allows a proto-language."""

import re
import unicodedata
from collections.abc import Collection
from pathlib import Path

from lingpy_cogtran.cognates import BOUNDARY, GAP
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.rows import split_rows
from lingpy_cogtran.formats.table import fold
from lingpy_cogtran.formats.text import read_text

HEADERS = {"sound", "sounds", "phoneme", "phonemes", "segment", "segments", "ipa"}
NO_SOUND = re.compile(r"[A-Za-z]{5}|:[0-9]|[`<\x00-\x1f]")  # a word, a count, or markup
FILE_NAME = re.compile(r".*\.[a-z]{3,4}|.*[/\\].*[/\\].+", re.IGNORECASE)


def read_inventory(source: str | Path | Collection[str]) -> list[str]:
    """The sounds themselves, or a file: a plain list, or a table with a column `SOUND`."""
    items = [source] if isinstance(source, str | Path) else list(source)
    if len(items) == 1 and (
        isinstance(items[0], Path) or FILE_NAME.fullmatch(items[0]) or _is_file(items[0])
    ):
        items = list(_read_file(Path(items[0])))
    text = unicodedata.normalize("NFC", " ".join(map(str, items)))
    sounds = [sound.strip("*/") for sound in re.split(r"[\s,;]+", text)]
    sounds = [sound for sound in dict.fromkeys(sounds) if sound not in ("", GAP, BOUNDARY)]
    if odd := next(filter(NO_SOUND.search, sounds), None):
        raise InputError(f"{odd!r} in the inventory is no sound: list sounds alone, or in a column SOUND.")
    if len(sounds) < 2:
        raise InputError("The inventory needs two sounds or more, with spaces between them: p t k a i u.")
    return sounds


def _is_file(name: str) -> bool:
    return len(name.split()) == 1 and Path(name).is_file()


def _read_file(path: Path) -> list[str]:
    if not path.is_file():
        raise InputError(f"There is no file {path}: give --inventory a file of sounds, or the sounds.")
    text = read_text(path)
    rows = [row.cells for row in split_rows(text, path.name)]
    for start, row in enumerate(rows):
        if columns := [i for i, cell in enumerate(row) if fold(cell) in HEADERS]:
            return [below[columns[0]] for below in rows[start + 1 :] if len(below) > columns[0]]
    return [line for line in text.splitlines() if not line.startswith("#")]
