"""Build a prediction from what the network says of one example."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY, GAP, Query, Sounds
from lingpy_cogtran.methods.cogtran.decoding.calibration import calibrate
from lingpy_cogtran.methods.cogtran.decoding.explanation import (
    Patterns,
    get_distribution,
    list_likely,
    split_slots,
)
from lingpy_cogtran.methods.cogtran.decoding.paths import find_words, guess_unseen, score_words
from lingpy_cogtran.methods.cogtran.evidence.correspondences import Correspondences
from lingpy_cogtran.methods.cogtran.evidence.examples import Example, choose_rows, spell
from lingpy_cogtran.predictions import Candidate, Prediction, Site

WORDS = 10  # that are scored exactly, or more if the caller wants more
PHONOTACTICS = {False: 0.06, True: 0.04}  # its weight, untuned and tuned; it grows with the known words


def _is_well_formed(word: Sounds) -> bool:
    padded = (BOUNDARY, *word, BOUNDARY)
    return (BOUNDARY, BOUNDARY) not in zip(padded, padded[1:], strict=False)


@dataclass
class Ranking:
    """The likeliest words for one query."""

    query: Query
    example: Example
    slots: np.ndarray  # the log probabilities of the example's candidates
    paths: dict[Sounds, np.ndarray]  # each word's best path through the slots
    probabilities: np.ndarray  # of these words, before calibration
    known_words: int  # of the target


def rank(
    query: Query, example: Example, slots: np.ndarray, known: Correspondences, top: int, tuned: bool
) -> Ranking:
    names = known.sound_table.decode(example.candidates)
    guessed, spellable = guess_unseen(slots)
    paths = find_words(guessed, max(WORDS, top))
    spellings = {tuple(map(names.__getitem__, spelling)): spelling for spelling in paths}
    words = list(filter(_is_well_formed, spellings)) or list(spellings)
    scores = score_words(guessed, [spellings[word] for word in words])

    # The target's phonotactics moves probability among the words, since slots know nothing of each other.
    own_word = known.get_own_word(known.table.find_set(query.cogid))
    known_words = known.size - bool(own_word)
    weight = PHONOTACTICS[tuned] * math.log1p(known_words / 15)
    probabilities = reweigh(scores, weight * np.array(known.phonotactics.score(words, own_word))) * spellable
    return Ranking(query, example, slots, {w: paths[spellings[w]] for w in words}, probabilities, known_words)


def reweigh(log_probabilities: np.ndarray, bonuses: np.ndarray) -> np.ndarray:
    """The probabilities with the bonuses added to their logarithms, and with the same sum as before."""
    shares = log_probabilities + bonuses
    shares = np.exp(shares - shares.max())
    return shares / shares.sum() * np.exp(log_probabilities).sum()


def answer(
    ranking: Ranking, known: Correspondences, top: int, tuned: bool, patterns: Patterns | None
) -> Prediction:
    """With `patterns`, sites are explained."""
    query, example, slots, words = ranking.query, ranking.example, ranking.slots, list(ranking.paths)
    hypotheses = [spell(word, example.candidates, known.sound_table).tolist() for word in query.hypotheses]
    log_likelihoods = score_words(slots, hypotheses).clip(-1000).tolist() if hypotheses else []
    order = (-ranking.probabilities).argsort(kind="stable")[:top]
    probabilities = calibrate(ranking.probabilities[order], len(example.cells), ranking.known_words, tuned)
    sites = _iter_sites(query, example, slots, ranking.paths[words[order[0]]], known, patterns)
    candidates = tuple(Candidate(words[i], p) for i, p in zip(order, probabilities.tolist(), strict=True))
    return Prediction(query, candidates, tuple(sites), tuple(log_likelihoods))


def _iter_sites(
    query: Query,
    example: Example,
    slots: np.ndarray,
    path: np.ndarray,
    known: Correspondences,
    patterns: Patterns | None,
) -> Iterator[Site]:
    languages, spoken = choose_rows(query, known), path.tolist()
    names = known.sound_table.decode(example.candidates)
    if query.aligned:
        columns = list(zip(*(query.words[language] for language in languages), strict=True))
    else:
        columns = list(map(known.sound_table.decode, example.cells.T[1:-1]))
    spans = iter(split_slots(example.cells.shape[1]))
    likely = list_likely(slots) if patterns else []
    for column in columns:
        pattern = dict(zip(languages, column, strict=True))
        if set(column) == {GAP}:  # the network did not see this column of a given alignment
            yield Site(pattern, ())
            continue
        span = next(spans)
        sounds = tuple(names[i] for i in spoken[span] if i)
        if patterns is None:
            yield Site(pattern, sounds)
        else:
            evidence = patterns.find_evidence(pattern, sounds, known.table.find_set(query.cogid))
            yield Site(pattern, sounds, get_distribution(likely[span], names), evidence)
