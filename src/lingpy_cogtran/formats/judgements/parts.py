"""Judgements that say which part of a form they are about: by a slice of segments, or a morpheme's index."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from pycldf.sliceutil import multislice

from lingpy_cogtran.cognates import BOUNDARY, Sounds, natural_key
from lingpy_cogtran.dataset import Omission
from lingpy_cogtran.formats.entries import MISCOUNTED
from lingpy_cogtran.judgements import Coding, Judgement
from lingpy_cogtran.phonology.sounds import clean_sounds

_SLICE = re.compile(r"[1-9][0-9]{0,8}(:[1-9][0-9]{0,8})?")


class Link(NamedTuple):
    """A row that puts a form, or a part of it, into a set."""

    id: str
    form_id: str
    cogid: str
    part: str  # a morpheme's index, or ranges of segments
    alignment: str
    doubtful: bool
    morpheme: str = ""  # from 1, in the rows that we wrote
    proposed: str = ""  # the set that detection chose


@dataclass(frozen=True)
class Segments:
    """What slices count: the forms' segments, or their morphemes where the metadata parts them by `+`."""

    by_form: dict[str, str]
    count_morphemes: bool = False

    def cut(self, form_id: str, slices: list[str]) -> tuple[int, Sounds] | None:
        """The morpheme in which the slices begin, and their sounds. None if they do not fit the form."""
        text = self.by_form[form_id]
        items = (
            [f"{part} {BOUNDARY}" for part in text.split(BOUNDARY)] if self.count_morphemes else text.split()
        )
        if not all(map(_SLICE.fullmatch, slices)):
            return None
        spans = [[int(end) for end in piece.split(":")] for piece in slices]
        sounds = clean_sounds(" ".join(multislice(items, *slices)))
        if not sounds or not all(span[0] <= span[-1] <= len(items) for span in spans):
            return None
        start = spans[0][0] - 1
        before = items[: start + (items[start] == BOUNDARY)]
        return clean_sounds(" ".join([*before, sounds[0]])).count(BOUNDARY), sounds


def add_links(coding: Coding, links: list[Link], segments: Segments, sounds: dict[str, Sounds]) -> None:
    """Datasets number the parts in several ways, so the one that fits the forms is taken."""
    for link in links:
        coding.written[link.form_id] = f"{coding.written.get(link.form_id, '')} {link.cogid}".strip()
    links = [link for link in links if link.form_id in sounds]
    ours = [link._replace(part=link.morpheme) for link in links if link.morpheme]
    links = [link for link in links if not link.morpheme]
    parts = {link.part for link in links} - {""}
    # A program puts a whole word into one set only, so its further rows are further morphemes.
    unnumbered = not parts and coding.automatic and len({link.form_id for link in links}) < len(links)
    coding.partial = bool(parts or ours) or unnumbered
    _add_indices(coding, ours, 1, sounds)
    if not parts and not unnumbered:
        for link in links:
            _judge(coding, link)
    elif any(":" in part or " " in part for part in parts):
        _add_slices(coding, links, segments)
    elif unnumbered or _holds_set_ids(links, sounds):
        _add_in_order(coding, links, sounds)
    else:
        first = min((1, 0), key=lambda first: _count_misfits(links, first, sounds))
        coding.notes.append(f"The CognateTable's indices are read as morphemes, counted from {first}.")
        _add_indices(coding, links, first, sounds)


def _judge(coding: Coding, link: Link, morpheme: int | None = None, sounds: Sounds | None = None) -> None:
    coding.judgements.append(
        Judgement(link.form_id, link.cogid, morpheme, link.alignment, link.doubtful, sounds)
    )
    coding.rows[link.id] = morpheme
    if link.proposed:
        coding.proposed[link.form_id, morpheme] = link.proposed


def _place(link: Link, first: int, sounds: dict[str, Sounds]) -> int | None:
    """The place of the row's morpheme, if the form has it when the indices start at `first`."""
    if not link.part.isdecimal() or len(link.part) > 9:
        return None
    place = int(link.part) - first
    return place if 0 <= place <= sounds[link.form_id].count(BOUNDARY) else None


def _count_misfits(links: list[Link], first: int, sounds: dict[str, Sounds]) -> int:
    return sum(_place(link, first, sounds) is None for link in links if link.part)


def _holds_set_ids(links: list[Link], sounds: dict[str, Sounds]) -> bool:
    """Real indices recur in many sets and fit their forms. These go with one set each, and do not fit."""
    pairs = {(link.part, link.cogid) for link in links if link.part}
    if len(pairs) > 1.1 * len({part for part, _ in pairs}) or len(pairs) > 1.1 * len({id for _, id in pairs}):
        return False
    return all(_count_misfits(links, first, sounds) for first in (0, 1))


def _add_indices(coding: Coding, links: list[Link], first: int, sounds: dict[str, Sounds]) -> None:
    for link in links:
        place = _place(link, first, sounds)
        if place is None and link.part:
            coding.omissions.append(Omission(link.form_id, "a judgement names a morpheme that it lacks"))
        else:
            _judge(coding, link, place)


def _add_in_order(coding: Coding, links: list[Link], sounds: dict[str, Sounds]) -> None:
    coding.notes.append(
        "The CognateTable does not number the morphemes, so a form's rows go in the order of their IDs."
    )
    by_form = defaultdict(list)
    for link in sorted(links, key=lambda link: natural_key(link.id)):
        by_form[link.form_id].append(link)
    for form_id, group in by_form.items():
        if len(group) == sounds[form_id].count(BOUNDARY) + 1:
            for place, link in enumerate(group):
                _judge(coding, link, place)
        elif len(group) == 1:
            _judge(coding, group[0])
        else:
            coding.omissions.append(Omission(form_id, MISCOUNTED))


def _add_slices(coding: Coding, links: list[Link], segments: Segments) -> None:
    """As CLDF defines them: `1:3 5` is the first three items and the fifth."""
    for link in links:
        if not link.part:
            _judge(coding, link)
        elif part := segments.cut(link.form_id, link.part.split()):
            _judge(coding, link, *part)
        else:
            coding.omissions.append(Omission(link.form_id, "a judgement names segments that it lacks"))
