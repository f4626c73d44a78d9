"""Orthography profiles (Moran and Cysouw 2018): tables that say which sounds a spelling stands for."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

lazy import segments

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.reading import Reading
from lingpy_cogtran.formats.table import Table, fold, parse_table, read_text
from lingpy_cogtran.formats.workbook import is_workbook, read_sheet
from lingpy_cogtran.phonology.segmentation import BOUNDARY_SIGNS, UNREADABLE, Piece

NULL = "NULL"  # a spelling that stands for no sound
ALL = ""  # in place of a language
_GRAPHEME = ("Grapheme", "Graphemes", "Spelling", "Orthography", "Letter")
_SOUNDS = ("IPA", "BIPA", "CLTS", "Segments", "Sounds", "Sound", "Phoneme", "Phonemes", "Mapping")
_LANGUAGE = ("Language", "Language_ID", "Doculect")
_STATISTICS = ("Frequency", "Examples", "Codepoints")
_ACCENT_ALONE = re.compile(" (?=[\u0300-\u036f]+( |$))")
_APOSTROPHES = "'’ʼ‘ʻ"
# What a profile need not list. Lexibank's profiles write the edges of a word as ^ and $.
_DEFAULTS = dict.fromkeys("^$*ˈˌ.", "") | dict.fromkeys(BOUNDARY_SIGNS, BOUNDARY)


class Profile:
    """One language's spellings, in NFC."""

    def __init__(self, sounds: Mapping[str, str]) -> None:
        self.listed = dict(sounds)
        self._sounds = _DEFAULTS.copy()
        for spelling, sound in sounds.items():  # a spreadsheet changes capitals and apostrophes as one types
            self._sounds[spelling.capitalize()] = sound
            for apostrophe in _APOSTROPHES:
                self._sounds[re.sub(f"[{_APOSTROPHES}]", apostrophe, spelling)] = sound
        self._sounds |= self.listed
        self._letters = set("".join(self._sounds))
        self._tree = segments.Profile(*({"Grapheme": spelling} for spelling in self._sounds)).tree

    def cut(self, word: str) -> list[Piece]:
        spellings: list[str] = []
        # A letter that is not listed is taken apart, since its accent may have a row of its own.
        letters = (x if x in self._letters else unicodedata.normalize("NFD", x) for x in word)
        for part in "".join(letters).split():
            spellings += [" "] * bool(spellings) + self._tree.parse(f"^{part}$", error=lambda letter: letter)
        return [Piece(spelling, self._sounds.get(spelling, UNREADABLE)) for spelling in spellings]


def join_pieces(pieces: list[Piece]) -> str:
    """The segments of a word. An accent that has a row of its own goes on the sound before it."""
    return _ACCENT_ALONE.sub("", " ".join(piece.sounds for piece in pieces if piece.sounds))


def read_profiles(reading: Reading, languages: Collection[str]) -> dict[str, Profile]:
    """The profile of each language that has one. A language's own rows go before those for all."""
    ids = {fold(language): language for language in languages} | {ALL: ALL}
    rows: dict[str, dict[str, str]] = {}
    for owner, path in _list_files(reading, ids):
        found = list(_iter_rows(_read_table(path), owner, ids))
        if not found:
            raise InputError(
                f"The profile {path} has no row with a grapheme and its sounds for {owner or 'a language'}."
            )
        if not any(fold(name) in ids for name, *_ in found):
            raise InputError(
                f"The profile {path} is for none of the languages: {', '.join(sorted(languages))}."
            )
        for name, spelling, sounds, where in found:
            language = name if name in languages else ids.get(fold(name))
            if language is None:  # a project's profile may have more languages than one sheet
                continue
            if rows.setdefault(language, {}).setdefault(spelling, sounds) != sounds:
                raise InputError(
                    f"{where}: {spelling!r} stands for other sounds above. Keep one of the rows."
                )
    shared = rows.pop(ALL, {})
    profiles = dict.fromkeys(languages, Profile(shared)) if shared else {}
    return profiles | {language: Profile(shared | own) for language, own in rows.items()}


def _list_files(reading: Reading, ids: Mapping[str, str]) -> Iterator[tuple[str, Path]]:
    """In a folder, each file is named after its language."""
    for language, path in reading.profiles:
        if not path.is_dir():
            yield language, path
            continue
        files = [file for file in sorted(path.glob("[!.]*")) if fold(file.stem) in ids and file.is_file()]
        if not files:
            raise InputError(f"{path} has no profile that is named after a language: call it LANGUAGE.tsv.")
        yield from ((file.stem, file) for file in files)


def _read_table(path: Path) -> Table:
    text = read_sheet(path) if is_workbook(path) else read_text(path)
    names = set(map(fold, _GRAPHEME))
    table = parse_table(text, str(path), lambda row: not names.isdisjoint(map(fold, row)))
    if table is None or not table.rows:
        raise InputError(
            f"{path} is no orthography profile: it needs rows under the columns Grapheme and IPA."
        )
    return table


def _iter_rows(table: Table, owner: str, ids: Mapping[str, str]) -> Iterator[tuple[str, str, str, str]]:
    """Language, spelling, sounds and place. The sounds are in one column, or in one for each language."""
    spellings, owners = table.get(*_GRAPHEME), table.get_names(*_LANGUAGE)
    columns = {name: table.get(name) for name in table.header if fold(name) and fold(name) in ids}
    if table.find(*_SOUNDS):
        columns[ALL] = table.get(*_SOUNDS)
    elif not columns:
        known = set(map(fold, (*_GRAPHEME, *_LANGUAGE, *_STATISTICS, "")))
        if not known.issuperset(map(fold, table.header)):
            raise InputError(f"{table.name} has no column of sounds: call it IPA.")
        columns[ALL] = spellings  # it only says which letters belong together
    for column, cells in columns.items():
        for line, language, spelling, sounds in zip(table.lines, owners, spellings, cells, strict=True):
            if owner and fold(column or language) not in (ALL, fold(owner)):
                continue
            if spelling and (sounds or not any(map(str.isalpha, spelling))):  # a letter needs its sounds
                sounds = "" if sounds == NULL else " ".join(sounds.split())
                yield column or language or owner, spelling, sounds, f"{table.name}, line {line}"
