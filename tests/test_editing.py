"""Editing `wordlist.tsv` or `cldf/` and running again. Most tests stand fixed forms in for the model's."""

import csv
import shutil
from dataclasses import replace
from pathlib import Path

import pycldf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lingpy_cogtran
from lingpy_cogtran.cognates import Query, Word
from lingpy_cogtran.dataset import Form
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.formats.newick import parse_newick
from lingpy_cogtran.output.changes import find_changes
from lingpy_cogtran.output.computed import ComputedForm, Results
from lingpy_cogtran.output.export import export
from lingpy_cogtran.predictions import Candidate, Prediction
from lingpy_cogtran.quiet import lingpy, silenced
from lingpy_cogtran.selection import select
from tests.made_up import spell, write_cldf, write_table
from tests.outputs import DAUGHTERS, EXAMPLE_PROTO, make_rows, read_tsv, write_rows

RELEASED = Path(__file__).parent / "data" / "output-0.1"
WORDS = """
    ID | DOCULECT | CONCEPT | TOKENS    | COGID | NOTE       | My source
    7  | Ur       | sun     | p a t i   | 1     | "old", sic | Lee 3
    3  | North    | sun     | f á/a s i | 1     |            | -p. 4
    x9 | South    | sun     | p a t     | 1     |            |
    4  | North    | dog     | f u n a   | 2     |            |
    5  | South    | dog     | p u n     | 2     |            |
    6  | West     | dog     | b u ? a   | 2     | unclear    |
"""
FORMS = """
    ID | Language_ID | Parameter_ID | Form | Segments | Cognacy | Mine
    u1 | Ur    | sun | pati | p a t i   | 1 | one
    n1 | North | sun | fási | f á/a s i | 1 |
    s1 | South | sun | pat  | p a t     | 1 |
    n2 | North | dog | funa | f u n a   | 2 |
    s2 | South | dog | pun  | p u n     | 2 | two
"""
COGNATES = "ID|Form_ID|Cognateset_ID|Why \n 1|u1|1| \n 2|n1|1|p > f \n 3|s1|1| \n 4|n2|2| \n 5|s2|2|"
COMPUTED = {"1": "p a t i", "2": "p u n a"}
FORMATS = ["wordlist.tsv", "cldf"]
SOUNDS = {"wordlist.tsv": "TOKENS", "cldf": "Segments"}


def compute(forms, language="Ur"):
    answers = {cogid: (Candidate(tuple(word.split()), 0.5),) for cogid, word in forms.items()}
    return [
        ComputedForm(language, id, Prediction(Query(language, {}), best), 2) for id, best in answers.items()
    ]


@pytest.fixture
def write(tmp_path_factory):
    def write(source, forms=COMPUTED, **results):
        dataset = read_dataset(source) if isinstance(source, Path) else source
        folder = tmp_path_factory.mktemp("round")
        export(
            folder,
            dataset,
            Results("a test", compute(forms) if isinstance(forms, dict) else forms, **results),
        )
        return folder

    return write


@pytest.fixture(params=["wordlist", "table", "column"])
def source(request, tmp_path):
    """The same sets in a wordlist, in a CognateTable, and in a column of a FormTable."""
    if request.param == "wordlist":
        return write_table(tmp_path / "words.tsv", WORDS)
    return write_cldf(
        tmp_path / "in", forms=FORMS, **({"cognates": COGNATES} if request.param == "table" else {})
    )


def load(path):
    path = path / "forms.csv" if path.is_dir() else path
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="," if path.suffix == ".csv" else "\t"))


def edit(path, index, **cells):
    """Change one row as a spreadsheet would. The columns' case does not matter."""
    path = path / "forms.csv" if path.is_dir() else path
    rows = load(path)
    names = {name.lower(): name for name in rows[0]}
    rows[index].update({names.get(name.lower(), name): cell for name, cell in cells.items()})
    header = list(dict.fromkeys([*rows[0], *rows[index]]))
    lines = [header, *([row.get(name, "") for name in header] for row in rows)]
    write_table(path, lines, "," if path.suffix == ".csv" else "\t")


