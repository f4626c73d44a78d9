"""Find the header of a wide table: under a title, over two rows, or down the first column."""

from collections.abc import Collection
from itertools import islice, zip_longest

from lingpy_cogtran.formats.entries import is_proto_name
from lingpy_cogtran.formats.rows import Row, Rows, is_comment, split_rows
from lingpy_cogtran.formats.sheets import names
from lingpy_cogtran.formats.table import TITLE_ROWS, Table, fold, make_table
from lingpy_cogtran.formats.words.cells import is_split
from lingpy_cogtran.phonology.segmentation import is_syllable

_MOST_HEADINGS = 3  # full rows above the data. Where more look like names, the words have capitals too.
_ABOUT_LANGUAGES = ("glottocode", "iso", "isocode", "subgroup", "latitude", "longitude", "source", "notes")
_SUBHEADINGS = frozenset((*names.WORDS, *names.CODES, *names.REMARK, *names.CONCEPT, ""))


def find_table(text: str, name: str, given: Collection[str]) -> tuple[Table | None, bool]:
    """The table with a column for each language, and whether it was turned. `given` are known columns."""
    rows = split_rows(text, name)
    start = _find_header(rows, set(map(fold, given)))
    if start is None:
        return None, False
    table = make_table(name, rows, *_join_headings(rows, start))
    if _has_languages_in_rows(table) and not any(fold(cell) in map(fold, given) for cell in table.header[1:]):
        return _turn(table), True
    return table, False


def _find_header(rows: Rows, given: set[str]) -> int | None:
    """Of the rows above the data, the first that names a known column, or else the last."""
    sample = {p: row.cells for p, row in islice(enumerate(rows), 4 * TITLE_ROWS) if _count(row.cells) > 1}
    width = max(map(len, sample.values()), default=0)
    sample = {place: cells for place, cells in sample.items() if not is_comment(cells, width)}
    most = max(map(_count, sample.values()), default=0)
    segmented = 2 * sum(any(map(is_split, cells)) for cells in sample.values()) >= len(sample) - 2
    headings: list[int] = []
    for place, cells in sample.items():
        filled = list(filter(None, cells))
        is_title = 3 * len(filled) < most
        if filled[0].endswith(":") and not names.is_key(filled[0]):  # `Source:`
            continue
        if any(map(is_split, filled)) and not is_title:
            break
        is_like_names = _are_names(cells) or (segmented and all(map(is_syllable, filled)))
        if headings and not is_like_names and not any(fold(cell) in names.CONCEPT for cell in filled):
            break
        if not is_title and any(names.is_key(cell) or fold(cell) in given for cell in filled):
            return place
        if not is_title and (2 * len(filled) > most or is_like_names):
            headings.append(place)
    if len(headings) > _MOST_HEADINGS or len(headings) == len(sample):
        return next(iter(headings), None)
    return headings[-1] if headings else None


def _count(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _are_names(cells: list[str]) -> bool:
    return all(cell.lstrip("*")[:1].isupper() or cell == "#" for cell in cells[1:] if cell)


def _join_headings(rows: Rows, start: int) -> tuple[int, list[str] | None]:
    """The last row of the header, and the columns' names if they come from two rows with merged cells."""
    if start and _are_subheadings(rows[start].cells):
        start -= 1
    if start + 1 == len(rows):
        return start, None
    pairs = list(zip_longest(rows[start].cells, rows[start + 1].cells, fillvalue=""))
    if _are_subheadings(rows[start + 1].cells):  # `Arun` over `form` and `cognate`
        joined, language = [], ""
        for upper, lower in pairs:
            language = upper or language
            joined.append(upper if lower in ("", upper) else f"{language} {lower}")
        return start + 1, [" ".join(name.split()) for name in joined]
    keys_merged = all(lower in ("", upper) for upper, lower in pairs if names.is_key(upper))
    groups = [upper for upper, lower in pairs if lower not in ("", upper)]
    spans = "" in groups or len(set(groups)) < len(groups)
    if any(names.is_key(upper) for upper, _ in pairs) and keys_merged and spans:  # `West` over its languages
        return start + 1, [" ".join((lower or upper).split()) for upper, lower in pairs]
    return start, None


def _are_subheadings(cells: list[str]) -> bool:
    """Each language has one for its words, and no language is among them."""
    words = [place for place, cell in enumerate(cells) if fold(cell) in names.WORDS]
    repeated = len({fold(cells[place]) for place in words}) < len(words)
    return repeated and all(fold(cell) in _SUBHEADINGS for cell in cells[words[1] - 1 :])


def _has_languages_in_rows(table: Table) -> bool:
    corner, *across = table.header
    down = [row[0] for row in table.rows]
    if names.is_key(corner) or any(map(is_proto_name, across)) or any(map(is_split, down)):
        return False
    meanings_across, meanings_down = names.count_meanings(across), names.count_meanings(down)
    if fold(corner) in names.LANGUAGE:
        return meanings_across >= meanings_down
    if meanings_down or not all(down):
        return meanings_across > max(meanings_down, len(across) / 10, 1)
    if corner:
        return meanings_across > max(len(across) / 10, 1)
    names_down = all(name[0].isupper() for name in down) and "".join(across).islower()
    return names_down or any(map(is_proto_name, down)) or meanings_across > len(across) / 10


def _turn(table: Table) -> Table:
    """What was said of the languages, such as their Glottocodes, is no meaning."""
    header, *columns = map(list, zip(table.header, *table.rows, strict=True))
    meanings = [cells for cells in columns if any(cells) and fold(cells[0]) not in _ABOUT_LANGUAGES]
    rows = [Row(table.start, cells, cells) for cells in (["Concept", *header[1:]], *meanings)]
    return make_table(table.name, rows)
