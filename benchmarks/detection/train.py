"""Make the detector's weights: python -m benchmarks.detection.train"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from safetensors.numpy import save_file

from benchmarks.detection import fitting
from benchmarks.detection.corpus import CORPUS, draw_for_training, draw_for_validation, read_corpus, sample
from benchmarks.detection.scores import Judgements, score_sets
from lingpy_cogtran.comparison.detection.clustering import THRESHOLD, cluster
from lingpy_cogtran.comparison.detection.detector import detect
from lingpy_cogtran.comparison.detection.evidence import Evidence
from lingpy_cogtran.comparison.detection.lexicon import Lexicon, sort_key
from lingpy_cogtran.comparison.detection.merges import describe_across_concepts
from lingpy_cogtran.comparison.detection.networks import MERGES, ROUNDS, WEIGHTS, Weights, load_weights
from lingpy_cogtran.comparison.detection.scoring import UNJUDGED, Scorer
from lingpy_cogtran.output.terminal import format_table

PAIRS_A_SAMPLE = 5000  # that are learned from, at most
HELPED = 0.25  # of the samples come with some of their judgements
CROSSING = 0.03  # of its sets have several concepts, or more, if a dataset judges across concepts
THRESHOLDS = (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)


class Example:
    """A sample of a wordlist as the detector works on it, and the pairs of it that are learned from."""

    def __init__(self, judgements: Judgements, rng: np.random.Generator) -> None:
        lexicon = Lexicon(sorted(judgements, key=sort_key))
        cogids = np.unique([judgements[word] for word in lexicon.words], return_inverse=True)[1]
        given = _choose_given(lexicon, rng)
        self.scorer = Scorer(lexicon, np.where(given, cogids, UNJUDGED))
        pairs = self.scorer.pairs
        self.answers = cogids[pairs.first] == cogids[pairs.second]
        shares = 1 / lexicon.concept_sizes[lexicon.concepts[pairs.first]]  # each word counts alike
        self.chosen = rng.random(len(pairs)) * shares.sum() < shares * min(PAIRS_A_SAMPLE, len(pairs))
        self.chosen &= ~(given[pairs.first] & given[pairs.second])


def _choose_given(lexicon: Lexicon, rng: np.random.Generator) -> np.ndarray:
    """Which words a linguist has judged: mostly none, else those of some concepts or some languages."""
    groups = lexicon.concepts if rng.random() < 0.5 else lexicon.languages
    share = rng.uniform(0.1, 0.7) if rng.random() < HELPED else 0
    return (rng.random(groups.max() + 1) < share)[groups]


def train_round(examples: Sequence[Example]) -> Weights:
    """Fit one round's networks, and take the examples through that round."""
    parts, answers = [], []
    for example in examples:
        for block, evidence in example.scorer.iter_evidence():
            pairs = example.chosen[block]
            sites = np.repeat(pairs, evidence.widths)
            chosen = (
                evidence.widths[pairs],
                evidence.classes[sites],
                evidence.sites[sites],
                evidence.pairs[pairs],
            )
            parts.append(Evidence(*chosen))
            answers.append(example.answers[block][pairs])
    weights = fitting.fit_pairs(parts, np.concatenate(answers))

    alone = [example.scorer.score_alone(weights) for example in examples]
    rows = []
    for example, logits in zip(examples, alone, strict=True):
        for pairs, context in example.scorer.iter_contexts(logits):
            rows.append(
                [array[example.chosen[pairs]] for array in (context, logits[pairs], example.answers[pairs])]
            )
    weights = {**weights, **fitting.fit_context(*map(np.concatenate, zip(*rows, strict=True)))}
    for example, logits in zip(examples, alone, strict=True):
        example.scorer.learn(example.scorer.score_together(weights, logits))
    return weights


def train_merges(datasets: Sequence[Judgements], path: Path, rng: random.Random) -> Weights:
    """Part the experts' sets by concept, and learn which parts belong together."""
    features, answers = [], []
    for judgements in datasets:
        senses = {(cogid, word.concept) for word, cogid in judgements.items()}
        if len(senses) < (1 + CROSSING) * len(set(judgements.values())):
            continue
        part = sample(judgements, rng, languages=12, concepts=500)
        detection = detect(part, {word: f"{word.concept} {cogid}" for word, cogid in part.items()}, path)
        cogids = {label: part[word] for word, label in zip(detection.words, detection.labels, strict=True)}
        candidates, described = describe_across_concepts(detection)
        features.append(described)
        answers += [cogids[first] == cogids[second] for first, second in candidates]
    return fitting.fit_merges(np.concatenate(features), np.array(answers))


def train(datasets: Sequence[Judgements], path: Path, seed: int) -> None:
    rng, generator = random.Random(seed), np.random.default_rng(seed)
    examples = [Example(part, generator) for whole in datasets for part in draw_for_training(whole, rng)]
    parts = {name: train_round(examples) for name in ROUNDS}
    _save(parts, path)
    _save({**parts, MERGES: train_merges(datasets, path, rng)}, path)


def _save(parts: dict[str, Weights], path: Path) -> None:
    save_file({f"{part}/{name}": array for part in parts for name, array in parts[part].items()}, path)
    load_weights.cache_clear()


def validate(datasets: dict[str, Judgements], path: Path) -> str:
    """B-cubed F on samples of each dataset, and the mean under other thresholds."""
    rows, by_threshold = [], {threshold: [] for threshold in THRESHOLDS}
    for name, whole in datasets.items():
        samples = draw_for_validation(whole, random.Random(0))
        for part in samples.values():
            detection = detect(part, path=path)
            for threshold, scores in by_threshold.items():
                scores.append(score_sets(detection.words, part, cluster(detection.scorer, threshold)))
        rows.append([name, *(f"{score:.3f}" for score in by_threshold[THRESHOLD][-len(samples) :])])
    means = ", ".join(f"{threshold}: {fmean(scores):.4f}" for threshold, scores in by_threshold.items())
    return f"{format_table(['Dataset', *samples], rows)}\n\nThe mean at each threshold: {means}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="has cldf/ and dictionaries/")
    parser.add_argument(
        "--validate", nargs="+", choices=list(CORPUS), default=[], help="families to hold out"
    )
    parser.add_argument("--output", type=Path, help="the file of weights; else the shipped one")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.validate and not args.output:
        parser.error("--validate needs --output, as the shipped weights learn from all families")
    torch.set_num_threads(1)
    corpus, path = list(read_corpus(args.shared)), args.output or WEIGHTS
    train([judgements for family, _, judgements in corpus if family not in args.validate], path, args.seed)
    if args.validate:
        print(
            validate(
                {name: judgements for family, name, judgements in corpus if family in args.validate}, path
            )
        )


if __name__ == "__main__":
    main()
