"""One alignment for each cognate set, with its computed forms. The linguist's own is kept, and extended."""

from collections import defaultdict

from lingpy_cogtran.cognates import BOUNDARY, GAP, Sounds, Word, without_gaps
from lingpy_cogtran.output.aligned import AlignedPrediction
from lingpy_cogtran.phonology.alignment import align_words, extend_alignment
from lingpy_cogtran.phonology.sounds import read_token


def align_sets(sets: dict[str, list[Word]], known: dict[str, AlignedPrediction]) -> dict[str, list[Sounds]]:
    """A row for each word of each set. A computed form is a word with no form ID."""
    rows = {cogid: _start(words, known.get(cogid)) for cogid, words in sets.items()}
    fresh = [cogid for cogid in sets if not any(rows[cogid])]
    rows.update(
        zip(fresh, align_words([[word.sounds for word in sets[cogid]] for cogid in fresh]), strict=True)
    )
    return {cogid: rows[cogid] if all(rows[cogid]) else _finish(sets[cogid], rows[cogid]) for cogid in sets}


def find_own_width(words: list[Word]) -> int | None:
    """The length of the linguist's alignment, if there is one. Copies of the segments are none."""
    by_width = defaultdict(list)
    for word in words:
        if word.alignment:
            by_width[len(word.alignment)].append(word.alignment)
    judged = sum(bool(word.form_id) for word in words)
    widths = [w for w, rows in by_width.items() if len(rows) == judged or any(GAP in row for row in rows)]
    return max(widths, key=lambda width: (len(by_width[width]), width), default=None)


def _start(words: list[Word], known: AlignedPrediction | None) -> list[Sounds]:
    """The rows that are settled, and empty ones for the other words."""
    if width := find_own_width(words):
        return [word.alignment if word.alignment and len(word.alignment) == width else () for word in words]
    if known:
        settled = {(word.language, word.sounds): row for word, row in known.rows}
        settled[known.prediction.query.target, known.prediction.sounds] = known.predicted
        return [settled.get((word.language, word.sounds), ()) for word in words]
    return [word.sounds if len(words) == 1 else () for word in words]


def _finish(words: list[Word], rows: list[Sounds]) -> list[Sounds]:
    settled = [place for place, row in enumerate(rows) if row]
    others = [place for place, row in enumerate(rows) if not row]
    extended = extend_alignment([rows[place] for place in settled], [words[place].sounds for place in others])
    return [row for _, row in sorted(zip(settled + others, extended, strict=True))]


def respell(row: Sounds, written: str) -> str:
    """The row in the spelling of `written`, which has the same sounds: `á/a` for `a`, and its brackets."""
    tokens = written.split()
    if tuple(tokens) == without_gaps(row):
        return " ".join(row)
    spelled, place = [], 0
    for token in tokens:
        sites = read_token(token)
        if not sites:
            spelled.append(token)
        elif sites == (GAP,) and row[place : place + 1] == sites:
            spelled.append(token)
            place += 1
        elif len(sites) == 1 and sites != (GAP,) and sites[0] in row[place:]:
            found = row.index(sites[0], place)
            if not set(row[place:found]) - {GAP, BOUNDARY}:
                spelled += [*row[place:found], token]
                place = found + 1
    return " ".join([*spelled, *row[place:]])
