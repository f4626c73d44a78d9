"""Find languages by what users call them, and name them in messages."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence

from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.table import fold


def match_language(dataset: Dataset, id_or_name: str) -> str | None:
    """The ID of a language, if any. An exact ID goes first, then an exact name, then either in any case."""
    wanted = unicodedata.normalize("NFC", id_or_name).strip()
    if wanted in dataset.languages:
        return wanted
    languages, folded = dataset.languages.values(), fold(wanted)
    matches = [language.id for language in languages if language.name == wanted] or [
        language.id for language in languages if folded and folded in (fold(language.id), fold(language.name))
    ]
    if len(matches) > 1:
        raise InputError(
            f"Several languages are called {wanted!r}: give one of the IDs {', '.join(matches)}."
        )
    return matches[0] if matches else None


def find_language(dataset: Dataset, id_or_name: str) -> str:
    """As `match_language`, but an unknown language is an error."""
    if found := match_language(dataset, id_or_name):
        return found
    wanted = unicodedata.normalize("NFC", id_or_name).strip()
    ids = {
        name: language.id for language in dataset.languages.values() for name in (language.name, language.id)
    }
    close = dict.fromkeys(ids[name] for name in difflib.get_close_matches(wanted, ids))
    choices = name_languages(dataset, [*close, *dataset.languages])
    raise InputError(f"There is no language {wanted!r}: choose from {choices}.")


def name_languages(dataset: Dataset, ids: Iterable[str], most: int = 20) -> str:
    """The IDs, each with the language's name where that says more."""
    names = {id: dataset.languages[id].name if id in dataset.languages else id for id in ids}
    return list_some([id if fold(id) == fold(name) else f"{id} ({name})" for id, name in names.items()], most)


def list_some(items: Sequence[str], most: int) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return " ".join(", ".join(items[:most]).split()) + rest
