"""Fit the detector's networks with torch."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from lingpy_cogtran.comparison.detection.counting import get_starts, join_ranges
from lingpy_cogtran.comparison.detection.evidence import Evidence
from lingpy_cogtran.comparison.detection.networks import Weights, score_in_context, score_merges, score_pairs
from lingpy_cogtran.comparison.detection.symbols import CLASSES

SITE_UNITS, PAIR_UNITS, CONTEXT_UNITS = 32, 48, 32
BATCH, EPOCHS, MIN_STEPS, LEARNING_RATE = 512, 4, 1500, 5e-3
DECAY, CLASS_DECAY = 0.05, 1.0  # the table of pairs of classes could learn whole families by heart
WITHOUT_BIAS = ("classes", "total", "mean")


def fit_pairs(parts: Sequence[Evidence], answers: np.ndarray) -> Weights:
    widths, classes, sites, pairs = (
        np.concatenate([getattr(part, name) for part in parts])
        for name in ("widths", "classes", "sites", "pairs")
    )
    starts = get_starts(widths)

    def score(weights: Weights, batch: np.ndarray) -> torch.Tensor:
        rows = join_ranges(starts[batch], widths[batch])
        inputs = classes[rows], sites.take(rows, axis=0), pairs[batch], widths[batch].astype(np.float32)
        return score_pairs(weights, *map(torch.from_numpy, inputs), pool=_Pool(widths[batch]))

    shapes = {
        "site": (sites.shape[1], SITE_UNITS),
        "classes": (len(CLASSES) ** 2, SITE_UNITS),
        "total": (SITE_UNITS, PAIR_UNITS),
        "mean": (SITE_UNITS, PAIR_UNITS),
        "pair": (pairs.shape[1], PAIR_UNITS),
        "pair.output": (PAIR_UNITS, 1),
    }
    return _fit(shapes, score, answers)


def fit_context(contexts: np.ndarray, logits: np.ndarray, answers: np.ndarray) -> Weights:
    def score(weights: Weights, batch: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(logits[batch]) + score_in_context(weights, torch.from_numpy(contexts[batch]))

    shapes = {
        "context": (contexts.shape[1], CONTEXT_UNITS),
        "context.hidden": (CONTEXT_UNITS, CONTEXT_UNITS),
        "context.output": (CONTEXT_UNITS, 1),
    }
    return _fit(shapes, score, answers)


def fit_merges(features: np.ndarray, answers: np.ndarray) -> Weights:
    def score(weights: Weights, batch: np.ndarray) -> torch.Tensor:
        return score_merges(weights, torch.from_numpy(features[batch]))

    return _fit({"merge": (features.shape[1], 1)}, score, answers)


class _Pool:
    """Adds up the sites of each pair, as the sparse matrix does that the detector uses."""

    def __init__(self, widths: np.ndarray) -> None:
        self.count, self.pairs = len(widths), torch.from_numpy(np.repeat(np.arange(len(widths)), widths))

    def __matmul__(self, sites: torch.Tensor) -> torch.Tensor:
        return torch.zeros(self.count, sites.shape[1]).index_add(0, self.pairs, sites)


def _fit(
    shapes: dict[str, tuple[int, int]],
    score: Callable[[Weights, np.ndarray], torch.Tensor],
    answers: np.ndarray,
) -> Weights:
    rng = np.random.default_rng(0)
    weights = {}
    for name, (inputs, outputs) in shapes.items():
        spread = 0.01 if name == "classes" else 0.7 / inputs**0.5
        weights[name] = torch.tensor(rng.normal(0, spread, (inputs, outputs)), dtype=torch.float32)
        if name not in WITHOUT_BIAS:
            weights[f"{name}.bias"] = torch.zeros(outputs)
    groups = [
        {"params": [tensor.requires_grad_()], "weight_decay": CLASS_DECAY if name == "classes" else DECAY}
        for name, tensor in weights.items()
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    steps = max(EPOCHS * len(answers) // BATCH, MIN_STEPS)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        batch = rng.integers(len(answers), size=BATCH)
        targets = torch.from_numpy(answers[batch]).float()
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(score(weights, batch), targets).backward()
        optimiser.step()
        schedule.step()
    return {name: tensor.detach().numpy() for name, tensor in weights.items()}
