import json
import pickle
import unicodedata
from functools import partial
from pathlib import Path

import pytest
import safetensors
import safetensors.torch
import torch
from sklearn.svm import SVC

import lingpy_cogtran
from lingpy_cogtran import InputError, TransformerReconstructor
from lingpy_cogtran.learning.model_files import FORMAT
from lingpy_cogtran.methods.cogtran.network.weights import SHIPPED
from lingpy_cogtran.quiet import lingpy, silenced
from lingpy_cogtran.simulation import EXAMPLE_PROTO as PROTO
from lingpy_cogtran.simulation import example_family

with silenced():
    from lingrex.reconstruct import PatternReconstructor, ReconstructionBase, transform_alignment

WORDS, LANGUAGES = (
    [["tʃ", "i", "f", "o"], ["k", "i", "b", "o"], ["ʔ", "i", "p", "a", "u"]],
    ["North", "East", "Island"],
)
ANSWER = ["k", "i", "p", "o"]


def get_rows(sets=60):
    rows = [["doculect", "concept", "form", "tokens", "cogids"]]
    for s in example_family().sets[:sets]:
        rows += [[w.language, w.concept, "".join(w.sounds), list(w.sounds), [int(s.id)]] for w in s.words]
    return dict(enumerate(rows))


def fit(infile=None, aligned=False, effort="fast", **keywords):
    reconstructor = TransformerReconstructor(infile or get_rows(), PROTO, effort=effort, **keywords)
    reconstructor.fit(aligned=aligned)
    return reconstructor


@pytest.fixture(scope="module")
def fitted():
    return fit()


@pytest.fixture(scope="module")
def tuned():
    return fit(effort="normal")


@pytest.mark.parametrize("Reconstructor", [PatternReconstructor, TransformerReconstructor])
def test_one_script_runs_with_either_class(Reconstructor, shared):
    wordlist = Reconstructor(str(shared / "wordlists" / "hillburmish.tsv"), "ProtoBurmish", ref="cogids")
    wordlist.fit(clf=SVC(kernel="linear"), onehot=True, func=partial(transform_alignment, position=True))
    msa = wordlist.msa["cogids"][665]
    rows = [
        (row, taxon)
        for row, taxon in zip(msa["alignment"], msa["taxa"], strict=True)
        if taxon != wordlist.target
    ]
    assert wordlist.predict([row for row, _ in rows], [taxon for _, taxon in rows]) == ["ŋ", "a", "¹"]
    assert wordlist.width == 9


def test_a_path_a_dict_and_a_wordlist_give_one_result(fitted, tmp_path):
    wordlist = lingpy.Wordlist(get_rows())
    wordlist.output("tsv", filename=str(tmp_path / "words"), prettify=False)
    expected = fitted.predict_ranked(WORDS, LANGUAGES)
    assert list(expected.sounds) == fitted.predict(WORDS, LANGUAGES) == ANSWER
    assert isinstance(fitted, ReconstructionBase)
    for infile in (wordlist, tmp_path / "words.tsv", str(tmp_path / "words.tsv")):
        assert fit(infile).predict_ranked(WORDS, LANGUAGES) == expected


def test_untidy_words_read_as_clean_ones(fitted):
    words = ["+ tʃ  í/i f o ", ["k", "-", "i", "b", "o", "+"], WORDS[2], ["Ø"] * 4, ["x"]]
    untidy = fitted.predict_ranked(words, [*LANGUAGES, "West", PROTO])
    assert untidy == fitted.predict_ranked(WORDS, LANGUAGES)
    assert fitted.predict([["Ж", "平"]], ["North"])


def test_sites_have_gaps_and_joined_sounds(fitted):
    assert fitted.predict(WORDS, LANGUAGES, desegment=False) in (
        ["k", "i", "p", "-", "o"],
        ["k", "i", "p", "o", "-"],
    )
    rows = get_rows()
    for row in rows.values():
        if row[0] == PROTO:
            row[3].append("s")
    assert fit(rows).predict(WORDS[:2], LANGUAGES[:2], desegment=False) == ["k", "i", "p", "o.s"]


def test_aligned_keeps_the_given_gaps_and_learns_from_the_given_alignments():
    rows = get_rows()
    rows[0].append("alignment")
    for row in list(rows.values())[1:]:  # an alignment that no program would choose
        gaps = ["-"] * (10 - len(row[3]))
        row.append(gaps + row[3] if row[0] == "East" else row[3] + gaps)
    reconstructor = fit(rows, aligned=True)
    assert {len(w.alignment) for s in reconstructor.model.family.sets for w in s.words} == {10}
    words = [[*"kafo------"], [*"------kabo"]]
    assert reconstructor.predict(words, ["North", "East"], desegment=False) == [*"kapo------"]
    assert reconstructor.predict(WORDS, LANGUAGES) == ANSWER  # plain words are aligned as ever


