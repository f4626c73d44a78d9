"""Build the network from a model file."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from torch import Tensor

from lingpy_cogtran.learning.model_files import read_file, refusing_damage, under_prefix
from lingpy_cogtran.learning.trainer import seeded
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


def build_network(shape: Shape, weights: Mapping[str, Tensor]) -> Network:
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


def create_network(shape: Shape, seed: int) -> Network:
    with seeded(seed):
        return Network(shape)


def read_checkpoint(path: str | Path) -> Checkpoint:
    header, tensors = read_file(path, "cogtran")
    with refusing_damage(path):
        network = build_network(Shape(**header["shape"]), under_prefix("network", tensors))
        return Checkpoint(network, dict(header["corpus"]))
