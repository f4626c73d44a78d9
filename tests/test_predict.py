import shutil
from collections import Counter

import openpyxl
import pytest

import lingpy_cogtran
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.tasks.predict.scoring import add_answers
from tests.made_up import write_table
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
    rows["5", "East"]["TOKENS"] = "w ? w o"  # it is left out, and yet no gap
    del rows["3", "East"], rows["4", "West"]
    assert run("predict", write_rows(tmp_path / "in.tsv", rows), tmp_path, "--language", "east") == 0
    sheet = {row["COGID"]: row["OTHER_WORDS"] for row in read_tsv(tmp_path / "predictions.tsv")}
    assert sheet == {"1": "w o w o", "3": "", "5": "w ? w o"}


def test_a_compound_is_given_whole(tmp_path):
    rows = {key: row for key, row in make_compounds().items() if key[0] != "2" and key != ("1+2", "West")}
    result = lingpy_cogtran.predict(write_rows(tmp_path / "in.tsv", rows), "West", tmp_path, effort="fast")
    (row,) = read_tsv(tmp_path / "predictions.tsv")
    assert row["WHOLE_WORD"] == f"{TRUTH['1', 'West']} + {' '.join(result.guesses[0].sounds)}"
    assert (row["CONCEPT"], row["MORPHEMES"]) == ("riverbank", "1 (attested) + 2 (predicted)")


def test_past_the_limit_each_language_gets_its_best_gaps(tmp_path, monkeypatch):
    for module in ("task", "result"):
        monkeypatch.setattr(f"lingpy_cogtran.tasks.predict.{module}.SHOWN", 2)
    result = lingpy_cogtran.predict("example", ["East", "West"], tmp_path, limit=6, effort="fast")
    assert Counter(guess.language for guess in result.guesses) == {"East": 3, "West": 3}
    assert {guess.witnesses for guess in result.guesses} == {5}
    assert result.gaps > 6 and "--limit 0" in str(result)
    assert [bool(guess.prediction.sites) for guess in result.guesses] == [True] * 2 + [False] * 4
    assert all(guess.prediction.sites[0].evidence for guess in result.job.explain(result.guesses))


def test_nothing_missing_is_no_error(tmp_path, capsys):
    assert run("predict", write_rows(tmp_path / "in.tsv", make_rows(5)), tmp_path) == 0
    assert read_tsv(tmp_path / "predictions.tsv") == [] and "No word is missing" in capsys.readouterr().out


def test_a_language_without_words_is_refused(tmp_path, capsys):
    assert run("predict", "example", tmp_path / "out", "--language", "East", "--exclude", "East") == 1
    assert "East has no word" in capsys.readouterr().err and not (tmp_path / "out").exists()


def make_gaps(path):
    """East lacks the sets 1 to 6. For 1 it has another word, and for 2 the very word, in a set of its own."""
    rows = make_rows()
    rows["1", "East"].update(TOKENS="w o w o", COGID="98")
    rows["2", "East"]["COGID"] = "99"
    for cogid in "3456":
        del rows[cogid, "East"]
    return write_rows(path, rows)


def read_sheet(path, name):
    header, *rows = openpyxl.load_workbook(path)[name].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def fill_sheet(path, name, answers):
    """`answers` has the cells to fill, by the rows' sets."""
    book = openpyxl.load_workbook(path)
    header, *rows = book[name].rows
    titles = [cell.value for cell in header]
    for row in rows:
        for title, value in answers.get(row[titles.index("Sets")].value, {}).items():
            row[titles.index(title)].value = value
    book.save(path)
    return path


@pytest.fixture(scope="module")
def trip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trip")
    assert run("predict", make_gaps(folder / "in.tsv"), folder / "out", "--language", "East") == 0
    return folder


def test_real_gaps_come_first_and_the_same_word_is_a_likely_merge(trip):
    rows = read_tsv(trip / "out/predictions.tsv")
    assert [row["STATUS"] for row in rows] == ["gap"] * 4 + ["likely merge", "other word"]
    assert [row["COGID"] for row in rows[4:]] == ["2", "1"]
    (merge,) = read_tsv(trip / "out/merges.tsv")
    assert (merge["COGID"], merge["WORD"], merge["WORD_COGID"]) == ("2", TRUTH["2", "East"], "99")


def test_the_sheet_goes_by_concept_with_unspaced_forms_and_room_for_answers(trip):
    *gaps, other = rows = read_sheet(trip / "out/elicitation.xlsx", "East")
    assert sorted(row["Sets"] for row in gaps) == [*"3456"]
    assert [row["Concept"] for row in gaps] == sorted(row["Concept"] for row in gaps)
    assert (other["Sets"], other["Has already"]) == ("1", "wowo")
    predicted = {row["COGID"]: row["SEGMENTS"] for row in read_tsv(trip / "out/predictions.tsv")}
    page = (trip / "out/elicitation.html").read_text(encoding="utf-8")
    for row in rows:
        assert (row["Prediction"], row["Answer"]) == (predicted[row["Sets"]].replace(" ", ""), None)
        assert f">{row['Prediction']}<" in page


