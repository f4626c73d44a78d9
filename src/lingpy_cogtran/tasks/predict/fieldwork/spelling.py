"""Write sounds as a word to read aloud, and read a word that a fieldworker wrote down."""

import unicodedata
from collections import defaultdict
from functools import cached_property

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.formats.words.profiles import Profile, join_pieces
from lingpy_cogtran.phonology.segmentation import UNREADABLE, Habits, cut
from lingpy_cogtran.phonology.sounds import clean_sounds
from lingpy_cogtran.tasks.predict.compounds import UNKNOWN

START, END = "^", "$"  # in a profile, the edges of a word
_SIGNS = {BOUNDARY: "-", UNKNOWN[0]: "…", START: "", END: ""}


def unspace(sounds: Sounds) -> str:
    return "".join(_SIGNS.get(sound, sound) for sound in sounds)


class Speller:
    """One language's sounds and, if it has a profile, its practical spelling."""

    def __init__(self, inventory: set[str], profile: dict[str, str]) -> None:
        """The profile has the most frequent spellings first."""
        self.inventory, self.profile = inventory, profile
        self._spellings: dict[Sounds, str] = {}
        for spelling, sounds in profile.items():
            start, end = (START,) * spelling.startswith(START), (END,) * spelling.endswith(END)
            if read := clean_sounds(sounds):
                self._spellings.setdefault((*start, *read, *end), spelling.strip(START + END))
        self._longest = max(map(len, self._spellings), default=1)

    def write(self, sounds: Sounds) -> str:
        """The practical spelling, or nothing without a profile."""
        letters, rest = [], (START, *sounds, END)
        while rest and self.profile:
            size = next((n for n in range(self._longest, 1, -1) if rest[:n] in self._spellings), 1)
            letters.append(self._spellings.get(rest[:size]) or self._write_unlisted(rest[0]))
            rest = rest[size:]
        return unicodedata.normalize("NFC", "".join(letters))

    def _write_unlisted(self, sound: str) -> str:
        """By its letter and its accents, if those are listed, and else in brackets."""
        if sound in _SIGNS:
            return _SIGNS[sound]
        parts = [self._spellings.get((part,)) for part in unicodedata.normalize("NFD", sound)]
        return "".join(filter(None, parts)) if all(parts) else f"[{sound}]"

    @cached_property
    def _reader(self) -> Profile:
        return Profile(self.profile)

    def read(self, word: str) -> Sounds:
        """By the profile, unless the word is in brackets or slashes. Empty if it cannot be read."""
        in_ipa = word[0] + word[-1] in ("[]", "//")
        if self.profile and not in_ipa:
            pieces = self._reader.cut(word)
        else:
            pieces = cut(word[1:-1] if in_ipa else word, Habits(self.inventory, capitals=word[:1]))
        return (
            () if any(piece.sounds == UNREADABLE for piece in pieces) else clean_sounds(join_pieces(pieces))
        )


def make_spellers(dataset: Dataset) -> dict[str, Speller]:
    inventories: dict[str, set[str]] = defaultdict(set)
    for form in dataset.forms.values():
        inventories[form.language].update(form.sounds)
    profiles: dict[str, dict[str, str]] = defaultdict(dict)
    for grapheme in dataset.graphemes:
        if not grapheme.guessed:
            profiles[grapheme.language][grapheme.spelling] = grapheme.sounds
    return {language: Speller(inventories[language], profiles[language]) for language in dataset.languages}
