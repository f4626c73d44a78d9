import logging
import subprocess
import sys

import pycldf
import pytest
from cldfbench.__main__ import main

from lingpy_cogtran import InputError, find_cognates
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.quiet import lingpy
from tests.made_up import write_table
from tests.outputs import read_tsv

pytest_plugins = ["tests.browser_fixtures"]

WORDS = """
    ID|DOCULECT|CONCEPT|TOKENS|REMARK
    11|A|sun|s u l i k|heard once
    12|B|sun|s u l i|
    13|C|sun|s o l i k|
    14|D|sun|p a m b a|
    21|A|moon|k a r e m|
    22|B|moon|g a r e m|
    23|C|moon|t i n u s|
    24|D|moon|t i n u|
    31|A|month|k a r e m|
    32|B|month|g a r e m|
    33|C|month|w o f o|
"""
COMPOUNDS = WORDS + "41|A|eclipse|s u l i k + d o b| \n 42|B|eclipse|d o b + n a f e r|"


def run(path, folder):
    find_cognates(path, folder)
    return {row["ID"]: row for row in read_tsv(folder / "wordlist.tsv")}


def save(rows, path):
    return write_table(path, [list(next(iter(rows.values()))), *(row.values() for row in rows.values())])


def group(rows, column="COGID"):
    cells = {row[column] for row in rows.values()}
    return sorted(" ".join(id for id, row in rows.items() if row[column] == cell) for cell in cells)


@pytest.fixture
def words(tmp_path):
    return write_table(tmp_path / "words.tsv", WORDS)


def test_the_command_writes_sets_that_lingpy_and_pycldf_read(words, tmp_path, capsys):
    out = tmp_path / "out"
    assert not main(["cogtran.cognates", str(words), "--output", str(out)], log=logging.getLogger(__name__))
    assert "Judgements kept: 0. Proposed: 11" in capsys.readouterr().out
    rows = {row["ID"]: row for row in read_tsv(out / "wordlist.tsv")}
    assert group(rows) == ["11 12 13", "14", "21 22", "23 24", "31 32", "33"]
    assert rows["12"]["ALIGNMENT"] == "s u l i -" and rows["11"]["REMARK"] == "heard once"
    assert all(0.5 < float(row["CONFIDENCE"]) <= 1 for row in rows.values()) and "COGIDS" not in rows["11"]
    assert len(lingpy.Alignments(str(out / "wordlist.tsv"), ref="cogid").msa["cogid"]) == 4
    assert pycldf.Dataset.from_metadata(out / "cldf" / "cldf-metadata.json").validate()
    assert read_dataset(out / "cldf").automatic and len(read_dataset(out / "cldf").family.sets) == 6

    merge = read_tsv(out / "merges.tsv")[0]
    assert {merge["COGID"], merge["OTHER_COGID"]} == {rows["21"]["COGID"], rows["31"]["COGID"]}
    assert merge["NOTES"] == "across meanings; the same word in A, B"


