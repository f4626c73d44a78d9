import itertools
import math
import random
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch

from lingpy_cogtran import CognateSet, Family, InputError, Options, Query, create_method
from lingpy_cogtran.learning.cores import take_cores
from lingpy_cogtran.learning.fingerprints import get_fingerprint
from lingpy_cogtran.methods.cogtran.decoding.paths import find_words, score_words
from lingpy_cogtran.methods.cogtran.decoding.ranking import Ranking
from lingpy_cogtran.methods.cogtran.decoding.reranking import weigh_by_reflexes
from lingpy_cogtran.methods.cogtran.evidence.witnesses import MAX_ROWS, Witnesses
from lingpy_cogtran.simulation import EXAMPLE_PROTO as PROTO
from lingpy_cogtran.simulation import SoundLaw, evolve, example_family

FAMILY = replace(example_family(1), ancestor=PROTO)
TEST = FAMILY.sets[:30]
TRAINING = FAMILY.hide(PROTO, {s.id for s in TEST})
QUERIES = [s.query(PROTO) for s in TEST]


def fit(family=TRAINING, targets=(PROTO,), effort="fast", **options):
    return create_method(Options(effort=effort, **options)).fit(family, targets)


def count_right(predictions, sets):
    return sum(p.sounds == s.reflexes[p.query.target].sounds for p, s in zip(predictions, sets, strict=True))


def assert_same(ours, theirs, tolerance=1e-4):
    for a, b in zip(ours, theirs, strict=True):
        assert a.sounds == b.sounds
        assert a.probability == pytest.approx(b.probability, abs=tolerance)


def add_language(family, name, laws):
    laws = [SoundLaw.from_text(law) for law in laws]
    new = [
        replace(s.reflexes[PROTO], language=name, sounds=evolve(s.reflexes[PROTO].sounds, laws))
        for s in family.sets
    ]
    return Family(tuple(CognateSet(s.id, (*s.words, word)) for s, word in zip(family.sets, new, strict=True)))


@pytest.fixture(scope="module")
def fast():
    return fit()


@pytest.fixture(scope="module")
def normal():
    return fit(effort="normal", device="cpu")  # tuning on CUDA varies from run to run


def test_proto_forms_are_reconstructed_with_and_without_fine_tuning(fast, normal):
    assert count_right(fast.predict(QUERIES), TEST) >= 28
    assert count_right(normal.predict(QUERIES), TEST) >= 28
    assert normal.tuned and not fast.tuned


def test_proto_forms_are_reconstructed_when_none_is_given():
    method = fit(FAMILY.hide(PROTO, {s.id for s in FAMILY.sets}), effort="normal")
    assert count_right(method.predict(QUERIES), TEST) >= 20


@pytest.mark.parametrize(
    "laws",
    [
        ["t > ж / _ i e"],
        ["a e i o u > a.s e.s i.s o.s u.s / _ #"],
        ["k > k.w", "m n ŋ > ∅ / _ #"],
        ["r > r.r"],
    ],
)
def test_conditioned_laws_and_sounds_that_no_sister_has_are_learned_without_fine_tuning(laws):
    family = add_language(FAMILY, "New", laws)
    method = fit(family.hide("New", {s.id for s in TEST}), ["New"])
    assert count_right(method.predict([s.query("New") for s in family.sets[:30]]), family.sets[:30]) >= 26


def test_a_prediction_depends_on_neither_its_batch_nor_the_order_of_rows(fast):
    odd = Query(PROTO, {"North": tuple("жq" * 12), "Unheard": ("ǃ", "a")})
    queries = [replace(q, words=dict(list(q.words.items())[: 1 + i % 5])) for i, q in enumerate(QUERIES)]
    alone = [fit().predict([query])[0] for query in queries[:8]]
    assert_same(fast.predict([odd, *queries])[1:9], alone)
    assert_same(fast.predict([replace(q, words=dict(reversed(q.words.items()))) for q in queries[:8]]), alone)


