"""The search for laws, on made-up words whose laws are known."""

import random

import pytest

from lingpy_cogtran.cognates import CognateSet, Family
from lingpy_cogtran.comparison.laws.breaches import find_broken_laws
from lingpy_cogtran.comparison.laws.evidence import gather_evidence
from lingpy_cogtran.comparison.laws.phonology import Phonology, learn_laws
from lingpy_cogtran.comparison.laws.subgroups import share_laws
from lingpy_cogtran.formats.newick import parse_newick
from lingpy_cogtran.phonology.laws import SoundLaw, derive


def read(*texts):
    return [SoundLaw.from_text(text) for text in texts]


def draw_words(count, seed=0, tones=False, stress=False):
    rng = random.Random(seed)

    def draw_syllable(mark=""):
        coda = rng.choice(["", "", "", "n", "s", "k", "i"])
        return f"{rng.choice('ptkbdgmnsr')} {mark}{rng.choice('aaeiou')} {coda}".split()

    words = []
    for _ in range(count):
        if tones:
            words.append((*draw_syllable(), rng.choice("¹²")))
        else:
            marks = rng.sample(["ˈ" * stress, "", ""], 3)[: 3 if stress else rng.choice([2, 3])]
            words.append(tuple(sound for mark in marks for sound in draw_syllable(mark)))
    return words


def make_pairs(protos, laws):
    return dict(enumerate(zip(protos, derive(protos, laws), strict=True)))


@pytest.mark.parametrize(
    "texts, kind",
    [
        (["p t k > b d g / V _ V"], {}),
        (["k > ʔ", "t > k"], {}),
        (["t > s / _ i", "e > i"], {}),
        (["V > ∅ / C _ #", "b d g > p t k / _ #"], {}),
        (["∅ > e / # _ r"], {}),
        (["a.i > e"], {}),
        (["s.k > k.s"], {}),
        (["a > e / _ C₀ i"], {}),
        (["a > o / u C₀ _"], {}),
        (["p t > t p"], {}),
        (["e > ∅ / V[+stress] C _"], {"stress": True}),
        (["¹ ² > ¹¹ ³¹ / # C[+voice] … _", "b d g > p t k"], {"tones": True}),
        (["¹ ² > ⁵ / k _", "k > ∅ / _ #"], {"tones": True}),
    ],
)
def test_the_laws_found_derive_new_words_as_the_true_ones_do(texts, kind):
    true, protos, new = read(*texts), draw_words(400, **kind), draw_words(100, 1, **kind)
    found = read(*map(str, learn_laws(list(make_pairs(protos, true).values()))))
    assert derive(new, found) == derive(new, true) != new
    assert len(found) <= len(true)


def test_stray_changes_make_no_law_and_the_order_of_words_has_no_say():
    rng, protos = random.Random(0), draw_words(150)
    pairs = list(make_pairs(protos, read("p t k > b d g / V _ V", "s > h")).values())
    for number in range(0, 150, 5):
        proto, word = pairs[number]
        place = rng.randrange(len(word))
        pairs[number] = proto, (*word[:place], rng.choice("ptkmnlrwjaeiou"), *word[place + 1 :])
    laws = learn_laws(pairs)
    assert sorted(map(str, laws)) == ["p t k > b d g / V _ V", "s > h"]
    assert learn_laws(pairs[::-1]) == laws


def test_a_long_list_of_changes_is_worded_by_its_features():
    protos = derive(draw_words(200), read("V > [+long] / _ C V", "aː > ɛː / p t k _"))
    laws = read("uː > o", "V > [-long]")
    assert learn_laws(list(make_pairs(protos, laws).values())) == laws


def test_a_change_at_the_edge_of_morphemes_is_told_from_one_at_the_edge_of_words():
    stems = draw_words(160)
    protos = [(*first, "+", *second) for first, second in zip(stems[::2], stems[1::2], strict=True)]
    for text in ["n > ∅ / _ +", "n > ∅ / _ #"]:
        assert learn_laws(list(make_pairs(protos, read(text)).values())) == read(text)


@pytest.mark.parametrize(
    "first, second, relation",
    [
        ("e > i", "t > s / _ i", "feeding"),
        ("i > e", "t > s / _ i", "bleeding"),
        ("k > ʔ", "t > k", "counterfeeding"),
        ("t > s / _ i", "i > ∅ / C _", "counterbleeding"),
        ("p > f", "t > k", None),
    ],
)
def test_the_words_fix_an_order_only_where_laws_interact(first, second, relation):
    laws = read(first, "m > w", second)
    evidence = gather_evidence(Phonology.flat({"A": laws}), {"A": make_pairs(draw_words(100), laws)})
    assert {id: why.relation for id, why in evidence["A", 1].precedes.items()} == (
        {("A", 3): relation} if relation else {}
    )
    assert not evidence["A", 2].precedes and not evidence["A", 2].follows


def test_a_word_counts_for_or_against_the_law_whose_result_it_shows_or_lacks():
    words = [("t a", "k o"), ("t a p", "k a p"), ("t i", "t i"), ("t u", "s u"), ("p i", "p i"), ("i t", "i")]
    pairs = {id: (tuple(proto.split()), tuple(word.split())) for id, (proto, word) in enumerate(words)}
    evidence = gather_evidence(
        Phonology.flat({"A": read("t > k", "a > o", "C[-labial] > ∅ / _ #")}), {"A": pairs}
    )
    assert evidence["A", 1].support == [("A", 0), ("A", 1)]
    assert evidence["A", 1].exceptions == [("A", 2), ("A", 3)]
    assert (evidence["A", 2].support, evidence["A", 2].exceptions) == ([("A", 0)], [("A", 1)])


def test_a_shared_change_stands_once_and_one_that_must_come_later_stays_with_each_daughter():
    own = {
        "A": read("s > h", "k > ʔ", "t > k", "p b > f v"),
        "B": read("p > f", "t > k", "s > h"),
        "C": read("s > h", "r > l"),
        "D": read("r > l", "s > h", "p > f"),
    }
    pairs = {daughter: make_pairs(draw_words(60), laws) for daughter, laws in own.items()}
    phonology = share_laws(own, pairs, parse_newick("((A,B)AB,(C,D)CD)Root;", "test"))
    assert {branch: list(map(str, laws)) for branch, laws in phonology.branches.items()} == {
        "Root": ["s > h"],
        "AB": ["p > f"],
        "A": ["k > ʔ", "t > k", "b > v"],
        "B": ["t > k"],
        "CD": ["r > l"],
        "C": [],
        "D": ["p > f"],
    }


def test_a_suspect_word_is_told_which_law_it_breaks():
    pairs = list(make_pairs(draw_words(60), read("t > k")).values())
    pairs += [(tuple("tama"), tuple("tama")), (tuple("mina"), tuple("mira")), (tuple("tupa"), tuple("kupa"))]
    sets = [CognateSet.from_sounds(str(i), {"P": proto, "A": word}) for i, (proto, word) in enumerate(pairs)]
    loan, slip, regular = [(cognates.id, cognates.reflexes["A"]) for cognates in sets[-3:]]
    found = find_broken_laws(Family(tuple(sets)), "P", [loan, slip, regular])
    following = sum("t" in proto for proto, _ in pairs) - 1
    assert found == {
        loan: f"t > k (words that follow it: {following})",
        slip: "none, but the laws give m i n a",
    }
    assert find_broken_laws(Family(tuple(sets)), None, [loan]) == {}
