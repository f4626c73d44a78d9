import unicodedata

import pytest
from cldfbench.__main__ import main
from made_up_tables import write_sigtyp

from lingpy_cogtran import InputError
from lingpy_cogtran.formats.tables import sigtyp

TABLES = {
    "training": "COGID\tA\tB\tC\n1\tp ã\tf ã\t\n2\tt a\t\t\n3\tk a\tx a\tg a\n",
    "test": "COGID\tA\tB\tC\n4-1\t?\tf õ\t\n4-2\tp õ\t?\t\n",
    "solutions": "COGID\tA\tB\tC\n4-1\tp õ\t\t\n4-2\t\tf õ\t\n",
}


def run(*args):
    return main(["cogtran.sigtyp", *map(str, args)])


def read(folder, **changed):
    for name, text in (TABLES | changed).items():
        (folder / f"{name}-0.10.tsv").write_text(text, encoding="utf-8", newline="")
    (tables,) = sigtyp.find_tables(folder, 0.1)
    test = sigtyp.read_test(tables.test)
    return sigtyp.read_training(tables.training, test), test.rows, sigtyp.read_answers(tables.solutions, test)


def read_cells(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]


def test_the_winning_submission_gets_its_official_scores(shared, capsys):
    folder = shared / "benchmarks" / "sigtyp2022"
    assert run(folder / "data-surprise", "--score", folder / "mockingbird-i1") == 0
    last = capsys.readouterr().out.splitlines()[-1].replace("|", " ").split()
    assert last == ["Mean", "of", "10", "0.9201", "0.2431", "0.7673", "0.6633"]


def test_a_submission_is_shaped_like_the_solutions_and_scores_alike_later(tmp_path, capsys):
    for name in ("one", "two"):
        write_sigtyp(tmp_path / "data" / name)
    assert (
        run(tmp_path / "data", "--proportion", "0.10", "--method", "svm", "--output", tmp_path / "out") == 0
    )
    printed = capsys.readouterr().out
    result, solutions = map(
        read_cells, [tmp_path / "out/two/result-0.10.tsv", tmp_path / "data/two/solutions-0.10.tsv"]
    )
    assert result[0] == solutions[0]
    assert [[row[0], *map(bool, row)] for row in result] == [[row[0], *map(bool, row)] for row in solutions]
    assert sum(a == b for a, b in zip(result[1:], solutions[1:], strict=True)) > len(result) / 3
    assert run(tmp_path / "data", "--score", tmp_path / "out") == 0
    scored = capsys.readouterr().out
    assert "Mean of 2" in scored and scored in printed


@pytest.mark.parametrize("method", ["cogtran", "svm", "corpar"])
def test_an_answer_stays_when_the_other_test_rows_and_the_solutions_are_removed(tmp_path, capsys, method):
    folder = write_sigtyp(tmp_path / "data")
    options = ["--method", method, "--effort", "fast", "--output"]
    assert run(folder, *options, tmp_path / "all") == 0
    together = read_cells(tmp_path / "all/data/result-0.10.tsv")[1:]
    (folder / "solutions-0.10.tsv").unlink()
    header, *rows = (folder / "test-0.10.tsv").read_text(encoding="utf-8").splitlines(keepends=True)
    for index in range(0, len(rows), 4):
        (folder / "test-0.10.tsv").write_text(header + rows[index], encoding="utf-8")
        assert run(folder, *options, tmp_path / "one") == 0
        assert read_cells(tmp_path / "one/data/result-0.10.tsv")[1:] == [together[index]]
    assert "data is not scored" in capsys.readouterr().out


def test_tables_are_read(tmp_path):
    family, rows, solutions = read(tmp_path)
    assert [list(cognates.reflexes) for cognates in family.sets] == [["A", "B"], ["A"], ["A", "B", "C"]]
    assert [(row.id, row.query.target, row.query.words, row.query.cogid) for row in rows] == [
        ("4-1", "A", {"B": ("f", "õ")}, None),
        ("4-2", "B", {"A": ("p", "õ")}, None),
    ]
    assert solutions == {"4-1": ("p", "õ"), "4-2": ("f", "õ")}


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "Our data\n\n" + text.replace("COGID", "cogid") + "\n# the end\n",
        lambda text: text.replace(" ", "  ").replace("\t", " \t "),
        lambda text: text.replace("\n", "\t\n"),
        lambda text: "\n".join(line.rstrip() for line in text.split("\n")),
        lambda text: text.replace("\t", ";"),
        lambda text: text.replace("\n", "\tchecked\n").replace("checked", "Remarks", 1),
        lambda text: text if "?" in text else text.replace("A\tB", "a\tb"),
    ],
)
def test_untidy_tables_read_like_clean_ones(tmp_path, change):
    assert read(tmp_path, **{name: change(text) for name, text in TABLES.items()}) == read(tmp_path)


