"""Make real wordlists harder, since few of those to learn from are deep families or full of compounds."""

import random
from collections import Counter, defaultdict
from dataclasses import replace

from benchmarks.detection.scores import Judgements
from lingpy_cogtran.cognates import BOUNDARY, Sounds, Word
from lingpy_cogtran.phonology.phonetics import is_tone, sound_class

TONES = ("⁵⁵", "³³", "²¹", "³⁵")


def age(judgements: Judgements, rng: random.Random) -> Judgements:
    """The same sets after more time: each language has changed its sounds regularly, and added affixes."""
    counts = Counter(sound for word in judgements for sound in _get_sounds(word))
    inventory = sorted(sound for sound, count in counts.items() if count >= 5)
    rate, longest, tonal = rng.uniform(0.1, 0.5), rng.choice([None, None, 2, 3, 4]), rng.random() < 0.3
    aged = {}
    for words in _group_by_language(judgements).values():
        history = _History(rng, inventory, rate)
        prefixes, suffixes = (
            [_get_sounds(w)[: rng.randint(1, 3)] for w in rng.choices(words, k=3)] for _ in "ps"
        )
        prefixed, suffixed = rng.choice([0, rng.uniform(0, 0.4)]), rng.choice([0, rng.uniform(0, 0.5)])
        for word in words:
            stem = _get_sounds(word)[:longest]
            sounds = history.derive(stem)
            if tonal and not any(map(is_tone, stem)):
                sounds += (history.get_tone(stem[0]),)
            if rng.random() < prefixed:
                sounds = rng.choice(prefixes) + sounds
            if rng.random() < suffixed:
                sounds += rng.choice(suffixes)
            aged[replace(word, sounds=sounds)] = judgements[word]
    return aged


class _History:
    """One language's changes, each drawn when it is first needed. An empty reflex is a loss."""

    def __init__(self, rng: random.Random, inventory: list[str], rate: float) -> None:
        self.rng, self.inventory, self.rate = rng, inventory, rate
        self.usual: dict[str, str] = {}
        self.by_position: dict[tuple[str, bool, bool], str] = {}
        self.tones: dict[str, str] = {}

    def derive(self, sounds: Sounds) -> Sounds:
        reflexes = (self._get_reflex(sound, i == 0, i == len(sounds) - 1) for i, sound in enumerate(sounds))
        return tuple(filter(None, reflexes)) or sounds

    def get_tone(self, initial: str) -> str:
        return self.tones.setdefault(sound_class(initial, "dolgo"), self.rng.choice(TONES))

    def _get_reflex(self, sound: str, initial: bool, final: bool) -> str:
        if (sound, initial, final) not in self.by_position:
            reflex = self.usual.setdefault(sound, self._change(sound))
            if final and self.rng.random() < self.rate / 2:
                reflex = ""
            elif self.rng.random() < 0.3:
                reflex = self._change(sound)
            self.by_position[sound, initial, final] = reflex
        return self.by_position[sound, initial, final]

    def _change(self, sound: str) -> str:
        if self.rng.random() > self.rate:
            return sound
        if self.rng.random() < 0.15:
            return ""
        model = "dolgo" if self.rng.random() < 0.6 else "art"
        alike = [other for other in self.inventory if sound_class(other, model) == sound_class(sound, model)]
        return self.rng.choice(alike or [sound])


def add_strangers(judgements: Judgements, rng: random.Random) -> Judgements:
    """Some words give way to other words of their language, and are then cognate with none."""
    rate, by_language = rng.uniform(0, 0.12), _group_by_language(judgements)
    changed = {}
    for number, (word, cogid) in enumerate(judgements.items()):
        other = rng.choice(by_language[word.language])
        if other.concept != word.concept and rng.random() < rate:
            word, cogid = replace(word, sounds=other.sounds), f"stranger {number}"
        changed[word] = cogid
    return changed


def add_compounds(judgements: Judgements, rng: random.Random) -> Judgements:
    """Partial cognates: some words are joined with their language's words for one or two other concepts."""
    concepts = sorted({word.concept for word in judgements})
    words = {(word.concept, word.language): word for word in judgements}
    rate = rng.uniform(0.1, 0.6)
    partners = {c: [(rng.choice(concepts), rng.choice([rate, rate / 3])) for _ in range(2)] for c in concepts}
    compounds = {}
    for word in judgements:
        parts = [word]
        for side, (concept, chance) in enumerate(partners[word.concept]):
            if (other := words.get((concept, word.language))) and rng.random() < chance:
                in_front = side if rng.random() < 0.85 else not side
                parts = [other, *parts] if in_front else [*parts, other]
        for place, part in enumerate(parts):
            compounds[replace(word, sounds=_get_sounds(part), morpheme=place)] = judgements[part]
    return compounds


def _group_by_language(judgements: Judgements) -> dict[str, list[Word]]:
    groups = defaultdict(list)
    for word in judgements:
        groups[word.language].append(word)
    return groups


def _get_sounds(word: Word) -> Sounds:
    return tuple(sound for sound in word.sounds if sound != BOUNDARY)
