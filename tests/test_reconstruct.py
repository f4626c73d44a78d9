import errno
import subprocess
import sys
import unicodedata

import pycldf
import pytest

import lingpy_cogtran
from lingpy_cogtran.cognates import without_gaps
from lingpy_cogtran.formats.load import EXAMPLE, read_dataset
from lingpy_cogtran.quiet import lingpy, silenced
from lingpy_cogtran.simulation import EXAMPLE_PROTO
from lingpy_cogtran.tasks.example import write_example
from tests.outputs import DAUGHTERS, TRUTH, make_compounds, make_rows, read_tsv, run, snapshot, write_rows


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    assert run("reconstruct", "example", folder) == 0
    return folder


def load_cldf(folder):
    cldf = pycldf.Dataset.from_metadata(folder / "cldf" / "cldf-metadata.json")
    assert cldf.validate()
    return cldf


def get_sets(path):
    sets = read_dataset(path).family.sets
    return {s.id: [(w.language, w.sounds, w.morpheme, w.loan, w.doubtful) for w in s.words] for s in sets}


def test_the_example_is_the_simulators(tmp_path):
    write_example(tmp_path)
    assert snapshot(tmp_path) == snapshot(EXAMPLE)
    assert "SIMULATED" in (EXAMPLE / "cldf-metadata.json").read_text()


def test_withheld_proto_forms_are_found(example):
    rows = read_tsv(example / "reconstructions.tsv")
    new = [row for row in rows if not row["GIVEN"]]
    assert len(rows) == 120 and len(new) > 20
    assert sum(row["SEGMENTS"] == TRUTH[row["COGID"], EXAMPLE_PROTO] for row in new) >= 0.8 * len(new)
    assert all(row["GIVEN"] in ("", TRUTH[row["COGID"], EXAMPLE_PROTO]) for row in rows)
    assert all(0 <= float(row["PROBABILITY"]) <= 1 and ":" in row["FUZZY"] for row in rows)


def test_cldf_keeps_the_curated_rows_and_marks_the_rest(example):
    source, cldf = pycldf.Dataset.from_metadata(EXAMPLE / "cldf-metadata.json"), load_cldf(example)
    for table in ("FormTable", "CognateTable"):
        curated = [row for row in cldf[table] if not row["Computed"]]
        assert [
            {name: row[name] for name in old} for row, old in zip(curated, source[table], strict=True)
        ] == list(source[table])
    forms = {row["ID"]: " ".join(row["Segments"]) for row in cldf["FormTable"] if row["Computed"]}
    linked = {row["Cognateset_ID"]: forms[row["Form_ID"]] for row in cldf["CognateTable"] if row["Computed"]}
    assert linked == {row["COGID"]: row["SEGMENTS"] for row in read_tsv(example / "reconstructions.tsv")}
    assert "lingpy-cogtran" in str(cldf.properties["prov:wasGeneratedBy"])


def test_no_output_has_a_private_path(example):
    for content in filter(None, snapshot(example).values()):
        assert str(EXAMPLE).encode() not in content and str(example).encode() not in content


def test_lingpy_opens_the_wordlist_with_the_computed_forms_aligned(example):
    with silenced():
        alignments = lingpy.Alignments(str(example / "wordlist.tsv"))
    for row in read_tsv(example / "reconstructions.tsv"):
        msa = alignments.msa["cogid"][int(row["COGID"])]
        (computed,) = [id for id in msa["ID"] if alignments[id, "computed"] == "1"]
        assert " ".join(without_gaps(alignments[computed, "alignment"])) == row["SEGMENTS"]
        assert len({len(alignments[id, "alignment"]) for id in msa["ID"]}) == 1
        assert {site.count("|") for site in alignments[computed, "quintiles"].split()} == {4}


@pytest.mark.parametrize("name", ["cldf", "wordlist.tsv"])
def test_computed_forms_are_not_read_back(example, name):
    assert get_sets(example / name) == get_sets("example")


def test_a_run_on_our_own_output_gives_the_same(example, tmp_path):
    assert run("reconstruct", example / "cldf", tmp_path) == 0
    for name in ("reconstructions.tsv", "cldf/forms.csv", "cldf/cognates.csv"):
        assert (tmp_path / name).read_bytes() == (example / name).read_bytes()


