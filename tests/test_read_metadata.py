"""CLDF means what its metadata declares."""

import json
import zipfile

import pycldf
import pycldf.media
import pytest

from lingpy_cogtran.cognates import Query
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.output.computed import ComputedForm, Results
from lingpy_cogtran.output.export import export
from lingpy_cogtran.predictions import Candidate, Prediction
from tests.made_up import PROPERTIES, TERMS, spell, write_cldf, write_table

FORMS = "ID|Language_ID|Parameter_ID|Segments \n 1|A|dog|k u r i \n 2|B|dog|h u l i \n 3|B|rat|m o"
COGNATES = "Form_ID|Cognateset_ID \n 1|d \n 2|d"
DOG = {"d": "A: k u r i, B: h u l i"}


@pytest.fixture
def read(tmp_path):
    def read(declared=None, dialect=None, change=None, forms=FORMS, cognates=COGNATES, **tables):
        """`declared` has further properties of columns. What is read must survive being written."""
        properties = PROPERTIES | {"Segment_Slice": "segmentSlice"}
        tables |= {"cognates": cognates} if cognates else {}
        folder = write_cldf(tmp_path / "in", properties=properties, forms=forms, **tables)
        metadata = json.loads((folder / "cldf-metadata.json").read_text())
        for table in metadata["tables"]:
            for column in table["tableSchema"]["columns"]:
                column.update((declared or {}).get(column["name"], {}))
        metadata["tables"][0].update({"dialect": dialect} if dialect else {})
        if change:
            change(folder, metadata)
        (folder / "cldf-metadata.json").write_text(json.dumps(metadata))
        dataset = read_dataset(folder)
        prediction = Prediction(Query("Ur", {}), (Candidate(("k", "u")),))
        export(
            tmp_path,
            dataset,
            Results("a test", [ComputedForm("Ur", dataset.family.sets[0].id, prediction, 2)]),
        )
        again = read_dataset(tmp_path / "cldf")
        assert (again.family.sets, again.forms, again.tree) == (
            dataset.family.sets,
            dataset.forms,
            dataset.tree,
        )
        assert [form.sounds for form in again.original.computed.values()] == [("k", "u")]
        return dataset

    return read


@pytest.mark.parametrize(
    "dialect, change",
    [
        ({"quoteChar": "'"}, lambda text: text.replace("h u l i", "'h u l i'")),
        ({"delimiter": "|"}, lambda text: text.replace(",", "|")),
        ({"header": False}, lambda text: text.partition("\n")[2]),
        ({"headerRowCount": 2}, lambda text: text.replace("\n", "\nid,language,meaning,sounds\n", 1)),
        ({"skipRows": 1}, lambda text: "ID,Segments\n" + text),
        ({"skipColumns": 1}, lambda text: "".join(f"x,{line}\n" for line in text.splitlines())),
        ({"commentPrefix": "%"}, lambda text: text + "%4,C,dog,g u\n"),
        ({"doubleQuote": False}, lambda text: text.replace("rat", '"\\"rat"')),
        ({"encoding": "utf-16"}, lambda text: text),
    ],
)
def test_dialects(read, dialect, change):
    def rewrite(folder, _):
        path = folder / "forms.csv"
        path.write_text(change(path.read_text()), dialect.get("encoding", "utf-8"))

    dataset = read(dialect=dialect, change=rewrite)
    assert spell(dataset) == DOG and list(dataset.forms) == ["1", "2", "3"]


def test_nulls(read):
    declared = {"Segments": {"separator": " ", "null": ["", "XX"]}, "Cognateset_ID": {"null": "open"}}
    forms = FORMS + "\n 4|A|rat|XX \n 5|C|dog|k XX r i"
    dataset = read(declared, forms=forms, cognates=COGNATES + "\n 3|open")
    assert spell(dataset) == DOG and [omission.form_id for omission in dataset.omissions] == ["4", "5"]


def test_defaults(read):
    assert spell(read({"Language_ID": {"default": "B"}}, forms=FORMS.replace("|B|", "||"))) == DOG


def test_datatypes(read):
    declared = {name: {"datatype": "integer"} for name in ("ID", "Form_ID")}
    declared["Loan"] = {"datatype": {"base": "boolean", "format": "B|I"}}
    forms = "ID|Language_ID|Segments|Loan \n 01|A|k u r i|I \n 2|B|h u l i|B \n x|B|m o|"
    dataset = read(declared, forms=forms)
    assert spell(dataset) == DOG and [form.loan for form in dataset.forms.values()] == [False, True, False]


