"""Choose the proto-language and its daughters, and say what was read and what was left out."""

import difflib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from lingpy_cogtran.cognates import CognateSet, Family
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.table import fold


@dataclass(frozen=True)
class Selection:
    dataset: Dataset
    family: Family  # the chosen languages only, with loans set aside
    proto: str | None
    daughters: list[str]
    notes: list[str]  # what was read, chosen and left out, a sentence each


def find_language(dataset: Dataset, id_or_name: str) -> str:
    """The ID of a language. An exact ID goes first, then an exact name, then either in any case."""
    wanted = unicodedata.normalize("NFC", id_or_name).strip()
    if wanted in dataset.languages:
        return wanted
    languages = dataset.languages.values()
    matches = [language.id for language in languages if language.name == wanted] or [
        language.id
        for language in languages
        if fold(wanted) in {fold(language.id), fold(language.name)} - {""}
    ]
    if len(matches) > 1:
        raise InputError(
            f"Several languages are called {wanted!r}: give one of the IDs {', '.join(matches)}."
        )
    if matches:
        return matches[0]
    ids = {name: language.id for language in languages for name in (language.name, language.id)}
    close = dict.fromkeys(ids[name] for name in difflib.get_close_matches(wanted, ids))
    raise InputError(
        f"There is no language {wanted!r}: choose from {_name(dataset, [*close, *dataset.languages])}."
    )


def select(
    dataset: Dataset,
    proto: str | None = None,
    languages: Iterable[str] = (),
    exclude: Iterable[str] = (),
    loans: bool = False,
    one_proto: bool = True,
) -> Selection:
    """Without `one_proto`, several marked proto-languages are no error, and those not named are left out."""
    wanted = {find_language(dataset, name) for name in languages}
    excluded = {find_language(dataset, name) for name in exclude}
    attested = {form.language for form in dataset.forms.values()}
    if len(attested) < 2:
        raise InputError(
            f"{dataset.path} has words of one language only, {_name(dataset, attested)}: "
            "comparison needs at least two related languages."
        )
    marked = [id for id in sorted(attested - excluded) if dataset.languages[id].proto]
    if not marked:  # one that has no forms yet
        marked = [id for id, language in dataset.languages.items() if language.proto and id not in excluded]
    notes = _describe_reading(dataset)
    if proto is None:
        proto = _choose_proto(dataset, [id for id in marked if id in wanted] or marked, one_proto, notes)
    else:
        proto = find_language(dataset, proto)
        if proto in excluded:
            raise InputError(f"{_name(dataset, [proto])} is the proto-language: take it out of --exclude.")
        notes.append(f"The proto-language is {_name(dataset, [proto])}.")
    others = [id for id in marked if id != proto and id not in wanted]
    candidates = (wanted or attested) - excluded - {proto}
    if not wanted and candidates <= set(others) and proto:
        notes.append("The dataset has only proto-languages, so the others serve as the daughters.")
    elif not wanted and candidates <= set(others):
        notes.append("The dataset has only proto-languages, so they are compared with each other.")
    elif others:
        candidates -= set(others)
        notes.append(f"Proto-languages left out: {_name(dataset, others)}.")
    family = _restrict(dataset.family, candidates | {proto}, loans, notes)
    daughters = [id for id in family.languages if id != proto]
    if not daughters or not _count_shared(family.sets):
        raise InputError(
            f"No cognate set of {dataset.path} has words of two of the chosen languages: "
            "choose more languages, or check the cognate judgements (--coding detect finds them anew)."
        )
    if unused := sorted(candidates - set(daughters)):
        notes.append(f"Languages left out, as they have no usable word in a set: {_name(dataset, unused)}.")
    notes += _describe_choice(dataset, family, proto, daughters)
    if proto is None and not marked and one_proto:
        notes.append(
            "No language is marked as a proto-language, so no proto-form is learned from. If an ancestor is "
            f"in the data, name it with --proto LANGUAGE. The languages: {_name(dataset, daughters, 60)}."
        )
    return Selection(dataset, replace(family, ancestor=proto), proto, daughters, notes)


