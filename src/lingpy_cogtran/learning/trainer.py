"""The training loop that all the networks share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.learning.cores import Cores, take_cores

CPU = torch.device("cpu")


def get_device(name: str | None) -> torch.device:
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"The device {name!r} is not available: use `cpu`, or `cuda` with a GPU.") from error
    return device


@contextmanager
def seeded(seed: int, device: torch.device = CPU) -> Iterator[None]:
    """Seed first weights and dropout. The caller's random state stays as it was."""
    gpus = [device] if device.type == "cuda" else []
    with torch.random.fork_rng(devices=gpus):
        torch.default_generator.manual_seed(seed)
        for gpu in gpus:
            torch.cuda.set_rng_state(torch.Generator(gpu).manual_seed(seed).get_state(), gpu)
        yield


class Trainer(ABC):
    """The steps of a training. Each kind of network has a subclass with its recipe.

    `boost` multiplies the rate of the embeddings.
    """

    max_norm: float  # of the gradient

    def __init__(
        self, network: nn.Module, steps: int, rate: float, decay: float = 0.0, boost: float = 1.0
    ) -> None:
        self.network, self.steps, self.rate, self.step = network, steps, rate, 0
        self.parameters = list(network.parameters())
        self.optimizers = self.create_optimizers(decay, boost)

    @abstractmethod
    def create_optimizers(self, decay: float, boost: float) -> list[torch.optim.Optimizer]: ...

    @abstractmethod
    def get_rate(self) -> float: ...

    @staticmethod
    @abstractmethod
    def get_loss(network: nn.Module, batch: Any) -> Tensor: ...

    def backpropagate(self, batch: Any, cores: Cores) -> Tensor:
        """On one core, since several would draw the dropout in no fixed order."""
        loss = self.get_loss(self.network, batch)
        loss.backward()
        return loss

    def iter_losses(self, batches: Iterable[Any]) -> Iterator[Tensor]:
        """Take a step on each batch, until the steps are used up."""
        with take_cores(self.parameters[0].device) as cores:
            for _, batch in zip(range(self.step, self.steps), batches, strict=False):
                self.network.zero_grad()
                loss = self.backpropagate(batch, cores)
                nn.utils.clip_grad_norm_(self.parameters, self.max_norm, foreach=True)
                for optimizer in self.optimizers:
                    for group in optimizer.param_groups:
                        group["lr"] = self.get_rate() * group.get("boost", 1)
                    optimizer.step()
                self.step += 1
                yield loss.detach()

    def get_state(self) -> dict[str, Tensor]:
        return {
            f"{k}.{i}.{name}": value
            for k, optimizer in enumerate(self.optimizers)
            for i, state in optimizer.state_dict()["state"].items()
            for name, value in state.items()
        }

    def set_state(self, step: int, tensors: dict[str, Tensor]) -> None:
        states: list[dict[int, dict[str, Tensor]]] = [{} for _ in self.optimizers]
        for key, value in tensors.items():
            k, i, name = key.split(".")
            states[int(k)].setdefault(int(i), {})[name] = value
        for optimizer, state in zip(self.optimizers, states, strict=True):
            optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        self.step = step


def group_parameters(parameters: Sequence[Tensor], decay: float, boost: float) -> list[dict[str, Any]]:
    """Biases and norms do not decay."""
    return [
        {"params": [p for p in parameters if p.dim() > 1], "weight_decay": decay, "boost": boost},
        {"params": [p for p in parameters if p.dim() <= 1], "weight_decay": 0.0},
    ]
