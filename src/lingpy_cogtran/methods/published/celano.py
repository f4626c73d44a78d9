"""An encoder-decoder transformer for each target, which reads one word at a time.

Celano, G. G. A. (2022): A Transformer Architecture for the Prediction of Cognate Reflexes.
https://aclanthology.org/2022.sigtyp-1.10
"""

from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor, nn

from lingpy_cogtran.cognates import Query, Sounds
from lingpy_cogtran.limits import MAX_SOUNDS
from lingpy_cogtran.methods.published.neural import Model, NeuralMethod, decode_greedily, get_sisters
from lingpy_cogtran.methods.published.recipes import Recipe, RMSpropTrainer
from lingpy_cogtran.methods.published.vocabulary import (
    CLS,
    SEP,
    Example,
    Vocabulary,
    make_example,
    name_language,
)
from lingpy_cogtran.predictions import Prediction

EMBEDDING, LATENT, HEADS, DROPOUT = 150, 800, 5, 0.5


class Embedding(nn.Module):
    """Of a sound plus its position."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.sounds, self.positions = nn.Embedding(size, EMBEDDING), nn.Embedding(2 * MAX_SOUNDS, EMBEDDING)
        for weights in self.parameters():
            nn.init.uniform_(weights, -0.05, 0.05)

    def forward(self, word: Tensor) -> Tensor:
        return self.sounds(word) + self.positions.weight[: word.shape[1]]


class Network(nn.Module):
    languages: Tensor

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.register_buffer("languages", torch.tensor(vocabulary.languages), persistent=False)
        self.source, self.target = Embedding(len(vocabulary)), Embedding(len(vocabulary))
        self.encoder = nn.TransformerEncoderLayer(EMBEDDING, HEADS, LATENT, dropout=0, batch_first=True)
        self.decoder = nn.TransformerDecoderLayer(EMBEDDING, HEADS, LATENT, dropout=0, batch_first=True)
        self.dropout = nn.Dropout(DROPOUT)
        self.classifier = nn.Linear(EMBEDDING + len(vocabulary.languages), len(vocabulary))

    def encode(self, word: Tensor) -> tuple[Tensor, Tensor]:
        padding = word == Vocabulary.padding_idx
        return self.encoder(self.source(word), src_key_padding_mask=padding), padding

    def decode(self, encoded: tuple[Tensor, Tensor], language: Tensor, prefix: Tensor) -> Tensor:
        (memory, padding), length = encoded, prefix.shape[1]
        future = nn.Transformer.generate_square_subsequent_mask(length, prefix.device)
        x = self.decoder(self.target(prefix), memory, future, memory_key_padding_mask=padding)
        one_hot = (language == self.languages)[:, None].expand(-1, length, -1)
        return self.classifier(torch.cat([self.dropout(x), one_hot], -1))

    def forward(self, word: Tensor, language: Tensor, target: Tensor, prefix: Tensor) -> Tensor:
        """`target` is the same in all examples: it only tells the vocabulary whose model this is."""
        return self.decode(self.encode(word), language, prefix)


class Celano(NeuralMethod):
    one_model_per_target = True
    recipe = Recipe(300, 400, floor=100, trainer=RMSpropTrainer, held_out=0.1)

    def create_network(self, vocabulary: Vocabulary) -> nn.Module:
        return Network(vocabulary)

    def make_examples(self, sisters: dict[str, Sounds], target: str, word: Sounds) -> list[Example]:
        return [
            make_example(
                sister, [name_language(language)], [name_language(target)], [CLS, *word], [*word, SEP]
            )
            for language, sister in sisters.items()
        ]

    def answer(self, model: Model, queries: Sequence[Query]) -> list[Prediction]:
        """Each next sound is the likeliest by the mean of the sisters' probabilities."""
        pairs = [(i, *pair) for i, query in enumerate(queries) for pair in get_sisters(query).items()]
        examples = [make_example(word, [name_language(language)]) for _, language, word in pairs]
        words, languages = model.vocabulary.collate(examples, self.device)
        owners = torch.tensor([i for i, _, _ in pairs], device=self.device)
        network = cast(Network, model.network)
        encoded = network.encode(words)

        def score_next(prefix: Tensor) -> Tensor:
            shares = network.decode(encoded, languages, prefix[owners])[:, -1].softmax(-1)
            return shares.new_zeros(len(queries), shares.shape[1]).index_add(0, owners, shares)

        return decode_greedily(queries, model, score_next)
