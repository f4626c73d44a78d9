"""Cognate IDs as people type them into a cell."""

import re

from lingpy_cogtran.judgements import Judgement

_SEPARATOR = re.compile(r"\s*[,;]\s*")
_SPREADSHEET_NUMBER = re.compile(r"^(-?[0-9]+)\.00?$")
_BRACKETED = re.compile(r"(?<![^\s,;])(?:\(([^()]+)\)|\[([^\[\]]+)\])(?![^\s,;])")
_BRACKETED_QUERY = re.compile(r"\s*\(\?\)")
_LEADING_QUERY = re.compile(r"(?<![^\s,;])\?([^\s,;?]+)")


def split_sets(cell: str) -> list[str]:
    cell = _spread_doubt(cell)
    return cell.split() if re.fullmatch(r"[-\d?\s]+", cell) else _SEPARATOR.split(cell)


def split_morpheme_ids(cell: str) -> list[str]:
    return _SEPARATOR.sub(" ", _spread_doubt(cell)).split()


def drop_decimals(cell: str) -> str:
    """`12` for the `12.0` that a spreadsheet makes of it."""
    return _SPREADSHEET_NUMBER.sub(r"\1", cell)


def _spread_doubt(cell: str) -> str:
    """With `1?` for each way to doubt an ID: `(1)`, `[1]`, `?1`, `1 (?)`, and `(1 2)` for two."""
    if cell.isdecimal():
        return cell
    cell = _BRACKETED_QUERY.sub("?", cell.replace("\N{MINUS SIGN}", "-"))
    cell = _BRACKETED.sub(lambda ids: re.sub(r"[^\s,;]+", r"\g<0>?", ids[1] or ids[2]), cell)
    return _LEADING_QUERY.sub(r"\1?", cell)


def judge(form_id: str, cogid: str, morpheme: int | None, alignment: str) -> Judgement:
    doubtful = cogid.endswith("?")
    cogid = drop_decimals(cogid.rstrip("? "))
    return Judgement(form_id, cogid, morpheme, alignment, doubtful)
