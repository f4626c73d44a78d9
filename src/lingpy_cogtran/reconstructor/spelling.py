"""How a wordlist writes the target's sounds, so that a script can compare predictions with its own words."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.phonology.sounds import clean_sounds
from lingpy_cogtran.predictions import Candidate, Prediction

STAR = "*"
_BOUNDARIES = ("+", "_", "#")


@dataclass(frozen=True)
class Spelling:
    """The method works on clean sounds in NFC.

    Where the target has both `h` and `(h)`, the marked one is a sound of its own, so that the method learns
    where it stands.
    """

    written: dict[str, str] = field(default_factory=dict)  # by sound, where the two differ
    marked: dict[str, str] = field(default_factory=dict)  # the sounds of their own, by their token
    starred: bool = False  # words begin with a star
    decomposed: bool = False  # how to write a sound that the target has not had

    @classmethod
    def learn(cls, words: Sequence[Sequence[str]], other_tokens: Iterable[str]) -> Spelling:
        """From the target's words, and the tokens of the other languages."""
        starred = 2 * sum(word[0].startswith(STAR) for word in words) > len(words)
        tokens = Counter(token for word in words for token in _unstar(word, starred))
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for token, count in tokens.items():
            if sound := _get_sound(token):
                spellings[sound][_after_slash(token)] += count
        written, marked = {}, {}
        for sound, counts in spellings.items():
            varies = sound != BOUNDARY and len(set(map(_compose, counts))) > 1
            for spelling in sorted(counts, key=lambda spelling: (counts[spelling], spelling)):
                symbol = _compose(spelling) if varies else sound
                written[symbol] = spelling  # the most frequent comes last
                if symbol != sound:
                    marked[spelling] = symbol
        decomposed = any(token != _compose(token) for token in tokens) or any(
            token != _compose(token) for token in other_tokens
        )
        written = {sound: spelling for sound, spelling in written.items() if decomposed or sound != spelling}
        return cls(written, marked, starred, decomposed)

    def read(self, tokens: Sequence[str]) -> Sounds:
        """A word of the target, as the method takes it."""
        sounds, place = list(clean_sounds(tokens)), 0
        for token in _unstar(tokens, self.starred) if self.marked else ():
            for sound in clean_sounds([token]):
                place = sounds.index(sound, place) + 1
                sounds[place - 1] = self.marked.get(_after_slash(token), sound)
        return tuple(sounds)

    def write(self, sounds: Sounds, begins_word: bool = True) -> Sounds:
        form: Literal["NFC", "NFD"] = "NFD" if self.decomposed else "NFC"
        tokens = [self.written.get(sound) or unicodedata.normalize(form, sound) for sound in sounds]
        if self.starred and begins_word and tokens:
            tokens[0] = STAR + tokens[0]
        return tuple(tokens)

    def respell(self, prediction: Prediction) -> Prediction:
        if self == PLAIN:
            return prediction
        sites, begins_word = [], True
        for site in prediction.sites:
            sounds = self.write(site.sounds, begins_word)
            sites.append(
                replace(site, sounds=sounds, distribution=self._write_all(site.distribution, begins_word))
            )
            begins_word = begins_word and not sounds
        return replace(
            prediction, candidates=self._write_all(prediction.candidates, True), sites=tuple(sites)
        )

    def _write_all(self, candidates: Iterable[Candidate], begins_word: bool) -> tuple[Candidate, ...]:
        return tuple(replace(c, sounds=self.write(c.sounds, begins_word)) for c in candidates)


PLAIN = Spelling()


def _get_sound(token: str) -> str | None:
    """The one sound that a token spells, if it does."""
    if token in _BOUNDARIES:
        return BOUNDARY
    sounds = clean_sounds([token])
    spells_it = len(sounds) == 1 and sounds == clean_sounds([_after_slash(token)]) and BOUNDARY not in token
    return sounds[0] if spells_it else None


def _after_slash(token: str) -> str:
    """LingRex too answers with what stands after the slash in `á/a`."""
    return token.rpartition("/")[2]


def _compose(token: str) -> str:
    return unicodedata.normalize("NFC", token)


def _unstar(word: Sequence[str], starred: bool) -> Sequence[str]:
    return [word[0].removeprefix(STAR), *word[1:]] if starred else word
