"""Build a prediction from what the network says of one example."""

import math
from collections.abc import Iterator

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY, GAP, Candidate, Prediction, Query, Site, Sounds
from lingpy_cogtran.engine.calibration import calibrate
from lingpy_cogtran.engine.correspondences import Correspondences
from lingpy_cogtran.engine.decoding import find_words, guess_unseen, score_words
from lingpy_cogtran.engine.evidence import Patterns, get_distribution, list_likely, split_slots
from lingpy_cogtran.engine.examples import Example, choose_rows, spell

WORDS = 10  # that are scored exactly, or more if the caller wants more
PHONOTACTICS = {False: 0.06, True: 0.04}  # its weight, untuned and tuned; it grows with the known words


def _is_well_formed(word: Sounds) -> bool:
    padded = (BOUNDARY, *word, BOUNDARY)
    return (BOUNDARY, BOUNDARY) not in zip(padded, padded[1:], strict=False)


def answer(
    query: Query,
    example: Example,
    slots: np.ndarray,
    known: Correspondences,
    top: int,
    tuned: bool,
    patterns: Patterns | None,
) -> Prediction:
    """`slots` has the log probabilities of the example's candidates. With `patterns`, sites are explained."""
    names = known.inventory.decode(example.candidates)
    guessed, spellable = guess_unseen(slots)
    paths = find_words(guessed, max(WORDS, top))
    spellings = {tuple(names[i] for i in spelling): spelling for spelling in paths}
    words = list(filter(_is_well_formed, spellings)) or list(spellings)
    scores = score_words(guessed, [spellings[word] for word in words])
    hypotheses = [spell(word, example.candidates, known.inventory).tolist() for word in query.hypotheses]
    log_likelihoods = score_words(slots, hypotheses).clip(-1000).tolist() if hypotheses else []

    # The target's phonotactics moves probability among the words, since slots know nothing of each other.
    own = known.family.find_set(query.cogid)
    own_word = known.get_own_word(own)
    known_words = known.size - bool(own_word)
    weight = PHONOTACTICS[tuned] * math.log1p(known_words / 15)
    shares = scores + weight * np.array(known.phonotactics.score(words, own_word))
    shares = np.exp(shares - shares.max())
    order = (-shares).argsort(kind="stable")[:top]
    raw = shares[order] / shares.sum() * np.exp(scores).sum() * spellable
    probabilities = calibrate(raw, len(example.cells), known_words, tuned)

    sites = _iter_sites(query, example, slots, paths[spellings[words[order[0]]]], names, known, patterns)
    candidates = tuple(Candidate(words[i], p) for i, p in zip(order, probabilities.tolist(), strict=True))
    return Prediction(query, candidates, tuple(sites), tuple(log_likelihoods))


def _iter_sites(
    query: Query,
    example: Example,
    slots: np.ndarray,
    path: np.ndarray,
    names: Sounds,
    known: Correspondences,
    patterns: Patterns | None,
) -> Iterator[Site]:
    languages, spoken = choose_rows(query, known), path.tolist()
    if query.aligned:
        columns = list(zip(*(query.words[language] for language in languages), strict=True))
    else:
        columns = list(map(known.inventory.decode, example.cells.T[1:-1]))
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
            evidence = patterns.find_evidence(pattern, sounds, known.family.find_set(query.cogid))
            yield Site(pattern, sounds, get_distribution(likely[span], names), evidence)
