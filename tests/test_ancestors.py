"""The comparative method with few proto-forms or none, on made-up families whose history is known."""

import random
import re

import numpy as np
import pytest

from lingpy_cogtran.cognates import CognateSet, Family, Query, Word, without_gaps
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.comparison.ancestors.nodes import reconstruct_node, reconstruct_nodes
from lingpy_cogtran.comparison.ancestors.stems import trim_affixes
from lingpy_cogtran.comparison.ancestors.system.conditioning import measure_joint_conditioning
from lingpy_cogtran.comparison.ancestors.system.regularity import _weigh_shapes
from lingpy_cogtran.comparison.ancestors.system.tone_names import _choose_names
from lingpy_cogtran.comparison.ancestors.witnesses import Witness, weigh_witnesses
from lingpy_cogtran.formats.newick import parse_newick
from lingpy_cogtran.methods.base import create_method
from lingpy_cogtran.options import Options
from lingpy_cogtran.tree import Tree


@pytest.fixture(scope="module")
def method():
    return create_method(Options(effort="fast"))


def draw_words(count=80, consonants="ptkmnslr", tones=""):
    rng = random.Random(1)

    def draw_syllable():
        return rng.choice(consonants) + rng.choice("aiuo")

    return [draw_syllable() + (rng.choice(tones) if tones else draw_syllable()) for _ in range(count)]


def descend(words, laws):
    """A family with one letter a sound. `laws` has each daughter's substitutions, in their order."""
    sets = []
    for number, word in enumerate(words):
        reflexes = dict.fromkeys(laws, word)
        for language, substitutions in laws.items():
            for pattern, result in substitutions:
                reflexes[language] = re.sub(pattern, result, reflexes[language])
        sets.append(CognateSet.from_sounds(str(number), reflexes))
    return Family(tuple(sets))


def reconstruct(family, method, **options):
    daughters = [language for language in family.languages if language != "P"]
    return reconstruct_node(family, Tree.flat("P", daughters), "P", method, **options)


def match_sounds(words, predictions):
    """The reconstructed sounds of each true one. The forms must have the true lengths."""
    found = {}
    for cogid, prediction in predictions.items():
        for true, ours in zip(words[int(cogid)], prediction.sounds, strict=True):
            found.setdefault(true, set()).add(ours)
    return found


def is_one_to_one(found):
    return all(len(ours) == 1 for ours in found.values()) and len(set.union(*found.values())) == len(found)


def test_a_correspondence_gives_one_sound_whichever_daughters_show_it(method):
    words, rng = draw_words(consonants="ptkmnsl"), random.Random(0)
    family = descend(words, {name: [("l", "r")] * (name in "ABC") for name in "ABCDEF"})
    patchy = Family(tuple(s.without(rng.sample("ABCDEF", 3)) for s in family.sets))
    assert is_one_to_one(match_sounds(words, reconstruct(patchy, method)))


def test_a_contrast_that_one_daughter_keeps_is_reconstructed(method):
    words = draw_words()
    family = descend(words, {"A": [], **{name: [("r", "l")] for name in "BCDE"}})
    assert is_one_to_one(match_sounds(words, reconstruct(family, method)))


def test_a_rare_sound_that_half_the_daughters_show_is_not_lost_in_a_common_one(method):
    words = draw_words(120, "ptttkmn") + ["θaki", "muθo", "θinu", "paθi"]
    laws = {name: [("θ", reflex)] for name, reflex in zip("ABCDEFGHIJ", "θθθθtttddd", strict=True)}
    found = match_sounds(words, reconstruct(descend(words, laws), method))
    assert is_one_to_one(found) and found["t"] == {"t"}


def test_a_contrast_that_three_daughters_keep_is_reconstructed_though_they_have_stray_reflexes(method):
    words, rng = draw_words(200, "pkmnttttɬ"), random.Random(0)
    stray = ("t", lambda _: rng.choice("tttttttzs"))
    laws = {name: [stray] if name in "ABC" else [("ɬ", "t")] for name in "ABCDEFGH"}
    found = match_sounds(words, reconstruct(descend(words, laws), method))
    assert is_one_to_one(found) and found["t"] == {"t"}


