"""More families to pretrain on than the real ones: simulated, or respelled."""

import math
import random

from lingpy_cogtran.cognates import CognateSet, Sounds, Word
from lingpy_cogtran.learning.corpus import LONGEST_WORD, Source
from lingpy_cogtran.simulation.families import PROTO, draw_lexicon, simulate_family
from lingpy_cogtran.simulation.notation import respell

LEXICON_SIZES = 150, 1500
REAL_LEXICONS = 0.4  # the share of simulated families that descend from a real language
DERIVED_LEXICONS = 0.25  # the share whose words are built from recurring parts
RESPELLED_LANGUAGES = 0.6
DEPTHS = 8, 16, 30  # the most laws on a branch


def draw_size(low: float, high: float, rng: random.Random) -> int:
    """Each order of magnitude is as likely as any other."""
    return round(math.exp(rng.uniform(math.log(low), math.log(high))))


def respell_sets(sets: list[CognateSet], languages: list[str], rng: random.Random) -> list[CognateSet]:
    """Some of the languages after random sound laws, or in another notation."""
    new = {}
    for language in languages:
        words = [word.sounds for cognates in sets for word in cognates.words if word.language == language]
        new[language] = iter(respell(words, rng) if words and rng.random() < RESPELLED_LANGUAGES else words)
    return [CognateSet(s.id, tuple(Word(w.language, next(new[w.language])) for w in s.words)) for s in sets]


def simulate(source: Source, rng: random.Random) -> Source:
    """A made-up family, descended from a made-up language or from one of the source's."""
    size = draw_size(*LEXICON_SIZES, rng)
    language, sets = rng.choice(list(source.sets_by_language.items()))
    if len(sets) >= 100 and rng.random() < REAL_LEXICONS:
        lexicon = [cognates.reflexes[language].sounds for cognates in rng.sample(sets, min(size, len(sets)))]
    else:
        lexicon = draw_lexicon(size, rng)
    if rng.random() < DERIVED_LEXICONS:
        lexicon = _derive_words(lexicon, size, rng)
    return Source(simulate_family(lexicon, rng.randint(2, 11), rng, rng.choice(DEPTHS)), frozenset([PROTO]))


def _derive_words(words: list[Sounds], size: int, rng: random.Random) -> list[Sounds]:
    """As in a large dictionary, each stem recurs with several prefixes, suffixes and endings."""

    def draw_affixes(count: int, longest: int, at_end: bool, share: float) -> list[Sounds]:
        """One for each word, or none. The first few are the commonest."""
        cuts = [(rng.choice(words), rng.randint(1, longest)) for _ in range(count)]
        affixes = [word[-length:] if at_end else word[:length] for word, length in cuts]
        drawn = rng.choices(affixes, [1 / rank for rank in range(1, count + 1)], k=size)
        return [affix if rng.random() < share else () for affix in drawn]

    stems = [word[: rng.randint(3, 5)] for word in words[: size // rng.randint(2, 4)]]
    parts = zip(
        draw_affixes(10, 3, False, rng.uniform(0, 0.6)),
        rng.choices(stems, k=size),
        draw_affixes(12, 4, True, rng.uniform(0, 0.7)),
        draw_affixes(6, 3, True, rng.choice([0, 0.9, 1])),
        strict=True,
    )
    return list(dict.fromkeys(sum(word, ())[:LONGEST_WORD] for word in parts))
