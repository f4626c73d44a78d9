"""The tokens of the papers' networks: sounds, languages and special tokens, and their tensors."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lingpy_cogtran.learning.padding import stack

SPECIAL = PAD, UNKNOWN, CLS, SEP, MASK = "[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"
Example = tuple[np.ndarray, ...]  # of tokens: the network's arguments, and in training then the labels


def name_language(language: str) -> str:
    return f"<{language}>"  # no sound is written so


def make_example(*fields: Sequence[Any]) -> Example:
    return tuple(np.array(field, dtype=object) for field in fields)


class Vocabulary:
    """It also serves as the alphabet of fair-esm's model."""

    padding_idx, unk_idx, cls_idx, eos_idx, mask_idx = range(len(SPECIAL))
    prepend_bos = append_eos = True

    def __init__(self, tokens: Sequence[str] = SPECIAL) -> None:
        self.tokens = list(tokens)
        index = {token: i for i, token in enumerate(tokens)}
        self._encode = np.vectorize(lambda token: index.get(token, self.unk_idx), [np.int64])
        self.languages = [i for i, token in enumerate(tokens) if token[0] + token[-1] == "<>"]
        self.no_sounds = [*range(len(SPECIAL)), *self.languages]

    def __len__(self) -> int:
        return len(self.tokens)

    def extend(self, examples: Iterable[Example]) -> Vocabulary:
        found = {token for example in examples for field in example for token in field.flat}
        return Vocabulary(self.tokens + sorted(found.difference(self.tokens)))

    def collate(self, examples: Sequence[Example], device: torch.device) -> list[Tensor]:
        """One padded tensor per field."""
        fields = (stack([self._encode(array) for array in field]) for field in zip(*examples, strict=True))
        return [torch.from_numpy(field).to(device, non_blocking=True) for field in fields]
