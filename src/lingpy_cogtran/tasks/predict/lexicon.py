"""The words that a language has already, and which of them a prediction may be."""

from collections import defaultdict
from typing import NamedTuple

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.dataset import Dataset, Form
from lingpy_cogtran.formats.words.cells import is_no_word
from lingpy_cogtran.formats.words.faults import is_no_transcription
from lingpy_cogtran.phonology.phonetics import is_tone, sound_class
from lingpy_cogtran.phonology.sounds import split_morphemes
from lingpy_cogtran.quiet import lingpy
from lingpy_cogtran.tasks.guess import Guess

CLOSE = 0.35  # the greatest distance of a likely merge from the prediction
RELATED = 0.4  # and of a speaker's answer that is taken for its cognate
SHORTEST_HOMOPHONE = (
    4  # sounds, tones aside. Under another meaning, a shorter word may be the same by chance.
)


class Match(NamedTuple):
    """A word or a morpheme of the language that is like a prediction, but is not in the prediction's set."""

    form: Form
    sounds: Sounds
    cogid: str  # empty if it is in no set
    distance: float = 0.0


def measure_distance(word: Sounds, other: Sounds) -> float:
    """From 0 to 1: the share of the sounds that differ, where one of the same class counts half."""
    classes = [[sound_class(sound) for sound in sounds] for sounds in (word, other)]
    edits = lingpy.edit_dist(list(word), list(other)) + lingpy.edit_dist(*classes)
    return edits / (2 * max(len(word), len(other)))


class Lexicon:
    def __init__(self, dataset: Dataset) -> None:
        self.words: dict[tuple[str, str], set[Sounds]] = defaultdict(set)  # by language and concept
        self._by_concept: dict[tuple[str, str], list[Match]] = defaultdict(list)
        self._by_sounds: dict[tuple[str, Sounds], list[Match]] = defaultdict(list)
        for id in {omission.form_id for omission in dataset.omissions} - dataset.forms.keys():
            # A word that could not be read is no gap. It stands here as it was written.
            record = dataset.original.records.get(id)
            text = record and (record.segments or record.form)
            if record and text and record.concept and not (is_no_word(text) or is_no_transcription(text)):
                self.words[record.language, record.concept].add(tuple(text.split()))
        for form in dataset.forms.values():
            if form.concept:
                self.words[form.language, form.concept].add(form.sounds)
            if form.loan:
                continue
            parts = split_morphemes(form.sounds) if dataset.partial else [form.sounds]
            for sounds, cogid in zip(parts, (*form.cogids, *[""] * len(parts)), strict=False):
                match = Match(form, sounds, cogid)
                self._by_sounds[form.language, sounds].append(match)
                if form.concept:
                    self._by_concept[form.language, form.concept].append(match)

    def find_match(self, guess: Guess) -> Match | None:
        """The closest word for the set's concept, or else the very word under another meaning."""
        concept = next(iter(guess.cognates.concepts), "")
        matches = [
            match._replace(distance=measure_distance(guess.sounds, match.sounds))
            for match in self._by_concept.get((guess.language, concept), ())
        ]
        if (
            closest := min(matches, key=lambda match: match.distance, default=None)
        ) and closest.distance <= CLOSE:
            return closest
        same = self._by_sounds.get((guess.language, guess.sounds), [])
        related = [match for match in same if match.form.concept in guess.cognates.concepts]
        is_long = sum(not is_tone(sound) for sound in guess.sounds) >= SHORTEST_HOMOPHONE
        return next(iter(related or (same if is_long else ())), None)
