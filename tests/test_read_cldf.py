"""Each way in which real CLDF datasets stray from the textbook, on made-up data."""

import csv
import json
import zipfile

import pytest

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.load import read_dataset
from tests.made_up import PROPERTIES, content, spell, write_cldf

FORMS = """
    ID | Language_ID | Parameter_ID | Segments
    a1 | A | sun  | p a + t i
    b1 | B | sun  | s i
    a2 | A | moon | k u
    b2 | B | moon | h u + f a
"""
WHOLE = "Form_ID | Cognateset_ID \n a1|1 \n b1|1 \n a2|2 \n b2|2"
WORDS = {"1": "A: p a + t i, B: s i", "2": "A: k u, B: h u + f a"}
MORPHEMES = {"7": "A: p a, B: f a", "8": "A: t i, B: s i", "9": "A: k u, B: h u"}


@pytest.fixture
def read(tmp_path):
    def read(coding=None, forms=FORMS, **tables):
        return read_dataset(write_cldf(tmp_path, forms=forms, **tables), coding)

    return read


def with_column(name, *cells, table=FORMS):
    lines = table.strip().splitlines()
    return "\n".join(f"{line} | {cell}" for line, cell in zip(lines, (name, *cells), strict=True))


def judged(*cogids):
    return with_column("Cognateset_ID", *cogids, table="Form_ID \n a1 \n b1 \n a2 \n b2")


def reasons(dataset):
    return {omission.form_id: omission.reason for omission in dataset.omissions}


@pytest.mark.parametrize(
    "column, parts",
    [
        ("Segment_Slice", [1, 2, 1, 1, 1, 2]),
        ("Morpheme_Index", [1, 2, 1, 1, 1, 2]),
        ("Morpheme_Index", [0, 1, 0, 0, 0, 1]),
        ("Morpheme_Index", [7, 8, 8, 9, 9, 7]),
        ("Segment_Slice", ["1:2", "4:5", "1 2", "1:2", "1:2", "4:5"]),
    ],
)
def test_parts_of_words(read, column, parts):
    rows = "ID|Form_ID|Cognateset_ID \n 9|a1|7 \n 10|a1|8 \n 11|b1|8 \n 12|a2|9 \n 13|b2|9 \n 14|b2|7"
    header, *lines = with_column(column, *parts, table=rows).splitlines()
    for order in (lines, lines[::-1]):
        dataset = read(cognates="\n".join([header, *order]))
        assert spell(dataset) == MORPHEMES
        assert dataset.partial and dataset.forms["b2"].cogids == ("9", "7")


def test_an_index_past_the_last_morpheme_is_listed(read):
    dataset = read(cognates="Form_ID|Cognateset_ID|Morpheme_Index \n a1|8|2 \n b1|8|1 \n a2|9|1 \n b2|9|3")
    assert spell(dataset) == {"8": "A: t i, B: s i", "9": "A: k u"}
    assert list(reasons(dataset)) == ["b2"]


@pytest.mark.parametrize("column", ["Partial_Cognacy", "PartialCognates", "Partial_Cognacy_Broad", "Cognacy"])
def test_partial_ids_in_the_form_table(read, column):
    assert spell(read(forms=with_column(column, "7 8", "8", "9", "9 7"))) == MORPHEMES


def test_the_cognate_table_goes_before_columns(read):
    tables = {"forms": with_column("Partial_Cognacy", "7 8", "8", "9", "9 7"), "cognates": WHOLE}
    dataset = read(**tables)
    assert spell(dataset) == WORDS and "Partial_Cognacy" in dataset.notes[-1]
    assert spell(read("partial_cognacy", **tables)) == MORPHEMES
    with pytest.raises(InputError, match="choose from expert, Partial_Cognacy, detect"):
        read("fine", **tables)


def test_an_empty_cognate_table_gives_way_to_a_column(read):
    assert spell(read(forms=with_column("Cognacy", 1, 1, 2, 2), cognates="Form_ID|Cognateset_ID")) == WORDS


def test_more_ids_than_morphemes(read):
    dataset = read(forms=with_column("Partial_Cognacy", "7 8", "8 5", "9", "9 7"))
    assert spell(dataset) == {**MORPHEMES, "8": "A: t i"}
    assert "differ in number" in reasons(dataset)["b1"]


