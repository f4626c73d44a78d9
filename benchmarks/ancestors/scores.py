"""Reconstruct a node in three ways, and score the forms."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.ancestors.families import Case, drop_boundaries
from lingpy_cogtran.cognates import GAP, Family, Sounds, without_gaps
from lingpy_cogtran.comparison.ancestors.calibration import is_category
from lingpy_cogtran.comparison.ancestors.nodes import reconstruct_node
from lingpy_cogtran.evaluation.metrics import align
from lingpy_cogtran.evaluation.reliability import calibration_error, get_reliability
from lingpy_cogtran.evaluation.trials import Answer
from lingpy_cogtran.methods.base import Method
from lingpy_cogtran.phonology.alignment import align_words
from lingpy_cogtran.predictions import Candidate
from lingpy_cogtran.quiet import lingpy
from lingpy_cogtran.selection.words import keep_languages

Guesses = Mapping[str, Candidate]  # by set


def score_node(case: Case, node: str, method: Method, given: int) -> tuple[dict[str, float], list[Answer]]:
    """The scores, and the regular reconstructions."""
    family, answers = case.hide(node, given)
    regular = reconstruct_node(family, case.tree, node, method, brief=True)
    below = keep_languages(family, {node, *case.tree.subtrees[node].leaves})
    asked = Family(tuple(cognates for cognates in below.sets if cognates.id in answers))
    alone = method.fit(Family(below.sets, ancestor=node), [node]).predict([s.query(node) for s in asked.sets])

    ours = pair({cogid: p.candidates[0] for cogid, p in regular.items()}, answers)
    network = pair({str(p.query.cogid): p.candidates[0] for p in alone}, answers)
    votes = pair(vote(asked), answers)
    return {
        "Vote": fmean(answer.distance for answer in votes),
        "Network": fmean(answer.distance for answer in network),
        "ED": fmean(answer.distance for answer in ours),
        "Vote, renamed": measure_renamed(votes),
        "Network, renamed": measure_renamed(network),
        "ED, renamed": measure_renamed(ours),
        "Exact": fmean(answer.exact for answer in ours),
        "ECE": calibration_error(get_reliability(ours)) or 0,
    }, ours


def vote(family: Family) -> Guesses:
    """The commonest sound, or gap, of each column."""
    alignments = align_words([[word.sounds for word in s.reflexes.values()] for s in family.sets])
    return {
        s.id: Candidate(
            without_gaps(Counter(column).most_common(1)[0][0] for column in zip(*rows, strict=True))
        )
        for s, rows in zip(family.sets, alignments, strict=True)
    }


def pair(guesses: Guesses, answers: Mapping[str, Sequence[Sounds]]) -> list[Answer]:
    """Each guess with the nearest of its set's given forms."""
    pairs = []
    for cogid, forms in answers.items():
        sounds = drop_boundaries(guesses[cogid].sounds)
        gold = min(forms, key=lambda form: lingpy.edit_dist(sounds, form))
        pairs.append(
            Answer(
                cogid=cogid, language="", gold=gold, guesses=(sounds,), probability=guesses[cogid].probability
            )
        )
    return pairs


def _find_names(answers: Sequence[Answer]) -> dict[str, str]:
    """The best one-to-one renaming of the guesses' sounds."""
    counts = Counter(column for a in answers for column in align(a.sounds, a.gold) if GAP not in column)
    ours, theirs = sorted({a for a, _ in counts}), sorted({b for _, b in counts})
    table = np.array([[counts[a, b] for b in theirs] for a in ours])
    return {ours[i]: theirs[j] for i, j in zip(*linear_sum_assignment(table, maximize=True), strict=True)}


def rename_categories(answers: Sequence[Answer]) -> list[Answer]:
    """The answers with the specialist's names for tones and indexed sounds."""
    names = {ours: theirs for ours, theirs in _find_names(answers).items() if is_category(ours)}
    return [replace(a, guesses=(tuple(names.get(sound, sound) for sound in a.sounds),)) for a in answers]


def measure_renamed(answers: Sequence[Answer]) -> float:
    """The mean edit distance after all sounds are renamed."""
    names = _find_names(answers)
    return fmean(lingpy.edit_dist([names.get(sound, "") for sound in a.sounds], a.gold) for a in answers)
