"""The papers' networks."""

import logging
import random
from dataclasses import replace
from itertools import product

import pytest
import torch
from cldfbench.__main__ import main
from made_up_tables import LANGUAGES, ROWS, write_table

from lingpy_cogtran import (
    CognateSet,
    Family,
    InputError,
    Options,
    Query,
    TransformerReconstructor,
    create_method,
)
from lingpy_cogtran.learning.model_files import read_file
from lingpy_cogtran.methods.published.cogtran import FINE_TUNING, RECONSTRUCTION
from lingpy_cogtran.methods.published.neural import MAX_SISTERS, get_sisters
from lingpy_cogtran.methods.published.trimming import from_word, trim
from lingpy_cogtran.methods.published.vocabulary import SPECIAL, Vocabulary

EPOCHS = {"cogtran-tiny": 20, "cogtran-small": 15, "nmt": 50, "celano": 100}
# Both daughters turn p into f, so no word can be copied.
WORDS = random.Random(0).sample(list(product("ptk", "aiu", "pmn", "ao")), 54)
SETS = [
    CognateSet.from_sounds(str(i), {"Proto": word} | dict.fromkeys("AB", "".join(word).replace("p", "f")))
    for i, word in enumerate(WORDS)
]
TRAINING, TEST = Family(tuple(SETS[:32])), [s for s in SETS[32:] if "p" in s.reflexes["Proto"].sounds]
TABLE_1 = {
    "French": "ʒ ə n j ɛ v - ʁ - -",
    "Italian": "dʒ i n - e p - r o -",
    "Spanish": "x u n - i p e ɾ o -",
    "Latin": "j uː n - ɪ p ɛ r ʊ m",
}
TABLE_2 = ["ʒ ə n j.ɛ v - ʁ -", "dʒ i n e p - r o", "x u n i p e ɾ o", "j uː n ɪ p ɛ r ʊ.m"]


def ask(sets):
    return [replace(s.query("Proto"), cogid=None) for s in sets]


def get_model(method, **options):
    return create_method(Options(method, **options)).train(TRAINING, ["Proto"])


@pytest.mark.parametrize("name, epochs", list(EPOCHS.items()))
def test_each_learns_a_sound_law(name, epochs):
    method = create_method(Options(name, epochs=epochs)).fit(TRAINING, ["Proto"])
    answers = [prediction.sounds for prediction in method.predict(ask(TEST))]
    right = [answer == s.reflexes["Proto"].sounds for answer, s in zip(answers, TEST, strict=True)]
    assert len(right) == 10 and sum(right) >= 8


def test_trimming_turns_table_1_of_the_paper_into_table_2():
    assert [" ".join(row) for row in trim([tuple(row.split()) for row in TABLE_1.values()])] == TABLE_2


def test_only_training_is_trimmed():
    words = {language: tuple(row.replace("-", "").split()) for language, row in TABLE_1.items()}
    latin, method = words.pop("Latin"), create_method(Options("cogtran-tiny"))
    ((tokens, labels),) = method.make_examples(words, "Latin", latin)
    assert " ".join(tokens[0]) == f"[CLS] <French> {TABLE_2[0]} [SEP]"
    assert list(tokens[-1]) == ["[CLS]", "<Latin>", *["[MASK]"] * 8, "[SEP]"]
    assert " ".join(labels) == f"[CLS] <Latin> {TABLE_2[-1]} [SEP]"
    (prediction,) = method.create_model([(tokens, labels)])([Query("Latin", words)], 1, False)
    assert [site.pattern["French"] for site in prediction.sites] == TABLE_1["French"].split()[:-1]


@pytest.mark.parametrize("name, millions", [("cogtran-tiny", 1.0), ("cogtran-small", 4.4)])
def test_the_sizes_are_the_papers(name, millions):
    network = create_method(Options(name)).create_network(Vocabulary([*SPECIAL, *map(str, range(2300))]))
    assert round(sum(p.numel() for p in network.parameters()) / 1e6, 1) == millions


@pytest.mark.parametrize("name", ["cogtran-tiny", "nmt", "celano"])
def test_padding_changes_no_logit(name):
    method = create_method(Options(name))
    short = method.make_examples({"A": tuple("fa")}, "Proto", tuple("pa"))
    long = method.make_examples(dict.fromkeys("ABC", tuple("tamanu")), "Proto", tuple("tamanuk"))
    model = method.create_model(short + long)
    alone, padded = (
        model.network.eval()(*model.vocabulary.collate(examples, method.device)[:-1])[0]
        for examples in (short, short + long)
    )
    assert len(alone) < len(padded)
    torch.testing.assert_close(alone, padded[: len(alone)], atol=1e-4, rtol=0)