def get_proto_forms(path, language="Ur"):
    sets = read_dataset(path).family.sets
    return [(s.id, " ".join(word.sounds)) for s in sets for word in s.words if word.language == language]


def validate(folder):
    return pycldf.Dataset.from_metadata(folder / "cldf" / "cldf-metadata.json").validate()


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    "change, adopted",
    [
        ({}, None),
        ({"computed": "0"}, "p u n a"),
        ({"computed": ""}, "p u n a"),
        ("b u n", "b u n"),
        ({"form": "*buna"}, "b u n a"),
    ],
)
def test_one_cell_adopts_a_form_for_good(source, write, name, change, adopted):
    path = write(source) / name
    edit(path, -1, **({SOUNDS[name]: change} if isinstance(change, str) else change))
    expected = [("1", "p a t i"), ("2", adopted)][: 1 + bool(adopted)]
    dataset = read_dataset(path)
    assert get_proto_forms(path) == expected and select(dataset).proto == "Ur"
    assert not any("computed" in language for language in dataset.languages)
    second = write(path)
    third = write(second / name, {"1": "p a t", "2": "p o n a"})
    assert [get_proto_forms(folder / other) for folder in (second, third) for other in FORMATS] == [
        expected
    ] * 4


def test_other_cells_that_adopt(tmp_path, write):
    folder = write(write_table(tmp_path / "words.tsv", WORDS))
    edit(folder / "wordlist.tsv", -1, DOCULECT="Ur")
    edit(folder / "cldf" / "cognates.csv", -1, Computed="FALSE")
    assert [get_proto_forms(folder / name)[-1] for name in FORMATS] == [("2", "p u n a")] * 2


def test_what_a_spreadsheet_does_adopts_nothing(tmp_path, write):
    folder = write(write_table(tmp_path / "words.tsv", WORDS))
    edit(folder / "wordlist.tsv", -1, ALIGNMENT="#NAME?", COMPUTED="1.0", TOKENS=" p  u n a ")
    edit(folder / "cldf", -1, Computed="WAHR")
    write_table(
        folder / "cldf" / "forms.csv",
        [*csv.reader((folder / "cldf" / "forms.csv").read_text().splitlines())],
        ";",
    )
    assert [len(read_dataset(folder / name).original.computed) for name in FORMATS] == [2, 2]


def test_a_wordlist_comes_out_whole(tmp_path, write):
    path = write_table(tmp_path / "words.tsv", WORDS)
    first = write(path)
    rows = load(first / "wordlist.tsv")
    for old, new in zip(load(path), rows, strict=False):
        expected = old | {"My source": old["My source"].replace("-", "'-")}
        assert {name: new[name] for name in old} == expected | ({"ID": "8"} if old["ID"] == "x9" else {})
        assert new["SOURCE_FORM"] == old["ID"]
    assert rows[1]["ALIGNMENT"] == "f á/a s i"
    assert (write(first / "wordlist.tsv") / "wordlist.tsv").read_bytes() == (
        first / "wordlist.tsv"
    ).read_bytes()
    forms = load(first / "cldf")
    assert [row["ID"] for row in forms[:6]] == ["7", "3", "x9", "4", "5", "6"] and validate(first)
    assert (forms[0]["NOTE"], forms[1]["My source"], forms[5]["Segments"]) == (
        '"old", sic',
        "-p. 4",
        "b u ? a",
    )


def test_cldf_comes_out_whole(tmp_path, write):
    source = write_cldf(tmp_path / "in", forms=FORMS, cognates=COGNATES)
    last = write(write(source) / "cldf")
    for name in ("forms.csv", "cognates.csv"):
        old, new = load(source / name), load(last / "cldf" / name)
        assert [{column: row[column] for column in old[0]} for row in new[:5]] == old and len(new) == 7
    rows = load(last / "wordlist.tsv")
    assert [(row["SOURCE_FORM"], row["MINE"]) for row in rows[:2]] == [("u1", "one"), ("n1", "")]