def test_a_clean_contrast_of_three_daughters_stands_though_one_sound_is_commoner_at_the_start(method):
    rng = random.Random(0)
    words = [
        rng.choice("tttttttθkm") + rng.choice("aiu") + rng.choice("tθθθθθθns") + rng.choice("aiu")
        for _ in range(150)
    ]
    laws = {name: [("θ", "t")] * (name not in "ABC") for name in "ABCDEFGH"}
    found = match_sounds(words, reconstruct(descend(words, laws), method))
    assert is_one_to_one(found)


def test_the_dialects_of_one_branch_count_as_one_witness_of_a_contrast(method):
    words, rng = draw_words(200, "pkmnttttɬ"), random.Random(0)
    stray = ("t", lambda _: rng.choice("tttttttzs"))
    family = descend(words, {name: [stray] if name in "ABC" else [("ɬ", "t")] for name in "ABCDEF"})
    for newick, sounds in {"((A,B,C)N,D,E,F)P;": {"t"}, "((A,B,D)N,C,E,F)P;": {"ɬ"}}.items():
        found = match_sounds(words, reconstruct_node(family, parse_newick(newick, "the tree"), "P", method))
        assert found["ɬ"] == sounds


def test_the_shape_of_the_other_forms_decides_a_doubtful_sound():
    # Between two vowels the first words have a consonant, and after a consonant the others have nothing.
    labels, frames = [(), ("h",)], np.array([0] * 31 + [1] * 31)
    shares = np.array([[0, 1]] * 30 + [[0.5, 0.5]] * 2 + [[1, 0]] * 30, np.float32)
    between_vowels, after_consonant = _weigh_shapes(frames, labels, shares)[30:32]
    assert between_vowels[1] > 0 > between_vowels[0] and after_consonant[0] > 0 > after_consonant[1]


def test_the_commoner_side_of_a_contrast_keeps_the_name(method):
    words = draw_words(160, "ptkmnsssc")
    laws = {"A": [("s", "h"), ("c", "s")], **{name: [("c", "s")] for name in "BCDE"}}
    found = match_sounds(words, reconstruct(descend(words, laws), method))
    assert is_one_to_one(found) and found["s"] == {"s"}


@pytest.mark.parametrize("stray", [0, 0.06])
def test_one_daughters_residue_is_a_contrast_only_where_the_data_is_tidy(method, stray):
    words, rng = draw_words(200, "ptkmnsssc"), random.Random(0)
    noise = ("[ptkmnaiu]", lambda match: rng.choice("bdgeo") if rng.random() < stray else match[0])
    laws = {"A": [("s", "h"), ("c", "s"), noise], **{name: [("c", "s"), noise] for name in "BCDE"}}
    predictions = reconstruct(descend(words, laws), method).values()
    assert any("s₂" in prediction.sounds for prediction in predictions) == (not stray)


def test_the_odds_of_a_new_languages_sites_agree_with_its_whole_predictions(method):
    family = descend(draw_words(30), {"A": [("p", "f")], "B": [("s", "h")], "C": []})
    rows = [{x: ("-", *word.sounds) for x, word in s.reflexes.items()} for s in family.sets]
    queries = [Query("P", words, aligned=True) for words in rows]
    quick = method.fit(family, ["P"]).explain_sites(queries)
    for sites, prediction in zip(quick, method.predict(queries, explain=True), strict=True):
        assert [site.pattern for site in sites] == [site.pattern for site in prediction.sites]
        for site, whole in zip(sites, prediction.sites, strict=True):
            if whole.distribution and whole.distribution[0].probability > 0.7:
                assert site.sounds == whole.sounds
    assert sum(site.distribution[0].probability > 0.7 for sites in quick for site in sites[1:]) > 30


def test_a_sound_keeps_its_name_where_all_daughters_have_it(method):
    words = draw_words(160, "pkmntɬɬ")
    family = descend(words, {name: [("ɬ", "t")] * (name > "C") for name in "ABCDEFGH"})
    found = match_sounds(words, reconstruct(family, method))
    assert found["t"] == {"t"} and found["ɬ"] == {"ɬ"}


def test_a_contrast_with_no_symbol_of_its_own_gets_an_index(method):
    words = draw_words(120, "ptkmnsc")
    family = descend(words, {"A": [("c", "s")], "B": [("c", "s")], **{name: [("c", "t")] for name in "CDE"}})
    found = match_sounds(words, reconstruct(family, method))
    assert is_one_to_one(found) and found["t"] == {"t"} and found["s"] == {"s"}


