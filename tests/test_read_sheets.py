"""Field sheets: their layouts, their cells, their spellings, and workbooks."""

import datetime
import zipfile

import openpyxl
import pytest

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.formats.reading import Reading
from lingpy_cogtran.formats.words.cells import split_cell
from lingpy_cogtran.output.profile import write_draft
from tests.made_up import parse, spell, write_table

WORDS = {
    ("Ilu", "water"): "waki",
    ("Oma", "water"): "vaki",
    ("Ilu", "stone"): "doru",
    ("Oma", "stone"): "senepal",
}
PLAIN = "Gloss|Ilu|Oma \n water|waki|vaki \n stone|doru|senepal"


@pytest.fixture
def read(tmp_path):
    def read(rows, coding=None, detect=False, **options):
        return read_dataset(write_table(tmp_path / "sheet.tsv", rows), coding, Reading(**options), detect)

    return read


def get_words(dataset):
    words = {(form.language, form.concept.lower()): "".join(form.sounds) for form in dataset.forms.values()}
    assert len(words) == len(dataset.forms) and {language for language, _ in words} == set(dataset.languages)
    return words


def get_sounds(dataset, language):
    return [" ".join(form.sounds) for form in dataset.forms.values() if form.language == language]


def test_rows_of_meanings_are_detected_unless_they_are_said_to_be_sets(read):
    dataset = read(PLAIN, detect=True)
    assert sorted(spell(dataset).values()) == [
        "Ilu: d o r u",
        "Ilu: w a k i, Oma: v a k i",
        "Oma: s e n e p a l",
    ]
    assert dataset.automatic and any("--coding rows" in note for note in dataset.notes)
    assert len(read(PLAIN, "rows").family.sets) == 2


