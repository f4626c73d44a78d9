"""The tables of the SIGTYP 2022 shared task (List et al. 2022): `COGID`, then one column per language."""

import io
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from lingpy_cogtran.cognates import CognateSet, Family, Query, Sounds
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.sheets import names
from lingpy_cogtran.formats.table import Table, fold, parse_table, read_text
from lingpy_cogtran.limits import check_languages, check_word
from lingpy_cogtran.phonology.sounds import clean_sounds

ID = "COGID"
ASKED = "?"
NO_LANGUAGE = frozenset((*names.SET, *names.CONCEPT, *names.REMARK, "id", "no", "nr", "number"))


@dataclass(frozen=True)
class TaskFiles:
    """Where one dataset's files for one test proportion are."""

    folder: Path
    proportion: float

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def training(self) -> Path:
        return self.folder / f"training-{self.proportion:.2f}.tsv"

    @property
    def test(self) -> Path:
        return self.folder / f"test-{self.proportion:.2f}.tsv"

    @property
    def solutions(self) -> Path:
        return self.folder / f"solutions-{self.proportion:.2f}.tsv"

    @property
    def result(self) -> str:
        """The place of the answers within a submission's folder."""
        return f"{self.name}/result-{self.proportion:.2f}.tsv"


@dataclass(frozen=True, slots=True)
class TestRow:
    id: str
    query: Query


@dataclass(frozen=True)
class Test:
    path: Path
    line: int  # of the header
    languages: list[str]
    rows: list[TestRow]

    def get_targets(self, training: Family) -> list[str]:
        """The languages to fit for: all of them, so that the fit does not depend on the test's rows."""
        return sorted({*self.languages, *training.languages})


@dataclass(frozen=True, slots=True)
class _Row:
    id: str
    where: str  # file and line
    cells: dict[str, str]  # the filled ones, by language


def find_tables(folder: Path, proportion: float) -> list[TaskFiles]:
    """The folder's dataset, or else those of its subfolders. Each must have a test at this proportion."""
    if not folder.is_dir():
        raise InputError(
            f"There is no folder {folder}: name the one that holds the training and test tables."
        )
    found = sorted(folder.glob("t*-0.[0-9][0-9].tsv")) or sorted(folder.glob("*/t*-0.[0-9][0-9].tsv"))
    if not found:
        raise InputError(f"{folder} has no file like test-0.10.tsv: name a dataset's folder, or one of them.")
    datasets = [TaskFiles(parent, proportion) for parent in dict.fromkeys(path.parent for path in found)]
    for tables in datasets:
        if round(proportion, 2) != proportion or not tables.test.exists():
            known = ", ".join(sorted(path.stem[5:] for path in tables.folder.glob("test-*.tsv"))) or "none"
            raise InputError(
                f"{tables.folder} has no test at {proportion:g}: give --proportion one that it has ({known})."
            )
    return datasets


def read_test(path: Path) -> Test:
    """One query per row. None names a set, since no test row is in the training table."""
    line, languages, rows = _read(path)
    asked = []
    for row in rows:
        targets = [language for language, cell in row.cells.items() if cell == ASKED]
        if len(targets) != 1:
            raise InputError(
                f"{row.where}: the row has {len(targets) or 'no'} '{ASKED}'. Mark the one word to predict."
            )
        if not (words := _get_words(row)):
            raise InputError(f"{row.where}: the row has no word to predict from. Give it one, or remove it.")
        asked.append(TestRow(row.id, Query(targets[0], words)))
    return Test(path, line, languages, asked)


def read_training(path: Path, test: Test) -> Family:
    _, languages, rows = _read(path, test.languages)
    _check_known(test.languages, f"{test.path}, line {test.line}", languages, path)
    for row in rows:
        if ASKED in row.cells.values():
            raise InputError(f"{row.where}: '{ASKED}' belongs in the test table. Leave the cell empty.")
    sets = (CognateSet.from_sounds(row.id, _get_words(row)) for row in rows)
    return Family(tuple(cognates for cognates in sets if cognates.words), path.resolve().parent.name)