def test_one_seed_gives_one_result():
    first, again, other = (get_model("cogtran-tiny", epochs=1, seed=seed).network for seed in (0, 0, 1))
    assert torch.equal(first.classifier.weight, again.classifier.weight)
    assert not torch.equal(first.classifier.weight, other.classifier.weight)


def test_the_floor_leaves_the_papers_protocol_and_a_users_epochs_alone():
    assert RECONSTRUCTION.count_steps(100, None) == RECONSTRUCTION.floor > 2 * 24
    assert RECONSTRUCTION.count_steps(100, 3) == 6
    assert (RECONSTRUCTION.count_steps(1338, None), FINE_TUNING.count_steps(1338, None)) == (21 * 24, 28 * 9)
    with pytest.raises(InputError, match="more than 0"):
        Options(epochs=0)


@pytest.mark.parametrize("name", ["cogtran-tiny", "nmt", "celano"])
def test_a_saved_model_answers_as_before(name, tmp_path):
    write_table(table := tmp_path / "table.tsv", dict(enumerate(ROWS[:12])))
    model = TransformerReconstructor.from_cldf(table, LANGUAGES[-1], method=name, epochs=2)
    model.fit()
    model.save(tmp_path / "model")
    loaded, language = TransformerReconstructor.load(tmp_path / "model"), model.languages[0]
    loaded.model.train = None  # it must not learn again
    for row in ROWS[12:16]:
        words = [row.get(language) or "t a"], [language]
        assert loaded.predict(*words, desegment=False) == model.predict(*words, desegment=False)


@pytest.mark.parametrize("name", ["nmt", "celano"])
def test_a_target_without_words_gets_the_majority_and_a_warning(name):
    method = create_method(Options(name)).fit(TRAINING, ["Unknown"])
    query = Query("Unknown", {"A": tuple("fa"), "B": tuple("pa"), "C": tuple("pa")})
    assert method.predict([query])[0].sounds == ("p", "a")
    assert "majority" in method.get_caveats()[0]


def test_a_free_answer_gets_the_sites_of_its_sisters():
    sisters = {"A": tuple("pat"), "B": tuple("bat")}
    prediction = from_word(Query("Proto", sisters), sisters, tuple("patum"))
    assert [site.label for site in prediction.sites] == ["p", "a", "t.u.m"]


def test_the_sisters_are_bounded_whatever_their_order():
    words = {f"L{i}": ("a",) for i in range(400)}
    chosen = get_sisters(Query("Proto", words))
    assert len(chosen) == MAX_SISTERS
    assert list(chosen) == list(get_sisters(Query("Proto", dict(reversed(words.items())))))


def test_fine_tuning_and_zero_shot_start_from_pretraining_without_proto_forms(tmp_path):
    rows = [
        ["COGID", "A", "B", "Proto"],
        *([s.id, *(" ".join(w.sounds) for w in s.reflexes.values())] for s in SETS),
    ]
    table, weights = tmp_path / "table.tsv", tmp_path / "weights"
    table.write_text("".join("\t".join(row) + "\n" for row in rows))
    line = f"--no-config cogtran.pretrain {table} --method cogtran-tiny --epochs 12 --output {weights}"
    assert not main(line.split(), log=logging.getLogger(__name__))
    header, tensors = read_file(weights)
    assert "f" in header["vocabulary"] and not {"p", "<Proto>"} & set(header["vocabulary"])

    daughters = Family(tuple(s.without(["Proto"]) for s in TRAINING.sets))
    method = create_method(Options("cogtran-tiny", pretrained=weights)).fit(daughters, ["Proto"])
    assert [p.sounds for p in method.predict(ask(TEST))] == [s.reflexes["A"].sounds for s in TEST]
    assert "zero-shot" in method.get_caveats()[0]

    tuned, known = get_model("cogtran-tiny", pretrained=weights, epochs=1), len(header["vocabulary"])
    assert tuned.vocabulary.tokens == [*header["vocabulary"], "<Proto>", "p"]
    torch.testing.assert_close(
        tuned.network.classifier.weight[:known].cpu(), tensors["network.classifier.weight"], atol=2e-3, rtol=0
    )
    for other in ("cogtran", "cogtran-small"):
        with pytest.raises(InputError, match="has weights for cogtran-tiny"):
            create_method(Options(other, pretrained=weights))
