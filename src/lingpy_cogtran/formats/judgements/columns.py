"""Cognate judgements that stand in a column beside the forms, in a wordlist or a CLDF FormTable."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.dataset import Omission
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.entries import MISCOUNTED, NOTHING, Codings
from lingpy_cogtran.formats.judgements.ids import drop_decimals, judge, split_morpheme_ids, split_sets
from lingpy_cogtran.formats.table import Table, fold
from lingpy_cogtran.judgements import Coding, Entry
from lingpy_cogtran.phonology.sounds import clean_alignment, end_morphemes_at_tones, split_morphemes
lazy from lingpy_cogtran.formats.judgements.parts import Link, Segments, add_links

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
_OTHER = ("(cross|root|strict|loose)ids?", "sourcecogids?")
_AUTOMATIC = ("(auto|autocog|lexstat|sca|edit|turchin|infomap)ids?",)
_FORMATTED_NUMBER = re.compile(r"-?[0-9]{1,3}([,.\s][0-9]{3})+|-?[0-9.,]+[eE]\+[0-9]+")


def find_column_codings(table: Table, entries: list[Entry], slices_count_morphemes: bool = False) -> Codings:
    """The columns that hold judgements: partial ones first, those of a program last."""
    patterns = (*_PARTIAL, *_WHOLE, *_OTHER, *_AUTOMATIC)
    names = [name for p in patterns for name in sorted(table.header) if re.fullmatch(p, fold(name))]
    codings: Codings = {}
    for name in sorted(names, key=lambda name: _has_only_proposals(table, name)):
        cells = table.get(name)
        given = {cell.lower() for cell, entry in zip(cells, entries, strict=True) if not entry.origin}
        if not given - NOTHING - {"0"}:
            continue
        if fold(name) == "cognatesetid" and any(table.get("Segment_Slice")):
            codings[name] = partial(_read_slices, name, entries, table, slices_count_morphemes)
        else:
            proposals = table.get(f"PROPOSED_{name}")
            is_ours = fold(name) == "cogid" and bool(table.find("SOURCE_SET"))  # our numbers never restart
            codings[name] = partial(
                read_column,
                name,
                entries,
                cells,
                table.get("Alignment"),
                proposals=proposals,
                may_restart=not is_ours,
            )
    return codings


def _has_only_proposals(table: Table, name: str) -> bool:
    if not table.find(f"PROPOSED_{name}"):
        return False
    pairs = zip(table.get(name), table.get(f"PROPOSED_{name}"), strict=True)
    return all((cell or "0") == (proposal or "0") for cell, proposal in pairs)


def _read_slices(
    name: str, entries: list[Entry], table: Table, count_morphemes: bool, sounds: dict[str, Sounds]
) -> Coding:
    rows = zip(entries, table.get(name), table.get("Segment_Slice"), table.get("Alignment"), strict=True)
    links = [Link(e.id, e.id, cogid, part, alignment, False) for e, cogid, part, alignment in rows if cogid]
    coding = Coding(f"the column {name}")
    add_links(coding, links, Segments({e.id: e.segments for e in entries}, count_morphemes), sounds)
    return coding


def read_column(
    name: str,
    entries: list[Entry],
    cells: Sequence[str],
    alignments: Sequence[str],
    sounds: dict[str, Sounds],
    by_morpheme: bool | None = None,
    proposals: Sequence[str] = (),
    may_restart: bool = True,
) -> Coding:
    """Where a form's IDs show that its tones end morphemes, its `sounds` get those boundaries."""
    filled = [row for row in zip(entries, cells, alignments, strict=True) if row[1].lower() not in NOTHING]
    rows = [row for row in filled if row[0].id in sounds]
    if by_morpheme is None:
        by_morpheme = _is_partial(name, [cell for _, cell, _ in rows])
    automatic = any(re.fullmatch(pattern, fold(name)) for pattern in _AUTOMATIC)
    coding = Coding(f"the column {name}", partial=by_morpheme, automatic=automatic)
    coding.written = {entry.id: drop_decimals(cell) for entry, cell, _ in filled}
    for entry, cell, alignment in rows:
        if fold(name) == "cogid" and not by_morpheme and _FORMATTED_NUMBER.fullmatch(cell):
            raise InputError(
                f"Form {entry.id} has {cell!r} in {name}, which may be a number as a spreadsheet shows it: "
                "write one set as 1200, and two as 1; 200."
            )
        if by_morpheme:
            _add_morphemes(coding, entry, cell, alignment, sounds)
        else:
            coding.judgements += [judge(entry.id, id, None, alignment) for id in split_sets(cell)]
    if any(proposals):
        _add_proposals(coding, entries, proposals, sounds)
    if not by_morpheme and may_restart:
        _separate_concepts(coding, {entry.id: entry for entry in entries}, sounds)
    return coding


