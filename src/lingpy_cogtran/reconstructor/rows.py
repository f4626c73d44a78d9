"""A dataset or a family as the rows of a LingPy wordlist, which needs numbers for forms and sets."""

import re
from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

from lingpy_cogtran.cognates import BOUNDARY, Family, Sounds
from lingpy_cogtran.dataset import Dataset, Form
from lingpy_cogtran.phonology.sounds import clean_alignment, clean_sounds
from lingpy_cogtran.reconstructor.spelling import PLAIN, Spelling

SET_COLUMN = "cognateset_id"  # the family's own IDs
_HEADER = ("doculect", "concept", "form", "tokens", "alignment")
# LingPy takes these for other names of the columns above.
_ALIASES = ("id", "language", "taxa", "taxon", "gloss", "concepts", "ipatokens", "tokenized_counterpart")
_NUMBER = re.compile("[1-9][0-9]{0,8}")


class WordlistRows(NamedTuple):
    rows: dict[int, list]  # the header is row 0
    names: dict[str, str]  # the sets' own IDs, by their numbers


def tabulate_dataset(dataset: Dataset, ref: str) -> WordlistRows:
    """Each form that can be read, with the other columns of its row."""
    records = dataset.original.records
    cells = {
        id: {name.lower(): cell for name, cell in record.cells.items()} for id, record in records.items()
    }
    taken = {*_HEADER, *_ALIASES, ref}
    others = [name for name in dict.fromkeys(n for row in cells.values() for n in row) if name not in taken]
    numbers = _number(cognates.id for cognates in dataset.family.sets)
    rows: dict[int, list] = {0: [*_HEADER, ref, *others]}
    for id, number in _number(dataset.forms).items():
        form, own = dataset.forms[id], cells.get(id, {})
        tokens = _keep_spelling(records[id].segments if id in records else "", form)
        alignment = clean_alignment(own.get("alignment", ""))
        if clean_sounds(alignment) != form.sounds:
            alignment = tokens
        cogids = [numbers.get(cogid, 0) for cogid in form.cogids] or [0]
        rows[number] = [
            form.language,
            dataset.concepts.get(form.concept, ""),
            own.get("form") or "".join(form.sounds),
            list(tokens),
            list(alignment),
            cogids if dataset.partial else cogids[0],
            *(own.get(name, "") for name in others),
        ]
    return WordlistRows(rows, {str(number): id for id, number in numbers.items()})


def tabulate_family(family: Family, languages: Iterable[str], spelling: Spelling = PLAIN) -> WordlistRows:
    """Each word of each set. One of the `languages` that is in no set gets an empty word."""
    rows: list[list[Any]] = [[*_HEADER, "cogid", SET_COLUMN]]
    for number, cognates in enumerate(family.sets, 1):
        for word in cognates.reflexes.values():
            tokens = list(spelling.write(word.sounds) if word.language == family.ancestor else word.sounds)
            alignment = list(word.alignment or tokens)
            concept = word.concept or cognates.id
            rows.append([word.language, concept, "".join(tokens), tokens, alignment, number, cognates.id])
    rows += [[language, "", "", [], [], 0, ""] for language in sorted(set(languages) - set(family.languages))]
    names = {str(number): cognates.id for number, cognates in enumerate(family.sets, 1)}
    return WordlistRows(dict(enumerate(rows)), names)


def _keep_spelling(segments: str, form: Form) -> Sounds:
    """The segments as they were typed, if LingPy finds the same morphemes in them."""
    tokens = tuple(segments.split())
    same_morphemes = tokens.count(BOUNDARY) == form.sounds.count(BOUNDARY)
    return tokens if same_morphemes and clean_sounds(tokens) == form.sounds else form.sounds


def _number(ids: Iterable[str]) -> dict[str, int]:
    """Whole numbers keep their value, and the other IDs are numbered after them."""
    ids = list(ids)
    kept = {id: int(id) for id in ids if _NUMBER.fullmatch(id)}
    spare = count(max(kept.values(), default=0) + 1)
    return {id: kept.get(id) or next(spare) for id in ids}
