import random

import pytest

from lingpy_cogtran import limits
from lingpy_cogtran.cognates import Word
from lingpy_cogtran.comparison.detection.detector import detect
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.load import read_dataset
from tests.made_up import content, spell, write_table

HEADER = ["ID", "DOCULECT", "CONCEPT", "TOKENS"]
STOPS = str.maketrans("ptk", "fθx")
SUNS = {"A": "s u l i", "B": "s u l i", "C": "k a m p o", "D": "k a m p o"}


def make_rows(changes=STOPS):
    """B has each word of A with its stops changed; C has words of its own."""
    rng = random.Random(1)
    rows = []
    for concept in range(60):
        word, other = (" ".join(rng.choice(x) for x in ["ptkmnls", "aiu"] * 3) for _ in range(2))
        for language, sounds in zip("ABC", (word, word.translate(changes), other), strict=True):
            rows.append([f"{language}{concept}", language, concept, sounds])
    return rows


def list_words(rows):
    return [Word(language, tuple(sounds.split()), id, str(concept)) for id, language, concept, sounds in rows]


def get_labels(detection):
    return {word.form_id: label for word, label in zip(detection.words, detection.labels, strict=True)}


def test_sets_are_found_in_any_row_order_and_without_a_trace(tmp_path, capfd):
    rows, state = make_rows(), random.getstate()
    dataset = read_dataset(write_table(tmp_path / "words.tsv", [HEADER, *rows]))
    assert dataset.automatic and not dataset.partial
    assert sum(list(cognates.reflexes) == ["A", "B"] for cognates in dataset.family.sets) >= 55
    assert random.getstate() == state and capfd.readouterr() == ("", "")
    assert content(read_dataset(write_table(dataset.path, [HEADER, *rows[::-1]]))) == content(dataset)


def test_a_regular_correspondence_outweighs_a_likeness():
    rows = make_rows(str.maketrans("ptkl", "hksn"))
    # For every other concept, B has C's word, which is no cognate of A's.
    rows = [[id, language.replace("C", "B"), c, w] for id, language, c, w in rows if language != "BC"[c % 2]]
    regular = [["a", "A", "x", "t a k u"], ["b", "B", "x", "k a s u"]]
    lookalike = [["c", "A", "y", "t a k u"], ["d", "B", "y", "t a h i"]]
    labels = get_labels(detect(list_words(rows + regular + lookalike)))
    assert labels["a"] == labels["b"] and labels["c"] != labels["d"]


def test_a_sheet_of_three_rows():
    sheet = ["fata pada lirok", "kimu wessan kim", "tuna olbek tun"]
    rows = [
        [word, language, concept, " ".join(word)]
        for concept, line in enumerate(sheet)
        for language, word in zip("ABC", line.split(), strict=True)
    ]
    labels = get_labels(detect(list_words(rows)))
    assert [labels[word] for word in ("fata", "kimu", "tuna")] == [labels[w] for w in ("pada", "kim", "tun")]
    assert len(set(labels.values())) == 6


def test_judgements_hold_against_the_sounds_and_new_words_join_them():
    rows = [[language, language, "sun", sounds] for language, sounds in SUNS.items()]
    words = {word.language: word for word in list_words(rows + make_rows()) if word.concept == "sun"}
    judged = {words["A"]: "1", words["B"]: "2", words["C"]: "2"}
    detection = detect(list_words(rows + make_rows()), judged)
    labels = get_labels(detection)
    assert labels["A"] != labels["B"] == labels["C"] == labels["D"]


def test_a_linguist_who_lumps_is_followed():
    words = list_words(make_rows())
    lumped = {word: word.concept for word in words if int(word.concept) < 40}
    sets = [
        {label for id, label in get_labels(detect(words, judged)).items() if int(id[1:]) >= 40}
        for judged in ({}, lumped)
    ]
    assert len(sets[0]) >= 38 and len(sets[1]) <= 25


def test_partial_cognates_and_unknown_sounds(tmp_path):
    rows = """
        DOCULECT|CONCEPT|TOKENS
        A|sun|p a t + m i l \n B|sun|m i l
        A|moon|Ж Ъ \n B|moon|Ж Ъ
        A|star|C V 平 \n B|star|\u0361t a 平
    """
    dataset = read_dataset(write_table(tmp_path / "words.tsv", rows))
    assert dataset.automatic and dataset.partial
    assert set(spell(dataset).values()) == {
        "A: p a t",
        "A: m i l, B: m i l",
        "A: Ж Ъ, B: Ж Ъ",
        "A: C V 平, B: \u0361t a 平",
    }


def test_words_with_nothing_to_be_compared_with():
    detection = detect(list_words([["a", "A", "sun", "p a"], ["b", "B", "moon", "t i " * 90]]))
    assert len(set(detection.labels)) == 2 and list(detection.confidence) == [1, 1]


def test_too_many_comparisons_are_refused(tmp_path):
    rows = [[n, f"L{n}", "sun", "p a"] for n in range(limits.MAX_CONCEPT_WORDS + 1)]
    with pytest.raises(InputError, match="'sun' has 2,001 words"):
        read_dataset(write_table(tmp_path / "words.tsv", [HEADER, *rows]))
    with pytest.raises(InputError, match="pairs of words, and the limit"):
        limits.check_detection({str(concept): 1000 for concept in range(41)})
