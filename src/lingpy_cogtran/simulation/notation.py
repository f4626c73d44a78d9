"""Write a language as another linguist might, so that no habit of transcription is taken for granted."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.phonology.laws import SoundLaw, derive
from lingpy_cogtran.phonology.phonetics import is_tone, is_vowel
from lingpy_cogtran.simulation.changes import TONES, draw_law

_MARKS = ["ː", "\u0303", "\u0330", "\u0324", "\u0320", "\u0325", "ʲ", "ʷ", "ˀ", "ʰ", "\u031a", "\u02de", "ʼ"]
_GLIDES = {"j": "i\u032f", "w": "u\u032f"}
# Environments that reach past the next sound: the place of the syllable, its shape, and harmony.
_WIDE = [
    SoundLaw.from_text(f"a > a / {environment}")
    for environment in [
        "# C₀ _", "V C₀ _", "_ C₀ #", "_ C₀ V", "V C₀ _ C₀ V", "_ C₀ V C₀ #", "_ C V C₀ #", "_ C₀ V C₀ V",
        "_ C V", "_ C {C #}", "V[+front] C₀ _", "V[+round] C₀ _", "_ C₀ V[+high]", "# C[+voice] … _",
        "C[+labial] _", "C[+coronal] _ N", "C[+dorsal] _ #", "N … _", "_ … N",
    ]
]  # fmt: skip
WIDE_LAWS = 0.4  # the share of unconditioned laws that get such an environment


def respell(words: Sequence[Sounds], rng: random.Random) -> list[Sounds]:
    """The words after a few regular changes, of sound or of notation."""
    inventory = sorted(set(chain.from_iterable(words)))
    if laws := [_widen(draw_law(inventory, rng), rng) for _ in range(rng.choice([0, 1, 2, 4, 8]))]:
        words = derive(words, laws)
    spellings = {tone: rng.choice(TONES) for tone in filter(is_tone, inventory)} if rng.random() < 0.4 else {}
    if rng.random() < 0.15:  # the tones are categories, with letters for names
        spellings = {tone: chr(rng.randrange(0x430, 0x450)) for tone in filter(is_tone, inventory)}
    for sound in rng.sample(inventory, min(len(inventory), rng.choice([0, 0, 0, 1, 1, 3, 3, 10]))):
        if sound.isalpha():
            spellings[sound] = rng.choice(
                [sound + rng.choice(_MARKS), sound.upper(), chr(rng.randrange(0x430, 0x450))]
            )
    words = [tuple(spellings.get(sound, sound) for sound in word) for word in words]
    return list(map(_join_diphthongs, words) if rng.random() < 0.15 else words)


def _widen(law: SoundLaw, rng: random.Random) -> SoundLaw:
    if law.left or law.right or rng.random() >= WIDE_LAWS:
        return law
    wide = rng.choice(_WIDE)
    return replace(law, left=wide.left, right=wide.right)


def _join_diphthongs(word: Sounds) -> Sounds:
    joined = [word[0]]
    for sound in word[1:]:
        last = joined[-1]
        if (is_vowel(last) and (is_vowel(sound) or sound in _GLIDES)) or (
            last in _GLIDES and is_vowel(sound) and len(joined) > 1
        ):
            joined[-1] = _GLIDES.get(last, last) + _GLIDES.get(sound, sound)
        else:
            joined.append(sound)
    return tuple(joined)
