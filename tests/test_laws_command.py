import re

import pytest

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.phonology.laws import SoundLaw, derive, evolve
from lingpy_cogtran.simulation import EXAMPLE_LAWS, EXAMPLE_PROTO, example_family
from lingpy_cogtran.tasks.laws.latex import escape
from lingpy_cogtran.tasks.laws.task import find_laws
from tests.browser import get_column
from tests.made_up import write_table
from tests.outputs import read_tsv, run

pytest_plugins = ["tests.browser_fixtures"]

WORDS = [
    ["COGID", "CONCEPT", "Proto", "A", "B"],
    *(
        [
            cognates.id,
            cognates.concepts[0],
            *(" ".join(cognates.reflexes[x].sounds) for x in (EXAMPLE_PROTO, "South", "Island")),
        ]
        for cognates in example_family().sets
    ),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("laws")
    assert run("laws", "example", folder) == 0
    return folder


@pytest.fixture
def apply(tmp_path):
    """Applies the rows of a laws.tsv to the example."""

    def apply_rows(*rows, header="BRANCH\tORDER\tLAW", **settings):
        (tmp_path / "mine.tsv").write_text("\n".join([header, *rows]), encoding="utf-8")
        return find_laws("example", laws=tmp_path / "mine.tsv", **settings)

    return apply_rows


def test_the_examples_laws_are_found_and_alone_give_the_derived_words(folder):
    rows, derivations = read_tsv(folder / "laws.tsv"), read_tsv(folder / "derivations.tsv")
    protos = [cognates.reflexes[EXAMPLE_PROTO].sounds for cognates in example_family().sets]
    for daughter, stated in EXAMPLE_LAWS.items():
        found = [SoundLaw.from_text(row["LAW"]) for row in rows if row["BRANCH"] == daughter]
        assert derive(protos, found) == derive(protos, map(SoundLaw.from_text, stated))
        assert len(found) <= 1.2 * len(stated)
        its = [row for row in derivations if row["LANGUAGE"] == daughter]
        assert len(its) == 87 and any(not row["ATTESTED"] for row in its)
        assert all(row["DERIVED"] == " ".join(evolve(tuple(row["PROTO"].split()), found)) for row in its)
    assert {row["EXCEPTIONS"] for row in rows} == {"0"}
    fixed = {row["LAW"]: row["PRECEDES"] for row in rows if row["ORDERING"] == "fixed"}
    assert fixed.keys() == {"t > s / _ i", "e o > i u"} and "counterfeeding" in fixed["t > s / _ i"]


def test_our_file_of_laws_gives_the_same_derivations_again_even_without_its_tree(tmp_path):
    rows = [[*row[:4], row[3].replace("p", "f"), row[4]] for row in WORDS[1:]]
    write_table(tmp_path / "words.tsv", [[*WORDS[0][:4], "A2", "B"], *rows])
    (tmp_path / "tree.nwk").write_text("((A,A2)Southern,B);")
    found = find_laws(tmp_path / "words.tsv", "Proto", tmp_path / "found", tree=tmp_path / "tree.nwk")
    assert [len(found.phonology.branches[branch]) for branch in ("Southern", "A", "A2")] == [4, 0, 1]
    find_laws(tmp_path / "words.tsv", "Proto", tmp_path / "again", tmp_path / "found" / "laws.tsv")
    for name in ("laws.tsv", "derivations.tsv"):
        assert read_tsv(tmp_path / "again" / name) == read_tsv(tmp_path / "found" / name)


def test_cross_validation_does_not_credit_a_law_that_fits_one_word(tmp_path):
    rows = [
        [str(i), f"t a {letter}", f"t a {letter}ʲ", f"t a {letter}"]
        for i, letter in enumerate("ptkbdgmnŋslrwfvzxh")
    ]
    plain = [
        [f"x{i}", *[f"{c} {v} {d} o"] * 3]
        for i, (c, v, d) in enumerate((c, v, d) for c in "jɲʃ" for v in "eiou" for d in "jɲʃ")
    ]
    write_table(tmp_path / "words.tsv", [["COGID", "Proto", "A", "B"], *rows, *plain])
    result = find_laws(tmp_path / "words.tsv", "Proto")
    assert result.fit["A"].exact == len(rows) + len(plain)
    assert result.unseen["A"].words == len(rows) + len(plain) and result.unseen["A"].exact < len(plain) + 9


def test_a_linguists_laws_are_applied_by_their_numbers_and_judged(apply):
    result = apply("south\t2\tt > s / _i", "South\t1,5\t*e, *o → i, u", "South\t3\tŋ > n", "South\t4\tk > x")
    assert [str(law) for law in result.phonology.branches["South"]][:2] == ["e o > i u", "t > s / _ i"]
    exceptions = [result.attested[word] for word in result.evidence["South", 2].exceptions]
    assert exceptions and all("te" in "".join(word.proto) for word in exceptions)
    assert not result.evidence["South", 4].support and 0 < result.fit["South"].share < 0.6
    assert re.search("more exceptions than support: .*South 4", str(result)) and "North" not in str(result)


def test_a_sound_that_no_word_has_is_pointed_out(apply):
    assert (
        "no word has: ai (line 2), F (line 3)" in apply("West\t\tai > e", "West\t\tk > s / _ F").warnings[-1]
    )


@pytest.mark.parametrize(
    "row, message",
    [
        ("North\t2\tk > tʃ / i", r"line 3 \(k > tʃ / i\): a law has one environment"),
        ("North\t2\t", "line 3 .*one arrow"),
        ("Nord\t2\tk > x", "line 3 .*'Nord' is no daughter and no node"),
        ("\t2\tk > x", "line 3 .*no BRANCH"),
        ("North\tlast\tk > x", "line 3 .*'last' is no number"),
        ("North\t\tk > x", "line 3: the law has no ORDER"),
    ],
)
def test_a_bad_row_is_refused_with_its_line_and_nothing_is_written(apply, tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        apply("North\t1\tp > f", row, output=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_with_few_given_forms_the_rest_are_computed_and_counted_apart(tmp_path):
    rows = [[*row[:2], row[2] if int(row[0]) <= 10 else "", *row[3:]] for row in WORDS[1:61]]
    write_table(tmp_path / "words.tsv", [WORDS[0], *rows])
    result = find_laws(tmp_path / "words.tsv", "Proto", tmp_path / "out", effort="fast")
    assert "10 given and 50 computed" in result.summary[0] and "flatters" in str(result)
    cell = next(
        row["A"] for row in read_tsv(tmp_path / "out" / "correspondences.tsv") if row["Proto"] == "*a"
    )
    given, computed = map(int, re.match(r"a \((\d+)\+(\d+)\)", cell).groups())
    assert given == sum("a" in row[2] for row in rows) and computed > given


def test_latex_has_the_laws_and_the_correspondences_with_all_text_as_text(folder):
    assert r"s > h / \# \_ &" in (folder / "laws.tex").read_text(encoding="utf-8")
    assert re.search(r"\{\*\}k & .*ʔ \(\d+\)", (folder / "correspondences.tex").read_text(encoding="utf-8"))
    assert escape("\\input{x} 5% ^^\n\n[a]") == (
        r"\textbackslash{}input\{x\} 5\% \textasciicircum{}\textasciicircum{} {[}a{]}"
    )


def test_the_report_leads_from_a_law_to_its_words_and_their_steps(folder, open_page):
    page = open_page((folder / "report.html").as_uri() + "#language=South&fixed=1")
    assert get_column(page, "Law") == ["t > s / _ i", "e o > i u"]
    assert "counterfeeding" in page.inner_text("#item")
    page.locator("#item .grid a").first.click()
    assert "t > s / _ i" in page.inner_text("#item") and "exactly right" in page.inner_text("#item")


def test_hawaiian_and_east_uvean(shared):
    result = find_laws(shared / "cldf" / "walworthpolynesian", languages=["Hawaiian", "EastUvea"])
    order = {str(law): id for id, law in result.phonology.laws.items()}
    assert order["t > k"] in result.evidence[order["k > ʔ"]].precedes
    assert order["t > s / _ i"][0] == "EastUvea"
