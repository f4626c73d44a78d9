"""Write a wordlist for LingPy and EDICTOR, with the computed forms aligned in their sets."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lingpy_cogtran.cognates import Sounds, Word
from lingpy_cogtran.dataset import Dataset, Form
from lingpy_cogtran.output.computed import ComputedForms, spell_fuzzy, spell_quintiles
from lingpy_cogtran.output.tsv import format_cell
from lingpy_cogtran.phonology.sounds import split_morphemes

HEADER = (
    "ID DOCULECT CONCEPT IPA FORM TOKENS COGID ALIGNMENT COMPUTED PROBABILITY QUINTILES FUZZY LOAN DOUBT "
    "AUTOMATIC SOURCE_FORM SOURCE_SET NOTE"
)
INTEGER = re.compile(r"[1-9][0-9]{0,8}")
# An alignment may begin with a gap, and LingPy must read it as it is. Without these signs it can run nothing.
HARMLESS_GAP = re.compile(r"-[^(!=@|\[]*")
Row = dict[str, object]


class _Part(NamedTuple):
    """A morpheme or a whole form, in a set or in none."""

    cogid: str
    sounds: Sounds
    alignment: Sounds
    doubtful: bool = False


def write_wordlist(path: Path, dataset: Dataset, computed: ComputedForms) -> None:
    """Both tools need whole numbers as IDs. The dataset's own stand in the SOURCE columns."""
    numbers = _number(cognates.id for cognates in computed.family.sets) | {"": 0}
    rows = [
        {
            **row,
            "TOKENS": " + ".join(" ".join(part.sounds) for part in parts),
            # LingPy looks for the one, LingRex for the other.
            **dict.fromkeys(["IPA", "FORM"], "+".join("".join(part.sounds) for part in parts)),
            "COGID": " ".join(str(numbers[part.cogid]) for part in parts),
            "ALIGNMENT": " + ".join(" ".join(part.alignment) for part in parts),
            "DOUBT": int(any(part.doubtful for part in parts)),
            "AUTOMATIC": int(dataset.automatic),
            "SOURCE_SET": " ".join(part.cogid or "0" for part in parts),
        }
        for row, parts in (*_iter_curated(dataset, computed), *_iter_computed(dataset, computed))
    ]
    ids = _number_rows([str(row.get("SOURCE_FORM", "")) for row in rows])
    header = HEADER.split()
    with path.open("w", encoding="utf-8", newline="\n") as file:  # LingPy knows no quoting
        print(*(name + "S" * (name == "COGID" and dataset.partial) for name in header), sep="\t", file=file)
        for id, row in zip(ids, rows, strict=True):
            print(id, *(_format(name, row.get(name)) for name in header[1:]), sep="\t", file=file)


def _format(name: str, value: object) -> str:
    if name == "ALIGNMENT" and HARMLESS_GAP.fullmatch(str(value)):
        return str(value)
    cell = format_cell(value)
    return '"{}"'.format(cell.replace('"', '""')) if cell.startswith('"') else cell


def _number(ids: Iterable[str]) -> dict[str, int]:
    ids = list(ids)
    return dict(zip(ids, _number_rows(ids), strict=True))


def _number_rows(ids: list[str]) -> list[int]:
    """Whole numbers keep their value, once; all else is numbered after them."""
    unused = set(filter(INTEGER.fullmatch, ids))
    last, numbers = max(map(int, unused), default=0), []
    for id in ids:
        last += id not in unused
        numbers.append(int(id) if id in unused else last)
        unused.discard(id)
    return numbers


def _iter_curated(dataset: Dataset, computed: ComputedForms) -> Iterator[tuple[Row, list[_Part]]]:
    members: dict[str, list[tuple[Word, _Part]]] = defaultdict(list)
    for cognates in computed.family.sets:
        rows = dict(computed.alignments[cognates.id].rows) if cognates.id in computed.alignments else {}
        for word in cognates.members:
            part = _Part(cognates.id, word.sounds, rows.get(word, word.sounds), word.doubtful)
            members[word.form_id].append((word, part))
    languages = {word.language for group in members.values() for word, _ in group}
    for form in dataset.forms.values():
        if form.language in languages:
            concept = dataset.concepts.get(form.concept, "")
            row = {"DOCULECT": form.language, "CONCEPT": concept, "SOURCE_FORM": form.id}
            for parts in _divide(form, members[form.id], dataset.partial):
                yield {**row, "COMPUTED": 0, "LOAN": int(form.loan)}, parts


def _divide(form: Form, members: list[tuple[Word, _Part]], partial: bool) -> list[list[_Part]]:
    """The form's rows: one, and one more for each judgement that has no room in it."""
    first = [
        _Part("", sounds, sounds) for sounds in (split_morphemes(form.sounds) if partial else [form.sounds])
    ]
    more = []
    for word, part in members:
        place = word.morpheme or 0
        if not first[place].cogid and first[place].sounds == word.sounds:
            first[place] = part
        else:
            more.append(_split(part) if partial else [part])
    return [first, *more]


def _split(part: _Part) -> list[_Part]:
    """Among partial cognates each morpheme needs an ID, so the first stands for a judgement on several."""
    first, *rest = split_morphemes(part.sounds)
    if not rest:
        return [part]
    return [_Part(part.cogid, first, first, part.doubtful), *(_Part("", sounds, sounds) for sounds in rest)]


def _iter_computed(dataset: Dataset, computed: ComputedForms) -> Iterator[tuple[Row, list[_Part]]]:
    for cognates in computed.family.sets:
        if (aligned := computed.alignments.get(cognates.id)) and (prediction := aligned.prediction).sounds:
            row = {
                "DOCULECT": f"{computed.language}-computed",
                "CONCEPT": dataset.concepts.get(next(iter(cognates.concepts), ""), ""),
                "COMPUTED": 1,
                "LOAN": 0,
                "PROBABILITY": prediction.probability,
                "QUINTILES": spell_quintiles(prediction),
                "FUZZY": spell_fuzzy(prediction),
                "NOTE": "; ".join(["computed", *computed.marks[cognates.id]]),
            }
            part = _Part(cognates.id, prediction.sounds, aligned.predicted)
            yield row, _split(part) if dataset.partial else [part]
