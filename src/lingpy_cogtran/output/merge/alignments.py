"""One alignment for each cognate set, with its computed forms. The linguist's own is kept."""

from collections import defaultdict, deque
from collections.abc import Collection, Mapping
from itertools import pairwise

from lingpy_cogtran.cognates import BOUNDARY, GAP, Sounds, Word, without_gaps
from lingpy_cogtran.output.aligned import AlignedPrediction
from lingpy_cogtran.phonology.alignment import align_words, extend_alignment
from lingpy_cogtran.phonology.sounds import read_token
from lingpy_cogtran.predictions import site_label


def align_sets(
    sets: dict[str, list[Word]], known: Mapping[str, AlignedPrediction], adopted: Collection[str] = ()
) -> dict[str, list[Sounds]]:
    """A row for each word of each set. A computed form is a word with no form ID.

    Neither it nor an adopted form adds a column to an alignment that the dataset has.
    """
    rows = {cogid: _start(words, known.get(cogid)) for cogid, words in sets.items()}
    fresh = [cogid for cogid in sets if not any(rows[cogid])]
    aligned = align_words([[word.sounds for word in sets[cogid]] for cogid in fresh])
    rows.update(zip(fresh, aligned, strict=True))
    for cogid, words in sets.items():
        if not all(rows[cogid]):
            is_given = find_own_width(words) is not None
            guests = [is_given and (not word.form_id or word.form_id in adopted) for word in words]
            rows[cogid] = _finish(words, rows[cogid], guests)
    return rows


def find_own_width(words: list[Word]) -> int | None:
    """The length of the linguist's alignment, if there is one. Copies of the segments are none."""
    by_width = defaultdict(list)
    for word in words:
        if word.alignment and word.form_id:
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


def _finish(words: list[Word], rows: list[Sounds], guests: list[bool]) -> list[Sounds]:
    """Add the words that have no row. The `guests` come last, and must do with the columns that there are."""
    settled = [place for place, row in enumerate(rows) if row]
    others = [place for place, row in enumerate(rows) if not row and not guests[place]]
    last = [place for place, row in enumerate(rows) if not row and guests[place]]
    hosts = extend_alignment([rows[place] for place in settled], [words[place].sounds for place in others])
    wider = extend_alignment(hosts, [words[place].sounds for place in last])
    is_new = _find_new_columns(hosts, wider[: len(hosts)])
    finished = hosts + [_squeeze(row, is_new) for row in wider[len(hosts) :]]
    return [row for _, row in sorted(zip(settled + others + last, finished, strict=True))]


def _find_new_columns(before: list[Sounds], after: list[Sounds]) -> list[bool]:
    old = deque(zip(*before, strict=True))
    is_new = []
    for column in zip(*after, strict=True):
        is_new.append(not old or column != old[0])
        if not is_new[-1]:
            old.popleft()
    return is_new


def _squeeze(row: Sounds, is_new: list[bool]) -> Sounds:
    """A sound in a new column joins its neighbour, as in LingRex's trimmed alignments: `a.b`."""
    sites: list[list[str]] = [[] for new in is_new if not new]
    place = -1
    for sound, new in zip(row, is_new, strict=True):
        place += not new
        sites[max(place, 0)].append(sound)
    filled = [list(without_gaps(site)) for site in sites]
    for left, right in pairwise(filled):  # a gap beside them takes one of the two
        if len(left) > 1 and not right:
            right.append(left.pop())
        elif len(right) > 1 and not left:
            left.append(right.pop(0))
    return tuple(site_label(tuple(site)) for site in filled)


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
