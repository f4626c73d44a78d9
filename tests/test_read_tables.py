"""Wordlists and wide tables, as people type and save them."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingpy_cogtran import limits
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.quiet import lingpy
from tests.made_up import content, parse, spell, write_cldf, write_table

WORDLIST = """
    ID | DOCULECT | CONCEPT | TOKENS    | COGID
    1  | Añu      | the sun | p ã + t i | 1
    2  | Bo       | the sun | f a s i   | 1
    x3 | Añu      |         | k u       | 2
    4  | Bo       | moon    | h u       | 2
    5  | Bo       | star    |           | 3
"""
WIDE = """
    COGID | CONCEPT | Añu       | Bo
    1     | the sun | p ã + t i | f a s i
    2     | moon    | k u       | h u
    3     | star    | ?         |
"""
SETS = {"1": "Añu: p ã + t i, Bo: f a s i", "2": "Añu: k u, Bo: h u"}
UNTIDY = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "lower-case header": lambda text: text.replace("ID", "id").replace("TOKENS", "tokens"),
    "title": lambda text: "Sun and moon, 2nd draft\t\t\n\n" + text,
    "comments": lambda text: "# ID\tDOCULECT\n" + text.replace("\n", "\n#\n\n# so\tso\n\t\t\n"),
    "spaces": lambda text: text.replace(" ", "  ").replace("\t", " \t "),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "stripped tabs": lambda text: text.replace("\t\n", "\n"),
    "further tabs": lambda text: text.replace("\n", "\t\t\n"),
    "commas": lambda text: text.replace("\t", ","),
    "semicolons": lambda text: text.replace("\t", ";"),
    "quotes": lambda text: text.replace("k u", '"k u"'),
    "slashes": lambda text: text.replace("k u", "k !ú/u"),
    "full-width digits": lambda text: text.replace("\t1\n", "\t１\n", 1).replace("\n2\t", "\n２\t"),
    "invisible marks": lambda text: text.replace("k u", "\u2063 k\u200d u").replace("\tBo", "\t\u200eBo", 1),
    "title with a tab": lambda text: "Language:\tLake\n" + text,
    "long preamble": lambda text: "@author: Lee\n<dst>\n" + "A\t0.5\n" * 80 + "</dst>\n" + "#\n" * 80 + text,
    "boundaries": lambda text: text.replace("ã + t i", "ã_ + t i+").replace("k u", "_ k u"),
}


@pytest.fixture
def read(tmp_path):
    return lambda rows, **options: read_dataset(write_table(tmp_path / "words.tsv", rows), **options)


@pytest.mark.parametrize("change", UNTIDY)
@pytest.mark.parametrize("table", [WORDLIST, WIDE], ids=["wordlist", "wide"])
def test_untidy_files_read_as_clean_ones(read, table, change):
    clean = read(table)
    assert spell(clean) == SETS
    clean.path.write_bytes(UNTIDY[change](clean.path.read_text("utf-8")).encode())
    untidy = read_dataset(clean.path)
    assert content(untidy)[:3] == content(clean)[:3]


def test_a_lone_quotation_mark_swallows_no_rows(read):
    path = read(WORDLIST).path
    path.write_text(path.read_text("utf-8").replace("the", '"the', 1), "utf-8")
    assert spell(read_dataset(path)) == SETS


def test_a_full_row_is_no_comment(read):
    dataset = read("ID|DOCULECT|TOKENS|COGID \n #1|A|p a|1 \n 2|B|f a|1 \n # 3|C|h a|1 \n #checked")
    assert spell(dataset) == {"1": "A: p a, B: f a"}
    assert [note[-8:] for note in dataset.notes] == [" line 4.", " line 2."]


def test_a_tab_between_quotation_marks(read):
    rows = [["DOCULECT", "CONCEPT", "TOKENS", "COGID"], ["A", "sun\tday", "p a", 1], ["B", "sun", "f a", 1]]
    dataset = read(rows)
    assert spell(dataset) == {"1": "A: p a, B: f a"} and list(dataset.concepts) == ["sun", "sun day"]
    with pytest.raises(InputError, match="line 2.*quotation marks"):
        read([rows[0], rows[1][:3], rows[2]])


def test_the_guard_against_formulas_is_not_read(read):
    assert list(read("DOCULECT|CONCEPT|TOKENS|COGID \n A|'-ing|i ŋ|1 \n A|'tis|t i|2").concepts) == [
        "'tis",
        "-ing",
    ]


@pytest.mark.parametrize(
    "cell, loan, noted",
    [
        *[(cell, False, False) for cell in ("0.0", "0,0", "0.0E+00", "FALSCH", "no evidence", "inherited")],
        *[(cell, True, False) for cell in ("1.0", "１", "x", "TRUE")],
        *[(cell, False, True) for cell in ("2", "0.5", "?", "see 3", "perhaps", "Malay?")],
        ("Malay", True, True),
    ],
)
def test_flags(read, cell, loan, noted):
    dataset = read(f"ID|DOCULECT|TOKENS|COGID|LOAN \n 1|A|p a|1|0 \n 2|B|f a|1|{cell} \n 3|C|h a|1|1")
    assert [form.loan for form in dataset.forms.values()] == [False, loan, True]
    assert any(repr(cell) in note for note in dataset.notes) == noted


@pytest.mark.parametrize("cell", ["(4)", "[4]", "?4", "4?", "4 (?)"])
@pytest.mark.parametrize("column", ["COGID", "COGIDS"])
def test_doubtful_ids(read, column, cell):
    (cognates,) = read(f"DOCULECT|TOKENS|{column} \n A|p a|4 \n B|f a|{cell}").family.sets
    assert (cognates.id, [word.doubtful for word in cognates.words]) == ("4", [False, True])


def test_one_id_for_several_morphemes(read):
    dataset = read("DOCULECT|TOKENS|COGIDS \n A|p a + t i|1 2 \n B|f a + n|1")
    assert spell(dataset) == {"1": "A: p a, B: f a + n", "2": "A: t i"} and not dataset.omissions


def test_a_tone_ends_a_morpheme_where_the_ids_say_so(read):
    dataset = read(
        "DOCULECT|TOKENS|ALIGNMENT|COGIDS \n A|m a ⁵ k u ²¹|m a ⁵ - k u ²¹|1 2 \n B|m a ³ l i ³||1"
    )
    assert spell(dataset) == {"1": "A: m a ⁵, B: m a ³ l i ³", "2": "A: k u ²¹"}
    assert dataset.family.sets[1].words[0].alignment == ("-", "k", "u", "²¹")


def test_edictors_marks(read):
    dataset = read("DOCULECT|TOKENS|ALIGNMENT|COGIDS \n A|k u → m !b/Ø a||1 2 \n B|o ← m a|o + - !m/Ø a|1 2")
    assert spell(dataset) == {"1": "A: k u, B: o", "2": "A: m b a, B: m a"}
    assert [word.irregular for s in dataset.family.sets for word in s.words] == [(), (), (1,), (0,)]


@pytest.mark.parametrize("mark", [", ", "; ", " / ", " ~ "])
def test_two_words_in_a_cell_are_synonyms(read, mark):
    dataset = read(f"ID|DOCULECT|TOKENS|COGID \n 1|A|k u|1 \n 2|B|h u{mark}g u|1")
    assert spell(dataset) == {"1": "A: k u, B: g u, B: h u"} and list(dataset.forms) == ["1", "2", "2-2"]


@pytest.mark.parametrize(
    "name, proto", [("*PL", True), ("PROTOL", True), ("protol", True), ("*D30_Lo", False)]
)
def test_names_that_mark_a_proto_language(read, name, proto):
    assert read(f"DOCULECT|TOKENS|COGID \n {name}|k u|1").languages[name].proto == proto


def test_a_language_whose_forms_are_starred_is_a_proto_language(read):
    languages = read("DOCULECT|TOKENS|COGID \n A|*k u|1 \n B|*h u|1 \n B|m o|2").languages
    assert [language.proto for language in languages.values()] == [True, False]


def test_a_form_with_no_concept_is_listed_where_sets_are_detected(read):
    dataset = read("ID|DOCULECT|CONCEPT|TOKENS \n 1|A|dog|k u r i \n 2|B||k u l i \n 3|C|dog|k u r i")
    assert [omission.form_id for omission in dataset.omissions] == ["2"]


def test_a_cell_of_several_lines(read):
    rows = [["DOCULECT", "NOTE", "TOKENS", "COGID"], ["A", 'see\n"moon"', "p a", 1], ["B", "", "f a", 1]]
    assert spell(read(rows)) == {"1": "A: p a, B: f a"}
    with pytest.raises(InputError, match="line 5"):
        read([*rows, list("12345")])


def test_computed_forms_are_no_evidence(read):
    dataset = read("DOCULECT|TOKENS|COGID|COMPUTED|AUTOMATIC \n A|p a|1|0|1 \n ProtoA|b a|1|1|1")
    assert spell(dataset) == {"1": "A: p a"} and list(dataset.languages) == ["A"] and dataset.automatic


def test_partial_ids_go_before_whole_ones(read):
    rows = "DOCULECT|TOKENS|COGID|COGIDS \n A|p a + t i|1|0 5 \n B|s i|1|5"
    assert spell(read(rows)) == {"5": "A: t i, B: s i"}
    assert spell(read(rows, coding="cogid")) == {"1": "A: p a + t i, B: s i"}


def test_ids_that_a_spreadsheet_made_decimal(read):
    assert spell(read(WORDLIST.replace("i | 1", "i | 1.0"))) == SETS


def test_a_wide_table_with_synonyms_gaps_and_notes(read):
    dataset = read("ID|A|B|Notes|Count \n 0|p a -, b a -|f a n|cf. moon|3")
    assert spell(dataset) == {"0": "A: b a, A: p a, B: f a n"}
    assert [word.alignment for word in dataset.family.sets[0].words] == [
        tuple("ba-"),
        tuple("pa-"),
        tuple("fan"),
    ]


@pytest.mark.parametrize("rows", ["A|B \n p a|f a", "|A|B \n 1|p a|f a", "A|B \n pa|fa"])
def test_a_wide_table_needs_no_ids(read, rows):
    assert spell(read(rows)) == {"1": "A: p a, B: f a"}


@pytest.mark.parametrize(
    "rows",
    [
        "DOCULECT|FORM|COGID \n A|*tʰaː-ki|1 \n B|/sa ŋi/|1",
        "DOCULECT|TOKENS|COGID \n A|tʰaː+ki|1 \n B|s a + ŋ i|1",
        "DOCULECT|IPA|TOKENS|COGID \n A|tʰ aː + k i||1 \n B|s a + ŋ i||1",
        "DOCULECT|ALIGNMENT|COGID \n A|tʰ aː - + k i|1 \n B|s a - + ŋ i|1",
        "COGID|A|B \n 1|tʰaː-ki|sa-ŋi",
        "DOCULECT|FORM|COGID \n A|tʰaː ki|1 \n B|sa ŋi|1",
    ],
)
def test_words_without_segments(read, rows):
    assert spell(read(rows)) == {"1": "A: tʰ aː + k i, B: s a + ŋ i"}


def test_splitting_is_announced_and_guesses_no_variants(read):
    dataset = read("ID|DOCULECT|FORM|COGID \n 1|A|pata|1 \n 2|B|fata, fada|1 \n 3|C|hat(a)|1")
    assert spell(dataset) == {"1": "A: p a t a"}
    assert [omission.form_id for omission in dataset.omissions] == ["2", "3"]
    assert "read as IPA" in dataset.notes[0]


@pytest.mark.parametrize(
    "rows, message",
    [
        ("", "no header"),
        ("p a|f a \n k u|h u", "no header"),
        ("ID|DOCULECT|TOKENS", "no form that can be read"),
        ("ID|DOCULECT|COGID \n 1|A|1", "no column of words"),
        ("ID|LECT|TOKENS \n 1|A|p a", "no column of languages"),
        ("DOCULECT|TOKENS|Tokens \n A|p a|b a", "two columns called TOKENS"),
        ("DOCULECT|TOKENS \n A|p a \n B|f a", "neither cognate IDs nor concepts"),
        ("DOCULECT|TOKENS \n Bo|p a \n BO|k u", "line 3: the language 'BO' is also spelled 'Bo'"),
        ("DOCULECT|TOKENS|COGID \n A|p a|1,200", "as a spreadsheet shows it"),
        ("COGID|A|A \n 1|p a|f a", "two columns called A"),
        ("COGID|A| \n 1|p a|f a", "column 3 has no name"),
        ("COGID|A|B \n 1|p a|f a|h a", "line 2: the row has 4 cells"),
        ("COGID|A|B \n 1|p a|f a \n 1|k u|h u", "line 3: the ID '1' is also in line 2"),
        ("COGID|A|B|Vel \n 1|p a|f a|pata", "column Vel is not split"),
        ("COGID|A|B \n 1|p a|" + "a " * 201, "201 sounds, and the limit is 200"),
        ("COGID" + "".join(f"|L{n}" for n in range(5001)), "5,001 languages"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_tables(read, rows, message):
    with pytest.raises(InputError, match=message):
        read(rows)


def test_bad_files(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text(WIDE, encoding="utf-16")
    with pytest.raises(InputError, match="not UTF-8"):
        read_dataset(path)
    path.write_text('COGID,A,B\n1,"p a,f a\n2,k u,h u\n')
    with pytest.raises(InputError, match="line 2.*quotation marks"):
        read_dataset(path)
    with open(path, "wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="the limit is 200 MB"):
        read_dataset(path)


def test_a_wordlist_in_memory():
    wordlist = lingpy.Wordlist(
        {
            0: ["doculect", "concept", "tokens", "cogids", "cogid", "alignment"],
            1: ["A", "sun", ["p", "á/a", "+", "t", "i"], [4, 5], 1, ["p", "a", "+", "t", "i", "-"]],
            2: ["B", "sun", ["s", "i", "n"], [5], -1, ["s", "i", "n"]],
        }
    )
    dataset = read_dataset(wordlist)
    assert spell(dataset) == {"4": "A: p a", "5": "A: t i, B: s i n"}
    assert dataset.family.sets[1].words[0].alignment == ("t", "i", "-")
    assert [word.loan for word in read_dataset(wordlist, "cogid").family.sets[0].words] == [False, True]
    with pytest.raises(InputError, match="A dict is no dataset"):
        read_dataset({})


SOUNDS = st.lists(st.sampled_from(["p", "tʰ", "ã", "u", "⁵¹", "V", "平"]), min_size=2, max_size=4).map(
    " ".join
)
ROWS = st.lists(st.tuples(st.sampled_from("ABC"), st.sampled_from(["1", "2", "10", "x"]), SOUNDS), min_size=1)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)


@seeded
@given(ROWS, st.randoms(use_true_random=False))
def test_every_format_gives_the_sets_back_in_any_row_order(tmp_path_factory, rows, random):
    folder = tmp_path_factory.mktemp("formats")
    rows = sorted(set(rows))
    cogids = {cogid for _, cogid, _ in rows}
    expected = {c: ", ".join(f"{x}: {word}" for x, cogid, word in rows if cogid == c) for c in cogids}
    long = [[f"f{n}", *row] for n, row in enumerate(rows)]
    wide = [[c, *(", ".join(w for *key, w in rows if key == [x, c]) for x in "ABC")] for c in sorted(cogids)]

    def read_all():
        forms = parse("ID|Language_ID|Segments") + [[id, x, word] for id, x, _, word in long]
        cognates = parse("Form_ID|Cognateset_ID") + [[id, cogid] for id, _, cogid, _ in long]
        paths = [
            write_table(folder / "long.tsv", parse("ID|DOCULECT|COGID|TOKENS") + long),
            write_table(folder / "bare.tsv", parse("DOCULECT|COGID|TOKENS") + [row[1:] for row in long]),
            write_table(folder / "wide.csv", parse("COGID|A|B|C") + wide, ","),
            write_cldf(folder / "cldf", forms=forms, cognates=cognates),
        ]
        return [read_dataset(path) for path in paths]

    first = read_all()
    assert [spell(dataset) for dataset in first] == [expected] * 4
    random.shuffle(long)
    random.shuffle(wide)
    assert list(map(content, read_all())) == list(map(content, first))


@settings(seeded, max_examples=200)
@given(
    st.sampled_from(["DOCULECT\tTOKENS\tCOGIDS", "DOCULECT\tFORM\tCOGID", "COGID\tA\tB", "A\tB\tC"]),
    st.lists(st.tuples(*[st.text('Ap a1 0-+/,"#?(.\u0361ː', max_size=6)] * 3).map("\t".join), max_size=4),
)
def test_any_text_is_read_or_refused_in_one_line(tmp_path_factory, header, lines):
    path = tmp_path_factory.getbasetemp() / "any.tsv"
    path.write_text("\n".join([header, *lines]), encoding="utf-8")
    try:
        dataset = read_dataset(path)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert all(word.sounds and all(word.sounds) for s in dataset.family.sets for word in s.words)
