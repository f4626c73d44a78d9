"""Examples as padded tensors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lingpy_cogtran.engine.correspondences import SLOTS
from lingpy_cogtran.engine.examples import Example, stack
from lingpy_cogtran.engine.inventory import Inventory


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


def collate(examples: Sequence[Example], inventory: Inventory, device: torch.device) -> Batch:
    fields = Example(*map(stack, zip(*examples, strict=True)))
    used = np.zeros(len(inventory.sounds), bool)
    used[0] = used[fields.cells] = used[fields.candidates] = True
    local = used.cumsum() - 1
    fields = fields._replace(cells=local[fields.cells], candidates=local[fields.candidates])
    tensors = [
        torch.from_numpy(array) for array in (*fields, inventory.features[used], inventory.classes[used])
    ]
    if device.type == "cuda":
        tensors = [tensor.pin_memory() for tensor in tensors]
    lengths = [SLOTS * e.cells.shape[1] for e in examples], [len(e.answer) for e in examples]
    return Batch._make([*(tensor.to(device, non_blocking=True) for tensor in tensors), *lengths])


def iter_buckets(examples: Sequence[Example], size: int) -> Iterator[list[int]]:
    """The examples' indices in batches of like shape, which need little padding."""
    by_height = sorted(range(len(examples)), key=lambda i: examples[i].cells.shape)
    band = size * max(1, round((len(examples) / size) ** 0.5))
    for start in range(0, len(examples), band):
        by_width = sorted(by_height[start : start + band], key=lambda i: examples[i].cells.shape[1])
        yield from (by_width[i : i + size] for i in range(0, len(by_width), size))
