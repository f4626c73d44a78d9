"""`elicitation.html`: the questions on paper, each language on its own pages."""

from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path

from lingpy_cogtran.tasks.guess import percent
from lingpy_cogtran.tasks.predict.fieldwork.elicitation import Question

PRINTOUT = "elicitation.html"
_STYLE = Path(__file__).with_name("printout.css")


def write_printout(path: Path, sheets: Mapping[str, list[Question]], get_name: Callable[[str], str]) -> None:
    sections = [_draw_language(get_name(language), questions) for language, questions in sheets.items()]
    path.write_text(
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n<title>Words to elicit</title>\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<style>\n{_STYLE.read_text(encoding='utf-8')}</style>\n"
        f"{''.join(sections) or '<p>There is nothing to ask.</p>'}\n</html>\n",
        encoding="utf-8",
    )


def _draw_language(name: str, questions: list[Question]) -> str:
    gaps = [question for question in questions if not question.has_already]
    others = [question for question in questions if question.has_already]
    return (
        f'<section>\n<h1>{escape(name)}</h1>\n<p class="blanks"><span>Speaker</span><span>Place</span>'
        "<span>Date</span></p>\n"
        + _draw_table(f"{name}: concepts with no word yet", gaps)
        + _draw_table(
            f"{name}: concepts with another word. Does the predicted one exist, in any meaning?", others
        )
        + "</section>\n"
    )


def _draw_table(title: str, questions: list[Question]) -> str:
    if not questions:
        return ""
    has_spelling = any(question.spelling for question in questions)
    titles = ["Concept", "Prediction", *["Spelling"] * has_spelling, "Chance", "Or", "Answer"]
    rows = []
    for q in questions:
        hint = f"has {q.has_already}" if q.has_already else "" if q.concept else q.sisters
        cells = [
            f"<td>{escape(q.concept)} <small>{escape(hint)}</small></td>",
            f'<td class="word">{escape(q.prediction)}</td>',
            f'<td class="word">{escape(q.spelling)}</td>' * has_spelling,
            f"<td><small>{percent(q.probability)}</small></td>",
            f"<td><small>{escape(q.alternatives)}</small></td>",
            '<td class="answer"></td>',
        ]
        rows.append(f"<tr>{''.join(cells)}</tr>\n")
    return (
        f'<table>\n<thead><tr><th class="title" colspan="{len(titles)}">{escape(title)}</th></tr>\n'
        f"<tr>{''.join(f'<th>{title}</th>' for title in titles)}</tr></thead>\n{''.join(rows)}</table>\n"
    )