def test_one_seed_gives_one_result_whatever_the_order_of_sets_and_words(normal):
    state = torch.get_rng_state(), random.getstate()
    shuffled = replace(TRAINING, sets=tuple(CognateSet(s.id, s.words[::-1]) for s in TRAINING.sets[::-1]))
    assert fit(shuffled, effort="normal", device="cpu").predict(QUERIES) == normal.predict(QUERIES)
    assert torch.equal(state[0], torch.get_rng_state()) and state[1] == random.getstate()


@pytest.mark.parametrize("effort", ["fast", "normal"])
def test_a_given_word_has_no_say_in_its_own_prediction(effort):
    def predict(given):
        first = CognateSet.from_sounds("1", {**QUERIES[0].words, PROTO: given})
        return fit(Family((first, *FAMILY.sets[1:])), effort=effort).predict(QUERIES[:1], explain=True)[0]

    true, odd = predict(FAMILY.sets[0].reflexes[PROTO].sounds), predict(tuple("sasasaж"))
    assert_same([true], [odd], 1e-3)
    assert [site.evidence for site in true.sites] == [site.evidence for site in odd.sites]


def test_a_prediction_reads_a_bounded_number_of_rows_and_prefers_the_closest():
    family = FAMILY
    for i in range(40):
        family = add_language(family, f"Far{i}", ["a e i o u > ə", "p t k b d g > h"])
    family = add_language(family, "Near", [])
    (prediction,) = fit(family).predict([family.sets[0].query(PROTO)])
    assert len(prediction.sites[0].pattern) == MAX_ROWS
    assert {"Near", "North", "West"} <= set(prediction.sites[0].pattern)
    assert count_right([prediction], family.sets[:1]) == 1


def test_sites_spell_the_word_and_carry_true_evidence(fast):
    sets = {s.id: s for s in TRAINING.sets}
    predictions = fast.predict(QUERIES, explain=True)
    for prediction in predictions:
        probabilities = [candidate.probability for candidate in prediction.candidates]
        assert probabilities == sorted(probabilities, reverse=True) and 0 < sum(probabilities) <= 1 + 1e-6
        assert sum((site.sounds for site in prediction.sites), ()) == prediction.sounds
        for site in prediction.sites:
            assert 0.9 < sum(c.probability for c in site.distribution) < 1.001
            assert len(site.evidence.cogids) <= site.evidence.count <= site.evidence.total
            assert all(
                set(site.sounds) <= set(sets[id].reflexes[PROTO].sounds) for id in site.evidence.cogids
            )
    sites = [site for p in predictions for site in p.sites if set(site.pattern.values()) == {"d", "t"}]
    site = next(site for site in sites if site.pattern["North"] == "d")
    assert site.evidence.count == sum(s.reflexes[PROTO].sounds.count("d") for s in TRAINING.sets[30:])
    assert site.fuzzy.startswith("d:")


def test_the_true_word_is_likelier_than_a_wrong_one(fast):
    true = TEST[0].reflexes[PROTO].sounds
    (prediction,) = fast.predict([replace(QUERIES[0], hypotheses=(true, (*true[:-1], "ж"), true * 30))])
    assert (
        prediction.log_likelihoods[0] > prediction.log_likelihoods[1] > prediction.log_likelihoods[2] >= -1000
    )


def test_decoding_agrees_with_summing_over_all_paths():
    slots = np.log(np.random.default_rng(0).dirichlet([2, 0.01, 1, 1, 1], 6)).astype(np.float32).clip(-50)
    totals = {}
    for path in itertools.product(range(5), repeat=6):
        word = tuple(sound for sound, _ in itertools.groupby(path) if sound)
        totals[word] = totals.get(word, 0) + math.exp(slots[range(6), path].sum())
    words = list(find_words(slots, 10))
    assert max(totals, key=totals.get) in words
    assert np.exp(score_words(slots, words)) == pytest.approx([totals[word] for word in words], rel=1e-4)


def test_pretraining_data_is_recognised_by_its_words():
    method = fit()
    assert not method.get_caveats()
    method.pretrained.corpus = {
        "lakes": get_fingerprint(FAMILY),
        "others": get_fingerprint(example_family(2)),
    }
    (caveat,) = method.get_caveats()
    assert "(lakes)" in caveat