@pytest.mark.parametrize("innovators", ["B", "BCDE"])
def test_a_conditioned_split_is_one_sound(method, innovators):
    words = draw_words(140, "ptkmns")
    family = descend(words, {name: [("k(?=i)", "ʧ")] * (name in innovators) for name in "ABCDE"})
    assert match_sounds(words, reconstruct(family, method))["k"] == {"k"}


def test_two_variants_of_one_sound_are_named_for_the_stronger(method):
    words = draw_words(200, "pkmns")
    family = descend(words, {name: [("s(?=[aou])", "h")] * (name != "A") for name in "ABCDE"})
    assert match_sounds(words, reconstruct(family, method))["s"] == {"s"}


def test_a_sound_that_most_daughters_lost_is_reconstructed_but_an_inserted_one_is_not(method):
    words = draw_words(200, [*"ptkmnsʔ", "", ""])
    lost = reconstruct(descend(words, {"A": [], **{name: [("ʔ", "")] for name in "BCDE"}}), method)
    bare = [word.replace("ʔ", "") for word in words]
    inserted = descend(bare, {"A": [("(?<=[aiuo])(?=[aiuo])", "ʔ")], **dict.fromkeys("BCDE", ())})
    assert all("".join(prediction.sounds) == words[int(id)] for id, prediction in lost.items())
    assert not any("ʔ" in p.sounds for p in reconstruct(inserted, method).values())


def test_tones_come_out_as_categories_though_the_initial_has_split_them(method):
    words = draw_words(150, "ptkbdg", tones="ABC")

    def tones(high, low):
        by_voice = [(f"(?<=[bdg].){old}", new) for old, new in zip("ABC", low, strict=True)]
        return by_voice + list(zip("ABC", high, strict=True))

    devoicing = list(zip("bdg", "ptk", strict=True))
    laws = {
        "L": tones("⁵³¹", "⁵³¹"),
        "M": tones("⁵⁴³", "²¹⁶") + devoicing,
        "N": tones("¹¹⁵", "²²⁴"),
        "O": tones("³⁵⁵", "³⁵⁵") + devoicing,
    }
    found = match_sounds(words, reconstruct(descend(words, laws), method))
    assert sorted(tone for name in "ABC" for tone in found[name]) == sorted("¹²³")


def test_initials_decide_a_register_though_no_daughter_shows_half_of_them():
    rng = np.random.default_rng(0)
    is_low, shown = rng.random(120) < 0.5, np.eye(4, dtype=int)[rng.integers(4, size=120)]
    assert measure_joint_conditioning(is_low, shown * (1 + is_low[:, None])) > 0.8
    assert measure_joint_conditioning(is_low, shown * rng.integers(1, 9, (120, 4))) < 0.05


@pytest.mark.parametrize("pitches", [["¹¹", "³³", "⁵⁵"], ["⁵⁵", "³³", "¹¹"], ["³³", "¹¹", "⁵⁵", "²⁴"]])
def test_declared_pitches_go_to_the_categories_that_show_them(method, pitches):
    words = draw_words(90, tones="AAABBC")
    shown = {"L": ["⁵⁵", "³³", "¹¹"], "M": ["⁵³", "³³", "²¹"], "N": ["⁵⁵", "³¹", "¹¹"]}
    sets = (
        CognateSet.from_sounds(str(i), {x: (c, v, tones["ABC".index(tone)]) for x, tones in shown.items()})
        for i, (c, v, tone) in enumerate(words)
    )
    found = match_sounds(
        words, reconstruct(Family(tuple(sets)), method, inventory=[*"ptkmnslraiuo", *pitches])
    )
    assert [found[tone] for tone in "ABC"] == [{"⁵⁵"}, {"³³"}, {"¹¹"}]


def test_a_regular_form_is_not_doubted_for_the_number_of_its_tone(method):
    pitches = {"A": ["⁵⁵", "²¹"], "B": ["³³", "⁵³"], "C": ["²⁴", "³³"]}
    family = descend(draw_words(tones="12"), {name: [] for name in pitches})
    sets = [
        CognateSet.from_sounds(
            s.id, {w.language: (*w.sounds[:-1], pitches[w.language][w.sounds[-1] == "2"]) for w in s.words}
        )
        for s in family.sets
    ]
    predictions = reconstruct(Family(tuple(sets)), method).values()
    assert {p.sounds[-1] for p in predictions} == {"¹", "²"}
    assert np.median([p.probability for p in predictions]) > 0.2


