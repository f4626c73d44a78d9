"""What linguists call their columns. All names are folded: in lower case, without spaces or punctuation."""

import re
from collections.abc import Iterable

from lingpy_cogtran.formats.table import fold


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


SET = _names("cogid cogids cognatesetid cognateset set setid setno setnumber cognateid cognacy cog cognate")
NUMBER = _names("id no nr number num n nº item itemno itemnumber index")
# The preferred first, where a table has several.
CONCEPT = _names(
    "concept gloss meaning parameterid conceptname concepts glosses meanings character parameter translation "
    "prompt sense glosa glose glossa sens significado bedeutung значение arti 词义 词目"
)
LANGUAGE = _names("language languages languageid languagename doculect taxon taxa variety lect dialect")
REMARK = _names(
    "note notes comment comments remark remarks source sources page pages reference references ref refs "
    "pos partofspeech wordclass class category cat domain field semanticfield topic date speaker speakers "
    "consultant informant checked status audio recording file example examples definition etymology loan "
    "loans borrowing borrowed concepticon swadesh glottocode iso family subgroup latitude longitude "
    "nota notas remarque remarques observaciones observações anmerkung anmerkungen примечание catatan 备注"
)
# After a language's name, or under it: `Arun IPA`, `Arun #`. Of the words, the preferred first.
WORDS = _names(
    "segments tokens ipa phonemic transcription phonetic form forms word words reflex counterpart value "
    "orthography ortho spelling"
)
CODES = (*SET, *_names("cognates cognateclass id no nr num number code class"))

# Languages in which lists are elicited. Beside their relatives they are more likely to be data.
GLOSSING = _names(
    "english eng engl en inglés anglais french français francais spanish español espanol castellano "
    "portuguese português german deutsch russian русский chinese mandarin 中文 汉语 indonesian "
    "bahasaindonesia tokpisin bislama"
)
RELATIVES = _names(
    "latin italian romanian catalan occitan sardinian galician dutch frisian swedish danish norwegian "
    "icelandic gothic oldenglish oldnorse polish czech ukrainian bulgarian cantonese hakka malay javanese "
    "protogermanic protoromance protoslavic"
)
# Basic meanings, and the words of short remarks: enough to tell that a text is English.
ENGLISH = frozenset(
    _names(
        "all also animal archaic arm ashes back bad banana bark belly big bird bite black blood blow boat "
        "bone borrowed bow breast breathe brother burn canoe check child claw cloud cold come count cut day "
        "die dig dirty dog drink dry dust ear earth eat egg eye fall fat father fear feather fight finger "
        "fire fish five flesh float flower fly foot forest four from fruit full give good grass green hair "
        "hand head hear heart heavy hill hold horn house hunt husband kill knee knife know lake laugh leaf "
        "left leg lie live liver loan long louse man many maybe meat milk moon mother mountain mouth name "
        "narrow near neck new night nose not old one only paddle path person pig play pull push rain rare "
        "recheck red rice right river road root rope rotten round salt same sand say scratch sea see seed "
        "sharp short sing sister sit skin sky sleep small smell smoke snake snow spit stand star stick "
        "stone sun swim tail that the think this three throw tongue tooth tree two used village walk wash "
        "water wet what white who wide wife wind wing with woman worm year yellow you"
    )
)
LABELS = frozenset(
    _names("n v a adj adv pron num prep vt vi noun verb adjective adverb yes no y x ok true false")
)


def split_name(name: str) -> list[str]:
    """The words of a heading, in lower case."""
    return re.findall(r"[^\W_]+", name.casefold())


def mentions(name: str, names: Iterable[str]) -> bool:
    """The heading is one of the names, or has one among its words, as `Field notes` has."""
    return not {fold(name), *(word for word in split_name(name) if len(word) > 3)}.isdisjoint(names)


def is_key(name: str) -> bool:
    """It heads the column that says what a row is."""
    return name == "#" or fold(name) in (*SET, *NUMBER, *CONCEPT, "word", "english")


def count_english(cells: Iterable[str]) -> int:
    return sum(not ENGLISH.isdisjoint(split_name(cell)) for cell in cells)


def count_meanings(cells: Iterable[str]) -> int:
    """Cells like `water` or `to eat`, but not `White Hmong`."""
    return sum(cell.casefold().removeprefix("to ").removeprefix("the ") in ENGLISH for cell in cells)