def test_detection_needs_no_torch(words):
    code = (
        f"import sys, lingpy_cogtran as c; c.find_cognates({str(words)!r}); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_judgements_are_kept_and_the_other_words_join_them(tmp_path):
    given = """
        ID|DOCULECT|CONCEPT|TOKENS|COGID|ALIGNMENT
        1|A|sun|s u l i k|7|s u l i k -
        2|B|sun|p a m b a|7|- p a m b a
        3|C|sun|s u l i k|8|s u l i k
        4|D|sun|p a m b|0|p a m b
        5|A|moon|k a r e m||
        6|B|moon|g a r e||
        7|C|moon|?|20|
    """
    rows = run(write_table(tmp_path / "given.tsv", given), tmp_path / "out")
    assert [rows[id]["COGID"] for id in "123"] == ["7", "7", "8"]
    assert rows["5"]["COGID"] == rows["6"]["COGID"] == rows["6"]["PROPOSED_COGID"] == "21"
    assert [rows[id]["ALIGNMENT"] for id in "126"] == ["s u l i k -", "- p a m b a", "g a r e -"]
    assert [bool(rows[id]["CONFIDENCE"]) for id in "123456"] == [False] * 3 + [True] * 3


@pytest.mark.parametrize(
    "id, cell, expected",
    [
        ("13", "99", ["11 12", "13", "14"]),
        ("13", "0", ["11 12", "13", "14"]),
        ("13", "", ["11 12", "13", "14"]),
        ("13", "as 14", ["11 12", "13 14"]),
        ("14", "as 11", ["11 12 13 14"]),
    ],
)
def test_corrections_last_for_any_number_of_rounds(words, tmp_path, id, cell, expected):
    rows = run(words, tmp_path / "0")
    rows[id]["COGID"] = rows[cell[3:]]["COGID"] if cell.startswith("as") else cell
    moon = rows["21"]["COGID"]
    for name in "12":
        rows = run(save(rows, tmp_path / f"{name}.tsv"), tmp_path / name)
        assert group(rows) == [*expected, "21 22", "23 24", "31 32", "33"]
        assert not rows[id]["PROPOSED_COGID"] and not rows[id]["CONFIDENCE"]
        assert rows["21"]["COGID"] == rows["21"]["PROPOSED_COGID"] == moon
        assert len({(row["COGID"], len(row["ALIGNMENT"].split())) for row in rows.values()}) == len(
            group(rows)
        )


def test_an_edited_alignment_and_an_accepted_proposal_stay(words, tmp_path):
    rows = run(words, tmp_path / "0")
    rows["12"]["ALIGNMENT"] = "s u l - i"
    rows["21"]["PROPOSED_COGID"] = ""
    rows = run(save(rows, tmp_path / "1.tsv"), tmp_path / "1")
    assert rows["12"]["ALIGNMENT"] == "s u l - i"
    assert not rows["21"]["PROPOSED_COGID"] and rows["22"]["PROPOSED_COGID"] == rows["21"]["COGID"]


def test_words_with_morphemes_get_both_codings_and_keep_corrections_to_either(tmp_path):
    rows = run(write_table(tmp_path / "words.tsv", COMPOUNDS), tmp_path / "0")
    (sun, dark), (same, other) = rows["41"]["COGIDS"].split(), rows["42"]["COGIDS"].split()
    assert dark == same and len({sun, dark, other}) == 3 and len(rows["41"]["CONFIDENCES"].split()) == 2
    rows["14"]["COGID"] = rows["11"]["COGID"]
    rows["42"]["COGIDS"] = f"{dark} {sun}"
    for name in "12":
        rows = run(save(rows, tmp_path / f"{name}.tsv"), tmp_path / name)
        assert "11 12 13 14" in group(rows) and "11 12 13 14" in group(rows, "COGIDS")
        assert rows["42"]["COGIDS"] == f"{dark} {sun}"


def test_other_commands_read_the_linguists_whole_words_before_proposed_morphemes(tmp_path):
    judged = COMPOUNDS.replace("REMARK", "COGID").replace("heard once", "5").replace("b a|", "b a|5")
    rows = run(write_table(tmp_path / "words.tsv", judged), tmp_path / "out")
    assert rows["11"]["COGIDS"] == rows["14"]["COGIDS"]
    for name in ("wordlist.tsv", "cldf"):
        dataset = read_dataset(tmp_path / "out" / name)
        assert not dataset.partial and dataset.forms["11"].cogids == dataset.forms["14"].cogids == ("5",)


def test_judged_sets_that_may_be_one_are_listed_unless_one_is_of_loans(tmp_path):
    rows = "DOCULECT|CONCEPT|TOKENS|COGID|LOAN \n A|sun|s u l i|1|0 \n B|sun|s u l i|2|0 \n C|sun|s u l i|3|1"
    found = find_cognates(write_table(tmp_path / "words.tsv", rows))
    assert [(merge.first, merge.second) for merge in found.merges] == [("1", "2")]
    assert len(found.words.dataset.family.sets) == 3 and not found.confidence and not found.morphemes


def test_words_with_no_concepts_are_refused(tmp_path):
    with pytest.raises(InputError, match="has no concepts"):
        find_cognates(write_table(tmp_path / "words.tsv", "DOCULECT|TOKENS|COGID \n A|p a|1 \n B|f a|1"))


def test_a_correction_in_the_cldf_lasts(words, tmp_path):
    rows = run(words, tmp_path / "0")
    cldf = pycldf.Dataset.from_metadata(tmp_path / "0" / "cldf" / "cldf-metadata.json")
    judgements = list(cldf["CognateTable"])
    next(row for row in judgements if row["Form_ID"] == "14")["Cognateset_ID"] = rows["11"]["COGID"]
    cldf.write(CognateTable=judgements)
    find_cognates(tmp_path / "0" / "cldf", tmp_path / "1")
    assert "11 12 13 14" in group(run(tmp_path / "1" / "cldf", tmp_path / "2"))


def test_the_report_leads_from_a_merge_to_its_sets(words, tmp_path, open_page):
    find_cognates(words, tmp_path / "out")
    page = open_page((tmp_path / "out" / "report.html").as_uri() + "#view=merges")
    assert "the same word in A, B" in page.inner_text("#detail")
    page.locator("#detail h3 a").first.click()
    page.wait_for_selector("text=May be one with")
    assert page.locator("#detail table.alignment tr").count() == 2
