"""Training by epochs, with the papers' optimisers, in the engine's loop."""

import copy
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from tqdm import tqdm

from lingpy_cogtran.learning.trainer import Trainer, group_parameters
from lingpy_cogtran.methods.published.vocabulary import Example, Vocabulary
from lingpy_cogtran.options import Options

RATE, WEIGHT_DECAY = 1e-3, 0.01
MAX_PADDING = 100  # tokens in one part of a batch, on a CPU
CHECK_STEPS, PATIENCE = 10, 4  # early stopping looks every ten steps or every epoch, whichever is longer
Parts = list[list[Tensor]]  # a batch, in parts of like shape: the same gradient with less padding


class AdamWTrainer(Trainer):
    """As Hugging Face's trainer does by default: no warm-up, and a rate that falls linearly to zero."""

    max_norm = 1.0

    def create_optimizers(self, decay: float, boost: float) -> list[torch.optim.Optimizer]:
        return [torch.optim.AdamW(group_parameters(self.parameters, decay, boost), fused=True)]

    def get_rate(self) -> float:
        return self.rate * (1 - self.step / self.steps)

    @staticmethod
    def get_loss(network: nn.Module, batch: Parts) -> Tensor:
        """The mean cross-entropy of the labels."""
        logits = torch.cat([network(*part[:-1]).flatten(0, 1) for part in batch])
        labels = torch.cat([part[-1].flatten() for part in batch])
        return F.cross_entropy(logits, labels, ignore_index=Vocabulary.padding_idx)


class RMSpropTrainer(AdamWTrainer):
    """As Keras does by default: a constant rate, and no decay or clipping."""

    max_norm = math.inf

    def create_optimizers(self, decay: float, boost: float) -> list[torch.optim.Optimizer]:
        return [torch.optim.RMSprop(self.parameters, alpha=0.9, eps=1e-7, foreach=True)]

    def get_rate(self) -> float:
        return self.rate


@dataclass(frozen=True)
class Recipe:
    epochs: float
    batch_size: int
    floor: int = 250  # steps, since one small dataset has too few in the paper's epochs
    trainer: type[Trainer] = AdamWTrainer
    held_out: float = 0.0  # the share of the sets that early stopping watches

    def count_steps(self, examples: int, epochs: float | None) -> int:
        """The floor does not apply to epochs that a user gives."""
        per_epoch = math.ceil(examples / self.batch_size)
        return (
            math.ceil(epochs * per_epoch) if epochs else max(math.ceil(self.epochs * per_epoch), self.floor)
        )


def split_batch(examples: Sequence[Example], vocabulary: Vocabulary, device: torch.device) -> Parts:
    parts: list[list[Example]] = [[]]
    real = width = 0
    for example in sorted(examples, key=lambda example: example[0].shape):
        *rows, columns = example[0].shape
        real, width = real + example[0].size, max(width, columns)
        if device.type == "cpu" and (len(parts[-1]) + 1) * math.prod(rows) * width - real > MAX_PADDING:
            parts.append([])
            real, width = example[0].size, columns
        parts[-1].append(example)
    return [vocabulary.collate(part, device) for part in parts]


def iter_epochs(examples: Sequence[Example], size: int, steps: range, seed: int) -> Iterator[list[Example]]:
    """The examples of these steps. Each epoch has its own random order."""

    @lru_cache(maxsize=1)
    def shuffle(epoch: int) -> list[Example]:
        return random.Random(f"{seed} {epoch}").sample(examples, len(examples))

    for step in steps:
        epoch, batch = divmod(step, math.ceil(len(examples) / size))
        yield shuffle(epoch)[batch * size : (batch + 1) * size]


@torch.no_grad()
def measure_loss(
    network: nn.Module, examples: Sequence[Example], vocabulary: Vocabulary, device: torch.device
) -> float:
    network.eval()
    chunks = [examples[start : start + 256] for start in range(0, len(examples), 256)]
    total = sum(len(c) * AdamWTrainer.get_loss(network, split_batch(c, vocabulary, device)) for c in chunks)
    network.train()
    return float(total) / len(examples)


def train_network(
    network: nn.Module,
    vocabulary: Vocabulary,
    examples: Sequence[Example],
    held_out: Sequence[Example],
    recipe: Recipe,
    options: Options,
) -> None:
    """With held-out examples, it stops when their loss no longer falls, and keeps the best weights."""
    device, steps = next(network.parameters()).device, recipe.count_steps(len(examples), options.epochs)
    trainer = recipe.trainer(network.train(), steps, RATE, WEIGHT_DECAY)
    drawn = iter_epochs(examples, recipe.batch_size, range(steps), options.seed)
    losses = trainer.iter_losses(split_batch(batch, vocabulary, device) for batch in drawn)
    interval = max(CHECK_STEPS, math.ceil(len(examples) / recipe.batch_size))
    best_loss, best_step, best_weights = math.inf, 0, network.state_dict()
    for _ in tqdm(losses, "learning", steps, leave=False, disable=None if options.progress else True):
        if held_out and (trainer.step % interval == 0 or trainer.step == steps):
            if (loss := measure_loss(network, held_out, vocabulary, device)) < best_loss:
                best_loss, best_step, best_weights = loss, trainer.step, copy.deepcopy(network.state_dict())
            elif trainer.step >= max(recipe.floor, best_step + PATIENCE * interval):
                break
    network.load_state_dict(best_weights)
