"""decisions.tsv, and what its rows do to a dataset."""

import pytest

from lingpy_cogtran.cognates import Query
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.decisions.apply import apply_file
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.predictions import Candidate, Prediction, Site
from lingpy_cogtran.tasks.renaming import Renaming
from tests.made_up import spell, write_table

WORDS = """
    ID | DOCULECT | CONCEPT | TOKENS  | COGID
    1  | A        | hand    | l i m   | 1
    2  | B        | hand    | r i m a | 1
    3  | ProtoX   | hand    | l i m a | 1
    4  | A        | eye     | k o     | 2
    5  | B        | eye     | g o     | 2
    6  | A        | five    | l e m   | 3
"""
COMPOUNDS = """
    ID | DOCULECT | CONCEPT | TOKENS    | COGIDS
    1  | A        | tear    | k o + w a | 1 2
    2  | B        | tear    | g o + v a | 1 2
    3  | B        | eye     | g o       | 1
"""
HEADER = "NUMBER | ACTION | SET | LANGUAGE | WORD | VALUE | FORM | WITNESSES | OTHER_WITNESSES\n"


@pytest.fixture
def decide(tmp_path):
    def apply(*rows, words=WORDS):
        dataset = read_dataset(write_table(tmp_path / "words.tsv", words))
        return apply_file(dataset, write_table(tmp_path / "decisions.tsv", HEADER + "\n".join(rows)))

    return apply


def list_misfits(dataset):
    return [note for note in dataset.notes if "is not applied" in note]


def test_a_proto_form_takes_the_place_of_the_given_one(decide):
    dataset = decide("1 | proto-form | 1 | ProtoX | l i m a | *r i m", "2 | proto-form | 2 | ProtoX | | k o")
    assert spell(dataset)["1"] == "A: l i m, B: r i m a, ProtoX: r i m"
    assert spell(dataset)["2"].endswith("ProtoX: k o")
    assert dataset.forms["3"].cogids == () and dataset.decided == {"3", "ProtoX-1", "ProtoX-2"}


def test_the_first_proto_form_makes_the_proto_language(decide):
    dataset = decide("1 | proto-form | 2 | Old | | g o", "2 | proto-form | 2 | Old | | k o")
    assert dataset.languages["Old"].proto
    assert [form.sounds for form in dataset.forms.values() if form.language == "Old"] == [("k", "o")]


def test_words_are_marked_moved_and_corrected(decide):
    dataset = decide(
        "1 | loan | 2 | B | g o | yes",
        "2 | move | 3 | A | l e m | 1 | 6",
        "3 | doubtful | 1 | A | l e m | yes | 6",
        "4 | sounds | 1 | A | l e m | l e m a | 6",
        "5 | note | 1 | A | l e m | '=heard once | 6",
    )
    assert spell(dataset) == {"1": "A: l e m a, A: l i m, B: r i m a, ProtoX: l i m a", "2": "A: k o, B: g o"}
    hand, eye = dataset.family.sets
    assert hand.words[0].doubtful and eye.words[1].loan and dataset.forms["5"].loan
    assert dataset.forms["6"].cogids == ("1",) and dataset.form_notes == {"6": "=heard once"}


def test_sets_are_merged_and_split(decide):
    dataset = decide("1 | note | 3 | | | rare", "2 | merge | 3 | | | 1", "3 | split | 1 | B | | 1b")
    assert spell(dataset) == {
        "1": "A: l e m, A: l i m, ProtoX: l i m a",
        "1b": "B: r i m a",
        "2": "A: k o, B: g o",
    }
    assert dataset.set_notes == {"1": "rare"}


def test_a_corrected_alignment_is_used_without_being_asked_for(decide):
    dataset = decide("1 | alignment | 2 | A | | k o -", "1 | alignment | 2 | B | | '- g o")
    assert dataset.family.sets[1].query("ProtoX").words == {"A": ("k", "o", "-"), "B": ("-", "g", "o")}