def test_a_sheets_remarks_come_out_again(tmp_path, write):
    rows = "COGID|Concept|Meaning|A|B|Source \n 1|sun|daystar|f a s i|p a t|Lee 3 \n 2|dog|cur|f u n|p u n|"
    folder = write(write_table(tmp_path / "sets.tsv", rows))
    assert all({"sun", "daystar", "Lee 3"} <= set(load(folder / name)[0].values()) for name in FORMATS)
    assert validate(folder)


def test_a_mended_form_joins_its_set(tmp_path, write):
    folder = write(write_table(tmp_path / "words.tsv", WORDS))
    for name in FORMATS:
        edit(folder / name, 5, **{SOUNDS[name]: "b u n a"})
        assert "West: b u n a" in spell(read_dataset(folder / name))["2"]


def test_comments_come_out_again(tmp_path, write):
    path = write_table(tmp_path / "words.tsv", WORDS)
    path.write_text(
        "Lake words\n" + path.read_text().replace("\n4\t", "\n# dogs\n4\t") + "#@formatter=COGID\n"
    )
    lines = (write(write(path) / "wordlist.tsv") / "wordlist.tsv").read_text().splitlines()
    assert lines[4] == "# dogs" and lines[-2:] == ["#@formatter=COGID", "# Lake words"]


@pytest.mark.parametrize("name", FORMATS)
def test_a_note_on_a_computed_row_outlives_the_form(source, write, name):
    path = write(source) / name
    edit(path, -1, Remark="ask Lee")
    id = load(path)[-1]["ID"]
    row = load(write(path, COMPUTED | {"2": "b u n a"}) / name)[-1]
    assert (row["ID"], row["Remark"], row[SOUNDS[name]]) == (id, "ask Lee", "b u n a")
    later = write(path, compute({"1": "p a"}, "Other")) / name
    assert [row["Remark"] for row in load(later) if row["ID"] == id] == ["ask Lee"]
    assert sorted(form.language for form in read_dataset(later).original.computed.values()) == ["Other", "Ur"]


@pytest.mark.parametrize("name", FORMATS)
def test_settings_nodes_and_the_tree_are_kept(source, write, name):
    tree = parse_newick("((North,South)Inner,'Far West')Ur;", "the test")
    settings = {"proto": "Ur", "exclude": ["South"], "loans": True}
    folder = write(source, compute(COMPUTED) + compute({"2": "p u n"}, "Inner"), settings=settings, tree=tree)
    edit(folder / name, -1, Computed="0")
    dataset = read_dataset(folder / name)
    assert (dataset.settings, dataset.tree) == (settings, tree) and dataset.languages["Inner"].proto
    assert get_proto_forms(folder / name, "Inner") == [("2", "p u n")]


def test_a_tree_with_spaces_in_its_names_is_valid_cldf(tmp_path, write):
    tree = parse_newick("(('Far North',South)'Proto (Inner)',West)Ur;", "the test")
    path = write_table(tmp_path / "words.tsv", WORDS.replace("North", "Far North"))
    folder = write(write(path, tree=tree) / "cldf", tree=tree)
    dataset = read_dataset(folder / "cldf")
    assert validate(folder) and dataset.tree == tree
    assert list(dataset.languages) == ["Far North", "South", "Ur", "West"]


def test_damaged_settings_are_refused(tmp_path, write):
    path = write(write_table(tmp_path / "words.tsv", WORDS)) / "wordlist.tsv"
    edit(path, 0, COGTRAN_SETTINGS='{"exclude": 3}')
    with pytest.raises(InputError, match="settings in the column COGTRAN_SETTINGS"):
        read_dataset(path)