@pytest.mark.parametrize(
    "query, cause",
    [
        (Query(PROTO, {}), "Nothing to predict"),
        (Query(PROTO, {"North": ()}), "Nothing to predict"),
        (Query(PROTO, {"North": ("a", "-")}), "gaps"),
        (Query(PROTO, {"North": ("a",), "East": ("a", "-")}, aligned=True), "differ in length"),
    ],
)
def test_bad_queries_are_refused(fast, query, cause):
    with pytest.raises(InputError, match=cause):
        fast.predict([query])


def test_rival_proto_forms_are_weighed_by_their_reflexes(fast):
    (query, *_), known = [q for q in QUERIES if len(q.words) > 3], fast._get_correspondences(PROTO)
    right = next(s for s in TEST if s.id == query.cogid).reflexes[PROTO].sounds
    wrong = ("m" if right[0] != "m" else "t", *right[1:])
    lone = replace(query, words=dict(list(query.words.items())[:1]))
    rankings = [
        Ranking(
            q, Witnesses(list(q.words), None), (), None, {wrong: None, right: None}, np.array([0.5, 0.3]), 0
        )
        for q in (query, lone)
    ]
    with take_cores(fast.device) as cores:
        iter_slots = partial(fast._iter_slots, voters=[(fast.pretrained.network, 1)], cores=cores)
        weigh_by_reflexes(rankings, known, fast._get_correspondences, iter_slots)
    weighed, left = (ranking.probabilities for ranking in rankings)
    assert weighed[1] > 0.6 and weighed.sum() == pytest.approx(0.8)
    assert left.tolist() == [0.5, 0.3]


def split_tones(count, split=True):
    """All daughters have lost the voicing of initials, which may have split their tones."""
    rng, sets = random.Random(0), []
    for number in range(count):
        initial, vowel, tone = rng.choice("ptkbdg"), rng.choice("aeiou"), rng.choice([0, 1])
        voiced = initial in "bdg"
        words = {PROTO: (initial, vowel, "¹²"[tone])}
        for shift, name in enumerate("ABC"):
            pitch = ["⁵⁵", "³³", "²¹", "²⁴"][(shift + tone + 2 * (voiced and split)) % 4]
            words[name] = (initial.translate(str.maketrans("bdg", "ptk")), vowel, pitch)
        sets.append(CognateSet.from_sounds(str(number), words))
    return Family(tuple(sets), ancestor=PROTO)


def test_an_initial_that_only_the_tones_betray_is_found_by_testing_the_reflexes(monkeypatch):
    family = split_tones(100)
    asked = family.sets[:30]
    method = fit(family.hide(PROTO, {s.id for s in asked}))

    def predict():
        return method.predict([s.query(PROTO) for s in asked])

    tested = predict()
    monkeypatch.setattr("lingpy_cogtran.methods.cogtran.method.weigh_by_laws", lambda *_: None)
    assert count_right(tested, asked) == len(asked)
    assert sum(p.probability for p in tested) > sum(p.probability for p in predict())


def test_after_tuning_the_sound_laws_weigh_less_as_more_forms_are_given(monkeypatch):
    def get_weight(given, effort):
        family, weights = split_tones(given + 1), []
        method = create_method(Options(effort=effort)).fit(family.hide(PROTO, {"0"}), [PROTO])
        method.tuned = [method.pretrained.network] * (effort != "fast")
        monkeypatch.setattr(
            "lingpy_cogtran.methods.cogtran.method.weigh_by_laws", lambda *args: weights.append(args[-1])
        )
        method.predict([family.sets[0].query(PROTO)])
        return weights[0]

    assert get_weight(900, "fast") == 1 > get_weight(30, "normal") > 0.5 > get_weight(900, "normal") > 0


def test_reflexes_have_no_say_where_no_environment_conditions_them():
    def measure(family):
        return fit(family)._get_correspondences(PROTO).reflex_odds.conditioning

    assert measure(split_tones(100, split=False)) < 0.02 and measure(split_tones(100)) > 0.15
