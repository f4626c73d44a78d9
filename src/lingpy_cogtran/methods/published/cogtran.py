"""The Cognate Transformer as published.

Akavarapu, V. S. D. S. M. and A. Bhattacharya (2023): Cognate Transformer for Automated Phonological
Reconstruction and Cognate Reflex Prediction. https://aclanthology.org/2023.emnlp-main.423
"""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from lingpy_cogtran.cognates import Family, Query, Sounds
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.learning.axial import create_msa_transformer
from lingpy_cogtran.learning.fingerprints import describe_overlaps
from lingpy_cogtran.learning.model_files import read_file, refusing_damage
from lingpy_cogtran.methods.published.neural import Model, NeuralMethod, get_sisters, list_lessons
from lingpy_cogtran.methods.published.recipes import Recipe
from lingpy_cogtran.methods.published.trimming import align, from_labels, get_patterns, trim
from lingpy_cogtran.methods.published.vocabulary import (
    CLS,
    MASK,
    SEP,
    Example,
    Vocabulary,
    make_example,
    name_language,
)
from lingpy_cogtran.options import Options
from lingpy_cogtran.predictions import Prediction

POSITIONS = 256
RECONSTRUCTION, REFLEXES, FINE_TUNING = Recipe(24, 64), Recipe(32, 64), Recipe(9, 48)


class Network(nn.Module):
    def __init__(self, vocabulary: Vocabulary, width: int, layers: int, heads: int) -> None:
        super().__init__()
        self.msa = create_msa_transformer(vocabulary, width, layers, heads, POSITIONS)
        self.norm = nn.LayerNorm(width)
        self.classifier = nn.Linear(width, len(vocabulary))

    def forward(self, tokens: Tensor) -> Tensor:
        """From batch x rows x columns to the logits of each column."""
        cells = self.msa(tokens)["logits"] * (tokens != Vocabulary.padding_idx)[..., None]
        return self.classifier(self.norm(cells.sum(1)))


def _frame(language: str, sites: Sequence[str]) -> list[str]:
    return [CLS, name_language(language), *sites, SEP]


def _mask(rows: Mapping[str, Sounds], target: str) -> list[list[str]]:
    """The sisters' rows, and then the target's with every site masked."""
    sites = len(next(iter(rows.values())))
    if sites > POSITIONS - 3:
        raise InputError(
            f"An alignment has {sites} sites, and the limit is {POSITIONS - 3}: shorten the words."
        )
    sisters = [_frame(language, row) for language, row in rows.items() if language != target]
    return [*sisters, _frame(target, [MASK] * sites)]


def _align(words: Mapping[str, Sounds]) -> dict[str, Sounds]:
    languages = sorted(words)
    return dict(zip(languages, align(tuple(words[language] for language in languages)), strict=True))


class PublishedTransformer(NeuralMethod):
    size: tuple[int, int, int]  # width, layers and heads
    unlearned = "its answer is a zero-shot guess"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.pretrained: Model | None = None
        self.corpus: dict[str, list[int]] = {}
        if options.pretrained:
            header, tensors = read_file(options.pretrained, options.method)
            with refusing_damage(options.pretrained):
                self.pretrained, self.corpus = self.read_model(header, tensors), header.get("corpus", {})

    def create_network(self, vocabulary: Vocabulary) -> nn.Module:
        return Network(vocabulary, *self.size)

    def create_model(self, examples: Sequence[Example]) -> Model:
        """Pretrained weights are kept, and new tokens get new rows."""
        if not self.pretrained:
            return super().create_model(examples)
        model = self._build(self.pretrained.vocabulary.extend(examples))
        for name, weights in self.pretrained.network.state_dict().items():
            model.network.state_dict()[name][: len(weights)] = weights
        return model

    def make_examples(self, sisters: dict[str, Sounds], target: str, word: Sounds) -> list[Example]:
        """The answer is aligned with its sisters, and the alignment is trimmed."""
        aligned = _align(sisters | {target: word})
        rows = dict(zip(aligned, trim(list(aligned.values())), strict=True))
        return [make_example(_mask(rows, target), _frame(target, rows[target]))]

    def train(self, family: Family, targets: Sequence[str]) -> Model:
        lessons = list_lessons(family, targets)
        if self.pretrained:
            return self.learn(lessons, FINE_TUNING)
        lessons = lessons or list_lessons(family, family.languages)  # for a zero-shot guess
        one_target_a_set = len({cognates.id for cognates, _ in lessons}) == len(lessons)
        return self.learn(lessons, RECONSTRUCTION if one_target_a_set else REFLEXES)

    def answer(self, model: Model, queries: Sequence[Query]) -> list[Prediction]:
        """The sisters are aligned alone, and not trimmed."""
        alignments = [_align(get_sisters(query)) for query in queries]
        examples = [make_example(_mask(rows, q.target)) for rows, q in zip(alignments, queries, strict=True)]
        logits = model.network(*model.vocabulary.collate(examples, self.device))
        logits[..., model.vocabulary.no_sounds] = -torch.inf
        predictions = []
        for query, rows, best in zip(queries, alignments, logits.argmax(-1).tolist(), strict=True):
            patterns = get_patterns(list(rows), list(rows.values()))
            labels = [model.vocabulary.tokens[token] for token in best[2 : 2 + len(patterns)]]
            predictions.append(from_labels(query, patterns, labels if max(best) else []))
        return predictions

    def get_caveats(self) -> list[str]:
        return super().get_caveats() + describe_overlaps(self.family, self.corpus)


class Tiny(PublishedTransformer):
    size = 128, 2, 2


class Small(PublishedTransformer):
    size = 256, 4, 4