def test_the_coding_in_use_is_kept_and_so_are_the_others(tmp_path, write):
    rows = "DOCULECT|TOKENS|COGID|LEXSTATID \n A|p a|5|1 \n B|f a|6|1 \n B|k u|6|2"
    dataset = read_dataset(write_table(tmp_path / "words.tsv", rows), "lexstatid")
    folder = write(dataset, {"1": "p a"})
    for name in FORMATS:
        again = read_dataset(folder / name)
        assert spell(again) == spell(dataset) and again.automatic
    assert list(spell(read_dataset(folder / "wordlist.tsv", "SOURCE_COGID"))) == ["5", "6"]
    assert list(spell(read_dataset(folder / "cldf", "COGID"))) == ["5", "6"]


def test_the_linguists_alignment_gains_no_column(tmp_path, write):
    rows = "DOCULECT|TOKENS|ALIGNMENT|COGID \n A|p á/a|p á/a -|1 \n B|f a n|f a n|1 \n C|f a||1"
    path = write(write_table(tmp_path / "words.tsv", rows), {"1": "s p a n a"}) / "wordlist.tsv"
    assert [row["ALIGNMENT"] for row in load(path)] == ["p á/a -", "f a n", "f a -", "s.p a n.a"]
    assert not read_dataset(path).original.adopted


def test_a_corrected_or_moved_word_is_aligned_anew(tmp_path, write):
    path = write(write_table(tmp_path / "words.tsv", WORDS), COMPUTED | {"2": "p u n a k"}) / "wordlist.tsv"
    edit(path, 1, TOKENS="f e s")
    edit(path, 2, COGID="2")
    rows = load(write(path) / "wordlist.tsv")[1:3]
    assert [row["ALIGNMENT"] for row in rows] == ["f e s -", "p a t - -"]
    assert [row["SOURCE_ALIGNMENT"] for row in rows] == ["f á/a s i", "p a t -"]


def test_lingpy_opens_a_wordlist_with_a_column_that_it_takes_for_another(tmp_path, write):
    path = write(write_cldf(tmp_path, forms=FORMS.replace("Mine", "Gloss"))) / "wordlist.tsv"
    with silenced():
        wordlist = lingpy.Wordlist(str(path))
    assert (wordlist[1, "concept"], wordlist[1, "gloss_2"]) == ("sun", "one")


def test_other_names_of_columns_stay_and_lingpy_opens_them(tmp_path, write):
    rows = "Language|Gloss|Segments|Cognacy \n A|sun|p a|s \n B|sun|f a|s \n B|dog||d"
    path = write(write_table(tmp_path / "words.csv", rows, ","), {"s": "p a"}) / "wordlist.tsv"
    assert [row["Language"] for row in load(path)] == ["A", "B", "B", "Ur-computed"]
    with silenced():
        assert sorted(lingpy.Alignments(str(path)).msa["cogid"][1]["taxa"]) == ["A", "B", "Ur-computed"]
    edit(path, 0, Segments="b a")
    assert any("SEGMENTS differs" in note for note in read_dataset(path).notes)


@pytest.mark.parametrize("name", FORMATS)
def test_a_corrected_morpheme_may_have_a_boundary(tmp_path, write, name):
    rows = "DOCULECT|TOKENS|COGIDS \n A|p a + t i|1 2 \n B|f a + s i|1 2 \n B|s i + k u|2 0"
    path = write(write_table(tmp_path / "words.tsv", rows), {"1": "p a", "2": "t i"}) / name
    edit(path, -1, **{SOUNDS[name]: "t + i"})
    expected = {"1": "A: p a, B: f a", "2": "A: t i, B: s i, B: s i, Ur: t + i"}
    later = write(path, {"1": "p a"})
    assert [spell(read_dataset(later / other)) for other in FORMATS] == [expected] * 2