def test_ten_categories_of_tone_are_numbered_in_order():
    grid = Grid(
        [[Witness("L", ("¹¹" if i else "²",), 0.5, "L"), Witness("M", ("⁵⁵",), 0.5, "M")] for i in range(10)]
    )
    assert _choose_names(grid, np.arange(10), np.eye(10), {}, None) == [*"¹²³⁴⁵⁶⁷⁸⁹", "¹⁰"]


def test_a_declared_pitch_that_a_given_form_has_goes_to_no_other_category():
    grid = Grid([[Witness(name, (tone,), 0.5, name) for name in "LM"] for tone in ("⁵⁵", "³³")])
    assert _choose_names(grid, np.arange(2), np.eye(2), {0: ("³³",)}, ["⁵⁵", "³³"]) == ["³³", "⁵⁵"]


def test_given_forms_keep_a_consonant_that_looks_inserted(method):
    words = [re.sub("(?<=[aiuo])(?=[aiuo])", "ʔ", word) for word in draw_words(200, [*"ptkmns", "", "", ""])]
    family = descend(words, {"P": [], "A": [], **{name: [("ʔ", "")] for name in "BCDE"}})
    predictions = reconstruct(family.hide("P", [str(number) for number in range(15, 200)]), method)
    assert any("ʔ" in word for word in words[:15])
    assert all(("ʔ" in predictions[str(i)].sounds) == ("ʔ" in words[i]) for i in range(15, 200))


def test_ten_given_forms_teach_their_notation(method):
    words = draw_words(100, "ptkmnsR")
    family = descend(words, {"P": [], **{name: [("R", "r")] for name in "AB"}, "C": [("R", "l")]})
    predictions = reconstruct(family.hide("P", [str(number) for number in range(10, 100)]), method)
    assert sum("R" in word for word in words[:10]) in (1, 2, 3)
    assert all("".join(predictions[str(number)].sounds) == words[number] for number in range(10, 100))


def test_alternatives_are_ranked_and_the_sites_spell_the_best(method):
    words = draw_words(30)
    family = descend(words, {"A": [("p", "f"), ("^(k.)", r"\1+\1")], "B": [("s", "h"), ("a$", "")]})
    predictions = reconstruct(family, method)
    assert any(len(prediction.candidates) > 1 for prediction in predictions.values())
    for cognates in family.sets:
        prediction = predictions[cognates.id]
        odds = [candidate.probability for candidate in prediction.candidates]
        assert odds == sorted(odds, reverse=True) and 0 < sum(odds) <= 1 + 1e-9
        assert sum((site.sounds for site in prediction.sites), ()) == prediction.sounds
        for language, word in cognates.reflexes.items():
            assert without_gaps(site.pattern[language] for site in prediction.sites) == word.sounds


@pytest.mark.parametrize("given", [0, 70])
def test_only_the_sounds_of_an_inventory_are_used(method, given):
    words = draw_words(consonants="ptkmnl")
    family = descend(words, {"P": [], "A": [], "B": [], "C": []}).hide("P", list(map(str, range(given, 80))))
    predictions = reconstruct(family, method, inventory=list("ptkmnraiuo"))
    assert all("".join(p.sounds) == words[int(id)].replace("l", "r") for id, p in predictions.items())
    assert not any("l" in c.sounds for p in predictions.values() for c in p.candidates)


@pytest.mark.parametrize("given", [0, 70])
def test_affixes_compounds_and_reduplication_stay_out(method, given):
    words = draw_words()
    laws = {"P": [], "A": [("^", "ʔe")], "B": [("$", "+lele")], "C": [("(.+)", r"\1\1")], "D": [], "E": []}
    family = descend(words, laws).hide("P", list(map(str, range(given, 80))))
    assert all("".join(p.sounds) == words[int(id)] for id, p in reconstruct(family, method).items())


