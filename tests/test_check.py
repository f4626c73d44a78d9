import random

import pytest

import lingpy_cogtran
from benchmarks.planted_errors import measure, swap_words
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.options import Options
from lingpy_cogtran.selection import select
from tests.outputs import DAUGHTERS, TRUTH, make_rows, read_tsv, run, write_rows


def test_planted_errors_come_first(tmp_path, capsys):
    rows = make_rows(60, DAUGHTERS)
    rows["1", "West"]["TOKENS"], rows["2", "West"]["TOKENS"] = TRUTH["2", "West"], TRUTH["1", "West"]
    rows["3", "South"]["TOKENS"] = "m" + TRUTH["3", "South"][1:]
    rows["4", "East"].update(TOKENS="w u m u n", LOAN="1")
    rows["synonym"] = rows["5", "North"] | {"TOKENS": "b a b a d u"}
    rows["alone"] = rows["5", "North"] | {"COGID": "99"}
    rows["6", "West"]["TOKENS"] += " + k a"
    assert run("check", write_rows(tmp_path / "in.tsv", rows), tmp_path) == 0
    table = read_tsv(tmp_path / "irregular.tsv")
    top = {(row["COGID"], row["LANGUAGE"]): row for row in table[:8]}
    assert {("1", "West"), ("2", "West"), ("3", "South"), ("4", "East"), ("5", "North")} <= set(top)
    assert (top["3", "South"]["EXPECTED"], top["3", "South"]["BREAKS"]) == (
        TRUTH["3", "South"],
        "at 1: m for d",
    )
    assert top["5", "North"]["SEGMENTS"] == "b a b a d u"
    assert [(row["COGID"], row["LANGUAGE"]) for row in table if row["LOAN"]] == [("4", "East")]
    assert ("6", "West") not in top, "a further morpheme is no error"
    scores = [float(row["SCORE"]) for row in table]
    assert scores == sorted(scores, reverse=True) and len(table) == 301
    assert "cannot be checked: 1." in capsys.readouterr().out


def test_a_suspect_word_is_given_the_law_that_it_breaks(tmp_path):
    rows = make_rows(60)
    cogid = next(cogid for cogid, language in rows if language == "South" and "v" in TRUTH[cogid, language])
    rows[cogid, "South"]["TOKENS"] = TRUTH[cogid, "South"].replace("v", "w")
    guesses = lingpy_cogtran.check(write_rows(tmp_path / "in.tsv", rows), effort="fast").guesses
    (suspect,) = (guess for guess in guesses if (guess.cogid, guess.language) == (cogid, "South"))
    assert suspect.law.startswith("w > v")


def test_a_method_without_likelihoods_scores_by_distance(tmp_path):
    rows = make_rows(25, ["South", "West", "North"])
    rows["1", "West"]["TOKENS"] = "w o ŋ"
    result = lingpy_cogtran.check(write_rows(tmp_path / "in.tsv", rows), method="svm")
    assert (result.guesses[0].cogid, result.guesses[0].language, result.guesses[0].score) == ("1", "West", 1)


def test_neither_row_order_nor_size_changes_the_table(tmp_path, monkeypatch):
    rows = make_rows(15)
    shuffled = dict(random.Random(0).sample(list(rows.items()), len(rows)))
    small = lingpy_cogtran.check(write_rows(tmp_path / "a.tsv", rows), effort="fast")
    for module in ("task", "result"):
        monkeypatch.setattr(f"lingpy_cogtran.tasks.check.{module}.SHOWN", 5)
    large = lingpy_cogtran.check(write_rows(tmp_path / "b.tsv", shuffled), tmp_path / "out", effort="fast")
    assert [i for i, guess in enumerate(large.guesses) if guess.prediction.sites] == [0, 1, 2, 3, 4]
    scores = [{(g.cogid, g.language): g.score for g in result.guesses} for result in (small, large)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-3)


def test_the_benchmark_finds_swapped_words_in_the_example():
    n, _, found = measure(select(read_dataset("example")), swap_words, Options(effort="fast"))
    assert n == 12 and found >= 0.8