def test_a_whole_word_in_several_sets(read):
    expected = {**WORDS, "3": "A: p a + t i"}
    assert spell(read(forms=with_column("Cognacy", "1, 3", 1, 2, 2))) == expected
    assert spell(read(cognates=WHOLE + "\n a1|3")) == expected


@pytest.mark.parametrize("placeholder", ["0", "", "?", "moon--", "moon-", "moon-0", "11--1"])
def test_placeholders_are_no_sets(read, placeholder):
    assert spell(read(cognates=judged(1, 1, placeholder, placeholder))) == {"1": WORDS["1"]}


def test_set_0_is_real_where_the_dataset_counts_from_0(read):
    forms, cognates = FORMS.replace("a1", "0"), judged(0, 0, 1, 1).replace("a1", "0")
    assert spell(read(forms=forms, cognates=cognates)) == {"0": WORDS["1"], "1": WORDS["2"]}
    assert list(spell(read(cognates=judged("sun-0", "sun-0", "moon-0", "moon-0")))) == ["moon-0", "sun-0"]


def test_negative_ids_are_loans(read):
    dataset = read(cognates=judged(1, -1, -10, -10))
    assert spell(dataset) == {"1": WORDS["1"], "-10": WORDS["2"]}
    assert [id for id, form in dataset.forms.items() if not form.loan] == ["a1"]
    assert spell(read(cognates=judged(1, -1, -1, 2))) == {"1": "A: p a + t i", "2": "B: h u + f a"}


@pytest.mark.parametrize(
    "tables, loans",
    [
        ({"forms": with_column("Loan", "false", "true", "", "false")}, ["b1"]),
        ({"forms": with_column("Borrowing", "None", "Spanish", "", "0")}, ["b1"]),
        ({"forms": with_column("Borrowing", 0, 19, 1, 19)}, []),
        ({"borrowings": "ID|Target_Form_ID \n 1|b1"}, ["b1"]),
        ({"borrowings": "ID|Target_Form_ID|Xenolog_Cluster_ID \n 1|b1|4"}, []),
    ],
)
def test_marks_of_loans(read, tables, loans):
    sets = read(cognates=WHOLE, **tables).family.sets
    assert [word.form_id for cognates in sets for word in cognates.words if word.loan] == loans


def test_numbers_that_restart_for_each_concept(read):
    forms = with_column("Cognacy", 1, 1, 1, 1)
    assert spell(read(forms=forms)) == {"moon-1": WORDS["2"], "sun-1": WORDS["1"]}
    assert spell(read(forms=forms, cognates=WHOLE)) == WORDS


def test_numbers_that_restart_make_no_loans(read):
    forms = with_column("Cognacy", 1, 1, 1, 1).replace("moon", "un-") + "\n c1|C||s i|1"
    dataset = read(forms=forms)
    assert spell(dataset) == {"sun-1": WORDS["1"], "un_-1": WORDS["2"]} and list(reasons(dataset)) == ["c1"]
    assert not any(form.loan for form in dataset.forms.values())


def test_a_set_may_span_concepts(read):
    expected = {"1": "A: p a + t i, B: h u + f a", "2": "A: k u, B: s i"}
    assert spell(read(forms=with_column("Cognacy", 1, 2, 2, 1))) == expected
    assert spell(read(cognates=judged(1, 2, 2, 1))) == expected


def test_experts_go_before_programs(read):
    cognates = """
        ID|Form_ID|Cognateset_ID|Cognate_Detection_Method
        1|a1|7|lexstat \n 2|a1|8|lexstat \n 3|b1|8|lexstat \n 4|a2|9|lexstat
        5|a1|1|expert \n 6|b1|1|expert \n 7|a2|2|expert \n 8|b2|2|
    """
    dataset = read(cognates=cognates)
    assert spell(dataset) == WORDS and not dataset.automatic
    dataset = read("lexstat", cognates=cognates)
    assert spell(dataset) == {"7": "A: p a", "8": "A: t i, B: s i", "9": "A: k u"} and dataset.automatic