def read_answers(path: Path, test: Test, submitted: bool = False) -> dict[str, Sounds]:
    """Solutions or results, by row ID. The sounds are not cleaned, since the official scorer cleans none.

    As for that scorer, a `submitted` table may leave a word empty, and may have more than was asked for.
    """
    line, languages, rows = _read(path, test.languages, one_word=True)
    _check_known(languages, f"{path}, line {line}", test.languages, test.path)
    targets, words = {row.id: row.query.target for row in test.rows}, {}
    for row in rows:
        target = targets.get(row.id)
        if target is None and submitted:
            continue
        if target is None:
            raise InputError(
                f"{row.where}: {test.path} has no row {row.id}. Correct the ID, or remove the row."
            )
        is_in_place = (target in row.cells or not row.cells) if submitted else list(row.cells) == [target]
        if not is_in_place:
            raise InputError(
                f"{row.where}: the test asks for {target}, and the row has "
                f"{', '.join(row.cells) or 'no word'}. Fill that one cell."
            )
        words[row.id] = tuple(row.cells.get(target, "").split())
        check_word(words[row.id], row.where)
    if missing := [id for id in targets if id not in words]:
        raise InputError(
            f"{path} lacks {len(missing)} of the test's rows, first {missing[0]}: give every one."
        )
    return words


def write_answers(path: Path, test: Test, words: Mapping[str, Sounds]) -> None:
    """Shaped like the solutions. The task's scorer reads plain text, so nothing is quoted or guarded."""
    lines = [[ID, *test.languages]]
    for row in test.rows:
        word = " ".join(words[row.id])
        lines.append([row.id, *(word if language == row.query.target else "" for language in test.languages)])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join("\t".join(line) + "\n" for line in lines), encoding="utf-8", newline="")


def _read(
    path: Path, known: Collection[str] = (), one_word: bool = False
) -> tuple[int, list[str], list[_Row]]:
    """The header's line, the languages and the rows. A `known` language keeps its spelling in any case."""
    text = read_text(path)
    table = parse_table(text, str(path), lambda row: fold(ID) in map(fold, row) and sum(map(bool, row)) > 1)
    if table is None:
        raise InputError(f"{path}, line 1: there is no header. Begin with {ID}, then name each language.")
    lines = io.StringIO(text, newline=None).read().split("\n")
    line = table.start
    spelling = {fold(language): language for language in known}
    header = [name if name in known else spelling.get(fold(name), name) for name in table.header]
    columns = {place: name for place, name in enumerate(header) if fold(name) not in NO_LANGUAGE}
    languages = [name for name in columns.values() if name]
    _check_header(table, languages, f"{path}, line {line}")
    if not one_word:  # there, the test shows which cell is meant
        _check_widths(table, [lines[number - 1] for number in table.lines])
    table.check_unique(ids := table.get(ID))
    rows = []
    for id, number, cells in zip(ids, table.lines, table.rows, strict=True):
        filled = {name: cells[place] for place, name in columns.items() if cells[place]}
        if "" in filled:
            raise InputError(f"{path}, line {number}: {filled['']!r} is under no language. Name its column.")
        rows.append(_Row(id, f"{path}, line {number}", filled))
    return line, languages, rows


def _check_header(table: Table, languages: list[str], where: str) -> None:
    check_languages(len(languages), table.name)
    for language in languages:
        if languages.count(language) > 1:
            raise InputError(f"{where}: two columns are called {language}. Rename one.")
    if not table.rows:
        raise InputError(f"{where}: the header has no rows under it. Add the cognate sets.")


def _check_widths(table: Table, lines: list[str]) -> None:
    """A short row may have its words under the wrong languages, unless an editor trimmed all line ends."""
    width = max(place for place, name in enumerate(table.header, 1) if name)
    counts = [line.count("\t") + 1 for line in lines]
    short = [(number, count) for number, count in zip(table.lines, counts, strict=True) if count < width]
    trimmed = len(short) > 1 and not any(re.search(r"\t *$", line) for line in lines)
    if short and max(counts) > 1 and not trimmed:
        number, count = short[0]
        raise InputError(
            f"{table.name}, line {number}: the row has {count} cells and the header {width}. "
            "Give it one cell for each column."
        )


def _check_known(languages: list[str], where: str, known: Collection[str], source: Path) -> None:
    for language in languages:
        if language not in known:
            raise InputError(f"{where}: {source.name} has no language {language}. Spell it alike in both.")


def _get_words(row: _Row) -> dict[str, Sounds]:
    words = {language: clean_sounds(cell) for language, cell in sorted(row.cells.items()) if cell != ASKED}
    for sounds in words.values():
        check_word(sounds, row.where)
    return {language: sounds for language, sounds in words.items() if sounds}