def test_a_given_form_has_no_say_in_its_own_prediction(tmp_path):
    rows = make_rows()
    rows["3", EXAMPLE_PROTO]["TOKENS"] = "w o w o w o"
    result = lingpy_cogtran.reconstruct(write_rows(tmp_path / "in.tsv", rows), effort="fast")
    (guess,) = [guess for guess in result.guesses if guess.cogid == "3"]
    assert " ".join(guess.sounds) == TRUTH["3", EXAMPLE_PROTO] and not guess.agrees
    assert result.accuracy.exact == sum(guess.agrees for guess in result.guesses) / 40
    assert all("3" not in site.evidence.cogids for site in guess.prediction.sites)
    assert list(tmp_path.iterdir()) == [tmp_path / "in.tsv"]


def test_marks_odd_ids_and_omissions(tmp_path, capsys):
    rows = {key: row for key, row in make_rows().items() if key[0] != "1" or key[1] == "East"}
    rows["2", "North"]["DOUBT"] = rows["3", "North"]["LOAN"] = "1"
    rows["6", "West"]["TOKENS"] = ""
    for (cogid, _), row in rows.items():
        row.update({"4": {"COGID": "-10"}, "5": {"COGID": "a b", "CONCEPT": "=1+1"}}.get(cogid, {}))
    path, out = write_rows(tmp_path / "in.tsv", rows), tmp_path / "out"
    assert run("reconstruct", path, out) == 0
    table = {row["COGID"]: row for row in read_tsv(out / "reconstructions.tsv")}
    assert (table["1"]["WITNESSES"], table["1"]["NOTES"]) == ("1", "weak: one witness")
    assert table["2"]["NOTES"] == "doubtful cognacy: North"
    assert table["3"]["WITNESSES"] == "4"
    assert table["a b"]["CONCEPT"] == "'=1+1"
    assert "-10" not in table and "or only loans: 1." in capsys.readouterr().out
    assert [row["REASON"] for row in read_tsv(out / "left-out.tsv")] == ["it has no segments"]
    wordlist = read_tsv(out / "wordlist.tsv")
    assert all(row["ID"].isdecimal() and row["COGID"].isdecimal() for row in wordlist)
    assert len({row["COGID"] for row in wordlist}) == 40
    assert load_cldf(out) and get_sets(out / "cldf") == get_sets(path)
    assert run("reconstruct", path, out, "--loans") == 0
    assert "-10" in [row["COGID"] for row in read_tsv(out / "reconstructions.tsv")]


def test_partial_cognates_survive_both_writers(tmp_path):
    path, out = write_rows(tmp_path / "in.tsv", make_compounds()), tmp_path / "out"
    assert run("reconstruct", path, out) == 0
    assert load_cldf(out) and get_sets(out / "cldf") == get_sets(out / "wordlist.tsv") == get_sets(path)
    with silenced():
        alignments = lingpy.Alignments(str(out / "wordlist.tsv"), ref="cogids")
    assert len(alignments.msa["cogids"][2]["ID"]) == 13


@pytest.mark.parametrize("automatic", [False, True])
def test_every_output_says_that_no_proto_form_was_learned_from(tmp_path, capsys, automatic):
    rows = make_rows(20, DAUGHTERS)
    for row in rows.values() if automatic else ():
        del row["COGID"]
    assert run("reconstruct", write_rows(tmp_path / "in.tsv", rows), out := tmp_path / "out") == 0
    names = ["reconstructions.tsv", "to-reconstruct.tsv", "wordlist.tsv", "report.html", "cldf/forms.csv"]
    for text in [capsys.readouterr().out, *((out / name).read_text("utf-8") for name in names)]:
        assert "no proto-form was learned from" in text.lower() and "--proto" in text
        assert ("automatic cognate set" in text or "detected by a program" in text) == automatic
    assert load_cldf(out) and read_dataset(out / "cldf").automatic == automatic
    assert read_dataset(out / "wordlist.tsv").automatic == automatic