def test_broad_and_fine_codings(read):
    cognates = with_column("Cognate_Coding", *["broad;fine"] * 3, "broad", table=WHOLE) + "\n b2|2T|fine"
    assert spell(read(cognates=cognates)) == WORDS
    assert spell(read("fine", cognates=cognates)) == {"1": WORDS["1"], "2": "A: k u", "2T": "B: h u + f a"}


def test_doubt(read):
    dataset = read(cognates=with_column("Doubt", "false", "true", "", "false", table=WHOLE))
    assert spell(dataset) == WORDS
    assert [w.form_id for s in dataset.family.sets for w in s.words if w.doubtful] == ["b1"]
    dataset = read(forms=with_column("Cognacy", 1, "1?", 2, 2), cognates="Form_ID|Cognateset_ID")
    assert spell(dataset) == WORDS and dataset.family.sets[0].words[1].doubtful


def test_computed_forms_are_no_evidence(read):
    marks = ["false", "false", "false", "true"]
    dataset = read(
        forms=with_column("Computed", *marks), cognates=with_column("Computed", *marks, table=WHOLE)
    )
    assert spell(dataset) == {**WORDS, "2": "A: k u"} and not dataset.omissions


def test_untidy_segments(read):
    forms = FORMS.replace("p a + t i", "p á/a + + + t <<[>> i <<]>>").replace("h u + f a", "h u./u _ f a")
    assert spell(read(forms=forms, cognates=WHOLE)) == WORDS


@pytest.mark.parametrize("segments", ["", "+", "k <?>", "k <<,>> u", "kuma"])
def test_unreadable_forms_are_listed(read, segments):
    forms = FORMS.replace("k u", segments) + "a3|A|star|m i n"
    dataset = read(forms=forms, cognates=WHOLE + "\n lost|2")
    assert spell(dataset) == {**WORDS, "2": "B: h u + f a"}
    assert list(reasons(dataset)) == ["a2", "lost"]


def test_synonyms_are_all_kept(read):
    dataset = read(forms=FORMS + "a3|A|moon|g u", cognates=WHOLE + "\n a3|2 \n a3|2")
    assert spell(dataset)["2"] == "A: g u, A: k u, B: h u + f a"


def test_alignments_are_kept_where_they_agree_with_the_segments(read):
    rows = ["p a ( - ) + t i", "- - ( - ) - s í/i", "q u", "h.u + f a"]
    dataset = read(cognates=with_column("Alignment", *rows, table=WHOLE))
    assert spell(dataset) == WORDS
    alignments = [word.alignment for cognates in dataset.family.sets for word in cognates.words]
    assert alignments == [tuple("pa-+ti"), tuple("----si"), None, None]


def test_alignments_of_morphemes(read):
    forms = with_column("Partial_Cognacy", "7 8", "8", "9", "9 7")
    dataset = read(forms=with_column("Alignment", "p a - + t i", "s i", "", "h u + f - a", table=forms))
    assert [word.alignment for word in dataset.family.sets[0].words] == [tuple("pa-"), tuple("f-a")]


def test_languages_and_concepts(read):
    dataset = read(
        cognates=WHOLE,
        languages="ID|Name|Family|Is_Proto \n A|Proto Alpha|Greek| \n B|Beta||false \n C|Ur||true",
        parameters="ID|Name \n sun|the sun",
    )
    assert [(x.name, x.proto, x.family) for x in dataset.languages.values()] == [
        ("Proto Alpha", True, "Greek"),
        ("Beta", False, ""),
        ("Ur", True, ""),
    ]
    assert dataset.concepts == {"moon": "moon", "sun": "the sun"}


def test_a_slip_in_a_language_id_is_refused(read):
    forms = FORMS.replace("a2 | A", "a2 | a")
    with pytest.raises(InputError, match="line 4: the language 'a' is also spelled 'A'"):
        read(forms=forms, cognates=WHOLE, languages="ID \n A \n B")
    assert list(read(forms=forms, cognates=WHOLE, languages="ID \n A \n B \n a").languages) == ["A", "B", "a"]


