import random

import pytest

from lingpy_cogtran import limits
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.load import read_dataset
from tests.made_up import content, spell, write_table

HEADER = ["ID", "DOCULECT", "CONCEPT", "TOKENS"]


def make_rows():
    """B has each word of A with its stops changed; C has words of its own."""
    rng = random.Random(1)
    rows = []
    for concept in range(60):
        word, other = (" ".join(rng.choice(x) for x in ["ptkmnls", "aiu"] * 3) for _ in range(2))
        for language, sounds in zip(
            "ABC", (word, word.translate(str.maketrans("ptk", "fθx")), other), strict=True
        ):
            rows.append([f"{language}{concept}", language, concept, sounds])
    return rows


def test_lexstat_finds_the_sets_in_any_row_order_and_leaves_no_trace(tmp_path, capfd):
    rows, state = make_rows(), random.getstate()
    dataset = read_dataset(write_table(tmp_path / "words.tsv", [HEADER, *rows]))
    assert dataset.automatic and not dataset.partial and "LexStat" in dataset.coding
    assert sum(list(cognates.reflexes) == ["A", "B"] for cognates in dataset.family.sets) >= 55
    assert random.getstate() == state and capfd.readouterr() == ("", "")
    assert content(read_dataset(write_table(dataset.path, [HEADER, *rows[::-1]]))) == content(dataset)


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


def test_too_many_comparisons_are_refused(tmp_path):
    size = int((2 * limits.MAX_DETECTION_PAIRS) ** 0.5) + 2
    rows = [[n, f"L{n}", "sun", "p a"] for n in range(size)]
    with pytest.raises(InputError, match="pairs of words, and the limit"):
        read_dataset(write_table(tmp_path / "words.tsv", [HEADER, *rows]))