@pytest.mark.parametrize(
    "func, given",
    [
        (partial(transform_alignment, align=False), True),
        (lambda *rows, training: transform_alignment(*rows, align=False, training=training), True),
        (partial(transform_alignment, position=True, prosody=True), False),
    ],
)
def test_a_func_that_does_not_align_keeps_the_given_alignment(func, given):
    reconstructor = TransformerReconstructor(get_rows(20), PROTO, effort="fast")
    reconstructor.fit(func=func)
    sites = reconstructor.predict_ranked([[*"kafo--"], [*"--kabo"]], ["North", "East"]).sites
    assert len(sites) == (6 if given else 4)


def get_learned(reconstructor):
    return {s.id: sorted(s.reflexes) for s in reconstructor.model.family.sets}


def test_sets_and_languages_that_a_script_holds_out_are_not_learned():
    class HoldingOut(TransformerReconstructor):
        def iter_sequences(self, aligned=False):
            return (item for item in super().iter_sequences(aligned) if item[0] > 5)

    everything = get_learned(fit(get_rows(20)))
    overriding = HoldingOut(get_rows(20), PROTO, effort="fast")
    overriding.fit()
    assert get_learned(overriding) == {id: row for id, row in everything.items() if int(id) > 5}

    pruned = TransformerReconstructor(get_rows(20), PROTO, effort="fast")
    del pruned.etd["cogids"][1]
    pruned.etd["cogids"][2][pruned.tgtidx] = 0
    pruned.languages = ["East", "North"]
    pruned.fit()
    expected = {str(id): ["East", "North", PROTO] for id in range(3, 21)} | {"2": ["East", "North"]}
    assert get_learned(pruned) == expected
    assert list(pruned.predict_ranked(WORDS, LANGUAGES).query.words) == ["East", "North"]


@pytest.mark.parametrize(
    "respell",
    [
        lambda word: [unicodedata.normalize("NFD", sound.replace("i", "ĩ")) for sound in word],
        lambda word: [{"p": "(p)", "k": "*k"}.get(sound, sound) for sound in word],
        lambda word: [f"*{word[0]}", *word[1:]],
        lambda word: [*word[:-1], f"({word[-1]})"],  # the vowels are then written in two ways
    ],
)
def test_predictions_are_spelled_as_the_wordlist_spells(respell, tmp_path):
    rows = get_rows()
    for row in rows.values():
        if row[0] == PROTO:
            row[3] = respell(row[3])
    reconstructor = fit(rows)
    assert reconstructor.predict(WORDS, LANGUAGES) == respell(ANSWER)
    assert reconstructor.predict(WORDS[:2], LANGUAGES[:2], desegment=False) == respell(ANSWER)
    reconstructor.save(tmp_path / "model")
    assert TransformerReconstructor.load(tmp_path / "model").predict(WORDS, LANGUAGES) == respell(ANSWER)


def test_unsplit_words_are_split(fitted):
    expected = fitted.predict_ranked(WORDS, LANGUAGES)
    assert fitted.predict_ranked(["tʃifo", ["kibo"], "ʔipau"], LANGUAGES) == expected


@pytest.mark.parametrize(
    "header, north, ending, keywords",
    [
        ("FORM\tTOKENS\tCOGIDS", "fata\tf a+ t a\t1 2", "pata\tp a + t a\t1 2", {}),
        ("TOKENS\tCOGID", "f a + t a\t1", "p a + t a\t1", {}),
        ("FORM\tTOKENS\tCOGID", "fata\tf a + t a\tsun-3", "pata\tp a + t a\tsun-3", {"ref": "cogid"}),
        (
            "FORM\tTOKENS\tCOGID",
            "fata\tf a + t a\t1\t",
            "pata\tp a + t a\t1\t",
            {"ref": "cogid", "fuzzy": False},
        ),
    ],
    ids=["glued boundary", "no forms", "text as ID", "trailing tab"],
)
def test_a_file_that_lingpy_refuses_is_read_as_the_commands_read_it(
    header, north, ending, keywords, tmp_path
):
    lines = [f"ID\tDOCULECT\tCONCEPT\t{header}", f"4\tNorth\tsun\t{north}", f"7\t{PROTO}\tsun\t{ending}"]
    (path := tmp_path / "words.tsv").write_text("\n".join(lines), encoding="utf-8")
    reconstructor = fit(path, **keywords)
    assert list(reconstructor[4, "tokens"]) == ["f", "a", "+", "t", "a"]
    assert {tuple(sorted(s.reflexes)) for s in reconstructor.model.family.sets} == {("North", PROTO)}
    learned = [" ".join(s.reflexes["North"].sounds) for s in reconstructor.model.family.sets]
    assert learned == (["f a", "t a"] if "COGIDS" in header else ["f a + t a"])
    assert [" ".join(words[0]) for _, words, _ in reconstructor.iter_sequences()] == learned


def test_the_import_is_the_only_change():
    assert lingpy_cogtran.PatternReconstructor is TransformerReconstructor


