"""`elicitation.xlsx`: a sheet for each language, with empty columns for the speaker's answers."""

import datetime
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

lazy import xlsxwriter

from lingpy_cogtran.formats.table import find_free_name
from lingpy_cogtran.tasks.predict.fieldwork.elicitation import Question

WORKBOOK = "elicitation.xlsx"
CONCEPT, ANSWER, MEANING, COGNATE, NOTES = "Concept", "Answer", "Meaning, if another", "Cognate?", "Notes"
LANGUAGE, SETS, SOUNDS, WITNESSES = "Language", "Sets", "Predicted sounds", "Witnesses"
_NAME_LENGTH = 27  # Excel allows 31 characters, and a name may need a number
_FIXED_DATE = datetime.datetime(2000, 1, 1)  # so that one result gives one file


class _Column(NamedTuple):
    title: str
    field: str  # of `Question`; empty for a column that the fieldworker fills
    width: int  # 0 hides it


_COLUMNS = (
    _Column(CONCEPT, "concept", 24),
    _Column("Prediction", "prediction", 18),
    _Column("Spelling", "spelling", 18),
    _Column(ANSWER, "", 22),
    _Column(MEANING, "", 18),
    _Column(COGNATE, "", 10),
    _Column(NOTES, "", 22),
    _Column("Probability", "probability", 11),
    _Column("Alternatives", "alternatives", 24),
    _Column("Has already", "has_already", 20),
    _Column("Sisters", "sisters", 60),
    _Column(LANGUAGE, "language", 14),
    _Column(SETS, "sets", 10),
    _Column(SOUNDS, "sounds", 0),
    _Column(WITNESSES, "witnesses", 0),
)


def write_workbook(path: Path, sheets: Mapping[str, list[Question]], get_name: Callable[[str], str]) -> None:
    with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
        book.set_properties({"created": _FIXED_DATE})
        formats = {
            "title": book.add_format({"bold": True, "bottom": 1}),
            "probability": book.add_format({"num_format": "0%", "align": "left"}),
            "": book.add_format({"num_format": "@", "bg_color": "#FFF9E0", "border": 4}),  # `-ta` stays text
        }
        taken = {"history"}  # Excel keeps this name for itself
        for language, questions in sheets.items() or [("Nothing to ask", [])]:
            name = re.sub(r"[\[\]:*?/\\]|^'|'$", "_", get_name(language)[:_NAME_LENGTH])
            name = find_free_name(name, lambda free: free.casefold() in taken)
            taken.add(name.casefold())
            _write_sheet(book.add_worksheet(name), questions, formats)


def _write_sheet(sheet: Any, questions: list[Question], formats: dict[str, Any]) -> None:
    has_spelling = any(question.spelling for question in questions)
    columns = [column for column in _COLUMNS if has_spelling or column.field != "spelling"]
    for place, column in enumerate(columns):
        sheet.set_column(place, place, column.width or None, None, {"hidden": not column.width})
        sheet.write_string(0, place, column.title, formats["title"])
        style = formats.get(column.field)
        for row, question in enumerate(questions, 1):
            value = getattr(question, column.field, None)
            if isinstance(value, float):
                sheet.write_number(row, place, round(value, 4), style)
            elif value:
                sheet.write_string(row, place, value)  # never a formula
            elif not column.field:
                sheet.write_blank(row, place, None, style)
        if column.title == COGNATE and questions:
            sheet.data_validation(
                1, place, len(questions), place, {"validate": "list", "source": ["yes", "no"]}
            )
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(questions), len(columns) - 1)  # so that sorting takes the hidden columns along
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