def test_evidence_is_cleaned_but_answers_are_scored_as_written(tmp_path):
    _, rows, words = read(
        tmp_path, **{name: text.replace("f õ", "f - o/õ +") for name, text in TABLES.items()}
    )
    assert rows[0].query.words == {"B": ("f", "õ")}
    assert words["4-2"] == ("f", "-", "o/õ", "+")


@pytest.mark.parametrize(
    "name, old, new, message",
    [
        ("test", "p õ\t?", "p õ\t", r", line 3: the row has no '\?'"),
        ("test", "p õ\t?", "?\t?", r", line 3: the row has 2 '\?'"),
        ("test", "?\tf õ", "?\t", ", line 2: the row has no word"),
        ("test", "COGID\tA\tB", "Title\nCOGID\tA\tD", ", line 2: training-0.10.tsv has no language D"),
        ("test", "\tC\n", "\tA\n", ", line 1: two columns"),
        ("test", "4-2", "4-1", ", line 3: the ID '4-1' is also in line 2"),
        ("test", "p õ\t?\t", "p õ\t?\t\tb o", ", line 3: the row has 5 cells"),
        ("test", "p õ\t?\t", "p õ\t?", ", line 3: the row has 3 cells"),
        ("test", "f õ", "f " * 300, ", line 2 has 300 sounds"),
        ("training", "k a\tx a", "k a x a", ", line 4: the row has 3 cells"),
        ("training", "t a", "?", r", line 3: '\?' belongs in the test"),
        ("training", "\tC\n", "\t\n", ", line 4: 'g a' is under no language"),
        ("training", "COGID", "Set", ", line 1: there is no header"),
        ("solutions", "\t\tf õ", "\tf õ\t", ", line 3: the test asks for B, and the row has A"),
        ("solutions", "f õ", "", ", line 3: the test asks for B, and the row has no word"),
        ("solutions", "4-2", "5-2", ", line 3: .* has no row 5-2"),
        ("solutions", "4-2\t\tf õ\t\n", "", " lacks 1 of the test's rows, first 4-2"),
    ],
)
def test_a_malformed_table_is_named_with_its_line(tmp_path, name, old, new, message):
    with pytest.raises(InputError, match=f"{name}-0.10.tsv{message}"):
        read(tmp_path, **{name: TABLES[name].replace(old, new)})


def test_an_empty_answer_costs_twice_the_solution_and_extra_rows_nothing(tmp_path, capsys):
    (tmp_path / "data").mkdir()
    (tmp_path / "out/data").mkdir(parents=True)
    read(tmp_path / "data")
    result = "COGID\tA\tB\tC\n4-1\tp õ\t\t\n4-2\t\t\t\n9-1\tk u\t\t\n"
    (tmp_path / "out/data/result-0.10.tsv").write_text(result, encoding="utf-8")
    assert run(tmp_path / "data", "--score", tmp_path / "out") == 0
    name, distance, normalised, *_ = capsys.readouterr().out.splitlines()[-1].replace("|", " ").split()
    assert (name, distance, normalised) == ("data", "2.0000", "0.5000")  # A is right, and B four times wrong


def test_a_fault_in_one_dataset_leaves_no_output(tmp_path, capsys):
    write_sigtyp(tmp_path / "data/one")
    (write_sigtyp(tmp_path / "data/two") / "training-0.10.tsv").unlink()
    assert run(tmp_path / "data", "--method", "svm", "--output", tmp_path / "out") == 1
    assert run(tmp_path / "data", "--proportion", "0.3", "--output", tmp_path / "out") == 1
    missing, proportion = capsys.readouterr().err.splitlines()
    assert "two/training-0.10.tsv" in missing and "(0.10)" in proportion
    assert not (tmp_path / "out").exists()
