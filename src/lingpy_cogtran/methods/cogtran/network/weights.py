"""Build the network from a model file."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from lingpy_cogtran.learning.model_files import read_file, refusing_damage, under_prefix
from lingpy_cogtran.learning.trainer import seeded
from lingpy_cogtran.methods.cogtran.evidence.contexts import Context
from lingpy_cogtran.methods.cogtran.network.transformer import Network, Shape

SHIPPED = Path(__file__).parents[1] / "pretrained.safetensors"


@dataclass
class Checkpoint:
    """The engine's pretrained network."""

    network: Network
    corpus: dict[str, list[int]] = field(default_factory=dict)  # the fingerprint of each pretraining dataset

    @property
    def header(self) -> dict[str, Any]:
        return {"shape": asdict(self.network.shape), "corpus": self.corpus}


def build_network(header: Mapping[str, Any], weights: Mapping[str, Tensor]) -> Network:
    shape = Shape(**header["shape"])
    if header["version"] == 1:
        shape = replace(shape, revised=False)
        weights = {name: _add_contexts(name, tensor, shape.heads) for name, tensor in weights.items()}
    if (shape.width, shape.layers) != (
        weights["norm.bias"].shape[0],
        sum("distance_bias" in w for w in weights),
    ):
        raise ValueError("the weights have another shape")
    network = create_network(shape, 0)
    if "languages" in weights:
        network.add_languages(len(weights["languages"]))
    network.load_state_dict(weights)
    return network


def _add_contexts(name: str, tensor: Tensor, heads: int) -> Tensor:
    """Format 1 knew the contexts up to PRESENT. The later ones get no weight."""
    if not (name.startswith("precedents.") and ".weights." in name):
        return tensor
    known, rest = tensor.unflatten(0, (heads, -1)).tensor_split([Context.PRESENT + 1], 1)
    zeros = tensor.new_zeros(heads, len(Context) - known.shape[1], *tensor.shape[1:])
    return torch.cat([known, zeros, rest], 1).flatten(0, 1)


def create_network(shape: Shape, seed: int) -> Network:
    with seeded(seed):
        return Network(shape)


def with_revision(network: Network, seed: int) -> Network:
    """For further pretraining. A new revision starts by changing nothing."""
    revised = create_network(replace(network.shape, revised=True), seed)
    revised.load_state_dict(network.state_dict(), strict=False)
    return revised


def read_checkpoint(path: str | Path) -> Checkpoint:
    header, tensors = read_file(path, "cogtran")
    with refusing_damage(path):
        network = build_network(header, under_prefix("network", tensors))
        return Checkpoint(network, dict(header["corpus"]))
