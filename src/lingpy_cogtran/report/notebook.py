"""A prediction as a notebook shows it: its alignment."""

from html import escape

from lingpy_cogtran.aligned import get_words, lay_out
from lingpy_cogtran.cognates import Candidate, Prediction, Site, Sounds
from lingpy_cogtran.report.colours import get_colour

CELL = "padding:2px 8px;text-align:center"


def prediction_html(prediction: Prediction) -> str:
    """A table with its styles inline, and no script."""
    (aligned,) = lay_out([(prediction, get_words(prediction))])
    rows = [_row(word.language, row) for word, row in aligned.rows]
    rows.append(
        _row(
            f"{prediction.query.target} (predicted)",
            aligned.predicted,
            "font-weight:bold;border-top:2px solid",
        )
    )
    if any(site.distribution for site in prediction.sites):
        cells = "".join(
            f'<td style="{CELL};font-size:80%;vertical-align:top">{_odds(s)}</td>' for s in aligned.sites
        )
        rows.append(f"<tr><td></td>{cells}</tr>")
    answers = ", ".join(map(_answer, prediction.candidates))
    return f"<table>{''.join(rows)}</table><p>{answers}</p>"


def _row(label: str, sounds: Sounds, style: str = "") -> str:
    cells = "".join(f'<td style="{CELL};background:{get_colour(s)}">{escape(s)}</td>' for s in sounds)
    return f'<tr style="{style}"><th style="text-align:right">{escape(label)}</th>{cells}</tr>'


def _odds(site: Site | None) -> str:
    return escape(site.fuzzy).replace("¦", "<br>") if site else ""


def _answer(candidate: Candidate) -> str:
    odds = "" if candidate.probability is None else f" ({candidate.probability:.0%})"
    return escape(" ".join(candidate.sounds)) + odds
