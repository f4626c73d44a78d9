"""An alignment as a notebook shows it: a table with its styles inline, and no script."""

from collections.abc import Mapping, Sequence
from html import escape

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.phonology.colours import get_colour

CELL = "padding:2px 8px;text-align:center"


def alignment_html(
    words: Mapping[str, Sounds],
    target: str,
    predicted: Sequence[str],
    odds: Sequence[Sequence[str]],
    answers: Sequence[tuple[Sounds, float | None]],
) -> str:
    """`odds` has some lines for each column, and `answers` the ranked words with their probabilities."""
    rows = [_row(language, sounds) for language, sounds in words.items()]
    rows.append(_row(target, predicted, "font-weight:bold;border-top:2px solid"))
    if odds:
        style = f"{CELL};font-size:80%;vertical-align:top"
        cells = "".join(f'<td style="{style}">{"<br>".join(map(escape, lines))}</td>' for lines in odds)
        rows.append(f"<tr><td></td>{cells}</tr>")
    ranked = (escape(" ".join(sounds)) + ("" if p is None else f" ({p:.0%})") for sounds, p in answers)
    return f"<table>{''.join(rows)}</table><p>{', '.join(ranked)}</p>"


def _row(label: str, sounds: Sequence[str], style: str = "") -> str:
    cells = "".join(f'<td style="{CELL};background:{get_colour(s)}">{escape(s)}</td>' for s in sounds)
    return f'<tr style="{style}"><th style="text-align:right">{escape(label)}</th>{cells}</tr>'
