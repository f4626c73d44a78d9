"""How the engine's network learns, in pretraining and in fine-tuning."""

import random
from dataclasses import replace
from functools import reduce

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lingpy_cogtran.cognates import CognateSet, Query
from lingpy_cogtran.learning.cores import Cores
from lingpy_cogtran.learning.muon import Muon
from lingpy_cogtran.learning.trainer import Trainer, group_parameters
from lingpy_cogtran.methods.cogtran.network.batches import Batch

BATCH_SIZE = 32
MAX_DROPPED = 0.4  # of a word's sisters
DRAFT_SHARE = 0.25  # of the loss


def draw_query(cognates: CognateSet, target: str, rng: random.Random, aligned: bool = False) -> Query:
    """Ask for the target's word, with some of its sisters dropped at random. The answer is the hypothesis."""
    query = cognates.query(target, aligned)
    rate = rng.uniform(-MAX_DROPPED / 2, MAX_DROPPED)
    kept = [language for language in query.words if rng.random() >= rate] or [rng.choice(list(query.words))]
    words = {language: query.words[language] for language in kept}
    return replace(query, words=words, hypotheses=(cognates.reflexes[target].sounds,))


class EngineTrainer(Trainer):
    """Muon for the matrices and AdamW for the rest, at a rate that warms up, then falls linearly to zero."""

    max_norm = 3.0
    mixed = False  # the network multiplies in bfloat16, while its weights and the loss stay in 32 bits

    def create_optimizers(self, decay: float, boost: float) -> list[torch.optim.Optimizer]:
        matrices = [module.weight for module in self.network.modules() if isinstance(module, nn.Linear)]
        rest = [p for p in self.parameters if not any(p is matrix for matrix in matrices)]
        groups = group_parameters(rest, decay, boost)
        return [Muon(matrices, decay), torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)]

    def get_rate(self) -> float:
        warm_up = min(1, (self.step + 1) / min(200, 0.1 * self.steps))
        return self.rate * warm_up * (1 - self.step / self.steps)

    @staticmethod
    def get_loss(network: nn.Module, batch: Batch) -> Tensor:
        """The negative log likelihood of all the answers, over all ways to put them in slots (CTC).

        The draft's counts too, since the revision relies on its probabilities.
        """
        lengths = torch.tensor(batch.slot_counts), torch.tensor(batch.answer_lengths)
        losses = [
            F.ctc_loss(slots.transpose(0, 1), batch.answer, *lengths, reduction="sum", zero_infinity=True)
            for slots in network(batch)
        ]
        return losses[-1].lerp(losses[0], DRAFT_SHARE)

    def backpropagate(self, batch: Batch, cores: Cores) -> Tensor:
        def get_share(part: Batch) -> Tensor:
            with torch.autocast(batch.cells.device.type, torch.bfloat16, enabled=self.mixed):
                return self.get_loss(self.network, part) / len(batch.cells)

        def differentiate(part: Batch) -> tuple[Tensor, ...]:
            loss = get_share(part)
            return loss, *torch.autograd.grad(loss, self.parameters)

        if cores.count == 1 or isinstance(self.network, nn.parallel.DistributedDataParallel):
            loss = get_share(batch)
            loss.backward()
            return loss
        # The parts are summed in their own order, so that one seed gives one result.
        parts = cores.map(differentiate, batch.split(cores.count))
        loss, *gradients = (reduce(torch.add, shares) for shares in zip(*parts, strict=True))
        for parameter, gradient in zip(self.parameters, gradients, strict=True):
            parameter.grad = gradient.contiguous()
        return loss