@pytest.mark.parametrize(
    "words, stems",
    [
        ("wepe+tolinkas ub+tolinkes", "tolinkas tolinkes"),
        ("sei+ava sei+tu sei+nok", "sei sei sei"),
        ("pu+lesa fu+resa", "pu+lesa fu+resa"),
        ("o+puu o+ke o+ke o+ke", "o+puu o+ke o+ke o+ke"),
    ],
)
def test_unlike_affixes_in_one_place_are_cut_and_shared_ones_are_kept(words, stems):
    family = Family((CognateSet.from_sounds("1", dict(zip("ABCD", words.split(), strict=False))),))
    assert ["".join(word.sounds) for word in trim_affixes(family).sets[0].words] == stems.split()


def test_a_regular_ending_is_kept_where_an_affix_is_cut():
    words = [word + "ns"[number % 2] for number, word in enumerate(draw_words())]
    laws = {"A": [], "B": [(".$", "")], "C": [(".$", "")], "D": [(".$", ""), ("^(?=p)", "wehe")]}
    for word, cognates in zip(words, trim_affixes(descend(words, laws)).sets, strict=True):
        assert ["".join(cognates.reflexes[name].sounds) for name in "AD"] == [word, word[:-1]]


def test_twenty_dialects_do_not_outvote_one_outlier(method):
    dialects = [f"D{number}" for number in range(20)]
    tree = Tree("P", (Tree.flat("Core", dialects), Tree("Outlier")))
    words = draw_words(60)
    family = descend(words, {"Outlier": [], **{name: [("p", "f"), ("r", "l")] for name in dialects}})
    assert weigh_witnesses(family.sets[:1], tree, "P")[0][-1].weight > 0.3
    forms = reconstruct_nodes(family, tree, method)
    root, core = match_sounds(words, forms["P"]), match_sounds(words, forms["Core"])
    assert is_one_to_one(root) and root["p"] == {"p"}
    assert core["p"] == {"f"} and core["r"] == core["l"] == {"l"}


def test_an_outgroup_or_a_given_form_above_decides_between_two_daughters(method):
    words = draw_words(40, "ptkmnl")
    for witness, sound in [("C", "l"), ("C", "r"), ("P", "l"), ("P", "r")]:
        family = descend(words, {"A": [], "B": [("l", "r")], witness: [("l", sound)]})
        tree = parse_newick("((A,B)N,C)P;", "the tree")
        assert match_sounds(words, reconstruct_node(family, tree, "N", method))["l"] == {sound}


@pytest.mark.parametrize("seed", range(25))
def test_tiny_and_odd_families_get_well_formed_answers(method, seed):
    rng = random.Random(seed)

    def draw_word():
        morphemes = [
            rng.choices(["p", "t", "ʔ", "a", "i", "⁵", "²¹", "X"], k=rng.randint(1, 4)) for _ in "12"
        ]
        return morphemes[0] + ["+", *morphemes[1]] * (rng.random() < 0.3)

    tree = parse_newick(rng.choice(["(A)P;", "(A,B,C)P;", "((A,B)N,(C,D)M)P;"]), "the tree")
    names, share = list(tree.subtrees), rng.choice([0.3, 0.8])
    sets = [
        CognateSet.from_sounds(str(number), {name: draw_word() for name in names if rng.random() < share})
        for number in range(rng.choice([1, 3, 12]))
    ]
    family = Family(tuple(s.without(tree.nodes) if seed % 2 else s for s in sets))
    assert [len(s.words) for s in trim_affixes(family, tree).sets] == [len(s.words) for s in family.sets]
    for predictions in reconstruct_nodes(family, tree, method, tree.nodes).values():
        for prediction in predictions.values():
            assert prediction.sounds and "+" not in (prediction.sounds[0], prediction.sounds[-1])
            assert sum((site.sounds for site in prediction.sites), ()) == prediction.sounds
            assert 0 <= prediction.probability <= 1


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_like_synonyms_the_one_nearer_its_cognates_is_read(method, order):
    words = [("A", "adoru"), ("A", "tiko"), ("A", "bemu"), ("B", "tiku"), ("C", "tika"), ("P", "bemu")]
    cognates = CognateSet("1", tuple(Word(language, tuple(word)) for language, word in words[::order]))
    assert cognates.reflexes["A"].sounds == tuple("bemu")
    assert reconstruct(Family((cognates,)), method)["1"].query.words["A"] == tuple("tiko")
