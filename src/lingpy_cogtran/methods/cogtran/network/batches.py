"""Examples as padded tensors."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lingpy_cogtran.learning.padding import stack
from lingpy_cogtran.methods.cogtran.evidence.correspondences import SLOTS
from lingpy_cogtran.methods.cogtran.evidence.examples import Example
from lingpy_cogtran.phonology.sound_table import SoundTable


class Batch(NamedTuple):
    """The fields of `Example`, batch first. `cells` and `candidates` index the batch's own sounds."""

    cells: Tensor
    languages: Tensor
    row_traits: Tensor
    candidates: Tensor
    candidate_traits: Tensor
    counts: Tensor
    totals: Tensor
    matches: Tensor
    precedents: Tensor
    answer: Tensor
    features: Tensor  # of the batch's sounds; the first is padding
    classes: Tensor
    slot_counts: list[int]  # plain numbers, so that the loss need not wait for the device
    answer_lengths: list[int]

    def to(self, device: torch.device) -> Batch:
        """The copy does not wait for the device, which then builds the votes and masks itself."""
        if device.type == "cpu":
            return self
        return Batch._make(f.to(device, non_blocking=True) if isinstance(f, Tensor) else f for f in self)

    def split(self, count: int) -> list[Batch]:
        """Up to `count` parts, which share the table of sounds."""
        own = (*Example._fields, "slot_counts", "answer_lengths")
        return [
            self._replace(**{name: getattr(self, name)[part[0] : part[-1] + 1] for name in own})
            for part in np.array_split(range(len(self.cells)), min(count, len(self.cells)))
        ]


def pad(examples: Sequence[Example], sound_table: SoundTable) -> Batch:
    fields = Example(*map(stack, zip(*examples, strict=True)))
    used = np.zeros(len(sound_table.sounds), bool)
    used[0] = used[fields.cells] = used[fields.candidates] = True
    local = used.cumsum() - 1
    fields = fields._replace(cells=local[fields.cells], candidates=local[fields.candidates])
    arrays = [*fields, sound_table.features[used], sound_table.classes[used]]
    slot_counts = [SLOTS * example.cells.shape[1] for example in examples]
    answer_lengths = [len(example.answer) for example in examples]
    return Batch._make([*map(torch.from_numpy, arrays), slot_counts, answer_lengths])


def iter_buckets(examples: Sequence[Example], size: int) -> Iterator[list[int]]:
    """The examples' indices in batches of like shape, which need little padding."""
    by_height = sorted(range(len(examples)), key=lambda i: examples[i].cells.shape)
    band = size * max(1, round((len(examples) / size) ** 0.5))
    for start in range(0, len(examples), band):
        by_width = sorted(by_height[start : start + band], key=lambda i: examples[i].cells.shape[1])
        yield from (by_width[i : i + size] for i in range(0, len(by_width), size))


def iter_shuffled(
    examples: Sequence[Example], sound_table: SoundTable, size: int, rng: random.Random
) -> Iterator[Batch]:
    """Batches of like shape, in random order."""
    buckets = list(iter_buckets(examples, size))
    rng.shuffle(buckets)
    return (pad([examples[i] for i in bucket], sound_table) for bucket in buckets)