def test_a_language_in_no_set_is_known_after_loading(tmp_path):
    rows = get_rows(20)
    rows[len(rows)] = ["Hill", "sun", "kipo", [*"kipo"], [0]]
    (reconstructor := fit(rows)).save(tmp_path / "model")
    loaded = TransformerReconstructor.load(tmp_path / "model")
    assert loaded.languages == reconstructor.languages
    assert loaded.predict(["k i p o"], ["Hill"]) == reconstructor.predict(["k i p o"], ["Hill"])


def test_batches_agree_with_single_calls(fitted):
    sets = [(WORDS[:n], LANGUAGES[:n]) for n in (1, 2, 3)]
    predictions = fitted.predict_batch(sets, top=3)
    assert [list(p.sounds) for p in predictions] == [fitted.predict(*pair) for pair in sets]
    assert {len(p.candidates) for p in predictions} == {3}
    assert "<table" in predictions[0]._repr_html_()


def test_from_cldf_finds_the_proto_language():
    reconstructor = TransformerReconstructor.from_cldf("example", effort="fast")
    reconstructor.fit()
    assert reconstructor.target == PROTO
    assert reconstructor.predict(WORDS, LANGUAGES) == ANSWER


def test_mistakes_are_named(fitted):
    for cause, call in [
        ("no language 'Latin'", lambda: TransformerReconstructor(get_rows(), "Latin")),
        ("no effort 'huge'", lambda: TransformerReconstructor(get_rows(), PROTO, effort="huge")),
        ("call `fit`", lambda: TransformerReconstructor(get_rows(), PROTO).predict(WORDS, LANGUAGES)),
        ("no language 'Nrth'", lambda: fitted.predict(WORDS[:1], ["Nrth"])),
        ("3 words and 1 languages", lambda: fitted.predict(WORDS, ["North"])),
        ("limit is 200", lambda: fitted.predict([["a"] * 201], ["North"])),
        ("Nothing to predict", lambda: fitted.predict([["-"]], ["North"])),
        ("pretrained weights", lambda: TransformerReconstructor.load(SHIPPED)),
    ]:
        with pytest.raises(InputError, match=cause):
            call()


def test_a_saved_model_predicts_the_same(tuned, tmp_path):
    tuned.save(tmp_path / "model.safetensors")
    loaded = TransformerReconstructor.load(tmp_path / "model.safetensors")
    assert loaded.predict_ranked(WORDS, LANGUAGES) == tuned.predict_ranked(WORDS, LANGUAGES)
    assert (loaded.cols, len(loaded)) == (tuned.cols, len(tuned))
    assert [path.name for path in tmp_path.iterdir()] == ["model.safetensors"]


def test_a_model_of_format_1_opens_whole():
    """A tiny network, tuned on `get_rows(20)`. The file must never be made anew."""
    loaded = TransformerReconstructor.load(Path(__file__).parent / "data" / "format-1.safetensors")
    assert (len(loaded), loaded.target, loaded.options.seed, len(loaded.model.tuned)) == (120, PROTO, 7, 1)
    (prediction,) = loaded.predict_batch([(WORDS, LANGUAGES)])
    assert list(prediction.sounds) == ANSWER


def test_saving_loses_no_file(fitted, tmp_path, monkeypatch):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="no model of ours"):
        fitted.save(notes)
    fitted.save(path := tmp_path / "model")
    before = path.read_bytes()

    def fail(_):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(OSError, match="No space"):
        fit(get_rows(20)).save(path)
    assert (path.read_bytes(), notes.read_text(), len(list(tmp_path.iterdir()))) == (before, "mine", 2)


def test_damaged_foreign_and_newer_files_are_refused(fitted, tmp_path):
    fitted.save(path := tmp_path / "model")
    data = path.read_bytes()
    with safetensors.safe_open(path, "pt") as file:
        header = json.loads(file.metadata()[FORMAT])
    tensors = safetensors.torch.load(data)
    flipped = bytearray(data)
    flipped[-1000] ^= 1
    for content, cause in [
        (data[:-9], "damaged"),
        (bytes(flipped), "damaged"),
        (data.replace(b"North", b"Norht", 1), "damaged"),
        (b"", "damaged"),
        (pickle.dumps({"weights": [1]}), "damaged"),
        (safetensors.torch.save({"weight": torch.ones(2)}), "damaged"),
        (safetensors.torch.save(tensors, {FORMAT: json.dumps(header | {"version": 99})}), "upgrade"),
    ]:
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            TransformerReconstructor.load(path)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@pytest.mark.parametrize("first, second", [("cuda", "cpu"), ("cpu", "cuda")])
def test_a_model_moves_between_devices(first, second, tmp_path):
    fit(effort="normal", device=first).save(tmp_path / "model")
    assert TransformerReconstructor.load(tmp_path / "model", second).predict(WORDS, LANGUAGES) == ANSWER
