"""Multiple alignment of many cognate sets at once, over LingPy's sound-class scores (List 2012).

The words of a set join a growing profile one by one, longest first, so the time is linear in the languages.
All scores are whole numbers, so a set's alignment does not depend on what is aligned with it.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY, GAP, Sounds
from lingpy_cogtran.phonology.phonetics import TONE_CLASSES, UNCLASSED, VOWEL_CLASSES
from lingpy_cogtran.phonology.sound_table import END, GAP_ID, START, SoundTable
from lingpy_cogtran.quiet import lingpy

# Gaps are free; what they would cost is a reward for each match instead.
MATCH = 3
SAME_SOUND = 2
SAME_ROLE = 2  # both stand before a vowel, or neither does
SAME_EDGE = 1  # both begin their word
RUN = 2  # the match continues a run of matches
SOUND_BUCKETS = 29
CHUNK = 512

Columns = list[tuple[str, str]]  # the alignment of two words


@cache
def _class_scores() -> tuple[np.ndarray, np.ndarray]:
    """The index of each class by its code point, and the scores of all pairs of classes."""
    sca = lingpy.rc("sca")
    classes = sorted(set(sca.converter.values()) - set("_-X+") | {BOUNDARY, UNCLASSED})

    def score(a: str, b: str) -> float:
        if BOUNDARY in (a, b):
            return 6 if a == b else -20
        if a in TONE_CLASSES and b in TONE_CLASSES:
            return 5
        if (a in "JW" and b in VOWEL_CLASSES) or (b in "JW" and a in VOWEL_CLASSES):
            return 0 if {a, b} in ({"J", "I"}, {"W", "Y"}, {"W", "U"}) else -4
        return sca.scorer[a, b]

    index = np.zeros(128, int)
    index[[ord(c) for c in classes]] = range(len(classes))
    return index, np.array([[round(score(a, b)) + MATCH for b in classes] for a in classes], np.float32)


@cache
def _vector_tables() -> tuple[np.ndarray, np.ndarray]:
    """A key and a query for each class, sound bucket, role and edge: `key @ query` scores a match."""
    scores = _class_scores()[1]
    shape = len(scores), SOUND_BUCKETS, 2, 2
    classes, buckets, roles, edges = np.indices(shape).reshape(4, -1)
    rest = [np.eye(SOUND_BUCKETS)[buckets], np.eye(2)[roles], edges[:, None]]
    weighted = [weight * part for weight, part in zip((SAME_SOUND, SAME_ROLE, SAME_EDGE), rest, strict=True)]
    keys, queries = np.hstack([np.eye(len(scores))[classes], *rest]), np.hstack([scores[classes], *weighted])
    return keys.astype(np.float32), queries.astype(np.float32)


def _find_kinds(words: np.ndarray, sound_table: SoundTable) -> np.ndarray:
    """Each sound's row in the tables of vectors."""
    kinds = 4 * (
        _class_scores()[0][sound_table.classes[words]] * SOUND_BUCKETS
        + sound_table.hashes[words] % SOUND_BUCKETS
    )
    kinds[..., :-1] += 2 * sound_table.vowels[words[..., 1:]]
    kinds[..., 0] += 1
    return kinds


def _match(scores: np.ndarray, widths: np.ndarray, run: float) -> np.ndarray:
    """For each sound the column that it joins, from 1, or 0. `scores` is sounds x sets x columns."""
    length, sets, width = scores.shape
    best = np.zeros((length + 1, sets, width + 1), np.float32)
    matched = np.full_like(best, -1e6)
    for i in range(length):
        np.add(np.maximum(best[i, :, :-1], matched[i, :, :-1] + run), scores[i], out=matched[i + 1, :, 1:])
        np.maximum.accumulate(np.maximum(best[i], matched[i + 1]), axis=1, out=best[i + 1])
    # The leftmost column that reaches each best score, where the sound adds to it.
    rises = (best[1:, :, 1:] > best[1:, :, :-1]) * np.arange(1, width + 1)
    choices = np.maximum.accumulate(rises, axis=2) * (best[1:, :, 1:] > best[:-1, :, 1:])
    continues = matched[:-1] + run > best[:-1]
    columns = np.zeros((sets, length), int)
    for k, limit in enumerate(widths.tolist()):
        forced = False
        for i in reversed(range(length)):
            if not limit:
                break
            column = limit if forced else choices.item(i, k, limit - 1)
            if column:
                columns[k, i], limit = column, column - 1
                forced = continues.item(i, k, limit)
    return columns


