import csv
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from cldfbench.__main__ import main
from made_up_tables import FAMILY, LANGUAGES, ROWS, write_table

from lingpy_cogtran import InputError
from lingpy_cogtran.cognates import CognateSet, Family, Word
from lingpy_cogtran.evaluation.crossvalidation import Evaluation, split
from lingpy_cogtran.evaluation.exchanges import rank_exchanges
from lingpy_cogtran.evaluation.metrics import score_sigtyp, score_words
from lingpy_cogtran.evaluation.reliability import Bin, calibration_error, get_reliability
from lingpy_cogtran.evaluation.trials import Answer, Outcome, Trial
from lingpy_cogtran.methods.published.lingrex_methods import SVM
from lingpy_cogtran.predictions import Candidate, Prediction
from lingpy_cogtran.tasks.accuracy import measure
from lingpy_cogtran.tasks.evaluate.plots import plot_exchanges, plot_reliability
from lingpy_cogtran.tasks.guess import Guess

*DAUGHTERS, PROTO = LANGUAGES


def answer(gold, *guesses, language="A", probability=None):
    return Answer("1", language, tuple(gold), tuple(map(tuple, guesses)), probability)


def read_tsv(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def get_texts(path):
    return [element.text for element in ElementTree.parse(path).iterfind(".//{*}text")]


@pytest.fixture
def evaluate(tmp_path):
    write_table(tmp_path / "sets.tsv", dict(enumerate(ROWS[:24], 1)))
    start = ["cogtran.evaluate", str(tmp_path / "sets.tsv"), "--output", str(tmp_path / "out")]
    return lambda *args: main([*start, "--proto", PROTO, "--folds", "2", *args])


def test_each_language_weighs_the_same():
    answers = [answer("pata", "pata"), answer("pata", "pat", "pata"), answer("ki", "gu", language="B")]
    scores = score_words(answers)
    assert [scores[name] for name in ("ED", "NED", "Exact", "Top-5")] == [1.25, 0.5625, 0.25, 0.5]
    assert score_sigtyp(answers)["ED"] == 1.25


def test_bcubed_forgives_a_regular_substitution_only():
    assert score_words([answer("papa", "baba")])["B-cubed"] == 1
    assert score_words([answer("papa", "bapa")])["B-cubed"] == pytest.approx(2 * 0.75 / 1.75)


@pytest.mark.parametrize("score", [score_words, score_sigtyp])
def test_an_empty_prediction_misses_every_sound(score):
    assert score([answer("pata", "")])["ED"] == 4


def test_spread_is_the_standard_deviation_over_folds():
    folds = tuple(Outcome([answer("pata", guess)], [], 0) for guess in ("pata", "bata", "bada"))
    scores = Evaluation("svm", folds).get_scores()
    assert (scores["ED"].mean, scores["ED"].deviation) == (1, 1)
    assert "Top-5" not in scores


def test_exchanges_are_symmetric_and_normalised_per_family():
    large = [answer("pa", "ba")] * 6 + [answer("ba", "pa")] * 3 + [answer("pu", "po"), answer("pat", "pa")]
    ranked = rank_exchanges([large, [answer("ko", "ku")], [answer("ka", "ka")]])
    assert [(e.label, e.count, round(e.share, 6)) for e in ranked] == [("o / u", 2, 0.55), ("b / p", 9, 0.45)]


def test_calibration_error_weighs_bins_by_size():
    answers = [answer("a", guess, probability=1.0) for guess in "aab"] + [answer("a", "b", probability=0.2)]
    bins = get_reliability([*answers, answer("a", "a")])
    assert bins == [Bin(1, 0.2, 0), Bin(3, 1, 2 / 3)]
    assert calibration_error(bins) == pytest.approx((0.2 + 3 * 1 / 3) / 4)
    assert calibration_error(get_reliability([answer("a", "a")])) is None


@pytest.mark.filterwarnings("error::UserWarning")
def test_plots_show_sounds_as_text(tmp_path):
    ranked = rank_exchanges([[answer("平", "去"), answer(["$x"], ["y^$"])]])
    plot_exchanges({"svm": ranked, "perfect": []}, tmp_path / "exchanges.svg")
    assert {"去 / 平", "$x / y^$"} <= set(get_texts(tmp_path / "exchanges.svg"))
    plot_reliability({"fast": [Bin(4, 0.8, 0.5)], "svm": []}, tmp_path / "reliability.svg")
    assert "fast (ECE 0.300)" in get_texts(tmp_path / "reliability.svg")


@pytest.mark.parametrize("targets", [[PROTO], DAUGHTERS])
def test_each_word_is_tested_once_and_hidden_from_its_training(targets):
    trials = split(FAMILY, targets, folds=3)
    words = {(s.id, w.language) for s in FAMILY.sets for w in s.words}
    testable = {(s.id, lg) for s in FAMILY.sets for lg in targets if lg in s.reflexes and len(s.reflexes) > 1}
    assert Counter((q.id, q.query.target) for t in trials for q in t.questions) == Counter(testable)
    for trial in trials:
        tested = {(q.id, q.query.target) for q in trial.questions}
        assert {(s.id, w.language) for s in trial.family.sets for w in s.words} == words - tested
        assert all(q.query.words and q.query.target not in q.query.words for q in trial.questions)
        assert all(cognates.words for cognates in trial.family.sets)


def test_folds_depend_on_the_seed_and_not_on_row_order():
    backwards = replace(FAMILY, sets=FAMILY.sets[::-1])
    assert split(FAMILY, DAUGHTERS) == split(backwards, DAUGHTERS) != split(FAMILY, DAUGHTERS, seed=1)


def test_too_few_words_are_refused():
    with pytest.raises(InputError, match="too few for 5 folds"):
        split(Family(FAMILY.sets[:3]), [PROTO])


def test_the_command_compares_methods(evaluate, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(SVM, "get_caveats", lambda self: ["It has seen this dataset."])
    assert evaluate("--method", "cogtran", "svm", "--effort", "fast") == 0
    printed = capsys.readouterr().out
    assert printed.count("Warning: It has seen this dataset.") == 1
    scores, answers = read_tsv(tmp_path / "out/scores.tsv"), read_tsv(tmp_path / "out/answers.tsv")
    assert [(row["METHOD"], row["WORDS"], bool(row["TOP5"])) for row in scores] == [
        ("cogtran", "24", True),
        ("svm", "24", False),
    ]
    for row in scores:
        right = sum(a["GIVEN"] == a["SEGMENTS"] for a in answers if a["METHOD"] == row["METHOD"])
        assert float(row["EXACT"]) == pytest.approx(right / 24, abs=1e-4)
        assert f"{right / 24:.1%} ± " in printed
    top = read_tsv(tmp_path / "out/exchanges.tsv")[0]
    label = f"{top['SOUND_A']} / {top['SOUND_B']}"
    assert label in printed and label in get_texts(tmp_path / "out/exchanges.svg")
    assert any(text.startswith("cogtran (ECE") for text in get_texts(tmp_path / "out/reliability.svg"))


def test_parallel_folds_give_the_same_answers(evaluate, tmp_path):
    found = []
    for jobs in "12":
        assert evaluate("--method", "svm", "--reflexes", *DAUGHTERS[:2], "--jobs", jobs) == 0
        found.append(read_tsv(tmp_path / "out/answers.tsv"))
    assert found[0] == found[1]
    assert [row["LANGUAGE"] for row in read_tsv(tmp_path / "out/scores.tsv")] == ["", *DAUGHTERS[:2]]


@pytest.mark.parametrize("args", [["--folds", "1"], ["--jobs", "0"], ["--reflexes", PROTO]])
def test_a_bad_option_gets_one_line_and_no_output(evaluate, tmp_path, capsys, args):
    assert evaluate("--method", "svm", *args) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert args[0] in line
    assert not (tmp_path / "out").exists()


def test_a_synonym_is_as_right_in_cross_validation_as_in_a_summary():
    words = (Word("A", tuple("pa")), Word("B", tuple("o")), Word("B", tuple("fa")))
    cognates = CognateSet("1", words)
    (question,) = Trial.by_hiding(Family((cognates,)), [("1", "B")]).questions
    prediction = Prediction(question.query, (Candidate(tuple("fa")),))
    assert question.gold == ("o",)
    assert Answer.from_prediction("1", prediction, [question.gold, *question.synonyms]).exact
    assert measure([Guess(cognates, prediction)]).exact == 1