def test_lists(read):
    declared = {
        name: {"separator": "/"} for name in ("Parameter_ID", "Segments", "Target_Form_ID", "Form_ID")
    }
    forms = FORMS.replace("A|dog", "A|dog/wolf").replace("k u r i", "k/u/r/i").replace("h u l i", "h/u/l/i")
    dataset = read(
        declared,
        forms=forms,
        cognates="Form_ID|Cognateset_ID \n 1/2|d",
        borrowings="ID|Target_Form_ID \n 1|2/3",
    )
    assert spell(dataset) == DOG and list(dataset.concepts) == ["dog", "rat"]
    assert [form.loan for form in dataset.forms.values()] == [False, True, True]


def test_slices_count_morphemes_where_a_plus_parts_the_segments(read):
    forms = "ID|Language_ID|Segments \n 1|A|k u + r i + t a \n 2|B|m o + h u + l i"
    cognates = "Form_ID|Cognateset_ID|Segment_Slice \n 1|d|1:2 \n 2|d|2 3 \n 1|t|3 \n 2|x|3:4"
    dataset = read({"Segments": {"separator": "+"}}, forms=forms, cognates=cognates)
    assert spell(dataset) == {"d": "A: k u + r i, B: h u + l i", "t": "A: t a"}
    assert [omission.form_id for omission in dataset.omissions] == ["2"]


def test_slices_in_the_form_table(read):
    forms = "ID|Language_ID|Segments|Cognateset_ID|Segment_Slice \n 1|A|k u r i|d| \n 2|B|m o + h u l i|d|4:7"
    assert spell(read(forms=forms, cognates=None)) == DOG


def test_virtual_columns_titles_and_names_that_differ_in_case(read):
    def change(_, metadata):
        columns = metadata["tables"][0]["tableSchema"]["columns"]
        columns[2] = {"name": "Sounds", "titles": ["Laute", "Segments"], "propertyUrl": TERMS + "segments"}
        concept = {"name": "C", "propertyUrl": TERMS + "parameterReference"}
        columns.append(concept | {"virtual": True, "valueUrl": "dog"})

    dataset = read(forms="ID|Language_ID|Segments|segments \n 1|A|k u r i|x \n 2|B|h u l i|x", change=change)
    assert spell(dataset) == DOG and list(dataset.concepts) == ["dog"]


def test_a_zipped_table_in_a_folder(read):
    def change(folder, _):
        with zipfile.ZipFile(folder / "forms.csv.zip", "w") as archive:
            archive.write(folder / "forms.csv", "cldf/forms.csv")
        (folder / "forms.csv").unlink()

    assert spell(read(change=change)) == DOG


def test_no_metadata(tmp_path):
    rows = "ID|Language_ID|Parameter_ID|Form|Segments|Cognateset_ID \n 1|A|x|y|k u r i|d \n 2|B|x|y|h u l i|d"
    path = write_table(tmp_path / "forms.csv", rows, ",")
    for spec in (tmp_path, path, pycldf.Dataset.from_data(path)):
        assert spell(read_dataset(spec)) == DOG


@pytest.mark.parametrize(
    "url, leaves",
    [("trees/lake.nwk", ["A", "B", "C"]), ("lost.nwk", None), ("https://example.invalid/a", None)],
)
def test_trees(read, monkeypatch, url, leaves):
    def change(folder, metadata):
        cldf = pycldf.Wordlist.in_dir(folder / "trees")
        for component, row in {
            "MediaTable": {"ID": "m", "Media_Type": "text/x-nh", "Download_URL": url},
            "TreeTable": {"ID": "t", "Name": "1", "Media_ID": "m"},
        }.items():
            table = cldf.add_component(component)
            table.write([row], folder / table.url.string)
            metadata["tables"].append(table.asdict(omit_defaults=True))
        (folder / "trees" / "lake.nwk").write_text("((A:1,B:1)AB,C);")

    monkeypatch.setattr("pycldf.media.File.read", pycldf.media.File.read if "://" not in url else pytest.fail)
    dataset = read(change=change)
    assert (dataset.tree and dataset.tree.leaves) == leaves
    assert any("--tree" in note for note in dataset.notes) == (leaves is None)
