"""How far the confidence and the merges can be trusted, and what a linguist's judgements add."""

import random
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.detection.scores import Judgements, get_judgements, score_sets
from lingpy_cogtran.comparison.detection.detector import Detection, detect
from lingpy_cogtran.comparison.detection.merges import find_merges
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.output.terminal import format_table

# None was pretrained on. The experts of the last three also judged across meanings.
DATASETS = (
    "birchallchapacuran",
    "felekesemitic",
    "hattorijaponic",
    "listie",
    "hillburmish",
    "liusinitic",
    "kahd",
)
BANDS = ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1))


def report(shared: Path) -> str:
    rows, words, merges = [], [], {"Within a meaning": [], "Across meanings": []}
    for name in DATASETS:
        judgements = get_judgements(read_dataset(shared / "cldf" / name))
        alone = detect(judgements)
        rows.append([name, *_score_with_help(judgements, alone)])
        words += zip(alone.confidence, _measure_overlaps(judgements, alone), strict=True)
        for probability, within, right in _judge_merges(judgements, alone):
            if within or name in DATASETS[-3:]:
                merges["Within a meaning" if within else "Across meanings"].append((probability, right))
    rows.append(["Mean", *(fmean(column) for column in list(zip(*rows, strict=True))[1:])])
    header = ["Data", "Half the concepts", "The others judged", "Half the languages", "The rest judged"]
    helped = format_table(header, [[name, *(f"{score:.3f}" for score in scores)] for name, *scores in rows])
    bands = [[name, *_split_in_bands(pairs)] for name, pairs in {"Words": words, **merges}.items()]
    return f"{helped}\n\n{format_table(['', *(f'{low} to {high}' for low, high in BANDS)], bands)}"


def _score_with_help(judgements: Judgements, alone: Detection) -> list[float]:
    """F on the other words, without and with the judgements on half the concepts, then half the languages."""
    scores = []
    for field in ("concept", "language"):
        names = sorted({getattr(word, field) for word in judgements})
        chosen = set(random.Random(0).sample(names, len(names) // 2))
        given = {word: cogid for word, cogid in judgements.items() if getattr(word, field) in chosen}
        rest = {word: cogid for word, cogid in judgements.items() if word not in given}
        scores += [
            score_sets(found.words, rest, found.labels) for found in (alone, detect(judgements, given))
        ]
    return scores


def _measure_overlaps(judgements: Judgements, detection: Detection) -> np.ndarray:
    """What the confidence estimates: the F-score of each word's set against its true one."""
    cogids = np.array([judgements[word] for word in detection.words])
    overlaps = np.ones(len(cogids))
    for words, _ in detection.scorer.lexicon.iter_concepts():
        true, found = (labels[words, None] == labels[words] for labels in (cogids, detection.labels))
        overlaps[words] = 2 * (true & found).sum(axis=1) / (true.sum(axis=1) + found.sum(axis=1))
    return overlaps


def _judge_merges(judgements: Judgements, detection: Detection) -> list[tuple[float, bool, bool]]:
    """Each merge's probability, whether it has one concept, and whether the sets are mostly cognate."""
    cogids, concepts = {}, {}
    for word, label in zip(detection.words, detection.labels, strict=True):
        cogids.setdefault(label, []).append(judgements[word])
        concepts[label] = word.concept
    usual = {label: max(group, key=group.count) for label, group in cogids.items()}
    return [(p, concepts[a] == concepts[b], usual[a] == usual[b]) for p, a, b in find_merges(detection)]


def _split_in_bands(pairs: list[tuple[float, float]]) -> list[str]:
    """The mean outcome for each band of the estimate, and the number of cases."""
    bands = [[outcome for estimate, outcome in pairs if low < estimate <= high] for low, high in BANDS]
    return [f"{fmean(outcomes):.2f} ({len(outcomes):,})" if outcomes else "" for outcomes in bands]
