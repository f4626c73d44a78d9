from collections import Counter

import lingpy_cogtran
from lingpy_cogtran.formats.load import read_dataset
from tests.outputs import DAUGHTERS, TRUTH, make_compounds, make_rows, read_tsv, run, write_rows


def test_the_examples_gaps_are_filled_most_confident_first(tmp_path, capsys):
    assert run("predict", "example", tmp_path) == 0
    rows = read_tsv(tmp_path / "predictions.tsv")
    gaps = {
        (s.id, lg) for s in read_dataset("example").family.sets for lg in DAUGHTERS if lg not in s.reflexes
    }
    assert sorted((row["COGID"], row["LANGUAGE"]) for row in rows) == sorted(gaps)
    assert sum(row["SEGMENTS"] == TRUTH[row["COGID"], row["LANGUAGE"]] for row in rows) >= 0.75 * len(rows)
    odds = [float(row["PROBABILITY"]) for row in rows]
    assert odds == sorted(odds, reverse=True)
    for row in rows:
        basis = dict(word.split(": ") for word in row["BASED_ON"].split(" | "))
        assert basis == {language: TRUTH[row["COGID"], language] for language in basis}
    assert "each predicted without itself" in capsys.readouterr().out


def test_other_words_and_loans(tmp_path):
    rows = make_rows()
    rows["1", "East"].update(TOKENS="w o w o", COGID="99")
    rows["2", "East"]["LOAN"] = "1"
    del rows["3", "East"], rows["4", "West"]
    assert run("predict", write_rows(tmp_path / "in.tsv", rows), tmp_path, "--language", "east") == 0
    sheet = {row["COGID"]: row["OTHER_WORDS"] for row in read_tsv(tmp_path / "predictions.tsv")}
    assert sheet == {"1": "w o w o", "3": ""}


def test_a_compound_is_given_whole(tmp_path):
    rows = {key: row for key, row in make_compounds().items() if key[0] != "2" and key != ("1+2", "West")}
    result = lingpy_cogtran.predict(write_rows(tmp_path / "in.tsv", rows), "West", tmp_path, effort="fast")
    (row,) = read_tsv(tmp_path / "predictions.tsv")
    assert row["WHOLE_WORD"] == f"{TRUTH['1', 'West']} + {' '.join(result.guesses[0].sounds)}"
    assert (row["CONCEPT"], row["MORPHEMES"]) == ("riverbank", "1 (attested) + 2 (predicted)")


def test_past_the_limit_each_language_gets_its_best_gaps(tmp_path, monkeypatch):
    monkeypatch.setattr("lingpy_cogtran.tasks.predict.task.SHOWN", 2)
    result = lingpy_cogtran.predict("example", ["East", "West"], tmp_path, limit=6, effort="fast")
    assert Counter(guess.language for guess in result.guesses) == {"East": 3, "West": 3}
    assert {guess.witnesses for guess in result.guesses} == {5}
    assert result.gaps > 6 and "--limit 0" in str(result)
    assert all(guess.prediction.sites[0].evidence for guess in result.job.explain(result.guesses))


def test_nothing_missing_is_no_error(tmp_path, capsys):
    assert run("predict", write_rows(tmp_path / "in.tsv", make_rows(5)), tmp_path) == 0
    assert read_tsv(tmp_path / "predictions.tsv") == [] and "No word is missing" in capsys.readouterr().out


def test_a_language_without_words_is_refused(tmp_path, capsys):
    assert run("predict", "example", tmp_path / "out", "--language", "East", "--exclude", "East") == 1
    assert "East has no word" in capsys.readouterr().err and not (tmp_path / "out").exists()
