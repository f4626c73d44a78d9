"""The GRU baseline with attention, after Meloni et al. (2021), in Akavarapu and Bhattacharya (2023, 4.4)."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from lingpy_cogtran.cognates import Query, Sounds
from lingpy_cogtran.methods.published.neural import Model, NeuralMethod, decode_greedily, get_sisters
from lingpy_cogtran.methods.published.recipes import Recipe
from lingpy_cogtran.methods.published.vocabulary import (
    CLS,
    SEP,
    Example,
    Vocabulary,
    make_example,
    name_language,
)
from lingpy_cogtran.predictions import Prediction

SOUND, LANGUAGE, UNITS, HIDDEN = 96, 32, 128, 256


class Network(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.sounds, self.languages = nn.Embedding(size, SOUND), nn.Embedding(size, LANGUAGE)
        self.encoder = nn.GRU(SOUND + LANGUAGE, UNITS, batch_first=True, bidirectional=True)
        self.decoder = nn.GRU(SOUND + LANGUAGE, UNITS, batch_first=True)
        self.classifier = nn.Sequential(nn.Linear(2 * UNITS, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, size))

    def embed(self, sounds: Tensor, languages: Tensor) -> Tensor:
        return torch.cat([self.sounds(sounds), self.languages(languages.expand_as(sounds))], -1)

    def encode(self, sounds: Tensor, languages: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The states and the last state, each summed over both directions, and where the padding is."""
        padding = sounds == Vocabulary.padding_idx
        packed = pack_padded_sequence(self.embed(sounds, languages), (~padding).sum(1).cpu(), True, False)
        states, last = self.encoder(packed)
        states = pad_packed_sequence(states, batch_first=True)[0]
        return states.unflatten(-1, (2, UNITS)).sum(2), last.sum(0, keepdim=True), padding

    def decode(self, encoded: tuple[Tensor, Tensor, Tensor], target: Tensor, prefix: Tensor) -> Tensor:
        states, last, padding = encoded
        outputs, _ = self.decoder(self.embed(prefix, target), last)
        attention = (outputs @ states.mT).masked_fill(padding[:, None], -torch.inf).softmax(-1)
        return self.classifier(torch.cat([outputs, attention @ states], -1))

    def forward(self, sounds: Tensor, languages: Tensor, target: Tensor, prefix: Tensor) -> Tensor:
        return self.decode(self.encode(sounds, languages), target, prefix)


def _concatenate(sisters: dict[str, Sounds], target: str) -> tuple[list[str], ...]:
    """The words end to end, the language of each sound, and the target."""
    cells = [(s, name_language(language)) for language, word in sisters.items() for s in (CLS, *word, SEP)]
    return [sound for sound, _ in cells], [language for _, language in cells], [name_language(target)]


class NMT(NeuralMethod):
    recipe = Recipe(32, 16, floor=1000)

    def create_network(self, vocabulary: Vocabulary) -> nn.Module:
        return Network(len(vocabulary))

    def make_examples(self, sisters: dict[str, Sounds], target: str, word: Sounds) -> list[Example]:
        return [make_example(*_concatenate(sisters, target), [CLS, *word], [*word, SEP])]

    def answer(self, model: Model, queries: Sequence[Query]) -> list[Prediction]:
        examples = [make_example(*_concatenate(get_sisters(query), query.target)) for query in queries]
        sounds, languages, target = model.vocabulary.collate(examples, self.device)
        network = cast(Network, model.network)
        encoded = network.encode(sounds, languages)
        return decode_greedily(queries, model, lambda prefix: network.decode(encoded, target, prefix)[:, -1])
