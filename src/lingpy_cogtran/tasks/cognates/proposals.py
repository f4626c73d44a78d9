"""Complete one coding, of words or of morphemes: keep what is judged, and propose sets for the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from lingpy_cogtran.cognates import CognateSet, Word, natural_key
from lingpy_cogtran.comparison.detection.coding import list_words
from lingpy_cogtran.comparison.detection.detector import Detection, detect
from lingpy_cogtran.comparison.detection.merges import find_merges
from lingpy_cogtran.dataset import Dataset, Place
from lingpy_cogtran.output.merge.alignments import find_own_width
from lingpy_cogtran.tasks.cognates.judged import Members, find_judgements, get_hints, get_place, list_members

NUMBER = re.compile(r"(?<!\d)\d{1,8}(?!\d)")


class Merge(NamedTuple):
    """Two sets that may be one."""

    probability: float
    first: str
    second: str


@dataclass(frozen=True)
class Proposals:
    dataset: Dataset  # with the judged and the proposed sets; `dataset.proposed` tells them apart
    confidence: dict[Place, float]  # of each proposal
    merges: list[Merge]  # the likeliest first


def propose(dataset: Dataset, other: Dataset | None, with_merges: bool) -> Proposals:
    """`other` is the coding of the other level, whose judgements guide this one."""
    words = _list_open_words(dataset)
    kept, removed = find_judgements(dataset, words)
    free_ids = _iter_free_ids(dataset)
    kept += [(next(free_ids), word) for word in removed]
    judged = {get_place(word, dataset.partial): cogid for cogid, word in reversed(kept)}
    judged_whole = {word.form_id for _, word in kept if word.morpheme is None}
    words = [w for w in words if _place(w) in judged or w.form_id not in judged_whole]

    detection = detect(words, _join_hints(words, judged, get_hints(other) if other else {}))
    names = _name_sets(detection, judged, dataset.proposed, free_ids)
    earlier = {(cogid, _place(word)): word for cogid, word in list_members(dataset)}  # with their alignments
    members, proposed, confidence = list(kept), {}, {}
    for word, label, sure in zip(detection.words, detection.labels, detection.confidence, strict=True):
        if (place := _place(word)) not in judged:
            members.append((names[label], earlier.get((names[label], place), word)))
            proposed[place], confidence[place] = names[label], round(float(sure), 2)
    moved = {word for cogid, word in kept if dataset.proposed.get(_place(word), cogid) != cogid}
    family = replace(dataset.family, sets=tuple(_iter_sets(members, moved)))
    decided = dataset.decided | {word.form_id for word in moved}
    merges = find_merges(detection) if with_merges else []
    return Proposals(
        replace(dataset, family=family, proposed=proposed, automatic=bool(proposed), decided=decided),
        confidence,
        [Merge(round(probability, 2), names[first], names[second]) for probability, first, second in merges],
    )


def _place(word: Word) -> Place:
    return word.form_id, word.morpheme


def _list_open_words(dataset: Dataset) -> list[Word]:
    """A form whose judgement could not be read is left alone, for the linguist to mend."""
    unclear = {omission.form_id for omission in dataset.omissions}
    forms = [form for form in dataset.forms.values() if form.concept and form.id not in unclear]
    return list_words(forms, dataset.partial)


def _join_hints(words: list[Word], judged: dict[Place, str], hints: Mapping[str, str]) -> dict[Word, str]:
    """Hints count only in concepts with no judgement, as the two codings' sets may disagree."""
    known = {word: f"judged {judged[_place(word)]}" for word in words if _place(word) in judged}
    begun = {word.concept for word in known}
    hinted = [word for word in words if word.form_id in hints and word.concept not in begun]
    return known | {word: f"hinted {hints[word.form_id]}" for word in hinted}


def _iter_free_ids(dataset: Dataset) -> Iterator[str]:
    """Numbers above all that the file has, even in rows that were left out."""
    ids = [cognates.id for cognates in dataset.family.sets] + list(dataset.proposed.values())
    ids += [record.judgement for record in dataset.original.records.values()]
    return map(str, count(max(map(int, NUMBER.findall(" ".join(ids))), default=0) + 1))


def _name_sets(
    detection: Detection, judged: dict[Place, str], earlier: Mapping[Place, str], free_ids: Iterator[str]
) -> dict[int, str]:
    """A set has the linguist's ID, or that of the earlier proposal that it shares most with, or a new one."""
    labels = dict(zip(map(_place, detection.words), detection.labels.tolist(), strict=True))
    names = {label: judged[place] for place, label in labels.items() if place in judged}
    taken = set(judged.values())
    overlaps = Counter((label, earlier[place]) for place, label in labels.items() if place in earlier)
    for (label, cogid), _ in overlaps.most_common():
        if label not in names and cogid not in taken:
            names[label] = cogid
            taken.add(cogid)
    for label in labels.values():
        names[label] = names.get(label) or next(free_ids)
    return names


def _iter_sets(members: Members, moved: set[Word]) -> Iterator[CognateSet]:
    """A word that the linguist has moved keeps its alignment only if that fits the new set."""
    sets = defaultdict(list)
    for cogid, word in sorted(members, key=lambda member: (member[1].language, member[1].sounds)):
        sets[cogid].append(word)
    for cogid in sorted(sets, key=natural_key):
        width = find_own_width([word for word in sets[cogid] if word not in moved])
        misfits = {word for word in sets[cogid] if word in moved and len(word.alignment or ()) != width}
        yield CognateSet(cogid, tuple(replace(w, alignment=None) if w in misfits else w for w in sets[cogid]))
