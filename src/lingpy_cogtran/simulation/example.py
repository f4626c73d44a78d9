"""The example: five made-up languages that descend from a made-up ancestor by stated laws."""

import random

from lingpy_cogtran.cognates import CognateSet, Family, Sounds, Word
from lingpy_cogtran.phonology.laws import SoundLaw, derive

EXAMPLE_PROTO = "ProtoLake"
EXAMPLE_LAWS = {
    "North": ["k > tʃ / _ i e", "p > f", "a e i o u > ∅ / m n l r s _ #"],
    "East": ["p t k > b d g / a e i o u _ a e i o u", "s > h / # _", "r > l"],
    "South": ["t > s / _ i", "e o > i u", "ŋ > n", "w > v"],
    "West": ["b d g > p t k", "l > r", "m n ŋ > ŋ / _ #", "a > ə / _ #"],
    "Island": ["k > ʔ", "s > h", "m n ŋ > ∅ / _ #", "g > ŋ", "o > a.u / _ #"],
}
CONCEPTS = """
    ant arm ash axe back bark basket bee belly bird blood boat bone bow branch bread breast brother child
    clay cloud crab day deer dog door dream dust ear earth eel egg eye fat father feather field fire fish
    flower fog foot forest friend frog fruit goose grass hair hand head heart hill honey horn house ice
    island knee knife lake leaf leg liver louse man meat milk moon mother mountain mouse mouth mud name
    neck nest net night nose oar otter path pot rain reed river road roof root rope salt sand seed shadow
    shore sister skin sky smoke snake snow spear star stick stone sun swan tail thorn thunder tongue tooth
    tree village water wave wind wing woman
"""


def example_family(seed: int = 0) -> Family:
    """One set per concept, with the proto-form and every reflex. Each seed gives another lexicon."""
    rng = random.Random(seed)
    concepts = CONCEPTS.split()
    lexicons = {EXAMPLE_PROTO: [_draw_root(rng) for _ in concepts]}
    for language, texts in EXAMPLE_LAWS.items():
        lexicons[language] = derive(lexicons[EXAMPLE_PROTO], map(SoundLaw.from_text, texts))
    sets = []
    for number, concept in enumerate(concepts, 1):
        forms = {language: lexicon[number - 1] for language, lexicon in lexicons.items()}
        words = (Word(language, form, f"{language}-{concept}", concept) for language, form in forms.items())
        sets.append(CognateSet(str(number), tuple(words)))
    return Family(tuple(sets), "example")


def _draw_root(rng: random.Random) -> Sounds:
    root: list[str] = []
    for _ in range(rng.choice([2, 2, 2, 3])):
        root += [rng.choice("ppttkkkbdgmnŋslrw"), rng.choice("aaeiiou")]
    if rng.random() < 0.3:
        root.append(rng.choice("mnŋ"))
    return tuple(root)