def _find_columns(words: np.ndarray, sound_table: SoundTable) -> np.ndarray:
    """The column of each sound. `words` is sets x rows x sounds, with the fullest sets first."""
    sets, rows, length = words.shape
    real = words > 0
    kinds, (keys, queries) = _find_kinds(words, sound_table), _vector_tables()
    # Columns keep a slot in the profile; `order` lists the slots from left to right. Slot 0 is a spare.
    profile = np.zeros((sets, length + 1, keys.shape[-1]), np.float32)
    profile[:, 1:] = keys[kinds[:, 0]] * real[:, 0, :, None]
    slots = np.zeros(words.shape, int)
    slots[:, 0] = real[:, 0] * np.arange(1, length + 1)
    order, widths = slots[:, 0].copy(), real[:, 0].sum(1)
    for row in range(1, rows):
        n, size = real[:, row, 0].sum(), real[:, row].any(0).sum()
        each, present = np.arange(n)[:, None], real[:n, row, :size]
        scores = (profile[:n] @ queries[kinds[:n, row, :size]].transpose(0, 2, 1))[each, order[:n]]
        scores = np.where(present[:, None], scores, np.float32(-1e6)).transpose(2, 0, 1)
        columns = _match(scores, widths[:n], RUN * row)
        slot = order[each, columns - 1] * present
        new = present & (columns == 0)
        if new.any():
            added = new.cumsum(1)
            slot = np.where(new, widths[:n, None] + added, slot)
            widths[:n] += added[:, -1]
            if (more := widths.max() - order.shape[1]) > 0:
                order = np.concatenate([order, np.zeros((sets, more), int)], 1)
                profile = np.concatenate([profile, np.zeros((sets, more, profile.shape[2]), np.float32)], 1)
            # A new column follows the one that the word's last match is in.
            old = np.where(order[:n] > 0, np.arange(1, order.shape[1] + 1), np.inf)
            places = np.where(new, np.maximum.accumulate(columns, axis=1) + 0.5, np.inf)
            merged = np.concatenate([old, places], 1).argsort(1, kind="stable")[:, : order.shape[1]]
            order[:n] = np.concatenate([order[:n], slot * new], 1)[each, merged]
            order[:n] *= np.arange(order.shape[1]) < widths[:n, None]
        slots[:n, row, :size] = slot
        profile[each, slot] += keys[kinds[:n, row, :size]]
    place = np.zeros(profile.shape[:2], int)
    place[np.arange(sets)[:, None], order] = np.arange(order.shape[1])
    return place[np.arange(sets)[:, None, None], slots]


def _iter_chunks(sets: Sequence[Sequence[Sounds]]) -> Iterator[list[int]]:
    """Sets of like size, the fullest first."""
    by_length = sorted(range(len(sets)), key=lambda i: max(map(len, sets[i])))
    for start in range(0, len(sets), 4 * CHUNK):
        waiting = sorted(by_length[start : start + 4 * CHUNK], key=lambda i: -len(sets[i]))
        while waiting:
            size = max(1, min(CHUNK, 8 * CHUNK // len(sets[waiting[0]])))
            yield waiting[:size]
            waiting = waiting[size:]


def align(sets: Sequence[Sequence[Sounds]], sound_table: SoundTable) -> list[np.ndarray]:
    """For each set an array of rows x columns, with a column each for the words' start and end."""
    alignments = [np.empty(0)] * len(sets)
    for chunk in _iter_chunks(sets):
        orders = [sorted(range(len(sets[i])), key=[(-len(w), w) for w in sets[i]].__getitem__) for i in chunk]
        rows = sound_table.encode(
            [sets[i][row] for i, order in zip(chunk, orders, strict=True) for row in order]
        )
        counts = np.array([len(order) for order in orders])
        words = np.zeros((len(chunk), counts[0], rows.shape[1]), np.int16)
        words[np.arange(counts[0]) < counts[:, None]] = rows
        columns = _find_columns(words, sound_table) + 1
        ends = (columns * (words > 0)).max((1, 2)) + 1
        grid = np.full((*words.shape[:2], ends.max() + 1), GAP_ID, np.int16)
        cells = words.nonzero()
        grid[cells[0], cells[1], columns[cells]] = words[cells]
        grid[:, :, 0] = START
        grid[np.arange(len(chunk)), :, ends] = END
        for k, i in enumerate(chunk):
            alignments[i] = np.empty((counts[k], ends[k] + 1), np.int16)
            alignments[i][orders[k]] = grid[k, : counts[k], : ends[k] + 1]
    return alignments


def frame(rows: Sequence[Sounds], sound_table: SoundTable) -> np.ndarray:
    """A ready alignment in the form that `align` gives, less its columns of gaps alone."""
    grid = sound_table.encode(rows)
    return np.pad(grid[:, (grid != GAP_ID).any(0)], ((0, 0), (1, 1)), constant_values=(START, END))


def align_words(sets: Sequence[Sequence[Sounds]]) -> list[list[Sounds]]:
    """The words of each set, with gaps."""
    sound_table = SoundTable()
    return [[sound_table.decode(row[1:-1]) for row in rows] for rows in align(sets, sound_table)]


def align_pairs(pairs: Sequence[tuple[Sounds, Sounds]]) -> list[Columns]:
    """Align two words at a time. Either may be empty."""
    distinct = sorted({pair for pair in pairs if all(pair) and pair[0] != pair[1]})
    rows = dict(zip(distinct, align_words(distinct), strict=True))
    aligned = (rows.get(pair, pair) for pair in pairs)
    return [list(zip_longest(first, second, fillvalue=GAP)) for first, second in aligned]