def test_later_words_are_fitted_into_a_corrected_alignment(decide):
    rows = ["1 | alignment | 2 | A | | k o - -", "1 | alignment | 2 | B | | '- - g o"]
    eye = decide(*rows, "2 | proto-form | 2 | ProtoX | | k o g o n").family.sets[1]
    assert [" ".join(word.alignment) for word in eye.words] == ["k o - - -", "- - g o -", "k o g o n"]


def test_a_morpheme_is_corrected_and_moved_within_its_form(decide):
    dataset = decide("1 | sounds | 2 | A | w a | w a n", "2 | split | 1 | B | | 9 | 2", words=COMPOUNDS)
    assert " ".join(dataset.forms["1"].sounds) == "k o + w a n" and dataset.forms["2"].cogids == ("9", "2")
    assert "number of morphemes" in list_misfits(decide("1 | sounds | 2 | A | | w + a", words=COMPOUNDS))[0]


def test_undo_and_redo_go_by_number_whatever_the_order_of_the_rows(decide):
    rows = ["1 | sounds | 2 | A | k o | k u", "2 | loan | 2 | A | k o | yes", "3 | undo | | | | 1"]
    dataset = decide(*reversed(rows))
    assert spell(dataset)["2"] == "A: k o, B: g o" and dataset.forms["4"].loan
    assert spell(decide(*rows, "4 | redo | | | | 1"))["2"] == "A: k u, B: g o"


@pytest.mark.parametrize(
    "rows, reason",
    [
        (["1 | proto-form | 2 | ProtoX | | l i m a | | A: l i m"], "no longer has the words"),
        (["1 | proto-form | 7 | ProtoX | | k o"], "there is no set '7'"),
        (["1 | proto-form | 1 | ProtoX | l a | l o | | A: l i m"], "since been given another"),
        (["1 | proto-form | 2 | ProtoX | | koko"], "no spaces"),
        (["1 | loan | 1 | A | k o | yes | 1"], "no such word"),
        (["1 | loan | 1 | | | yes"], "more than one"),
        (["1 | move | 3 | A | l e m | 2 | 6 | | A: l i m"], "no longer has the words"),
        (["1 | split | 1 | A | | 2"], "an ID that is free"),
        (["1 | alignment | 2 | A | | k o -", "1 | alignment | 2 | B | | g u -"], "does not spell"),
        (["1 | rename | | ProtoX | l | r | | ProtoX: w i l"], "no longer has the proto-forms"),
    ],
)
def test_a_decision_that_does_not_fit_is_listed_and_changes_nothing(decide, rows, reason):
    dataset, untouched = decide(*rows), decide()
    assert reason in list_misfits(dataset)[0]
    assert (dataset.family, dataset.forms) == (untouched.family, untouched.forms)


def test_a_correction_that_the_dataset_has_taken_over_still_fits(decide):
    dataset = decide("1 | sounds | 2 | A | k u | k o | 4", "2 | loan | 2 | A | k u | yes | 4")
    assert not list_misfits(dataset) and dataset.forms["4"].loan


@pytest.mark.parametrize(
    "rows", [["1 | delete | 1"], ["one | note | 1"], ["1 | undo"], ["1 | note | 1", "1 | merge | 1"]]
)
def test_a_row_that_cannot_be_read_is_refused_with_its_line(decide, rows):
    with pytest.raises(InputError, match=f"line {len(rows) + 1}"):
        decide(*rows)


def test_renaming_reaches_given_and_computed_forms(decide):
    dataset = decide("1 | rename | | ProtoX | l | L", "2 | rename | | ProtoX | m | l")
    assert spell(dataset)["1"] == "A: l i m, B: r i m a, ProtoX: L i l a"
    renaming = Renaming(dataset.renamed["ProtoX"])
    assert spell(renaming.restore(dataset.family, "ProtoX")) == spell(decide())
    words = (Candidate(("l", "m"), 0.5), Candidate(("L", "m"), 0.25))
    renamed = renaming.rename(Prediction(Query("ProtoX", {}), words, (Site({}, ("l", "m"), words),)))
    assert renamed.candidates == renamed.sites[0].distribution == (Candidate(("L", "l"), 0.75),)
