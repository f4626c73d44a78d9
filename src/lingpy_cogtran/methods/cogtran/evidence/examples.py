"""Turn queries into the network's input. Training and prediction take the same path."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lingpy_cogtran.cognates import Query, Sounds
from lingpy_cogtran.learning.padding import stack
from lingpy_cogtran.methods.cogtran.evidence.contexts import Context, get_contexts
from lingpy_cogtran.methods.cogtran.evidence.correspondences import UNSEEN, Correspondences
from lingpy_cogtran.methods.cogtran.evidence.site_table import find_irregular
from lingpy_cogtran.methods.cogtran.evidence.witnesses import Witnesses, choose_witnesses
from lingpy_cogtran.phonology.sound_table import OTHER, PAD, SoundTable

NO_CONTEXT = -1  # matches nothing
ROW_TRAITS = 5
TRAIT_RANGE = 3  # a row's traits, from 0 to 1, are spread this wide around zero, as suits a network
LOG_OF_MANY = 8  # of 3,000 cells
# What is known of a candidate: its log frequency in the target, whether the target has it at all, whether
# the query has it, and its log share in the sisters.
FREQUENCY, IN_TARGET, IN_QUERY, IN_SISTERS, CANDIDATE_TRAITS = range(5)
SISTER_SOUNDS = 300  # the share is given as a count among so many
CHUNK = 128


class Example(NamedTuple):
    """One query as arrays. R rows, C columns, V candidate sounds, K precedents."""

    cells: np.ndarray  # R C
    languages: np.ndarray  # R + 1, the target first
    row_traits: np.ndarray  # R ROW_TRAITS
    candidates: np.ndarray  # V, zero where a sound is ruled out
    candidate_traits: np.ndarray  # V CANDIDATE_TRAITS
    counts: np.ndarray  # R C V
    totals: np.ndarray  # R V
    matches: np.ndarray  # C K R (MATCHES / 8)
    precedents: np.ndarray  # C K (SLOTS + 2), what the target has at each precedent and beside it
    answer: np.ndarray  # the query's first hypothesis, as candidates; for the loss alone


def encode(
    queries: Sequence[Query], known: Correspondences, witnesses: Sequence[Witnesses] | None = None
) -> list[Example]:
    """The examples for queries of one target."""
    witnesses = witnesses or choose_witnesses(queries, known)
    examples: dict[int, Example] = {}
    order = sorted(range(len(queries)), key=lambda i: witnesses[i].grid.shape)
    for start in range(0, len(order), CHUNK):
        chunk = order[start : start + CHUNK]
        encoded = _encode([queries[i] for i in chunk], [witnesses[i] for i in chunk], known)
        examples.update(zip(chunk, encoded, strict=True))
    return [examples[i] for i in range(len(queries))]


def _encode(queries: list[Query], witnesses: list[Witnesses], known: Correspondences) -> list[Example]:
    table = known.table
    sets = np.array([table.find_set(query.cogid) for query in queries])
    cells = stack([grid for _, grid in witnesses])
    languages = np.full(cells.shape[:2], len(table.languages))
    languages[cells[..., 0] > 0] = [table.find_language(name) for names, _ in witnesses for name in names]
    contexts = np.full((*cells.shape, len(Context)), NO_CONTEXT, np.int16)
    contexts[cells > 0] = get_contexts(cells[cells > 0], known.sound_table)
    owners, columns = cells[:, 0].nonzero()
    for i, (query, (names, grid)) in enumerate(zip(queries, witnesses, strict=True)):
        if query.irregular:
            irregular = find_irregular(grid, [query.irregular.get(name, ()) for name in names])
            cells[i][irregular], contexts[i][irregular] = PAD, NO_CONTEXT

    counts, totals = known.count(cells, languages, sets)
    traits = _describe_rows(languages, sets, known)
    found, matches = known.precedents.find(contexts[owners, :, columns], languages[owners], sets[owners])
    precedents = np.zeros((*found.shape, known.fillings.shape[1]), np.int16)
    usable = matches.reshape(*found.shape, -1).any(2)
    precedents[usable] = known.fillings[found[usable]]

    examples, first = [], 0
    for i, (_, grid) in enumerate(witnesses):
        height, width = grid.shape
        candidates, candidate_traits = _list_candidates(grid, known.get_own_word(int(sets[i])), known)
        answer = next(iter(queries[i].hypotheses), ())
        examples.append(
            Example(
                cells=cells[i, :height, :width],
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
    cells, typical, gaps = (known.table.total_traits[languages] - known.table.traits[own]).T
    # Four made-up cells keep the shares of a little-known language near the usual ones.
    shares = [(agreeing + 2) / (shared + 4), (typical + 2) / (cells + 4), (gaps + 0.5) / (cells + 4)]
    sizes = [np.log1p(shared) / LOG_OF_MANY, np.log1p(cells) / LOG_OF_MANY]
    return TRAIT_RANGE * np.array([*shares, *sizes], np.float32).T - TRAIT_RANGE / 2


def _list_candidates(grid: np.ndarray, own: Sounds, known: Correspondences) -> tuple[np.ndarray, ...]:
    """The sounds that an answer may have: the target's in other sets, the family's commonest, the query's."""
    asked = {sound for sound in grid.ravel().tolist() if sound > OTHER}
    extra = sorted(asked.difference(known.places), key=known.sound_table.hashes.__getitem__)
    candidates = np.concatenate([known.candidates, np.array(extra, int)])
    size = len(known.candidates)
    left_out = np.array([known.places[known.sound_table.ids[sound]] for sound in own], int)

    traits = np.zeros((len(candidates), CANDIDATE_TRAITS), np.float32)
    frequencies = known.frequencies - np.bincount(left_out, minlength=size)
    traits[:size, FREQUENCY] = np.log1p(frequencies)
    traits[:size, IN_TARGET] = frequencies > 0
    traits[size:, IN_QUERY] = 1
    traits[[known.places[sound] for sound in asked if sound in known.places], IN_QUERY] = 1
    traits[:, IN_SISTERS] = np.log1p(SISTER_SOUNDS * known.sister_shares.take(candidates, mode="clip"))
    candidates[:size] *= known.always | (frequencies > 0) | (traits[:size, IN_QUERY] > 0)
    return candidates, traits


def spell(word: Sounds, candidates: np.ndarray, sound_table: SoundTable) -> np.ndarray:
    """The word's sounds as places among the candidates."""
    places = dict(zip(candidates.tolist(), range(len(candidates)), strict=True)) if word else {}
    return np.array([places.get(sound_table.ids.get(sound), UNSEEN) for sound in word], int)
