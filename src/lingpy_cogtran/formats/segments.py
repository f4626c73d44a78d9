"""The sounds of each entry: from its segments, or where a dataset has none, from LingPy's tokeniser."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.dataset import Grapheme, Omission
from lingpy_cogtran.formats.reading import Reading
from lingpy_cogtran.judgements import Entry
from lingpy_cogtran.limits import MAX_SOUNDS, check_word
from lingpy_cogtran.phonology.sounds import clean_sounds, find_unreadable

_ENCLOSED = re.compile(r"/(.*)/|\[(.*)\]")
_NOT_ONE_WORD = re.compile(r"[,;/~()\[\]{}]")  # variants, optional parts or a comment
_SAMPLE = 200


def add_segments(
    entries: list[Entry], reading: Reading
) -> tuple[list[Entry], list[str], tuple[Grapheme, ...]]:
    """The entries with the segments that they lack, and a note if any were made.

    Where only some forms lack segments none are made, as spelling would be mixed with transcription.
    """
    from_forms = not any(entry.segments for entry in entries)
    if from_forms:
        entries = [entry._replace(segments=entry.form) for entry in entries]
    words = defaultdict(list)
    for entry in entries:
        words[entry.language].append(entry.segments)
    unsplit = find_unsegmented(words, 1 if from_forms else 2)
    if not unsplit:
        return entries, [], ()
    whose = "The forms" if unsplit == set(words) else f"The forms of {', '.join(sorted(unsplit))}"
    return (
        [_tokenise(entry) if entry.language in unsplit else entry for entry in entries],
        [f"{whose} have no segments, so LingPy's tokeniser split them into sounds."],
        (),
    )


def find_unsegmented(words: Mapping[str, list[str]], longest_sound: int = 2) -> set[str]:
    """The languages whose words are not split into sounds, where most sounds have at most so many letters."""
    samples = {language: sorted(group)[:: 1 + len(group) // _SAMPLE] for language, group in words.items()}
    plain = {language for language, sample in samples.items() if _is_plain(sample, longest_sound)}
    if any(len(word.split()) > 1 for language in words if language not in plain for word in words[language]):
        return plain
    several = any(_count_letters(word) > 1 for sample in samples.values() for word in sample)
    return set(words) if plain or several else set()


def _is_plain(words: list[str], longest_sound: int) -> bool:
    """Most words that are too long for one sound have no space, or the spaces part whole words."""
    sizes = [[_count_letters(part) for part in word.split()] for word in words]
    long = [size for size in sizes if len(size) > 1 or sum(size) > 2]
    parts = [letters for size in long for letters in size]
    return 2 * sum(len(size) == 1 for size in long) > len(long) or 2 * sum(
        letters > longest_sound for letters in parts
    ) > len(parts)


@lru_cache(maxsize=1 << 14)
def _count_letters(token: str) -> int:
    """Letters and a tone number, without diacritics and without the spelling before a slash."""
    token = token.rstrip("/").rpartition("/")[2]
    letters = sum(unicodedata.category(letter) in ("Ll", "Lu", "Lo") for letter in token)
    return letters + any(map(str.isdigit, token))


def _tokenise(entry: Entry) -> Entry:
    from lingpy_cogtran.phonology.segmentation import tokenise

    enclosed = _ENCLOSED.fullmatch(entry.segments)
    form = (enclosed[1] or enclosed[2] or "") if enclosed else entry.segments
    if _NOT_ONE_WORD.search(form):
        return entry._replace(segments="", form=form, problem="it has variants or brackets, and no segments")
    return entry._replace(segments=tokenise(form))


def read_sounds(entries: list[Entry], where: str) -> tuple[dict[str, Sounds], list[Omission]]:
    """The sounds of each form that can be read, and why the others cannot."""
    readable, omissions = {}, []
    for entry in entries:
        sounds = clean_sounds(entry.segments)
        if len(sounds) > MAX_SOUNDS:
            check_word(sounds, f"Form {entry.id} in {where}")
        if problem := entry.problem or _find_problem(entry, sounds):
            omissions.append(Omission(entry.id, problem))
        else:
            readable[entry.id] = sounds
    return readable, omissions


def _find_problem(entry: Entry, sounds: Sounds) -> str | None:
    if not entry.language:
        return "it has no language"
    if not sounds or sounds == ("?",):
        return "it has no segments"
    if len(sounds) == 1 and _count_letters(sounds[0]) > 3:
        return "it is not split into sounds"
    if "<" in entry.segments and find_unreadable(sounds):
        return "a segment marks a failed transcription, such as <?>"
    return None
