"""How the engine is pretrained: on episodes drawn from many families."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch
from torch import nn

from lingpy_cogtran.engine import checkpoints
from lingpy_cogtran.engine.batches import Batch
from lingpy_cogtran.engine.episodes import Source, draw_examples, iter_episode, weigh_sources
from lingpy_cogtran.engine.fingerprints import get_fingerprint
from lingpy_cogtran.engine.inventory import Inventory
from lingpy_cogtran.engine.network import Shape
from lingpy_cogtran.engine.pretraining import Curriculum, Schedule
from lingpy_cogtran.engine.training import BATCH_SIZE, Trainer, iter_batches
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.methods import Options

STEPS, RATE, WEIGHT_DECAY = 10_000, 3e-3, 0.03
VALIDATION_EPISODES = 16


class Episodes(Curriculum):
    """From scratch, or from `options.pretrained`. The examples of an interval are shuffled together."""

    def __init__(
        self,
        sources: Sequence[Source],
        held_out: Sequence[Source],
        schedule: Schedule,
        options: Options,
        shape: Shape = Shape(),  # noqa: B008 (it is frozen)
    ) -> None:
        self.sources, self.weights, self.schedule = sources, weigh_sources(sources), schedule
        if not any(self.weights):
            raise InputError(
                "No language shares enough cognate sets with another to pretrain on: add larger datasets."
            )
        if options.epochs:
            raise InputError("cogtran draws its examples without end, so it has no epochs: give --steps.")
        if options.pretrained:
            start = checkpoints.read_checkpoint(options.pretrained)
        else:
            start = checkpoints.Checkpoint(checkpoints.create_network(shape, options.seed))
        corpus = {source.family.name: get_fingerprint(source.family) for source in sources}
        self.network, self.header = start.network, replace(start, corpus=start.corpus | corpus).header

        rng, self.inventory = random.Random(0), Inventory()
        usable = [source for source in held_out if source.sets_by_language]
        episodes = (usable * VALIDATION_EPISODES)[: max(VALIDATION_EPISODES, len(usable))]
        self.validation = [e for s in episodes for e in iter_episode(s, self.inventory, rng, vary=False)]

    def create_trainer(self, model: nn.Module) -> Trainer:
        return Trainer(model, self.schedule.steps or STEPS, self.schedule.rate or RATE, WEIGHT_DECAY)

    def iter_batches(self, steps: range, rng: random.Random, device: torch.device) -> Iterator[Batch]:
        count, inventory = BATCH_SIZE * len(steps), Inventory()
        examples = draw_examples(self.sources, self.weights, count, self.schedule.simulated, inventory, rng)
        return iter_batches(examples, inventory, device, rng)

    @torch.no_grad()
    def validate(self, device: torch.device) -> float | None:
        if not self.validation:
            return None
        batches = iter_batches(self.validation, self.inventory, device, random.Random(0))
        total = sum(Trainer.get_loss(self.network, batch).item() for batch in batches)
        return total * BATCH_SIZE / len(self.validation)
