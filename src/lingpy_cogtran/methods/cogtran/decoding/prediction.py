"""Build the prediction from a ranking: the words with their chances, and what each site holds."""

from collections.abc import Iterator

import numpy as np

from lingpy_cogtran.cognates import GAP, WILDCARD, Query, Sounds
from lingpy_cogtran.methods.cogtran.decoding.calibration import calibrate
from lingpy_cogtran.methods.cogtran.decoding.paths import add_wildcard, score_words
from lingpy_cogtran.methods.cogtran.decoding.patterns import Patterns
from lingpy_cogtran.methods.cogtran.decoding.ranking import Ranking
from lingpy_cogtran.methods.cogtran.decoding.site_odds import (
    get_odds,
    list_fillings,
    list_likely,
    spell,
    split_slots,
)
from lingpy_cogtran.methods.cogtran.evidence.correspondences import SLOTS, UNSEEN, Correspondences
from lingpy_cogtran.predictions import Candidate, Evidence, Prediction, Site

IMPOSSIBLE = -1000  # the log likelihood of a word that does not fit the slots


def build_prediction(
    ranking: Ranking, known: Correspondences, top: int, tuned: bool, patterns: Patterns | None
) -> Prediction:
    """With `patterns`, sites are explained."""
    words, order = list(ranking.paths), (-ranking.probabilities).argsort(kind="stable")
    witnesses = len(ranking.witnesses.languages)
    chances = calibrate(ranking.probabilities[order[:top]], witnesses, ranking.known_words, tuned).tolist()
    candidates = tuple(Candidate(words[i], chance) for i, chance in zip(order, chances, strict=False))
    spelled = order if patterns else order[:1]  # only the odds need the other words
    paths = [(ranking.paths[words[i]].tolist(), ranking.probabilities.item(i)) for i in spelled]
    sites = tuple(_iter_sites(ranking, paths, known, patterns))
    return Prediction(ranking.query, candidates, sites, _score_hypotheses(ranking))


def read_sites(query: Query, names: Sounds, slots: np.ndarray) -> tuple[Site, ...]:
    """The network's own odds at each column of an aligned query, for a target with no known word."""
    likely, spans, sites = list_likely(slots), iter(split_slots(len(slots) // SLOTS)), []
    for column in zip(*query.words.values(), strict=True):
        fillings = {} if set(column) == {GAP} else list_fillings(likely[next(spans)], names)
        odds = tuple(Candidate(*item) for item in sorted(fillings.items(), key=lambda item: -item[1]))
        pattern = dict(zip(query.words, column, strict=True))
        sites.append(Site(pattern, odds[0].sounds if odds else (), odds, Evidence(0, 0, ())))
    return tuple(sites)


def _score_hypotheses(ranking: Ranking) -> tuple[float, ...]:
    if not ranking.query.hypotheses:
        return ()
    places = {name: place for place, name in enumerate((*ranking.names, WILDCARD))}
    words = [[places.get(sound, UNSEEN) for sound in word] for word in ranking.query.hypotheses]
    return tuple(np.maximum(score_words(add_wildcard(ranking.slots), words), IMPOSSIBLE).tolist())


def _iter_sites(
    ranking: Ranking, paths: list[tuple[list[int], float]], known: Correspondences, patterns: Patterns | None
) -> Iterator[Site]:
    """`paths` are those of the ranked words, the best first, with their probabilities."""
    query, names, (languages, grid) = ranking.query, ranking.names, ranking.witnesses
    if query.aligned:
        columns = list(zip(*(query.words[language] for language in languages), strict=True))
    else:
        columns = list(map(known.sound_table.decode, grid.T[1:-1]))
    spans = iter(split_slots(grid.shape[1]))
    likely = list_likely(ranking.slots) if patterns else []
    for column in columns:
        pattern = dict(zip(languages, column, strict=True))
        if set(column) == {GAP}:  # the network did not see this column of a given alignment
            yield Site(pattern, ())
            continue
        span = next(spans)
        sounds = spell(paths[0][0][span], names)
        if patterns is None:
            yield Site(pattern, sounds)
        else:
            ranked = [(path[span], probability) for path, probability in paths]
            evidence = patterns.find_evidence(pattern, sounds, known.table.find_set(query.cogid))
            yield Site(pattern, sounds, get_odds(ranked, likely[span], names), evidence)