def test_decisions_show_in_both_outputs(source, write):
    dataset = read_dataset(source)
    sun, dog = dataset.family.sets
    north, south, proto = sun.words
    north = replace(north, sounds=tuple("fesi"), loan=True, doubtful=True)
    new = Word("Ur", tuple("buna"), "new", "dog")
    forms = dataset.forms | {
        north.form_id: replace(dataset.forms[north.form_id], sounds=north.sounds, loan=True),
        "new": Form("new", "Ur", "dog", new.sounds),
    }
    sets = (replace(sun, words=(north, proto)), replace(dog, words=(*dog.words, south, new)))
    folder = write(
        replace(
            dataset,
            forms=forms,
            family=replace(dataset.family, sets=sets),
            decided=frozenset({north.form_id, south.form_id, "new"}),
            form_notes={south.form_id: "moved"},
            set_notes={"2": "sure"},
        )
    )
    for name in FORMATS:
        again = read_dataset(folder / name)
        assert spell(again) == {
            "1": "North: f e s i, Ur: p a t i",
            "2": "North: f u n a, South: p a t, South: p u n, Ur: b u n a",
        }
        assert again.family.sets[0].words[0].loan and again.family.sets[0].words[0].doubtful
        assert {"moved", "sure"} <= {cell for row in load(folder / name) for cell in row.values()}


@pytest.mark.parametrize("name", FORMATS)
def test_detected_sets_are_read_back_with_their_corrections(source, write, name):
    dataset = read_dataset(source, "detect")
    folder = write(dataset, {dataset.family.sets[0].id: "p u n a"})
    again = read_dataset(folder / name)
    assert sorted(spell(again).values()) == sorted(spell(dataset).values())
    assert again.automatic and len(again.proposed) == len(dataset.forms)
    edit(folder / name, -1, Computed="0")
    assert [sounds for _, sounds in get_proto_forms(write(folder / name, {}) / name)].count("p u n a") == 1


@pytest.mark.parametrize("name", FORMATS)
def test_the_output_of_version_0_1_opens_whole(tmp_path, write, name):
    path = shutil.copytree(RELEASED / "whole", tmp_path / "old") / name
    dataset = read_dataset(path)
    assert (len(dataset.forms), len(dataset.original.computed), select(dataset).proto) == (10, 4, "Ur")
    rows = load(path)
    dog, tree = (n for n, row in enumerate(rows) if n > 9 and {"dog", "tree"} & set(row.values()))
    edit(path, dog, Computed="0")
    edit(path, tree, **{SOUNDS[name]: "g a r i", "Form": "gari"})
    expected = sorted(["p a t i", "k u m a", rows[dog][SOUNDS[name]], "g a r i"])
    later = write(path, {s.id: "a" for s in dataset.family.sets})
    for other in (path, later / "wordlist.tsv", later / "cldf"):
        assert sorted(sounds for _, sounds in get_proto_forms(other)) == expected
    assert validate(later) and [row["ID"] for row in load(later / name)[:14]] == [row["ID"] for row in rows]


@pytest.mark.parametrize(
    "name, columns",
    [
        *[
            ("wordlist.tsv", names)
            for names in ("TOKENS", "FORM", "TOKENS FORM", "TOKENS ALIGNMENT", "TOKENS FORM IPA")
        ],
        *[("cldf", names) for names in ("Segments", "Form", "Segments Form")],
    ],
)
def test_version_0_1_adopts_a_rival_that_its_odds_name(tmp_path, name, columns):
    path = shutil.copytree(RELEASED / "whole", tmp_path / "old") / name
    edit(
        path,
        -1,
        **{name: "kala" if name.upper() in ("FORM", "IPA") else "k a l a" for name in columns.split()},
    )
    assert [sounds for _, sounds in get_proto_forms(path)] == ["k u m a", "p a t i", "k a l a"]


def test_partial_cognates_of_version_0_1(tmp_path):
    path = Path(shutil.copy(RELEASED / "partial" / "wordlist.tsv", tmp_path))
    edit(path, -1, TOKENS="g u")
    assert get_proto_forms(path, "ProtoX") == [("1", "p a"), ("2", "t i"), ("3", "g u")]
    changes = find_changes(read_dataset(path), compute({"1": "b a b a", "3": "k o"}, "ProtoX"))
    assert [change.form.cogid for change in changes] == ["1"]


