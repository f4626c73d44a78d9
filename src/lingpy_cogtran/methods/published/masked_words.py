"""The published Cognate Transformer's pretraining: every word of a daughter is masked in turn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

import torch
from torch import nn

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.learning.corpus import Source
from lingpy_cogtran.learning.fingerprints import get_fingerprint
from lingpy_cogtran.learning.pretraining import Curriculum, Schedule, get_workers
from lingpy_cogtran.learning.trainer import Trainer
from lingpy_cogtran.methods.base import create_method
from lingpy_cogtran.methods.published.cogtran import PublishedTransformer
from lingpy_cogtran.methods.published.recipes import (
    RATE,
    WEIGHT_DECAY,
    Parts,
    Recipe,
    iter_epochs,
    measure_loss,
    split_batch,
)
from lingpy_cogtran.options import Options

PRETRAINING = Recipe(48, 64)


class MaskedWords(Curriculum):
    """Proto-languages are left out. Under `torchrun`, each process takes other batches of an epoch."""

    def __init__(
        self, sources: Sequence[Source], held_out: Sequence[Source], schedule: Schedule, options: Options
    ) -> None:
        self.schedule, self.options = schedule, options
        self.recipe = replace(PRETRAINING, batch_size=schedule.batch_size or PRETRAINING.batch_size)
        method = cast(PublishedTransformer, create_method(options))
        self.examples, self.validation = (
            method.list_examples(
                (daughters, language)
                for source in group
                for daughters in (cognates.without(source.ancestors) for cognates in source.family.sets)
                for language in daughters.reflexes
                if len(daughters.reflexes) > 1
            )
            for group in (sources, held_out)
        )
        if not self.examples:
            raise InputError("No cognate set has words of two daughters to pretrain on: add other datasets.")
        model = method.create_model(self.examples)
        corpus = method.corpus | {source.family.name: get_fingerprint(source.family) for source in sources}
        self.network, self.vocabulary = model.network, model.vocabulary
        self.header = model.header | {"corpus": corpus}

    def create_trainer(self, model: nn.Module) -> Trainer:
        steps = -(-self.recipe.count_steps(len(self.examples), self.options.epochs) // get_workers()[1])
        rate = self.schedule.rate or RATE
        return self.recipe.trainer(model, self.schedule.steps or steps, rate, WEIGHT_DECAY)

    def iter_batches(self, steps: range, device: torch.device) -> Iterator[Parts]:
        rank, workers = get_workers()
        own = range(steps.start * workers + rank, steps.stop * workers, workers)
        for batch in iter_epochs(self.examples, self.recipe.batch_size, own, self.options.seed):
            yield split_batch(batch, self.vocabulary, device)

    def validate(self, device: torch.device) -> float | None:
        return (
            measure_loss(self.network, self.validation, self.vocabulary, device) if self.validation else None
        )