def _add_proposals(
    coding: Coding, entries: list[Entry], cells: Sequence[str], sounds: dict[str, Sounds]
) -> None:
    """A proposal is kept where the linguist has cleared the ID, too."""
    for entry, cell in zip(entries, cells, strict=True):
        ids = drop_decimals(cell).split() if entry.id in sounds else []
        is_whole = not coding.partial or (len(ids) == 1 and BOUNDARY in sounds[entry.id])
        for place, id in enumerate(ids):
            if id != "0":
                coding.proposed[entry.id, None if is_whole else place] = id


def _is_partial(name: str, cells: list[str]) -> bool:
    """By its name, or because it has numbers with spaces between them. Commas part whole-word sets."""
    if fold(name).startswith("partial") or fold(name).endswith("ids"):
        return True
    return fold(name) != "cogid" and any(re.fullmatch(r"-?\d+(\s+-?\d+)+", cell) for cell in cells)


def _add_morphemes(
    coding: Coding, entry: Entry, cell: str, alignment: str, sounds: dict[str, Sounds]
) -> None:
    ids = split_morpheme_ids(cell)
    if entry.origin and set(ids[1:]) == {"0"}:  # a proto-form was computed for its set as a whole
        ids = ids[:1]
    sites = clean_alignment(alignment)
    count = sounds[entry.id].count(BOUNDARY) + 1
    if count < len(ids) == (divided := end_morphemes_at_tones(sounds[entry.id])).count(BOUNDARY) + 1:
        sounds[entry.id], sites, count = divided, end_morphemes_at_tones(sites), len(ids)
    if len(ids) == count:
        rows = split_morphemes(sites)
        for place, id in enumerate(ids):
            row = " ".join(rows[place]) if len(rows) == count else ""
            if "!" in alignment and sites == clean_alignment(alignment):  # the marks are needed as typed
                row = alignment
            coding.judgements.append(judge(entry.id, id, place, row))
    elif len(ids) == 1:
        coding.judgements.append(judge(entry.id, ids[0], None, alignment))
    elif set(ids) != {"0"}:
        coding.omissions.append(Omission(entry.id, MISCOUNTED))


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
        judgements = [j for j in coding.judgements if j.cogid != "0"]
        unplaced = {j.form_id for j in judgements if not entries[j.form_id].concept}
        coding.omissions += [
            Omission(id, "it has no concept, and its cognate ID needs one") for id in unplaced
        ]
        judgements = [j for j in judgements if j.form_id not in unplaced]
        # After a prefix such as `un-`, a second hyphen would make the number negative.
        names = [f"{re.sub('-$', '_', entries[j.form_id].concept)}-{j.cogid}" for j in judgements]
        spelled_out = set(names)  # a cell may name another concept's set in full
        coding.judgements = [
            j if j.cogid in spelled_out else j._replace(cogid=name)
            for j, name in zip(judgements, names, strict=True)
        ]
        coding.notes.append(
            f"The numbers in {coding.description} start again for each concept, "
            "so sets are named CONCEPT-NUMBER."
        )