def _choose_proto(dataset: Dataset, marked: list[str], one_proto: bool, notes: list[str]) -> str | None:
    if len(marked) == 1:
        notes.append(f"The proto-language is {_name(dataset, marked)}, the one that is marked as such.")
        return marked[0]
    if marked and one_proto:
        raise InputError(
            f"There are {len(marked)} proto-languages, {_name(dataset, marked, 60)}: choose one with --proto."
        )
    return None


def _restrict(family: Family, languages: Collection[str | None], loans: bool, notes: list[str]) -> Family:
    dropped = set(family.languages).difference(languages)
    sets = [s for s in (s.without(dropped) if dropped else s for s in family.sets) if s.words]
    count = len({word.form_id for s in sets for word in s.words if word.loan})
    if count and loans:
        notes.append(f"Forms marked as loans, and used as evidence: {count:,}.")
    elif count:
        inherited = [_set_loans_aside(s) for s in sets]
        if _count_shared(inherited):
            sets = inherited
            notes.append(f"Forms marked as loans, and so no evidence (--loans uses them): {count:,}.")
        else:
            notes.append(
                f"Warning: without the {count:,} forms marked as loans no set has two languages, "
                "so the loans are used as evidence."
            )
    return replace(family, sets=tuple(sets))


def _set_loans_aside(cognates: CognateSet) -> CognateSet:
    loans = tuple(word for word in cognates.words if word.loan)
    if not loans:
        return cognates
    return CognateSet(cognates.id, tuple(w for w in cognates.words if not w.loan), cognates.set_aside + loans)


def _count_shared(sets: Sequence[CognateSet]) -> int:
    return sum(len({word.language for word in cognates.words}) > 1 for cognates in sets)


def _describe_reading(dataset: Dataset) -> list[str]:
    sets = dataset.family.sets
    kind = ("automatic " if dataset.automatic else "") + ("partial" if dataset.partial else "whole-word")
    languages = {form.language for form in dataset.forms.values()}
    notes = [
        f"Read {dataset.family.name}: {len(languages):,} languages, {len(dataset.forms):,} forms, "
        f"{len(sets):,} cognate sets ({_count_shared(sets):,} in two or more languages).",
        f"The sets are {kind} cognates, from {dataset.coding}.",
        *dataset.notes,
    ]
    reasons = defaultdict(list)
    for omission in dataset.omissions:
        reasons[omission.reason].append(omission.form_id)
    for reason, ids in sorted(reasons.items()):
        forms = "1 form, as" if len(ids) == 1 else f"{len(ids):,} forms, each as"
        notes.append(f"Left out {forms} {reason}: {_list(ids, 5)}.")
    return notes


def _describe_choice(dataset: Dataset, family: Family, proto: str | None, daughters: list[str]) -> list[str]:
    notes = [f"{'Daughters' if proto else 'Languages'} in use: {len(daughters):,}."]
    if proto:
        shared = _count_shared([s for s in family.sets if any(word.language == proto for word in s.words)])
        notes.append(
            f"Sets with a proto-form and a daughter's word: {shared:,}."
            if shared
            else f"Warning: {_name(dataset, [proto])} shares no cognate set with a daughter, "
            "so no proto-form is learned from."
        )
    if doubts := sum(word.doubtful for cognates in family.sets for word in cognates.words):
        notes.append(f"Doubtful judgements, which count as evidence: {doubts:,}.")
    families = Counter(dataset.languages[id].family for id in daughters if dataset.languages[id].family)
    if len(families) > 1:
        counts = [f"{name} ({count})" for name, count in families.most_common()]
        notes.append(
            f"Warning: the languages belong to {len(families)} families, {_list(counts, 10)}. "
            "Choose related ones with --languages or --exclude."
        )
    return notes


def _name(dataset: Dataset, ids: Iterable[str], most: int = 20) -> str:
    languages = [dataset.languages[id] for id in dict.fromkeys(ids)]
    return _list([x.id if fold(x.id) == fold(x.name) else f"{x.id} ({x.name})" for x in languages], most)


def _list(items: Sequence[str], most: int) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return " ".join(", ".join(items[:most]).split()) + rest
