"""Small networks that score a pair of words from its sites, then from the rest of its concept.

They are written so as to run on NumPy's arrays here, and on torch's tensors in training.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

WEIGHTS = Path(__file__).with_name("detector.safetensors")
ROUNDS = ("first", "second")
MERGES = "merges"

Array = Any
Weights = Mapping[str, Array]


@cache
def load_weights(path: Path = WEIGHTS) -> dict[str, Weights]:
    """The weights of each of the ROUNDS, and those for MERGES."""
    parts: dict[str, dict[str, np.ndarray]] = {}
    for key, array in load_file(path).items():
        part, name = key.split("/")
        parts.setdefault(part, {})[name] = array
    return dict(parts)


def score_pairs(
    weights: Weights, classes: Array, sites: Array, pairs: Array, widths: Array, pool: Array
) -> Array:
    """The log odds of cognacy. `pool` is a sparse matrix of pairs x sites that adds up each pair's sites."""
    hidden = (_apply(weights, "site", sites) + weights["classes"][classes]).clip(min=0)  # sites x units
    total = pool @ hidden  # pairs x units
    hidden = _apply(weights, "pair", pairs)
    hidden += (total / 4) @ weights["total"] + (total / widths[:, None]) @ weights["mean"]
    return _apply(weights, "pair.output", hidden.clip(min=0))[:, 0]


def score_in_context(weights: Weights, context: Array) -> Array:
    """What the concept's other words add to the log odds of each pair alone."""
    hidden = _apply(weights, "context", context).clip(min=0)
    hidden = _apply(weights, "context.hidden", hidden).clip(min=0)
    return _apply(weights, "context.output", hidden)[:, 0]


def score_merges(weights: Weights, features: Array) -> Array:
    """The log odds that two sets with different meanings are one."""
    return _apply(weights, "merge", features)[:, 0]


def _apply(weights: Weights, layer: str, inputs: Array) -> Array:
    outputs = inputs @ weights[layer]
    outputs += weights[f"{layer}.bias"]
    return outputs
