"""The training loop that pretraining and fine-tuning share."""

import random
from collections.abc import Iterable, Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lingpy_cogtran.cognates import CognateSet, Query
from lingpy_cogtran.engine.batches import Batch, collate, iter_buckets
from lingpy_cogtran.engine.examples import Example
from lingpy_cogtran.engine.inventory import Inventory
from lingpy_cogtran.engine.muon import Muon
from lingpy_cogtran.errors import InputError

BATCH_SIZE = 32
MAX_DROPPED = 0.4


def get_device(name: str | None) -> torch.device:
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"The device {name!r} is not available: use `cpu`, or `cuda` with a GPU.") from error
    return device


def draw_query(cognates: CognateSet, target: str, rng: random.Random, aligned: bool = False) -> Query:
    """Ask for the target's word, with some of its sisters dropped at random. The answer is the hypothesis."""
    query = cognates.query(target, aligned)
    rate = rng.uniform(-MAX_DROPPED / 2, MAX_DROPPED)
    kept = [language for language in query.words if rng.random() >= rate] or [rng.choice(list(query.words))]
    words = {language: query.words[language] for language in kept}
    return Query(target, words, query.cogid, query.aligned, (cognates.reflexes[target].sounds,))


def iter_batches(
    examples: Sequence[Example], inventory: Inventory, device: torch.device, rng: random.Random
) -> Iterator[Batch]:
    buckets = list(iter_buckets(examples, BATCH_SIZE))
    rng.shuffle(buckets)
    return (collate([examples[i] for i in bucket], inventory, device) for bucket in buckets)


def get_loss(network: nn.Module, batch: Batch) -> Tensor:
    """The negative log likelihood of the answers, over all ways to put their sounds in the slots (CTC)."""
    slots = network(batch).transpose(0, 1)
    lengths = torch.tensor(batch.slot_counts), torch.tensor(batch.answer_lengths)
    loss = F.ctc_loss(slots, batch.answer, *lengths, reduction="sum", zero_infinity=True)
    return loss / BATCH_SIZE


class Trainer:
    """Muon for the matrices and AdamW for the rest, at a rate that warms up and then falls linearly to zero.

    `boost` multiplies the rate of the embeddings.
    """

    def __init__(
        self, network: nn.Module, steps: int, rate: float, decay: float = 0.0, boost: float = 1.0
    ) -> None:
        self.network, self.steps, self.rate, self.step = network, steps, rate, 0
        self.parameters = list(network.parameters())
        matrices = [module.weight for module in network.modules() if isinstance(module, nn.Linear)]
        rest = [p for p in self.parameters if not any(p is matrix for matrix in matrices)]
        groups = [
            {"params": [p for p in rest if p.dim() > 1], "weight_decay": decay, "boost": boost},
            {"params": [p for p in rest if p.dim() <= 1], "weight_decay": 0.0},
        ]
        self.optimizers = [Muon(matrices, decay), torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)]

    def iter_losses(self, batches: Iterable[Batch]) -> Iterator[Tensor]:
        """Take a step on each batch, until the steps are used up."""
        for _, batch in zip(range(self.step, self.steps), batches, strict=False):
            warm_up = min(1, (self.step + 1) / min(200, 0.1 * self.steps))
            self.network.zero_grad()
            loss = get_loss(self.network, batch)
            loss.backward()
            nn.utils.clip_grad_norm_(self.parameters, 3.0, foreach=True)
            for optimizer in self.optimizers:
                for group in optimizer.param_groups:
                    group["lr"] = self.rate * group.get("boost", 1) * warm_up * (1 - self.step / self.steps)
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