def test_the_sets_to_do_by_hand_do_not_repeat_each_other(tmp_path):
    words = ["p a t a"] * 5 + ["k i m i"] * 3 + ["s u"]
    lines = ["COGID\tA\tB", *(f"{i}\t{word}\t{word}" for i, word in enumerate(words, 1))]
    (path := tmp_path / "wide.tsv").write_text("\n".join(lines))
    result = lingpy_cogtran.reconstruct(path, output=tmp_path / "out", effort="fast")
    assert len({words[int(lesson.guess.cogid) - 1] for lesson in result.lessons[:3]}) > 1
    assert words[int(result.lessons[0].guess.cogid) - 1] != "s u"
    assert load_cldf(tmp_path / "out")


def test_aligned_keeps_the_linguists_columns(tmp_path, capsys):
    rows = make_rows()
    for (cogid, language), row in rows.items():
        if cogid == "1":
            row["TOKENS"] = "m a"
            row["ALIGNMENT"] = "- - m a" if language == "East" else "m a - -"
    assert run("reconstruct", write_rows(tmp_path / "in.tsv", rows), tmp_path / "out", "--aligned") == 0
    written = {
        row["DOCULECT"]: row["ALIGNMENT"].split()
        for row in read_tsv(tmp_path / "out" / "wordlist.tsv")
        if row["COGID"] == "1"
    }
    assert written["East"].index("m") > written["West"].index("a")
    assert "39 of 40 sets have no complete alignment" in capsys.readouterr().out


def test_untidy_cldf_is_copied_cell_for_cell(tmp_path):
    write_example(source := tmp_path / "in")
    form = unicodedata.normalize("NFD", "sádiri ")
    text = (
        (source / "forms.csv")
        .read_text("utf-8")
        .replace("sadiri", form, 1)
        .replace("Language_ID", "language_id")
    )
    (source / "forms.csv").write_text("\ufeffMy forms\n" + text + "\n", encoding="utf-8", newline="\r\n")
    before = snapshot(source)
    assert run("reconstruct", source, tmp_path / "out") == 0
    assert next(iter(load_cldf(tmp_path / "out")["FormTable"]))["Form"] == form
    assert snapshot(source) == before


def test_a_method_without_probabilities(tmp_path):
    assert (
        run(
            "reconstruct", write_rows(tmp_path / "in.tsv", make_rows(15)), tmp_path / "out", "--method", "svm"
        )
        == 0
    )
    assert {row["PROBABILITY"] for row in read_tsv(tmp_path / "out" / "reconstructions.tsv")} == {""}
    assert load_cldf(tmp_path / "out")


@pytest.mark.parametrize(
    "error, status", [(KeyboardInterrupt(), 130), (OSError(errno.ENOSPC, "No space left"), 1)]
)
def test_a_failure_is_one_line_and_leaves_earlier_output_whole(tmp_path, monkeypatch, capsys, error, status):
    def fail(*_):
        raise error

    path = write_rows(tmp_path / "in.tsv", make_rows(10))
    assert run("reconstruct", path, tmp_path / "out") == 0
    before = snapshot(tmp_path)
    monkeypatch.setattr("lingpy_cogtran.tasks.result.write_report", fail)
    assert run("reconstruct", path, tmp_path / "out", "--exclude", "East") == status
    assert snapshot(tmp_path) == before and capsys.readouterr().err.count("\n") == 1


def test_a_bad_folder_is_refused_before_the_fit(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("lingpy_cogtran.tasks.job.create_method", lambda _: pytest.fail("the work began"))
    path = write_rows(tmp_path / "wordlist.tsv", make_rows(10))
    assert run("reconstruct", path, tmp_path) == 1
    assert "belongs to the input" in capsys.readouterr().err


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from cldfbench.__main__ import main\n"
        "try: main(['-h'])\n"
        "except SystemExit: print('HEAVY', sorted({'torch', 'lingpy', 'scipy'} & set(sys.modules)))"
    )
    text = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "HEAVY []" in text and all(
        f"cogtran.{name}" in text for name in ("reconstruct", "predict", "check")
    )
