"""The text of a file, and of a cell without what only a keyboard or a program put there."""

import re
import unicodedata
import zipfile
from pathlib import Path, PurePosixPath

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.limits import check_file_size

_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_FULL_WIDTH = "\uff01-\uff5e"
_OTHER_DIGITS = "\u0660-\u0669\u06f0-\u06f9\u0966-\u096f"  # Arabic, Persian and Devanagari
_ODD = re.compile(f"([{_INVISIBLE}])|([{_FULL_WIDTH}])|[{_OTHER_DIGITS}]")
_ANY_ODD = re.compile(f"[{_INVISIBLE}{_FULL_WIDTH}{_OTHER_DIGITS}]")


def read_text(path: Path, encoding: str = "utf-8-sig") -> str:
    """The text of a file, or of the `NAME.zip` that CLDF allows in its place."""
    archive = path.with_name(f"{path.name}.zip")
    if path.is_file():
        check_file_size(path.stat().st_size, str(path))
        content = path.read_bytes()
    elif archive.is_file():
        content = _unzip(archive, path.name)
    else:
        raise InputError(f"There is no file {path}: check the path.")
    try:
        return content.decode(encoding)
    except UnicodeDecodeError:
        expected = encoding.upper().removesuffix("-SIG")
        raise InputError(f"{path} is not {expected} text: save it as TSV or CSV in {expected}.") from None


def _unzip(archive: Path, name: str) -> bytes:
    try:
        with zipfile.ZipFile(archive) as files:
            member = next(file for file in files.infolist() if PurePosixPath(file.filename).name == name)
            check_file_size(member.file_size, str(archive))
            return files.read(member)
    except zipfile.BadZipFile, StopIteration:
        raise InputError(f"{archive} is damaged or lacks {name}: zip the table again.") from None


def tidy(text: str) -> str:
    """In NFC, without invisible marks or spaces at the ends, and with plain digits and letters."""
    return unicodedata.normalize("NFC", _ODD.sub(_simplify, text)).strip()


def tidy_cells(cells: list[str]) -> list[str]:
    """Most rows need no more than stripping, which is much quicker."""
    row = " ".join(cells)
    is_plain = row.isascii() or (not _ANY_ODD.search(row) and unicodedata.is_normalized("NFC", row))
    return list(map(str.strip if is_plain else tidy, cells))


def _simplify(match: re.Match[str]) -> str:
    invisible, full_width = match.groups()
    if invisible:
        return ""
    return unicodedata.normalize("NFKC", full_width) if full_width else str(int(match[0]))
