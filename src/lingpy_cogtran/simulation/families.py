"""Random families for pretraining: a lexicon passed down a tree, with sound laws, loss and noise."""

import random
from collections.abc import Sequence
from itertools import chain

from lingpy_cogtran.cognates import CognateSet, Family, Sounds
from lingpy_cogtran.simulation.changes import TONES, draw_law, group_sounds

PROTO = "Proto"

ONSETS = [
    "b d g", "pʰ tʰ kʰ", "ts tsʰ dz", "tʃ dʒ ʃ", "tɕ tɕʰ dʑ ɕ", "ʈʂ ʈʂʰ ɖʐ ʂ ʐ", "ŋ", "ɲ", "r", "l",
    "w j", "w j", "h", "ʔ", "f v z", "x ɣ", "q χ", "kʷ gʷ", "ᵐb ⁿd ᵑg", "m̥ n̥ l̥", "ɓ ɗ", "pʼ tʼ kʼ",
    "ˀb ˀd ˀm ˀn", "c ɟ",
]  # fmt: skip
NUCLEI = ["e o", "e o", "ɛ ɔ", "ə", "ɨ", "y ø", "aː eː iː oː uː ɪ ʊ", "ai au", "ei ou ia ua", "ã ĩ ũ", "æ ɑ"]
CODAS = ["m n ŋ", "p t k", "ʔ", "r l s", "j w", "n"]


def draw_lexicon(size: int, rng: random.Random) -> list[Sounds]:
    """The words of a made-up language: tonal syllables, or longer roots with or without endings."""

    def draw_sounds(core: str, series: list[str], share: float) -> list[str]:
        sounds = " ".join([core, *(s for s in series if rng.random() < share)]).split()
        return [sound for sound in sounds for _ in range(rng.choice([1, 1, 2, 3, 6]))]

    onsets, nuclei = draw_sounds("p t k m n s", ONSETS, 0.35), draw_sounds("a a i u", NUCLEI, 0.35)
    codas, medials = draw_sounds("n", CODAS, 0.5), rng.sample(["j", "w", "r", "l"], rng.randint(1, 3))
    tonal = rng.random() < 0.45
    tones = rng.choice([list("¹²³⁴⁵⁶"), rng.sample(TONES, 6)])[: rng.randint(2, 6)]
    coda_rate, medial_rate = rng.choice([0, 0.2, 0.4, 0.6]), rng.choice([0, 0.1, 0.3])

    def draw_syllable() -> list[str]:
        chances = [(onsets, 0.93), (medials, medial_rate), (nuclei, 1), (codas, coda_rate), (tones, tonal)]
        return [rng.choice(sounds) for sounds, chance in chances if rng.random() < chance]

    lengths = [1] if tonal else rng.choice([[1], [1, 2], [2, 2, 3], [1, 2, 2, 3]])
    endings: list[list[str]] = [[]]
    if not tonal and rng.random() < 0.5:
        endings = [draw_syllable()[rng.randint(0, 1) :] + rng.choice([[], codas[:1]]) for _ in range(6)]
        endings += endings[:2] * 3
    return [
        (*chain.from_iterable(draw_syllable() for _ in range(rng.choice(lengths))), *rng.choice(endings))
        for _ in range(size)
    ]


def simulate_family(lexicon: Sequence[Sounds], daughters: int, rng: random.Random) -> Family:
    """The descendants of a lexicon, which stays in the family as the language `PROTO`."""
    depth, noise = rng.uniform(1, 8), rng.choice([0.01, 0.03, 0.06, 0.12])
    living = [_descend(list(lexicon), rng.uniform(0, depth), 0, rng)]
    while len(living) < daughters:
        parent = living.pop(rng.choice([0, 0, rng.randrange(len(living))]))
        living += [
            _descend(parent, rng.uniform(0.3, 1.5) * depth, noise, rng) for _ in range(rng.choice([2, 2, 3]))
        ]
    coverage = rng.uniform(0.4, 1)
    languages = {f"L{i}": (words, rng.uniform(coverage - 0.25, 1)) for i, words in enumerate(living)}
    sets = []
    for i, root in enumerate(lexicon):
        luck = rng.uniform(0.5, 1.3)
        words = {name: words[i] for name, (words, share) in languages.items() if rng.random() < share * luck}
        sets.append(CognateSet.from_sounds(str(i), {PROTO: root, **words}))
    return Family(tuple(sets), "simulated")


def _descend(words: list[Sounds], laws: float, noise: float, rng: random.Random) -> list[Sounds]:
    """One branch: regular laws, a few that spread through part of the lexicon only, and stray affixes."""
    inventory = set(chain.from_iterable(words))
    for _ in range(round(laws)):
        law = draw_law(inventory, rng)
        reach = 1 if rng.random() > 0.1 + 2 * noise else rng.random()
        words = [law.apply(word) if reach == 1 or rng.random() < reach else word for word in words]
        inventory.update(*law.changes.values())
    words = list(words)
    groups = [sorted(group) for symbol, group in group_sounds(inventory).items() if symbol in "VCT"]
    affix = rng.choice(words)[-rng.randint(1, 3) :]
    for i in rng.sample(range(len(words)), round(noise * len(words))):
        word, place = words[i], rng.randrange(len(words[i]))
        kin = next((group for group in groups if word[place] in group), word)
        options = [(*word[:place], rng.choice(kin), *word[place + 1 :])] * 4
        words[i] = rng.choice(
            [*options, word[:place] + word[place + 1 :] or word, word + affix, affix + word]
        )
    if rng.random() < 0.1 and not groups[1]:  # one ending gives way to another
        last = rng.choice(words)[-1]
        words = [word[:-1] + affix if word[-1] == last else word for word in words]
    return words
