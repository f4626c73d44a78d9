"""Turn queries into the network's input. Training and prediction take the same path."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lingpy_cogtran.cognates import Query, Sounds
from lingpy_cogtran.learning.padding import stack
from lingpy_cogtran.methods.cogtran.evidence.correspondences import SLOTS, UNSEEN, Correspondences
from lingpy_cogtran.methods.cogtran.evidence.precedents import MATCHES, NEIGHBOURS
from lingpy_cogtran.methods.cogtran.evidence.sites import CONTEXTS, get_contexts
from lingpy_cogtran.phonology.alignment import align, frame
from lingpy_cogtran.phonology.phonetics import stable_hash
from lingpy_cogtran.phonology.sound_table import OTHER, SoundTable

MAX_ROWS = 16
ROW_TRAITS = 5
CANDIDATE_TRAITS = 4
CHUNK = 128


class Example(NamedTuple):
    """One query as arrays. R rows, C columns, V candidate sounds, K neighbours."""

    cells: np.ndarray  # R C
    languages: np.ndarray  # R + 1, the target first
    row_traits: np.ndarray  # R ROW_TRAITS
    candidates: np.ndarray  # V, zero where a sound is ruled out
    candidate_traits: np.ndarray  # V CANDIDATE_TRAITS
    counts: np.ndarray  # R C V
    totals: np.ndarray  # R V
    matches: np.ndarray  # C K R MATCHES
    precedents: np.ndarray  # C K SLOTS, what the target has at each neighbour
    answer: np.ndarray  # the query's first hypothesis, as candidates; for the loss alone


def choose_rows(query: Query, known: Correspondences) -> list[str]:
    """The languages that a prediction reads: at most MAX_ROWS, those that agree most with the target."""
    names = sorted(language for language in query.words if language != query.target)
    if len(names) <= MAX_ROWS:
        return names
    languages = [known.family.find_language(name) for name in names]
    own = known.agreement[known.family.find_set(query.cogid), languages]
    shared, agreeing = (known.total_agreement[languages] - own).T
    best = np.lexsort(([stable_hash(name) for name in names], -agreeing / (shared + 20)))
    return [names[i] for i in sorted(best[:MAX_ROWS])]


def encode(queries: Sequence[Query], known: Correspondences) -> list[Example]:
    """The examples for queries of one target. The words are aligned without the target's."""
    rows = [choose_rows(query, known) for query in queries]
    words = [[query.words[name] for name in names] for query, names in zip(queries, rows, strict=True)]
    computed = iter(
        align([w for w, q in zip(words, queries, strict=True) if not q.aligned], known.sound_table)
    )
    grids = [
        frame(w, known.sound_table) if q.aligned else next(computed)
        for w, q in zip(words, queries, strict=True)
    ]

    examples: dict[int, Example] = {}
    order = sorted(range(len(queries)), key=lambda i: grids[i].shape)
    for start in range(0, len(order), CHUNK):
        chunk = order[start : start + CHUNK]
        encoded = _encode(
            [grids[i] for i in chunk], [rows[i] for i in chunk], [queries[i] for i in chunk], known
        )
        examples.update(zip(chunk, encoded, strict=True))
    return [examples[i] for i in range(len(queries))]


def _encode(
    grids: list[np.ndarray], rows: list[list[str]], queries: list[Query], known: Correspondences
) -> list[Example]:
    family = known.family
    sets = np.array([family.find_set(query.cogid) for query in queries])
    cells = stack(grids)
    languages = np.full(cells.shape[:2], len(family.languages))
    languages[cells[..., 0] > 0] = [family.find_language(name) for names in rows for name in names]
    counts, totals = known.count(cells, languages, sets)
    traits = _describe_rows(languages, sets, known)

    contexts = np.full((*cells.shape, CONTEXTS), -1, np.int16)
    contexts[cells > 0] = get_contexts(cells[cells > 0], known.sound_table)
    owners, columns = cells[:, 0].nonzero()
    found, matches = known.neighbours.find(contexts[owners, :, columns], languages[owners], sets[owners])
    precedents = np.zeros((len(found), NEIGHBOURS, SLOTS), np.int16)
    usable = matches.reshape(len(found), NEIGHBOURS, cells.shape[1] * MATCHES).any(2)
    precedents[usable] = known.labels[found[usable]]

    examples, first = [], 0
    for i, grid in enumerate(grids):
        height, width = grid.shape
        candidates, candidate_traits = _list_candidates(grid, known.get_own_word(sets[i]), known)
        answer = next(iter(queries[i].hypotheses), ())
        examples.append(
            Example(
                cells=grid,
                languages=np.append(known.language, languages[i, :height]),
                row_traits=traits[i, :height],
                candidates=candidates,
                candidate_traits=candidate_traits,
                counts=counts[i, :height, :width].copy(),
                totals=totals[i, :height],
                matches=matches[first : first + width, :, :height].copy(),
                precedents=precedents[first : first + width],
                answer=spell(answer, candidates, known.sound_table),
            )
        )
        first += width
    return examples


def _describe_rows(languages: np.ndarray, sets: np.ndarray, known: Correspondences) -> np.ndarray:
    """How much is known of each language, how it agrees with the target and its sisters, and its gaps."""
    own = sets[:, None], languages
    shared, agreeing = (known.total_agreement[languages] - known.agreement[own]).T
    cells, typical, gaps = (known.family.total_traits[languages] - known.family.traits[own]).T
    shares = [(agreeing + 2) / (shared + 4), (typical + 2) / (cells + 4), (gaps + 0.5) / (cells + 4)]
    sizes = [np.log1p(shared) / 8, np.log1p(cells) / 8]
    return 3 * np.array([*shares, *sizes], np.float32).T - 1.5


def _list_candidates(grid: np.ndarray, own: Sounds, known: Correspondences) -> tuple[np.ndarray, ...]:
    """The sounds that an answer may have: the target's in other sets, the family's commonest, the query's."""
    asked = {sound for sound in grid.ravel().tolist() if sound > OTHER}
    extra = sorted(asked.difference(known.places), key=known.sound_table.hashes.__getitem__)
    candidates = np.concatenate([known.candidates, np.array(extra, int)])
    size = len(known.candidates)
    left_out = np.array([known.places[known.sound_table.ids[sound]] for sound in own], int)

    traits = np.zeros((len(candidates), CANDIDATE_TRAITS), np.float32)
    frequencies = known.frequencies - np.bincount(left_out, minlength=size)
    traits[:size, 0] = np.log1p(frequencies)
    traits[:size, 1] = frequencies > 0
    traits[size:, 2] = traits[[known.places[sound] for sound in asked if sound in known.places], 2] = 1
    traits[:, 3] = np.log1p(300 * known.sister_shares.take(candidates, mode="clip"))
    candidates[:size] *= known.always | (frequencies > 0) | (traits[:size, 2] > 0)
    return candidates, traits


def spell(word: Sounds, candidates: np.ndarray, sound_table: SoundTable) -> np.ndarray:
    """The word's sounds as places among the candidates."""
    places = dict(zip(candidates.tolist(), range(len(candidates)), strict=True)) if word else {}
    return np.array([places.get(sound_table.ids.get(sound), UNSEEN) for sound in word], int)
