"""Cognate judgements that stand in a column beside the forms, in a wordlist or a CLDF FormTable."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.dataset import Omission
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.entries import MISCOUNTED, NOTHING, Codings
from lingpy_cogtran.formats.table import Table, fold
from lingpy_cogtran.judgements import Coding, Entry, Judgement
from lingpy_cogtran.phonology.sounds import clean_alignment, split_morphemes

# Names of columns without case and punctuation, in the order of preference.
_PARTIAL = ("cogids", "partialcog.*", "partialids")
_WHOLE = (
    "cogid",
    "cognatesetid",
    "cognacy",
    "cognateset",
    "cognateclass",
    "cognateid",
    "simplecognate",
    "cog",
)
_OTHER = ("(cross|root|strict|loose)ids?",)
_AUTOMATIC = ("(auto|autocog|lexstat|sca|edit|turchin|infomap)ids?",)
_SEPARATOR = re.compile(r"\s*[,;]\s*")
_FORMATTED_NUMBER = re.compile(r"-?[0-9]{1,3}([,.\s][0-9]{3})+|-?[0-9.,]+[eE]\+[0-9]+")
_SPREADSHEET_NUMBER = re.compile(r"(-?[0-9]+)\.0+")


def find_column_codings(table: Table, entries: list[Entry]) -> Codings:
    """The columns that hold judgements: partial ones first, automatic ones last."""
    patterns = (*_PARTIAL, *_WHOLE, *_OTHER, *_AUTOMATIC)
    names = [name for p in patterns for name in sorted(table.header) if re.fullmatch(p, fold(name))]
    return {
        name: partial(read_column, name, entries, table.get(name), table.get("Alignment"))
        for name in names
        if {cell.lower() for cell in table.get(name)} - NOTHING - {"0"}
    }


def read_column(
    name: str,
    entries: list[Entry],
    cells: Sequence[str],
    alignments: Sequence[str],
    sounds: dict[str, Sounds],
    by_morpheme: bool | None = None,
) -> Coding:
    rows = [
        row
        for row in zip(entries, cells, alignments, strict=True)
        if row[0].id in sounds and row[1].lower() not in NOTHING
    ]
    if by_morpheme is None:
        by_morpheme = _is_partial(name, [cell for _, cell, _ in rows])
    automatic = any(re.fullmatch(pattern, fold(name)) for pattern in _AUTOMATIC)
    coding = Coding(f"the column {name}", partial=by_morpheme, automatic=automatic)
    for entry, cell, alignment in rows:
        if fold(name) == "cogid" and not by_morpheme and _FORMATTED_NUMBER.fullmatch(cell):
            raise InputError(
                f"Form {entry.id} has {cell!r} in {name}, which may be a number as a spreadsheet shows it: "
                "write one set as 1200, and two as 1; 200."
            )
        if by_morpheme:
            _add_morphemes(coding, entry.id, cell, alignment, sounds[entry.id])
        else:
            coding.judgements += [_judge(entry.id, id, None, alignment) for id in _split_sets(cell)]
    if not by_morpheme:
        _separate_concepts(coding, {entry.id: entry for entry in entries}, sounds)
    return coding


def _is_partial(name: str, cells: list[str]) -> bool:
    """By its name, or because it has numbers with spaces between them. Commas part whole-word sets."""
    if fold(name).startswith("partial") or fold(name).endswith("ids"):
        return True
    return fold(name) != "cogid" and any(re.fullmatch(r"-?\d+(\s+-?\d+)+", cell) for cell in cells)


def _split_sets(cell: str) -> list[str]:
    ids = _SEPARATOR.split(cell)
    return cell.split() if re.fullmatch(r"[-\d?\s]+", cell) else ids


def _judge(form_id: str, cogid: str, morpheme: int | None, alignment: str) -> Judgement:
    doubtful = cogid.endswith("?")
    cogid = cogid.rstrip("? ")
    if number := _SPREADSHEET_NUMBER.fullmatch(cogid):
        cogid = number[1]
    return Judgement(form_id, cogid, morpheme, alignment, doubtful)


def _add_morphemes(coding: Coding, form_id: str, cell: str, alignment: str, sounds: Sounds) -> None:
    ids = _SEPARATOR.sub(" ", cell).split()
    count = sounds.count(BOUNDARY) + 1
    if len(ids) != count:
        if set(ids) != {"0"}:
            coding.omissions.append(Omission(form_id, MISCOUNTED))
        return
    rows = split_morphemes(clean_alignment(alignment))
    for place, id in enumerate(ids):
        coding.judgements.append(
            _judge(form_id, id, place, " ".join(rows[place]) if len(rows) == count else "")
        )


def _separate_concepts(coding: Coding, entries: dict[str, Entry], sounds: dict[str, Sounds]) -> None:
    """Where the numbers start again for each concept, put the concept into the IDs.

    The sign is one ID under most concepts, with different words for them in one language.
    """
    members = defaultdict(list)
    for judgement in coding.judgements:
        if judgement.cogid.lower() not in NOTHING | {"0"} and not judgement.cogid.startswith("-"):
            members[judgement.cogid].append(entries[judgement.form_id])
    concepts = {entry.concept for group in members.values() for entry in group} - {""}

    def restarts(group: list[Entry]) -> bool:
        if len({entry.concept for entry in group} - {""}) <= max(1, len(concepts) / 2):
            return False
        languages = len({entry.language for entry in group})
        senses = len({(entry.language, entry.concept) for entry in group})
        words = len({(entry.language, sounds[entry.id]) for entry in group})
        return min(senses, words) >= 1.5 * languages

    if any(map(restarts, members.values())):
        coding.judgements = [
            j._replace(cogid=f"{entries[j.form_id].concept}-{j.cogid}")
            for j in coding.judgements
            if j.cogid != "0"
        ]
        coding.notes.append(
            f"The numbers in {coding.description} start again for each concept, "
            "so sets are named CONCEPT-NUMBER."
        )
