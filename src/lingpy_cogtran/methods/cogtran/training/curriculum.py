"""How the engine is pretrained: on episodes drawn from many families."""

import math
import os
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, cast

import joblib
import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset, get_worker_info

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.learning.corpus import Source
from lingpy_cogtran.learning.fingerprints import get_fingerprint
from lingpy_cogtran.learning.pretraining import Curriculum, Schedule, get_workers
from lingpy_cogtran.learning.trainer import Trainer, get_device
from lingpy_cogtran.methods.cogtran.network.batches import Batch, iter_shuffled
from lingpy_cogtran.methods.cogtran.network.transformer import Shape
from lingpy_cogtran.methods.cogtran.network.weights import (
    Checkpoint,
    create_network,
    read_checkpoint,
    with_revision,
)
from lingpy_cogtran.methods.cogtran.training.episodes import draw_examples, iter_episode, weigh_sources
from lingpy_cogtran.methods.cogtran.training.steps import BATCH_SIZE, EngineTrainer
from lingpy_cogtran.options import Options
from lingpy_cogtran.phonology.sound_table import SoundTable

STEPS, RATE, WEIGHT_DECAY = 10_000, 3e-3, 0.03
GPU_BATCH_SIZE, GPU_JOBS = 512, 16
HELD_EXAMPLES = 128_000  # the most that are drawn and kept in memory at once, by all jobs together
VALIDATION_EPISODES = 16


class Episodes(Curriculum):
    """From scratch, or from `options.pretrained`. The examples of a round are shuffled together."""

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
        gpu, self.seed = get_device(options.device).type == "cuda", options.seed
        self.batch_size = schedule.batch_size or (GPU_BATCH_SIZE if gpu else BATCH_SIZE)
        self.jobs = schedule.jobs or (_count_gpu_jobs() if gpu else 1)
        if options.pretrained:
            start = read_checkpoint(options.pretrained)
            start.network = with_revision(start.network, options.seed)
        else:
            start = Checkpoint(create_network(shape, options.seed))
        corpus = {source.family.name: get_fingerprint(source.family) for source in sources}
        self.network, self.header = start.network, replace(start, corpus=start.corpus | corpus).header

        rng, self.sound_table = random.Random(0), SoundTable()
        usable = [source for source in held_out if source.sets_by_language]
        episodes = (usable * VALIDATION_EPISODES)[: max(VALIDATION_EPISODES, len(usable))]
        self.validation = [e for s in episodes for e in iter_episode(s, self.sound_table, rng, vary=False)]

    def create_trainer(self, model: nn.Module) -> Trainer:
        trainer = EngineTrainer(model, self.schedule.steps or STEPS, self.schedule.rate or RATE, WEIGHT_DECAY)
        if trainer.parameters[0].is_cuda:
            trainer.mixed = torch.cuda.is_bf16_supported(including_emulation=False)
        return trainer

    def iter_batches(self, steps: range, device: torch.device) -> Iterator[Batch]:
        """Each job draws a round, a part of the interval. Several jobs work ahead of the training."""
        draw = partial(_draw_round, self.sources, self.weights, self.schedule.simulated, self.batch_size)
        interval, rank = self.schedule.interval, get_workers()[0]
        parts = self.jobs * math.ceil(interval * self.batch_size / HELD_EXAMPLES)
        rounds = [
            (f"{self.seed} {rank} {part[0]}", len(part))
            for start in steps[::interval]
            for part in np.array_split(range(start, min(start + interval, steps.stop)), parts)
            if len(part)
        ]
        ahead: dict[str, Any] = (
            {"num_workers": self.jobs, "prefetch_factor": 1, "pin_memory": device.type == "cuda"}
            if self.jobs > 1
            else {}
        )
        loader = DataLoader(
            cast(Dataset, rounds), None, collate_fn=draw, generator=torch.Generator(), **ahead
        )
        return (batch.to(device) for batch in chain.from_iterable(loader))

    @torch.no_grad()
    def validate(self, device: torch.device) -> float | None:
        if not self.validation:
            return None
        batches = iter_shuffled(self.validation, self.sound_table, self.batch_size, random.Random(0))
        total = sum(EngineTrainer.get_loss(self.network, batch.to(device)) for batch in batches)
        return float(total) / len(self.validation)


def _count_gpu_jobs() -> int:
    """A GPU learns faster than one core draws. The processes on a machine share its cores."""
    return max(1, min(GPU_JOBS, joblib.cpu_count() // int(os.environ.get("LOCAL_WORLD_SIZE", 1)) - 1))


def _draw_round(
    sources: Sequence[Source], weights: list[float], simulated: float, batch_size: int, task: tuple[str, int]
) -> Iterable[Batch]:
    """`task` is a seed and a number of steps."""
    seed, steps = task
    rng, sound_table = random.Random(seed), SoundTable()
    examples = draw_examples(sources, weights, steps * batch_size, simulated, sound_table, rng)
    batches = iter_shuffled(examples, sound_table, batch_size, rng)
    return list(batches) if get_worker_info() else batches
