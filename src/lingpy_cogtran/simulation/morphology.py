"""Give a daughter's words what real dictionaries have and proto-forms lack: affixes, compounds, doubling."""

import random
from collections.abc import Sequence

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.phonology.phonetics import is_tone, is_vowel

PROCESSES = ["prefix", "prefix", "suffix", "suffix", "compound", "compound", "doubling", "partial doubling"]
MARKING = [0, 0, 0.6, 1, 1]  # how often a dictionary writes `+` between morphemes


def add_morphology(words: Sequence[Sounds], rng: random.Random) -> list[Sounds]:
    """The words, some with one more morpheme. A language has a few processes, and a few affixes."""
    processes = rng.sample(PROCESSES, rng.randint(1, 3))
    affixes = [_get_first_syllable(rng.choice(words)) for _ in range(rng.randint(1, 5))]
    share, marking = rng.choice([0.1, 0.2, 0.35, 0.6]), rng.choice(MARKING)

    def extend(word: Sounds) -> Sounds:
        process = rng.choice(processes)
        if process == "prefix":
            first, second = rng.choice(affixes), word
        elif process == "suffix":
            first, second = word, rng.choice(affixes)
        elif process == "compound":
            first, second = rng.sample([word, rng.choice(words)], 2)
        elif process == "doubling":
            first, second = word, word
        else:
            first, second = _get_first_syllable(word), word
        return (*first, BOUNDARY, *second) if rng.random() < marking else first + second

    return [extend(word) if rng.random() < share else word for word in words]


def _get_first_syllable(word: Sounds) -> Sounds:
    """The word up to its first tone, or else up to its first vowel."""
    for ends_syllable in (is_tone, is_vowel):
        for place, sound in enumerate(word):
            if ends_syllable(sound):
                return word[: place + 1]
    return word