LAYOUTS = {
    "English": "English|Ilu|Oma \n water|waki|vaki \n stone|doru|senepal",
    "English last": "Ilu|Oma|English \n waki|vaki|water \n doru|senepal|stone",
    "Word last": "Ilu|Oma|Word \n waki|vaki|water \n doru|senepal|stone",
    "untidy glosses": "Gloss|Ilu|Oma \n water|waki| \n Water.||vaki \n stone|doru|senepal",
    "unknown heading": "Elicited|Ilu|Oma \n water|waki|vaki \n stone|doru|senepal",
    "empty corner": "|Ilu|Oma \n water|waki|vaki \n stone|doru|senepal",
    "two glosses": "#|Español|English|Ilu|Oma \n 1|agua|water|waki|vaki \n 2|piedra|stone|doru|senepal",
    "remarks": "ID|Gloss|POS|Ilu|Oma|Field notes \n 1|water|n|waki|vaki|fresh \n 2|stone|n|doru|senepal|",
    "labels, dates": "Gloss|Kind|Ilu|Oma|Day \n water|n|waki|vaki|3.4.20 \n stone|v|doru|senepal|4.4.20",
    "repeated number": "No.|Gloss|Ilu|Oma \n 1|water|waki|vaki \n 2|stone|doru|senepal \n 2|stone|doru|",
    "merged gloss": "Gloss|Ilu|Oma \n water|waki| \n ||vaki \n stone|doru|senepal",
    "title": "Hill survey|Draft 2|May \n Source:|our notes| \n" + PLAIN,
    "sections": "Gloss|Ilu|Oma \n NATURE|| \n water|waki|vaki \n Gloss|Ilu|Oma \n stone|doru|senepal",
    "groups above": "|Hill| \n" + PLAIN,
    "groups beside the gloss": "Gloss|Hill| \n |Ilu|Oma \n water|waki|vaki \n stone|doru|senepal",
    "subheadings": "Gloss|Ilu||Oma| \n |spelling|IPA|spelling|IPA \n water|uaqui|waki|vaqui|vaki \n"
    "stone|doru|doru|cenepal|senepal",
    "suffixes": "Gloss|Ilu (IPA)|Ilu notes|Oma_form \n water|waki|fresh|vaki \n stone|doru||senepal",
    "notes after each": "Gloss|Ilu|Notes|Oma|Notes \n water|waki|old|vaki| \n stone|doru||senepal|big",
    "capitals": "Gloss|Ilu|Oma \n Water|Waki|Vaki \n Stone|Doru|Senepal",
    "turned": "|Water|Stone \n Ilu|waki|doru \n Oma|vaki|senepal",
    "turned, named": "Language|Glottocode|water|stone \n Ilu|ilu1234|waki|doru \n Oma|oma1234|vaki|senepal",
    "codes under": "No|Gloss|Ilu|Oma \n 1|water|waki|vaki \n ||0|0 \n 2|stone|doru|senepal \n ||0|1",
    "letter codes under": "Gloss|Ilu|Oma \n water|waki|vaki \n |A|A \n stone|doru|senepal \n |A|B",
    "codes beside": "Gloss|Ilu|Cog|Oma|Cog \n water|waki|A|vaki|A \n stone|doru|A|senepal|B",
    "codes under merged names": "Gloss|Ilu||Oma| \n water|waki|1|vaki|1 \n stone|doru|2|senepal|3",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_words(read, layout):
    dataset = read(LAYOUTS[layout])
    assert get_words(dataset) == WORDS and not dataset.omissions
    sizes = sorted(len(cognates.words) for cognates in dataset.family.sets)
    assert sizes == ([1, 1, 2] if "codes" in layout else [])


@pytest.mark.parametrize("header", ["Ilu|Oma", "ilu|oma", "1|2", "Hill words|Draft 2 \n Ilu|Oma"])
@pytest.mark.parametrize("rows", ["w a|v a \n n o|i d", "wa|va \n no|id"])
def test_a_table_without_ids_finds_its_header(read, header, rows):
    first, second = parse(header)[-1]
    sets = sorted(spell(read(f"{header}\n{rows}")).values())
    assert sets == [f"{first}: n o, {second}: i d", f"{first}: w a, {second}: v a"]


def test_the_run_names_the_columns_and_an_option_corrects_them(read):
    rows = "English|Ilu|Oma|Class \n water|waki|vaki|wasi \n stone|doru|senepal|doli"
    assert "languages: Ilu, Oma; glosses: English; remarks: Class." in " ".join(read(rows).notes)
    dataset = read(rows, columns=["class=proto", "Oma=remark"])
    assert {id: language.proto for id, language in dataset.languages.items()} == {"Class": True, "Ilu": False}
    assert dataset.original.records["Ilu-water-1"].cells == {"VALUE": "waki", "Oma": "vaki"}
    assert "English" in read(rows, columns={"English": "language"}).languages
    for columns, cause in [
        (["Ulu=remark"], "no column 'Ulu'"),
        (["Ilu=verb"], "NAME=ROLE"),
        (["Ilu"], "NAME=ROLE"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(rows, columns=columns)


def test_a_glossing_language_is_data_among_its_relatives_or_in_ipa(read):
    assert len(read("Gloss|French|Spanish|Italian|Latin \n one|un|uno|uno|unus").languages) == 4
    assert len(read("Gloss|English|Ilu|Oma \n water|wɔːtə|waki|vaki").languages) == 3


def test_names_with_english_words_and_sounds_with_tones_or_glides_are_left_alone(read):
    dataset = read(
        "|White Ilu|Black Oma \n agua|w a⁵⁵|ny a³³ \n piedra|d o²¹|qu e³³ \n sol|m i⁵⁵|m i³³", "rows"
    )
    assert get_sounds(dataset, "White Ilu") == ["w a⁵⁵", "d o²¹", "m i⁵⁵"]
    assert get_sounds(dataset, "Black Oma") == ["ny a³³", "qu e³³", "m i³³"]


def test_starling(read):
    dataset = read(
        """Number | Word  | Ilu         | Ilu # | Ilu notes | Oma     | Oma #
           0      |       | by Smith    | 0     |           |         |
           1      | water | waki {vaky} | 1     | fresh     | vaki    | 1
           2      | stone | doru, senep | 1, 2  |           | senepal | (2)
           2      | stone |             | 0     |           | piedra  | -1
           3      | fire  | hama        | 0     |           | ama, mu | 1; 2; 3"""
    )
    assert spell(dataset) == {
        "stone-1": "Ilu: d o r u",
        "stone-2": "Ilu: s e n e p, Oma: s e n e p a l",
        "water-1": "Ilu: w a k i, Oma: v a k i",
    }
    assert ["".join(form.sounds) for form in dataset.forms.values() if form.loan] == ["piedra"]
    assert [word.doubtful for word in dataset.family.sets[1].words] == [False, True]
    assert [omission.form_id for omission in dataset.omissions] == ["Ilu--1", "Oma-fire-1", "Oma-fire-2"]


def test_codes_that_run_through_join_meanings(read):
    rows = (
        "Gloss|Ilu|Ilu #|Oma|Oma # \n sun|ala|7|ara|7 \n day|ala|7|mo|8 \n ear|ti|9|si|9 \n eye|ku|10|hu|10"
    )
    assert spell(read(rows))["7"] == "Ilu: a l a, Ilu: a l a, Oma: a r a"


@pytest.mark.parametrize(
    "cell, words",
    [
        ("waki, vaki; faki\nhaki", ["waki", "vaki", "faki", "haki"]),
        ("waki ~ vaki / faki", ["waki", "vaki", "faki"]),
        ("waki/vaki", ["waki", "vaki"]),
        ("waki (fresh, cold), vaki [old]", ["waki", "vaki"]),
        ("waki 'rain, dew'", ["waki"]),
        ("'aki 'oma", ["'aki 'oma"]),
        ("w a k i (rare)", ["w a k i"]),
        ("w a k i (h)", ["w a k i (h)"]),
        ("na", ["na"]),
        *((nothing, []) for nothing in ("n.a.", "N/A", "--", "???", "(no data)", "not recorded")),
    ],
)
def test_the_words_in_a_cell(cell, words):
    assert split_cell(cell) == words


@pytest.mark.parametrize(
    "other, cell",
    [
        *(
            ("k u m i", cell)
            for cell in (
                "w a k i/v a k i",
                "w a t/v a t",
                "w a ? i",
                "w \ufffd k i",
                "wak",
                "w a fresh",
                "w a ki",
                "w a or v a",
                "w a k/v a k/f a k",
            )
        ),
        *(
            ("kumi", cell)
            for cell in ("waki/u", "wa(ki)", "(loan)", "12", "2020-03-01", "cf. rain", "waki?", "#NAME?")
        ),
    ],
)
def test_what_is_not_one_word_for_certain_is_left_out_and_listed(read, other, cell):
    dataset = read([["COGID", "Ilu"], [1, other], [2, other[::-1]], [3, cell]])
    assert list(spell(dataset)) == ["1", "2"]
    assert [omission.form_id for omission in dataset.omissions] == ["Ilu-3-1"]


@pytest.mark.parametrize(
    "words",
    [
        "ⁿg o ᵐb e, a ⁿdʒ i, dⁿ a",
        "tʰ aː kʷʼ i, ʰk a, a ʰp a",
        "k͡p a, t͡ʃʰ i, t ʃ a",  # with tie bars in use, tʃ is two sounds
        "tʃ a, a ts i, t̪s̪ u",
        "u a, a u iː, k ai̯, k i̯a",
        "m a ⁵⁵ + l i ²¹⁴, p a ˧˥, p a 35",
    ],
)
def test_ipa_is_split_rightly(read, words):
    rows = [["COGID", "Ilu"], *([n, word.replace(" ", "")] for n, word in enumerate(words.split(", "), 1))]
    assert get_sounds(read(rows), "Ilu") == words.split(", ")


def test_stress_apostrophes_and_words_that_are_split_already(read):
    dataset = read(
        """COGID | Ilu      | Oma     | Ula
           1     | ˈwa.ki   | 'waki   | 'aki
           2     | doˌruˈt’a | do'ru   | do'u
           3     | at.sa:   | an'ta   | k'a
           4     | m a k i  | *maki   | ok ul"""
    )
    assert get_sounds(dataset, "Ilu") == ["w a k i", "d o r u tʼ a", "a t s aː", "m a k i"]
    assert get_sounds(dataset, "Oma") == ["w a k i", "d o r u", "a n t a", "m a k i"]
    assert get_sounds(dataset, "Ula") == ["ʔ a k i", "d o ʔ u", "kʼ a", "o k + u l"]


def test_vowels_are_joined_by_the_data_or_an_option(read):
    assert get_sounds(read("COGID|Ilu|Oma \n 1|kaiu|kau", join_vowels=True), "Ilu") == ["k aiu"]
    assert get_sounds(read("DOCULECT|TOKENS|COGID \n Ilu|kaiu|1 \n Oma|k ai|1"), "Ilu") == ["k ai u"]


SPELLED = "COGID|Ilu|Oma \n 1|Nga’á|ngaa \n 2|shang-an|qa"
PROFILE = "Grapheme|IPA \n ng|ŋ \n n|n \n sh|ʃ \n a|a \n aa|aː \n '|ʔ \n \u0301|NULL \n n$|m"


def test_a_profile_serves_all_languages_or_one(read, tmp_path):
    profile = write_table(tmp_path / "profile.tsv", PROFILE)
    dataset = read(SPELLED, profile=profile)
    assert spell(dataset) == {"1": "Ilu: ŋ a ʔ a, Oma: ŋ aː", "2": "Ilu: ʃ a ŋ + a m"}
    assert [omission.reason for omission in dataset.omissions] == [
        "it has the sign 'q', which the profile lacks"
    ]
    (tmp_path / "profiles").mkdir()
    write_table(tmp_path / "profiles" / "ilu.csv", PROFILE, ",")
    for given in ([f"Ilu={profile}"], {"Ilu": profile}, tmp_path / "profiles"):
        assert spell(read(SPELLED, profile=given))["1"] == "Ilu: ŋ a ʔ a, Oma: n g a a"
    both = write_table(tmp_path / "both.tsv", "Grapheme|Ilu|Oma \n ng|ŋ|ŋ g \n a|a|ɑ")
    assert spell(read("COGID|Ilu|Oma \n 1|nga|nga", profile=both)) == {"1": "Ilu: ŋ a, Oma: ŋ g ɑ"}


def test_a_digraph_does_not_take_a_letter_from_its_accent(read, tmp_path):
    profile = write_table(tmp_path / "profile.tsv", "Grapheme|IPA \n k|k \n a|a \n aa|aː \n à|ɑ")
    assert spell(read("COGID|Ilu|Oma \n 1|kaà|kaa", profile=profile)) == {"1": "Ilu: k a ɑ, Oma: k aː"}


def test_faulty_profiles_are_refused(read, tmp_path):
    for rows, language, cause in [
        ("Letters|IPA \n a|a", "", "no orthography profile"),
        ("Grapheme|Value \n a|a", "", "no column of sounds"),
        ("Grapheme|IPA \n a|a \n a|ɑ", "", "line 3: 'a' stands for other sounds"),
        (PROFILE, "Ulu", "none of the languages: Ilu, Oma"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(SPELLED, profile={language: write_table(tmp_path / "profile.tsv", rows)})


def test_the_draft_profile_gives_the_same_reading_until_it_is_corrected(read, tmp_path):
    rows = "COGID|Ilu|Oma \n 1|ˈⁿda.t'i|*Nga:'a \n 2|tʃai̯-ma⁵⁵|nga"
    write_draft(draft := tmp_path / "draft.tsv", dataset := read(rows))
    assert spell(read(rows, profile=draft)) == spell(dataset)
    draft.write_text(draft.read_text("utf-8") + "ng\tŋ\tOma\n", "utf-8")
    assert get_sounds(read(rows, profile=draft), "Oma")[1] == "ŋ a"


def test_a_workbook_with_merged_cells_numbers_and_dates(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "Collected in the hills"
    sheet = book.create_sheet("Words")
    for row in [
        ["Hill survey"],
        ["No", "Gloss", "Hill", None, "Recorded"],
        [None, None, "Ilu", "Oma"],
        [1, "water", "waki", "vaki", datetime.date(2020, 3, 1)],
        [2, "stone", "doru", datetime.date(2020, 3, 2), datetime.datetime(2020, 3, 2, 9, 30)],
        [None, None, 12, "senepal"],
    ]:
        sheet.append(row)
    for cells in ("A1:E1", "A2:A3", "B2:B3", "C2:D2", "E2:E3", "A5:A6", "B5:B6"):
        sheet.merge_cells(cells)
    book.save(path := tmp_path / "survey.xlsx")
    dataset = read_dataset(path, detect=False)
    assert get_words(dataset) == WORDS and len(dataset.omissions) == 2
    assert dataset.original.records["Ilu-water-1"].cells == {
        "VALUE": "waki",
        "No": "1",
        "Recorded": "2020-03-01",
    }

    sets = book.create_sheet("Sets")
    for row in [["DOCULECT", "TOKENS", "COGID"], ["Ilu", "w a", 1.0], ["Oma", "v a", 1]]:
        sets.append(row)
    book.save(path)
    assert spell(read_dataset(path, reading=Reading(sheet="sets"))) == {"1": "Ilu: w a, Oma: v a"}
    for name, cause in [(None, "'Words', 'Sets': choose one with --sheet"), ("List", "no sheet 'List'")]:
        with pytest.raises(InputError, match=cause):
            read_dataset(path, reading=Reading(sheet=name))
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        read_dataset(path)


def test_an_open_document_spreadsheet(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in parse(PLAIN)
    )
    with zipfile.ZipFile(path := tmp_path / "survey.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        table = f'<table:table table:name="Words">{rows}</table:table>'
        file.writestr("content.xml", f"<office:document-content>{table}</office:document-content>")
    assert get_words(read_dataset(path, detect=False)) == WORDS
