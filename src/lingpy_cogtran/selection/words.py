"""Choose the words that serve as evidence."""

from collections.abc import Collection
from dataclasses import replace

from lingpy_cogtran.cognates import CognateSet, Family
from lingpy_cogtran.selection.notes import count_shared


def keep_languages(family: Family, languages: Collection[str | None]) -> Family:
    dropped = {word.language for s in family.sets for word in s.members}.difference(languages)
    if not dropped:
        return family
    sets = (cognates.without(dropped) for cognates in family.sets)
    return replace(family, sets=tuple(s for s in sets if s.members))


def handle_loans(family: Family, loans: bool, notes: list[str]) -> Family:
    """The family with its loans set aside, unless they are wanted or nothing else is left."""
    sets = list(family.sets)
    count = len({word.form_id for s in sets for word in s.words if word.loan})
    if count and loans:
        notes.append(f"Forms marked as loans, and used as evidence: {count:,}.")
    elif count:
        inherited = [set_loans_aside(s) for s in sets]
        if count_shared(inherited):
            sets = inherited
            notes.append(f"Forms marked as loans, and so no evidence (--loans uses them): {count:,}.")
        else:
            notes.append(
                f"Warning: without the {count:,} forms marked as loans no set has two languages, "
                "so the loans are used as evidence."
            )
    return replace(family, sets=tuple(sets))


def set_loans_aside(cognates: CognateSet) -> CognateSet:
    loans = tuple(word for word in cognates.words if word.loan)
    if not loans:
        return cognates
    inherited = tuple(word for word in cognates.words if not word.loan)
    return replace(cognates, words=inherited, set_aside=cognates.set_aside + loans)
