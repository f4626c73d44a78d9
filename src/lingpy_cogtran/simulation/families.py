"""Random families: a lexicon passed down a tree, with sound laws, loss and noise."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain

from lingpy_cogtran.cognates import CognateSet, Family, Sounds
from lingpy_cogtran.phonology.laws import SoundLaw
from lingpy_cogtran.phonology.laws.features import TONE
from lingpy_cogtran.phonology.laws.interpreter import Alphabet, join_words, split_words
from lingpy_cogtran.simulation.changes import TONES, draw_law, group_sounds
from lingpy_cogtran.simulation.morphology import add_morphology

PROTO = "Proto"
NOISE_LEVELS = [0.01, 0.03, 0.06, 0.12]  # the share of words that change irregularly on one branch
FAMILIES_WITH_MORPHOLOGY = 0.4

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


@dataclass(frozen=True)
class History:
    """A simulated family with all that a linguist has to find out."""

    family: Family  # the attested words of the daughters `L0`, `L1`, ..., and every word of `PROTO`
    newick: str  # the root is `PROTO`, and the other inner nodes are `N1`, `N2`, ...
    forms: dict[str, dict[str, Sounds]]  # node or daughter -> ID of the set -> the inherited form
    laws: dict[str, list[SoundLaw]]  # node or daughter -> the laws on the branch that leads to it


@dataclass
class _Node:
    words: list[Sounds]
    laws: list[SoundLaw]
    name: str = ""
    children: Sequence[_Node] = ()

    def to_newick(self) -> str:
        below = ",".join(child.to_newick() for child in self.children)
        return f"({below}){self.name}" if below else self.name


def simulate_family(
    lexicon: Sequence[Sounds], daughters: int, rng: random.Random, deepest: int = 8
) -> Family:
    """The descendants of a lexicon, which stays in the family as the language `PROTO`.

    Some changes come before the first split, since a published proto-language may be older than that.
    The branches have up to `deepest` laws on average.
    """
    depth, noise = rng.uniform(1, deepest), rng.choice(NOISE_LEVELS)
    root = _descend(list(lexicon), rng.uniform(0, depth), 0, False, rng)
    _, leaves = _grow_tree(root, daughters, depth, noise, False, rng)
    return _attest(lexicon, leaves, rng.random() < FAMILIES_WITH_MORPHOLOGY, rng)


def simulate_history(
    lexicon: Sequence[Sounds], daughters: int, rng: random.Random, regular: bool = False
) -> History:
    """A family of at least so many daughters, whose last common ancestor has this lexicon.

    With `regular`, the laws have no exceptions, and no word gains an affix.
    """
    depth, noise = rng.uniform(1, 8), rng.choice(NOISE_LEVELS)
    root = _Node(list(lexicon), [])
    inner, leaves = _grow_tree(root, max(daughters, 2), depth, noise, regular, rng)
    family = _attest(lexicon, leaves, not regular and rng.random() < FAMILIES_WITH_MORPHOLOGY, rng)
    forms = {node.name: {str(i): word for i, word in enumerate(node.words)} for node in inner + leaves}
    return History(family, root.to_newick() + ";", forms, {node.name: node.laws for node in inner + leaves})


def _grow_tree(
    root: _Node, daughters: int, depth: float, noise: float, regular: bool, rng: random.Random
) -> tuple[list[_Node], list[_Node]]:
    """Split languages until there are enough. Returns the inner nodes and the leaves."""
    inner: list[_Node] = []
    living = [root]
    while len(living) < daughters:
        parent = living.pop(rng.choice([0, 0, rng.randrange(len(living))]))
        parent.name = f"N{len(inner)}" if inner else PROTO
        parent.children = [
            _descend(parent.words, rng.uniform(0.3, 1.5) * depth, noise, regular, rng)
            for _ in range(rng.choice([2, 2, 3]))
        ]
        inner.append(parent)
        living += parent.children
    for number, leaf in enumerate(living):
        leaf.name = f"L{number}"
    return inner, living


def _attest(lexicon: Sequence[Sounds], leaves: list[_Node], morphology: bool, rng: random.Random) -> Family:
    """What dictionaries record: some of each daughter's words, in some daughters with more morphemes."""
    dictionaries = {leaf.name: leaf.words for leaf in leaves}
    if morphology:
        for leaf in rng.sample(leaves, rng.randint(1, (len(leaves) + 1) // 2)):
            dictionaries[leaf.name] = add_morphology(leaf.words, rng)
    coverage = rng.uniform(0.4, 1)
    shares = {name: rng.uniform(coverage - 0.25, 1) for name in dictionaries}
    sets = []
    for i, root in enumerate(lexicon):
        luck = rng.uniform(0.5, 1.3)
        words = {name: dictionaries[name][i] for name, share in shares.items() if rng.random() < share * luck}
        sets.append(CognateSet.from_sounds(str(i), {PROTO: root, **words}))
    return Family(tuple(sets), "simulated")


def _descend(words: list[Sounds], length: float, noise: float, regular: bool, rng: random.Random) -> _Node:
    """One branch: about `length` laws, of which a few spread through part of the lexicon only."""
    alphabet = Alphabet(words)
    text = join_words(map(alphabet.encode, words))
    laws = []
    for _ in range(round(length)):
        laws.append(draw_law(alphabet.codes, rng))
        changed = laws[-1].compile(alphabet).apply(text)
        if not regular and rng.random() < 0.1 + 2 * noise:
            reach, pairs = rng.random(), zip(split_words(changed), split_words(text), strict=True)
            changed = join_words(new if rng.random() < reach else old for new, old in pairs)
        text = changed
    words = list(map(alphabet.decode, split_words(text)))
    return _Node(words if regular else _add_noise(words, alphabet.codes, noise, rng), laws)


def _add_noise(
    words: list[Sounds], inventory: Collection[str], noise: float, rng: random.Random
) -> list[Sounds]:
    """Irregular changes and stray affixes."""
    words = list(words)
    groups = group_sounds(inventory)
    affix = rng.choice(words)[-rng.randint(1, 3) :]
    for i in rng.sample(range(len(words)), round(noise * len(words))):
        word, place = words[i], rng.randrange(len(words[i]))
        kin = next((kind for kind in groups.values() if word[place] in kind), word)
        options = [(*word[:place], rng.choice(kin), *word[place + 1 :])] * 4
        words[i] = rng.choice(
            [*options, word[:place] + word[place + 1 :] or word, word + affix, affix + word]
        )
    if rng.random() < 0.1 and not groups[TONE]:  # one ending gives way to another
        last = rng.choice(words)[-1]
        words = [word[:-1] + affix if word[-1] == last else word for word in words]
    return words
