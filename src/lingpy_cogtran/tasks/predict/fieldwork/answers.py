"""Read a filled elicitation sheet: what the speakers said, beside what was predicted."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.table import Table, fold, parse_table, read_text
from lingpy_cogtran.formats.words.cells import is_no_word, is_spaced, split_cell
from lingpy_cogtran.formats.words.faults import find_fault, is_no_transcription
from lingpy_cogtran.formats.workbook import is_workbook, read_sheets, to_text
from lingpy_cogtran.limits import check_word
from lingpy_cogtran.phonology.sounds import clean_sounds
from lingpy_cogtran.tasks.predict.fieldwork import workbook as columns
from lingpy_cogtran.tasks.predict.fieldwork.elicitation import SEPARATOR
from lingpy_cogtran.tasks.predict.fieldwork.spelling import Speller, make_spellers, unspace
from lingpy_cogtran.tasks.predict.lexicon import RELATED, measure_distance

_TITLES = (  # of the columns that make a `_Row`
    *(columns.LANGUAGE, columns.CONCEPT, columns.MEANING, columns.ANSWER, columns.COGNATE, columns.NOTES),
    *(columns.SETS, columns.SOUNDS, columns.WITNESSES),
)
_CONFIRMED = ("=", "✓", "✔", "✅", "yes", "correct", "true")  # the speaker has the predicted word
_DENIED = ("no", "none", "false")  # which may be words too
_VERDICTS = {"": None, "yes": True, "y": True, "1": True, "true": True}
_VERDICTS |= {"no": False, "n": False, "0": False, "false": False}


@dataclass(frozen=True)
class Reply:
    """One word in the column of answers."""

    where: str  # the sheet and the row
    language: str
    concept: str  # its name
    cogids: tuple[str, ...]  # of the prediction's morphemes; empty where the dataset has no such set
    candidates: tuple[Sounds, ...]  # as the sheet had them, the best first
    text: str
    sounds: Sounds  # empty if there is no word, or it cannot be read
    is_cognate: bool | None  # as the linguist says
    note: str

    @property
    def is_confirmation(self) -> bool:
        return self.text.casefold() in _CONFIRMED and self.candidates[:1] == (self.sounds,)

    @property
    def is_denial(self) -> bool:
        return not self.sounds and is_no_word(self.text)


def read_replies(path: Path, dataset: Dataset) -> list[Reply]:
    texts = (
        {f"{path}, sheet {name}": to_text(rows) for name, rows in read_sheets(path).items()}
        if is_workbook(path)
        else {str(path): read_text(path)}
    )
    needed = set(
        map(fold, (columns.ANSWER, columns.LANGUAGE, columns.SETS, columns.SOUNDS, columns.WITNESSES))
    )
    tables = [
        parse_table(text, name, lambda row: needed <= set(map(fold, row))) for name, text in texts.items()
    ]
    for (name, text), table in zip(texts.items(), tables, strict=True):
        if table is None and (columns.ANSWER in text or not any(tables)):
            raise InputError(
                f"{name} is no elicitation sheet: it needs the columns {columns.ANSWER}, {columns.LANGUAGE}, "
                f"{columns.SETS} and the two hidden ones, as cogtran.predict wrote them."
            )
    reader = _Reader(dataset)
    replies = [reply for table in tables if table for reply in reader.iter_replies(table)]
    if not replies:
        raise InputError(
            f"{path} has no answers: write them in the column {columns.ANSWER}, and save the file."
        )
    return replies


class _Row(NamedTuple):
    line: int
    language: str
    concept: str
    meaning: str
    answer: str
    verdict: str
    note: str
    sets: str
    predicted: str
    witnesses: str

    @property
    def candidates(self) -> tuple[Sounds, ...]:
        return tuple(tuple(word.split()) for word in self.predicted.split(SEPARATOR) if word)


class _Reader:
    def __init__(self, dataset: Dataset) -> None:
        self.spellers = make_spellers(dataset)
        self.homes: dict[str, set[str]] = {}  # the sets of each word that may serve as a witness
        for cognates in dataset.family.sets:
            for word in cognates.words:
                self.homes.setdefault(f"{word.language}: {' '.join(word.sounds)}", set()).add(cognates.id)

    def iter_replies(self, table: Table) -> Iterator[Reply]:
        rows = list(map(_Row, table.lines, *map(table.get, _TITLES), strict=True))
        languages = {row.language for row in rows} - {""}
        by_concept = defaultdict(list)
        for row in rows:
            by_concept[row.language, row.concept].append(row)
        for row in rows:
            if not row.answer:
                continue
            where = f"{table.name}, row {row.line}"
            language = row.language or (min(languages) if len(languages) == 1 else "")  # added in the field
            if language not in self.spellers:
                raise InputError(
                    f"{where}: the dataset has no language {language!r}. Give the sheet's dataset."
                )
            if row.verdict.casefold() not in _VERDICTS:
                raise InputError(
                    f"{where}: {columns.COGNATE} is {row.verdict!r}. Write yes or no, or nothing."
                )
            for text in split_cell(row.answer) or [row.answer]:
                sounds = _read_word(text, row.candidates, self.spellers[language], where)
                check_word(sounds, where)
                asked = _choose_row(sounds, row, by_concept[language, row.concept])
                yield Reply(
                    where=where,
                    language=language,
                    concept=" ".join((row.meaning or row.concept).split()),
                    cogids=tuple(
                        map(
                            self._find_set,
                            asked.sets.split(SEPARATOR),
                            asked.witnesses.split(SEPARATOR),
                            strict=False,
                        )
                    ),
                    candidates=asked.candidates,
                    text=text,
                    sounds=sounds,
                    is_cognate=_VERDICTS[row.verdict.casefold()],
                    note="; ".join(
                        filter(None, [row.note, f"written as {row.answer}" * (text != row.answer)])
                    ),
                )

    def _find_set(self, cogid: str, witness: str) -> str:
        """The set that has the witness now, which need not have the ID that it had."""
        homes = self.homes.get(witness, set())
        return cogid if cogid in homes else min(homes) if len(homes) == 1 else ""


def _choose_row(sounds: Sounds, own: _Row, siblings: list[_Row]) -> _Row:
    """A concept may have several predictions, and the answer stand beside the wrong one."""
    if not sounds or own.verdict or not own.concept or sounds in own.candidates:
        return own
    rows = [row for row in (own, *siblings) if row.candidates]
    distances = {row: measure_distance(sounds, row.candidates[0]) for row in rows}
    return next(
        (row for row in sorted(distances, key=distances.__getitem__) if distances[row] <= RELATED), own
    )


def _read_word(text: str, candidates: tuple[Sounds, ...], speller: Speller, where: str) -> Sounds:
    """A word that is written as one of the predictions has its sounds, and its morphemes."""
    if is_no_word(text) or (is_no_transcription(text) and text not in _CONFIRMED):
        return ()
    for sounds in candidates:
        if _without_breaks(text) in map(_without_breaks, (speller.write(sounds), unspace(sounds))):
            return _if_readable(sounds)
    if candidates and text.casefold() in _CONFIRMED:
        return _if_readable(candidates[0])
    if text.casefold() in _DENIED:
        raise InputError(
            f"{where}: the answer {text!r} may be a word or none. Write - for none, or [{text}]."
        )
    return _if_readable(clean_sounds(text) if is_spaced(text) else speller.read(text))


def _without_breaks(text: str) -> str:
    return "".join(letter for letter in text if letter not in f" -{BOUNDARY}")


def _if_readable(sounds: Sounds) -> Sounds:
    return () if any(map(find_fault, sounds)) else sounds