def test_a_filled_sheet_is_scored_and_its_words_are_added(trip, tmp_path, capsys):
    predicted = {row["COGID"]: row["SEGMENTS"] for row in read_tsv(trip / "out/predictions.tsv")}
    answers = {
        "3": {"Answer": predicted["3"].replace(" ", "").capitalize()},
        "4": {"Answer": predicted["4"].replace(" ", "") + "x (rare)", "Notes": "from an elder"},
        "5": {"Answer": "zrrzvv"},
        "6": {"Answer": "-"},
        "1": {"Answer": "yes", "Meaning, if another": "lamp"},
    }
    sheet = fill_sheet(shutil.copy(trip / "out/elicitation.xlsx", tmp_path), "East", answers)
    assert run("predict", trip / "in.tsv", tmp_path / "out", "--answers", sheet) == 0
    assert "Of 3 answers that are cognate with the prediction, 2 (67%)" in capsys.readouterr().out
    results = Counter(row["RESULT"] for row in read_tsv(tmp_path / "out/answers.tsv"))
    assert results == {"exact": 2, "cognate": 1, "other word": 1, "no word": 1}
    before, after = read_dataset(trip / "in.tsv"), read_dataset(tmp_path / "out/wordlist.tsv")
    new = {" ".join(f.sounds): f for id, f in after.forms.items() if id not in before.forms}
    assert {word: form.cogids for word, form in new.items()} == {
        predicted["3"]: ("3",),
        predicted["4"] + " x": ("4",),
        "z r r z v v": (),
        predicted["1"]: ("1",),
    }
    assert new[predicted["1"]].concept == "lamp"
    doubtful = [s.id for s in after.family.sets for word in s.words if word.doubtful]
    assert doubtful == ["4"] and "from an elder" in (tmp_path / "out/wordlist.tsv").read_text("utf-8")
    assert not any(o.form for o in add_answers(tmp_path / "out/wordlist.tsv", sheet).outcomes)


def test_answers_find_their_sets_after_these_were_numbered_anew(trip, tmp_path):
    sheet = fill_sheet(shutil.copy(trip / "out/elicitation.xlsx", tmp_path), "East", {"3": {"Answer": "yes"}})
    rows = {row["ID"]: row | {"COGID": str(int(row["COGID"]) + 1)} for row in read_tsv(trip / "in.tsv")}
    renumbered = write_rows(
        tmp_path / "in.tsv", {id: {k: row[k] for k in row if k != "ID"} for id, row in rows.items()}
    )
    (outcome,) = add_answers(renumbered, sheet).outcomes
    assert outcome.form.cogids == ("4",)


def test_an_answer_beside_another_prediction_for_its_concept_finds_the_right_one(trip, tmp_path):
    sheet = shutil.copy(trip / "out/elicitation.xlsx", tmp_path)
    right = next(row for row in read_sheet(sheet, "East") if row["Sets"] == "4")
    fill_sheet(sheet, "East", {"3": {"Concept": right["Concept"], "Answer": right["Prediction"]}})
    (outcome,) = add_answers(trip / "in.tsv", sheet).outcomes
    assert (outcome.verdict, outcome.form.cogids) == ("exact", ("4",))


def test_faulty_sheets_are_refused(trip, tmp_path):
    sheet = shutil.copy(trip / "out/elicitation.xlsx", tmp_path)
    for answers, cause in [
        ({}, "has no answers"),
        ({"3": {"Answer": "no"}}, "sheet East, row .: the answer 'no' may be a word or none"),
        ({"3": {"Answer": "pa", "Cognate?": "perhaps"}}, "Write yes or no"),
        ({"3": {"Language": "Hill"}}, "no language 'Hill'"),
    ]:
        with pytest.raises(InputError, match=cause):
            add_answers(trip / "in.tsv", fill_sheet(sheet, "East", answers))
    with pytest.raises(InputError, match="no elicitation sheet"):
        add_answers(trip / "in.tsv", trip / "out/predictions.tsv")
    with pytest.raises(InputError, match="--answers"):
        read_dataset(sheet)


def test_a_compound_is_asked_for_once_and_its_answer_is_divided(tmp_path):
    rows = {
        key: row for key, row in make_compounds().items() if key[0] not in "12" and key != ("1+2", "West")
    }
    lingpy_cogtran.predict(path := write_rows(tmp_path / "in.tsv", rows), "West", tmp_path, effort="fast")
    (row,) = read_sheet(tmp_path / "elicitation.xlsx", "West")
    first, second = row["Prediction"].split("-")
    fill_sheet(tmp_path / "elicitation.xlsx", "West", {"1 | 2": {"Answer": f"{first}{second}x"}})
    (outcome,) = add_answers(path, tmp_path / "elicitation.xlsx").outcomes
    assert ("".join(outcome.form.sounds), outcome.form.cogids) == (f"{first}+{second}x", ("1", "2"))


def test_with_a_profile_the_sheet_has_the_practical_spelling_and_text_stays_text(tmp_path):
    rows = ["COGID|Gloss|Upper|Lower", "1|=1+1 <b>|shanga|", "2|moon|ngashi|ngashi", "3|dog|shina|shina"]
    sheet = write_table(tmp_path / "in.tsv", "\n".join([*rows, "4|tree|anga|anga"]))
    profile = write_table(tmp_path / "profile.tsv", "Grapheme|IPA \n sh|ʃ \n ng|ŋ \n n|n \n a|a \n i|i")
    assert run("predict", sheet, tmp_path / "out", "--profile", profile) == 0
    (row,) = read_sheet(book := tmp_path / "out/elicitation.xlsx", "Lower")
    assert (row["Concept"], row["Prediction"], row["Spelling"]) == ("=1+1 <b>", "ʃaŋa", "shanga")
    assert openpyxl.load_workbook(book)["Lower"]["A2"].data_type == "s"
    assert "<b>" not in (tmp_path / "out/elicitation.html").read_text(encoding="utf-8")
    fill_sheet(book, "Lower", {"1": {"Answer": "shangi"}})
    assert run("predict", sheet, tmp_path / "out", "--profile", profile, "--answers", book) == 0
    assert read_tsv(tmp_path / "out/answers.tsv")[0]["SEGMENTS"] == "ʃ a ŋ i"