@pytest.mark.parametrize("name", FORMATS)
def test_three_rounds_with_no_option_repeated(tmp_path, name):
    rows = {key: row for key, row in make_rows(20).items() if key[1] != EXAMPLE_PROTO or int(key[0]) < 4}
    for (_, language), row in rows.items():
        row["DOCULECT"] = "Ur" if language == EXAMPLE_PROTO else language
    path = write_rows(tmp_path / "in.tsv", rows)
    lingpy_cogtran.reconstruct(path, "Ur", tmp_path / "1", exclude=DAUGHTERS[0], effort="fast")
    adopted = {}
    for number, word in enumerate(["q a q a", "x o x o"], 2):
        path, output = tmp_path / str(number - 1) / name, tmp_path / str(number)
        earlier = read_dataset(path).original.computed
        place, row = [(n, row) for n, row in enumerate(load(path)) if row["ID"] in earlier][8]
        edit(path, place, **{SOUNDS[name]: word})
        adopted[earlier.pop(row["ID"]).cogid] = word
        edit(path, place + 1, **dict.fromkeys([SOUNDS[name], "Computed_Segments"], "z"), Form="z")
        if name == "wordlist.tsv":
            edit(path, place + 1, IPA="z", ALIGNMENT="z")
        before = {form.cogid: " ".join(form.sounds) for form in read_dataset(path).original.computed.values()}
        result = lingpy_cogtran.reconstruct(path, output=output, effort="fast")
        assert (result.proto, result.job.selection.daughters) == ("Ur", DAUGHTERS[1:])
        table = {row["COGID"]: row for row in read_tsv(output / "reconstructions.tsv")}
        assert all(
            row["FORM"] == (adopted.get(id) or row["GIVEN"] or row["SEGMENTS"]) for id, row in table.items()
        )
        changes = {row["COGID"]: row["BEFORE"] for row in read_tsv(output / "changes.tsv")}
        assert changes == {id: old for id, old in before.items() if old != table[id]["SEGMENTS"]}
        assert "z" in changes.values() and f"in the input: {len(changes)} " in str(result)


CELLS = st.tuples(
    st.sampled_from(["A", "B", "ProtoC"]),
    st.sampled_from(["sun", "-ing", ""]),
    st.sampled_from(["p a", "f á/a + t i", "m.b a", "k ? u", "", "h u, g u", "m a ⁵ k u ³", "- t !d/Ø"]),
    st.sampled_from(["1", "2", "1 2", "0", "", "-1", "x", "(2)", "1, x", "2 0"]),
    st.sampled_from(["", "p a -", "f a - + t i"]),
    st.sampled_from(["", "0", "1"]),
    st.text("a \"#=,'\u0301", max_size=3),
)


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(st.sampled_from(["COGID", "COGIDS", "Cognacy"]), st.lists(CELLS, max_size=6))
def test_any_wordlist_reads_the_same_after_two_rounds(tmp_path_factory, column, rows):
    def get_words(dataset):
        return sorted(sorted((w.language, w.sounds, w.loan) for w in s.words) for s in dataset.family.sets)

    header = ["DOCULECT", "CONCEPT", "TOKENS", column, "ALIGNMENT", "LOAN", "NOTE"]
    rows = [header, ["A", "dog", "k u r i", "9", "", "", ""], *rows]
    dataset = first = read_dataset(write_table(tmp_path_factory.mktemp("any") / "words.tsv", rows))
    for _ in range(2):
        folder = tmp_path_factory.mktemp("round")
        export(folder, dataset, Results("a test", compute({s.id: "p a" for s in dataset.family.sets})))
        cldf, dataset = (read_dataset(folder / name) for name in reversed(FORMATS))
        assert get_words(cldf) == get_words(dataset) == get_words(first)
        assert not cldf.original.adopted and not dataset.original.adopted
