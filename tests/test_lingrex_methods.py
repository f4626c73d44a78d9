from dataclasses import replace
from functools import partial
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingpy_cogtran import CognateSet, Family, InputError, Options, Query, create_method
from lingpy_cogtran.cognates import without_gaps
from lingpy_cogtran.phonology.sounds import clean_sounds

BOTH = pytest.mark.parametrize("name", ["svm", "corpar"])
LAWS = {"Proto": {}, "East": {"p": "f", "k": "x"}, "West": {"t": "d", "u": "o"}}


def make_set(cogid, proto, **others):
    words = {language: [law.get(sound, sound) for sound in proto] for language, law in LAWS.items()}
    return CognateSet.from_sounds(cogid, words | others)


SETS = tuple(make_set(str(i), word) for i, word in enumerate(product("ptkm", "aiu", "ptk", "a"), 1))
# CorPaR learns a pattern only if another is compatible with it, which takes missing words.
SETS += tuple(replace(s.without([language]), id=s.id + language) for s in SETS[::5] for language in LAWS)


def fit(name, sets=SETS, targets=None, **options):
    return create_method(Options(name, **options)).fit(Family(tuple(sets)), targets)


@BOTH
def test_learns_sound_laws_for_every_target(name):
    new = make_set("new", "kumit")
    predictions = fit(name).predict([new.query(language) for language in LAWS])
    assert ["".join(p.sounds) for p in predictions] == ["kumit", "xumit", "komid"]
    assert [site.pattern for site in predictions[0].sites[:2]] == [
        {"East": "x", "West": "k"},
        {"East": "u", "West": "o"},
    ]
    assert [site.label for site in predictions[0].sites] == list("kumit")


def test_svm_answers_as_lingrex_does(shared):
    from lingrex.reconstruct import PatternReconstructor, transform_alignment
    from sklearn.svm import SVC

    from lingpy_cogtran.formats.tables.wide import read_wide

    sets = read_wide(shared / "benchmarks/reconstruction/Purus/cognates.tsv").family.sets
    sets = sorted(sets, key=lambda s: int(s.id))
    rows = [
        [w.language, s.id, "x", list(w.sounds), int(s.id)] for s in sets[:60] for w in s.reflexes.values()
    ]
    wordlist = dict(enumerate([["doculect", "concept", "form", "tokens", "cogid"], *rows]))
    original = PatternReconstructor(wordlist, "ProtoPurus", ref="cogid", fuzzy=False)
    original.fit(SVC(kernel="linear"), True, partial(transform_alignment, position=True, prosody=True))
    queries = [s.query("ProtoPurus") for s in sets[60:]]
    expected = [tuple(original.predict(list(q.words.values()), list(q.words))) for q in queries]
    assert [p.sounds for p in fit("svm", sets[:60]).predict(queries)] == expected


def test_a_training_word_is_predicted_without_itself():
    odd = make_set("odd", "ralala", Proto=list("ʀaʎaʎa"))
    method, query = fit("svm", [*SETS, odd]), odd.query("Proto")
    left_out, remembered = method.predict([query, replace(query, cogid=None)])
    assert "ʎ" in remembered.sounds
    assert not {"ʀ", "ʎ"} & set(left_out.sounds)


@BOTH
def test_an_answer_depends_neither_on_row_order_nor_on_other_queries(name):
    sets = [*SETS[::3], make_set("x", "pata", Proto=list("bata")), make_set("y", "pika", Proto=list("bika"))]
    queries = [s.query("Proto") for s in sets]
    backwards = fit(name, sets[::-1])
    assert fit(name, sets).predict(queries) == [backwards.predict([q])[0] for q in queries[::-1]][::-1]


@BOTH
def test_a_target_without_words_gets_the_majority_and_a_caveat(name):
    method = fit(name, targets=["Ancestor"])
    (prediction,) = method.predict([SETS[0].query("Ancestor")])
    assert prediction.sounds == tuple("papa")
    assert "no word of Ancestor" in method.get_caveats()[0]
    assert fit(name).get_caveats() == []


@BOTH
def test_a_language_unseen_in_training_is_aligned_too(name):
    (prediction,) = fit(name).predict([make_set("new", "pita", North=list("hita")).query("Proto")])
    assert prediction.sounds == tuple("pita")
    assert [site.pattern["North"] for site in prediction.sites] == list("hita")


def test_sounds_unknown_to_lingpy_are_learned():
    table = {"ж": "入", "ю": "上", "平": "去"}
    sets = [
        CognateSet.from_sounds(str(i), {"A": word, "B": [table[sound] for sound in word]})
        for i, word in enumerate(product(table, repeat=3))
    ]
    sets.append(CognateSet.from_sounds("other", {"B": "a", "C": "a"}))
    (prediction,) = fit("svm", sets).predict([Query("B", {"A": tuple(table)})])
    assert prediction.sounds == tuple(table.values())


def test_a_query_needs_a_word():
    with pytest.raises(InputError, match="no word"):
        fit("svm").predict([Query("Proto", {})])


WORDS = st.lists(
    st.sampled_from(["a", "t", "ŋ", "⁵⁵", "ж", "平", "V", "X", "?", "͡ts", "ʰ", "0"]), min_size=1, max_size=3
)
MORPHEMES = st.lists(WORDS, min_size=1, max_size=2).map(lambda m: m[0] + (["+", *m[1]] if m[1:] else []))


@BOTH
@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.dictionaries(st.sampled_from("ABa"), MORPHEMES, min_size=2), min_size=1, max_size=3))
def test_any_words_get_an_answer(name, rows):
    sets = [CognateSet.from_sounds(str(i), row) for i, row in enumerate(rows)]
    queries = [s.query("A") for s in sets] + [Query("A", sets[0].query("A").words)]
    for prediction in fit(name, sets).predict(queries):
        assert prediction.sounds == tuple(s for site in prediction.sites for s in site.sounds) != ()
        assert prediction.sounds == clean_sounds(prediction.sounds)
        for language, word in prediction.query.words.items():
            assert without_gaps(site.pattern[language] for site in prediction.sites) == word
