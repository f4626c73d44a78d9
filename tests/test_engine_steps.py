"""Each step of the engine has a test here that fails when the step is switched off."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
import torch

from lingpy_cogtran import CognateSet, Family, Query, Word
from lingpy_cogtran.cognates import WILDCARD
from lingpy_cogtran.methods.cogtran import method as engine
from lingpy_cogtran.methods.cogtran.decoding import calibration
from lingpy_cogtran.methods.cogtran.decoding.ranking import rank
from lingpy_cogtran.methods.cogtran.evidence import site_table
from lingpy_cogtran.methods.cogtran.evidence.correspondences import BLANK, SLOTS, UNSEEN
from lingpy_cogtran.methods.cogtran.evidence.examples import encode
from lingpy_cogtran.methods.cogtran.network.batches import pad
from lingpy_cogtran.methods.cogtran.network.revision import Draft, expect_sides, regress
from lingpy_cogtran.methods.cogtran.training import finetuning
from lingpy_cogtran.methods.cogtran.training.steps import EngineTrainer
from lingpy_cogtran.methods.storage import load_model, save_model
from tests.test_engine import FAMILY, PROTO, QUERIES, TEST, TRAINING, fit


def make_family(*pairs):
    """Sets of two languages, A and B, with a letter a sound."""
    sets = (CognateSet.from_sounds(str(i), {"A": a, "B": b}) for i, (a, b) in enumerate(pairs))
    return Family(tuple(sets))


def encode_word(family, word, cogid=None):
    known = fit(family, ["B"])._get_correspondences("B")
    (example,) = encode([Query("B", {"A": tuple(word)}, cogid)], known)
    return example, known.sound_table.decode(example.candidates)


def rank_slots(family, *slots):
    """Each slot maps sounds to their probabilities."""
    known = fit(family, ["B"])._get_correspondences("B")
    names = known.sound_table.decode(known.candidates)
    chances = [[slot.get(name, 1e-9) for name in names] for slot in (*slots, *[{"-": 1}] * 6)]
    ranking = rank(Query("B", {}), None, names, np.log(chances, dtype=np.float32), known, 5, False)
    return dict(zip(map("".join, ranking.paths), ranking.probabilities, strict=True))


@pytest.fixture(scope="module")
def tuned():
    method = fit(replace(TRAINING, sets=TRAINING.sets[:50]), effort="normal")
    method.prepare()
    return method


def test_a_cell_counts_what_the_target_has_for_its_sound_in_the_other_sets():
    family = make_family(("pa", "fa"), ("pi", "fi"), ("pu", "hu"))
    for cogid, expected in [(None, {"f": 2, "h": 1}), ("0", {"f": 1, "h": 1})]:
        example, names = encode_word(family, "pa", cogid)
        assert {name: n for name, n in zip(names, example.counts[0, 1], strict=False) if n} == expected


def test_the_network_reads_the_counts():
    method = fit(make_family(*[("pa", "fa"), ("pi", "hi")] * 3), ["B"])
    (example,) = encode([Query("B", {"A": ("p", "u")})], method._get_correspondences("B"))
    names = method.table.sound_table.decode(example.candidates)

    def favour(sound):
        """The log odds of f against h, if the counts say that p always gives this sound."""
        counts = example.counts.copy()
        counts[0, 1] = [6 * (name == sound) for name in names[: counts.shape[-1]]]
        batch = pad([example._replace(counts=counts)], method.table.sound_table)
        slot = method.pretrained.network(batch.to(method.device))[-1][0, SLOTS]
        return (slot[names.index("f")] - slot[names.index("h")]).item()

    assert favour("f") > favour("h") + 0.5


def test_the_precedents_are_the_sites_of_the_same_context_with_the_targets_sounds_beside_them():
    example, names = encode_word(make_family(*[("ati", "osi")] * 40, *[("atu", "etu")] * 40), "ati")
    assert {tuple(names[i] for i in row) for row in example.precedents[2]} == {("s", "-", "-", "o", "i")}


def test_the_revision_expects_the_sounds_that_summing_over_all_paths_gives():
    chances = np.random.default_rng(0).dirichlet([3, 1, 1], 3 * SLOTS)
    expected = np.zeros((2, 3))
    for path in itertools.product(range(3), repeat=3 * SLOTS):
        chance = chances[range(3 * SLOTS), path].prod()
        expected[0, next(filter(None, reversed(path[:SLOTS])), BLANK)] += chance
        expected[1, next(filter(None, path[2 * SLOTS :]), BLANK)] += chance
    padded = torch.tensor(np.vstack([chances, chances[:SLOTS]])).log().float()[None]
    present = torch.tensor([True, True, True, False]).view(1, 4, 1, 1)
    sides = expect_sides(Draft(padded, torch.zeros(1, 4, 1), None, None, present, None, None))
    assert sides[0, 1].numpy() == pytest.approx(expected, abs=1e-5)


def test_the_regression_lets_like_precedents_share_one_vote():
    matches = torch.tensor([[1.0, 0]] * 9 + [[0, 1]])[None, None]
    weights = regress(matches, torch.ones(1, 1, 1, 2), torch.zeros(1, 1, 1, 3)).flatten()
    assert weights[:9].sum() == pytest.approx(weights[9].item(), rel=0.05)


def test_the_answer_is_the_revised_one(monkeypatch):
    def score():
        queries = [
            replace(q, hypotheses=(s.reflexes[PROTO].sounds,)) for q, s in zip(QUERIES, TEST, strict=True)
        ]
        return sum(prediction.log_likelihoods[0] for prediction in method.predict(queries))

    method = fit(replace(TRAINING, sets=TRAINING.sets[:45]))
    revised = score()
    monkeypatch.setattr(method.pretrained.network, "revision", None)
    assert revised > score()


def test_of_two_equally_likely_words_the_one_that_sounds_like_the_target_wins():
    family = make_family(*[("ta", "ta"), ("si", "si")] * 20)
    chances = rank_slots(family, {"t": 0.5, "s": 0.5}, {"i": 1})
    assert chances["si"] > 1.2 * chances["ti"]


def test_a_word_neither_begins_nor_ends_with_a_boundary():
    chances = rank_slots(make_family(("ta", "t+a")), {"t": 1}, {"+": 0.9, "a": 0.1})
    assert max(chances, key=chances.get) == "ta" and "t+" not in chances


def test_a_guess_stands_in_for_an_unseen_sound_and_is_no_likelier_for_it():
    family = make_family(("ta", "ta"))
    unseen = encode_word(family, "ta")[1][UNSEEN]
    chances = rank_slots(family, {"t": 1}, {unseen: 0.5, "a": 0.2, "-": 0.3})
    assert max(chances, key=chances.get) == "ta" and sum(chances.values()) == pytest.approx(0.5, abs=0.01)


def test_probabilities_are_calibrated(monkeypatch):
    monkeypatch.setattr(calibration, "WEIGHTS", (0,) * len(calibration.WEIGHTS))
    assert {prediction.probability for prediction in fit().predict(QUERIES[:5])} == {0.5}


def test_tuned_networks_answer_new_words_beside_the_pretrained_one(tuned, monkeypatch):
    def score(share):
        monkeypatch.setattr(engine, "UNTUNED_FOR_ANCESTOR", share)
        monkeypatch.setattr(engine, "UNTUNED_FOR_REFLEX", share)
        return tuned.predict([query])[0].log_likelihoods[0]

    query = replace(QUERIES[0], hypotheses=(TEST[1].reflexes[PROTO].sounds,))
    mixed = score(engine.UNTUNED_FOR_ANCESTOR)
    (alone,) = fit(tuned.family).predict([query])[0].log_likelihoods
    assert score(1) == pytest.approx(alone, abs=1e-3)
    assert abs(mixed - alone) > 0.01 and abs(mixed - score(0)) > 0.01


def test_fine_tuning_makes_the_familys_words_likelier(tuned):
    queries = [replace(q, hypotheses=(s.reflexes[PROTO].sounds,)) for q, s in zip(QUERIES, TEST, strict=True)]
    before, after = (
        sum(p.log_likelihoods[0] for p in m.predict(queries)) for m in (fit(tuned.family), tuned)
    )
    assert after > before


def test_fine_tuning_asks_for_the_daughters_too_and_drops_some_witnesses(monkeypatch):
    queries = []
    monkeypatch.setattr(finetuning, "encode", lambda some, known: queries.extend(some) or encode(some, known))
    fit(replace(FAMILY, sets=FAMILY.sets[:12]), effort="normal").prepare()
    sisters = {s.id: len(s.reflexes) - 1 for s in FAMILY.sets}
    assert 0.8 < sum(query.target == PROTO for query in queries) / len(queries) < 0.95
    assert {len(query.words) == sisters[query.cogid] for query in queries} == {True, False}


@pytest.mark.parametrize("ancestor", [PROTO, None])
def test_fine_tuning_practises_reflexes_from_the_proto_form_alone(monkeypatch, ancestor):
    queries = []
    monkeypatch.setattr(finetuning, "encode", lambda some, known: queries.extend(some) or encode(some, known))
    fit(replace(FAMILY, sets=FAMILY.sets[:30], ancestor=ancestor), effort="normal").prepare()
    alone = [list(query.words) == [PROTO] for query in queries if query.target != PROTO]
    assert (sum(alone) > len(alone) / 2) == bool(ancestor)


def test_tuning_for_reflexes_takes_half_the_steps_at_half_the_rate(monkeypatch):
    plans = []

    def record(network, steps, rate, **keywords):
        plans.append((steps, rate))
        return EngineTrainer(network, steps, rate, **keywords)

    monkeypatch.setattr(finetuning, "EngineTrainer", record)
    for ancestor in (PROTO, None):
        fit(replace(FAMILY, sets=FAMILY.sets[:24], ancestor=ancestor), effort="normal").prepare()
    assert plans == [(8, 5e-3), (4, 2.5e-3)]


def test_the_pretrained_network_has_more_say_on_a_reflex_or_with_few_proto_forms(tuned, monkeypatch):
    others = (s.reflexes[PROTO].sounds for s in TEST[1:])  # the networks differ most on wrong words
    queries = [replace(query, hypotheses=(word,)) for query, word in zip(QUERIES, others, strict=False)]

    def score(method):
        return np.array([prediction.log_likelihoods[0] for prediction in method.predict(queries)])

    untuned, with_few = score(fit(tuned.family)), score(tuned)
    monkeypatch.setattr(engine, "FEW_FORMS", 1)
    as_ancestor = score(tuned)
    assert abs(with_few - untuned).sum() < 0.9 * abs(as_ancestor - untuned).sum()
    monkeypatch.setattr(tuned, "family", replace(tuned.family, ancestor=None))
    assert abs(score(tuned) - untuned).sum() < 0.9 * abs(as_ancestor - untuned).sum()


def test_an_ancestors_forms_are_weighed_by_their_reflexes(tuned, monkeypatch):
    doubtful = [
        replace(q, words={"North": q.words["North"], "West": o.words["West"]})
        for q, o in itertools.pairwise(QUERIES)
    ]
    monkeypatch.setattr(engine, "UNTUNED_FOR_REFLEX", engine.UNTUNED_FOR_ANCESTOR)
    weighed = tuned.predict(doubtful)
    monkeypatch.setattr(tuned, "family", replace(tuned.family, ancestor=None))
    assert [p.probability for p in weighed] != [p.probability for p in tuned.predict(doubtful)]


def test_a_sites_odds_agree_with_the_ranking_of_words():
    rng = np.random.default_rng(0)
    queries = [Query(PROTO, {"North": tuple(rng.choice(list("ptaiuslm"), 5))}) for _ in range(60)]
    for prediction in fit().predict(queries, explain=True):
        for site in prediction.sites:
            odds = [candidate.probability for candidate in site.distribution]
            assert site.distribution[0].sounds == site.sounds and odds == sorted(odds, reverse=True)


def test_a_wildcard_is_as_likely_as_all_sounds_together():
    word = TEST[0].reflexes[PROTO].sounds
    sounds = {w.sounds[0] for s in FAMILY.sets for w in s.words}
    hypotheses = tuple((sound, *word[1:]) for sound in (WILDCARD, *sounds))
    lone = Query(PROTO, {"North": ("h", *QUERIES[0].words["North"][1:])}, hypotheses=hypotheses)
    any_sound, *each = np.exp(fit().predict([lone])[0].log_likelihoods)
    assert any_sound > max(each) and any_sound == pytest.approx(sum(each), rel=0.2)


def test_a_second_fit_aligns_only_the_sets_that_changed(monkeypatch):
    method, aligned, align = fit(), [], site_table.align
    monkeypatch.setattr(site_table, "align", lambda sets, table: aligned.extend(sets) or align(sets, table))
    changed = replace(TRAINING, sets=(FAMILY.sets[0], *TRAINING.sets[1:]))
    predictions = method.fit(changed, [PROTO]).predict(QUERIES)
    assert len(aligned) == 1 and predictions == fit(changed).predict(QUERIES)


def test_a_sound_marked_as_irregular_is_no_evidence_even_in_a_saved_model(tmp_path):
    def make_set(id, sound):
        words = [
            Word("A", ("p", "a", sound, "a"), irregular=(2,)),
            Word("B", tuple("fata")),
            Word("C", tuple("pata")),
        ]
        return CognateSet(id, tuple(words), hand_aligned=True)

    def predict(sound):
        save_model(fit(Family((make_set("1", sound), make_set("2", "t"))), ["B"]), tmp_path / "model", {})
        method, _ = load_model(tmp_path / "model")
        assert method.family.sets[0] == make_set("1", sound)
        return method.predict([cognates.query("B") for cognates in method.family.sets], explain=True)

    with_d, with_s = predict("d"), predict("θ")
    assert with_d[0].sites[2].pattern["A"] == "d" and with_d[1].sites[2].evidence.count == 1
    for one, other in zip(with_d, with_s, strict=True):
        assert one.sounds == tuple("fata") and one.probability == pytest.approx(other.probability, abs=0.03)
