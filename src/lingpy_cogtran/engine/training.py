"""The training loop that pretraining and fine-tuning share."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lingpy_cogtran.cognates import CognateSet, Query
from lingpy_cogtran.engine.muon import Muon
from lingpy_cogtran.errors import InputError

BATCH_SIZE = 32
MAX_DROPPED = 0.4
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


def draw_query(cognates: CognateSet, target: str, rng: random.Random, aligned: bool = False) -> Query:
    """Ask for the target's word, with some of its sisters dropped at random. The answer is the hypothesis."""
    query = cognates.query(target, aligned)
    rate = rng.uniform(-MAX_DROPPED / 2, MAX_DROPPED)
    kept = [language for language in query.words if rng.random() >= rate] or [rng.choice(list(query.words))]
    words = {language: query.words[language] for language in kept}
    return Query(target, words, query.cogid, query.aligned, (cognates.reflexes[target].sounds,))


class Trainer:
    """Muon for the matrices and AdamW for the rest, at a rate that warms up and then falls linearly to zero.

    `boost` multiplies the rate of the embeddings. With `mixed`, the network multiplies in bfloat16, while
    its weights and the loss stay in 32 bits. The papers' systems have subclasses with their own recipes.
    """

    max_norm = 3.0  # of the gradient

    def __init__(
        self,
        network: nn.Module,
        steps: int,
        rate: float,
        decay: float = 0.0,
        boost: float = 1.0,
        mixed: bool = False,
    ) -> None:
        self.network, self.steps, self.rate, self.step = network, steps, rate, 0
        self.parameters, self.mixed = list(network.parameters()), mixed
        self.optimizers = self.create_optimizers(decay, boost)

    def create_optimizers(self, decay: float, boost: float) -> list[torch.optim.Optimizer]:
        matrices = [module.weight for module in self.network.modules() if isinstance(module, nn.Linear)]
        rest = [p for p in self.parameters if not any(p is matrix for matrix in matrices)]
        groups = group_parameters(rest, decay, boost)
        return [Muon(matrices, decay), torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)]

    def get_rate(self) -> float:
        warm_up = min(1, (self.step + 1) / min(200, 0.1 * self.steps))
        return self.rate * warm_up * (1 - self.step / self.steps)

    @staticmethod
    def get_loss(network: nn.Module, batch: Any) -> Tensor:
        """The mean negative log likelihood of the answers, over all ways to put them in slots (CTC)."""
        slots = network(batch).transpose(0, 1)
        lengths = torch.tensor(batch.slot_counts), torch.tensor(batch.answer_lengths)
        loss = F.ctc_loss(slots, batch.answer, *lengths, reduction="sum", zero_infinity=True)
        return loss / len(batch.answer)

    def iter_losses(self, batches: Iterable[Any]) -> Iterator[Tensor]:
        """Take a step on each batch, until the steps are used up."""
        for _, batch in zip(range(self.step, self.steps), batches, strict=False):
            self.network.zero_grad()
            with torch.autocast(self.parameters[0].device.type, torch.bfloat16, enabled=self.mixed):
                loss = self.get_loss(self.network, batch)
            loss.backward()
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