def test_a_very_large_set(read):
    forms = "ID|Language_ID|Segments|Cognacy" + "".join(f"\n {n}|L{n}|i s o|5" for n in range(450))
    assert [len(cognates.reflexes) for cognates in read(forms=forms).family.sets] == [450]


def test_columns_are_found_by_their_property(read):
    forms = with_column("Segments", *"wxyz", table=FORMS.replace("Segments", "Laute"))
    properties = {**{k: v for k, v in PROPERTIES.items() if k != "Segments"}, "Laute": "segments"}
    assert spell(read(forms=forms, cognates=WHOLE, properties=properties)) == WORDS


def test_untidy_and_zipped_tables(read, tmp_path):
    clean = content(read(cognates=WHOLE))
    header, *rows = (tmp_path / "forms.csv").read_text().splitlines()
    text = "\r\n".join(["\ufeffMy words", "", header.lower(), "# checked, twice", *rows[::-1], ",,,"])
    (tmp_path / "forms.csv").unlink()
    with zipfile.ZipFile(tmp_path / "forms.csv.zip", "w") as archive:
        archive.writestr("forms.csv", text)
    assert content(read_dataset(tmp_path)) == clean


def test_ways_to_name_a_dataset(tmp_path, monkeypatch):
    folder = write_cldf(tmp_path / "cldf", "Wordlist-metadata.json", forms=FORMS, cognates=WHOLE)
    (folder / "StructureDataset-metadata.json").write_text('{"tables": []}')
    (tmp_path / "metadata.json").write_text("{}")
    module = tmp_path / "cldfbench_madeup.py"
    module.write_text(
        "import pathlib, cldfbench\n"
        "class Dataset(cldfbench.Dataset):\n    dir = pathlib.Path(__file__).parent\n    id = 'madeup'\n"
    )
    unimportable = tmp_path / "lexibank_madeup.py"
    unimportable.write_text("import a_package_that_is_not_installed")
    installed = tmp_path / "madeup-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: madeup\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[cldfbench.dataset]\nmadeup = cldfbench_madeup:Dataset\n")
    monkeypatch.syspath_prepend(tmp_path)
    metadata = folder / "Wordlist-metadata.json"
    for spec in (tmp_path, folder, metadata, folder / "forms.csv", module, unimportable, "madeup"):
        dataset = read_dataset(spec)
        assert spell(dataset) == WORDS and dataset.path == metadata


def test_bad_datasets(tmp_path):
    with pytest.raises(InputError, match="is no dataset"):
        read_dataset(tmp_path / "missing")
    with pytest.raises(InputError, match="holds no CLDF wordlist"):
        read_dataset(tmp_path)
    write_cldf(tmp_path, forms=FORMS + "a1|A|star|m i", cognates=WHOLE)
    with pytest.raises(InputError, match="line 6: the ID 'a1' is also in line 2"):
        read_dataset(tmp_path)
    (tmp_path / "forms.csv").unlink()
    with pytest.raises(InputError, match="no file .*forms.csv"):
        read_dataset(tmp_path)
    write_cldf(tmp_path, "other.json", forms=FORMS)
    with pytest.raises(InputError, match="holds 2 CLDF wordlists"):
        read_dataset(tmp_path)
    for text, message in [
        ("{", "not CLDF metadata"),
        ("[]", "not CLDF metadata"),
        (json.dumps({"tables": [{"url": "forms.csv", "tableSchema": "schema.json"}]}), "not followed"),
    ]:
        (tmp_path / "other.json").write_text(text)
        with pytest.raises(InputError, match=message):
            read_dataset(tmp_path / "other.json")


@pytest.mark.parametrize("name", ["hillburmish", "mannburmish", "PILA", "gerarditupi", "bodtkhobwa", "kahd"])
def test_real_datasets_have_the_indexed_number_of_sets(shared, name):
    with open(shared / "cldf" / "INDEX.tsv", encoding="utf-8") as file:
        counts = {row["DATASET"]: int(row["COGNATE_SETS"]) for row in csv.DictReader(file, delimiter="\t")}
    sets = read_dataset(shared / "cldf" / name).family.sets
    assert sum(len(cognates.reflexes) > 1 for cognates in sets) == counts[name]
