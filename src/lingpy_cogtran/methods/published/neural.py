"""What the papers' networks share: a vocabulary of their own, training from it, and one greedy answer."""

import random
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import torch
from torch import Tensor, nn

from lingpy_cogtran.cognates import CognateSet, Family, Query, Sounds, without_gaps
from lingpy_cogtran.learning.cores import take_cores
from lingpy_cogtran.learning.model_files import under_prefix, with_prefix
from lingpy_cogtran.learning.trainer import get_device, seeded
from lingpy_cogtran.methods.published.crossfit import CrossFitted, get_lessons
from lingpy_cogtran.methods.published.recipes import Recipe, train_network
from lingpy_cogtran.methods.published.trimming import from_word
from lingpy_cogtran.methods.published.vocabulary import Example, Vocabulary, name_language
from lingpy_cogtran.options import Options
from lingpy_cogtran.phonology.phonetics import stable_hash
from lingpy_cogtran.predictions import Prediction

MAX_SISTERS = 24  # the papers' sets have up to 18
QUERIES = 32  # answered at once


@dataclass(frozen=True)
class Model:
    method: NeuralMethod
    vocabulary: Vocabulary
    network: nn.Module

    @property
    def header(self) -> dict[str, Any]:
        return {"method": self.method.options.method, "vocabulary": self.vocabulary.tokens}

    @torch.inference_mode()
    def __call__(self, queries: Sequence[Query], top: int, explain: bool) -> list[Prediction]:
        self.network.eval()
        chunks = (queries[start : start + QUERIES] for start in range(0, len(queries), QUERIES))
        with take_cores(self.method.device):
            return [prediction for chunk in chunks for prediction in self.method.answer(self, chunk)]


class NeuralMethod(CrossFitted):
    """It gives one answer, with no probability."""

    recipe: Recipe

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.device = get_device(options.device)

    @abstractmethod
    def create_network(self, vocabulary: Vocabulary) -> nn.Module: ...

    @abstractmethod
    def make_examples(self, sisters: dict[str, Sounds], target: str, word: Sounds) -> list[Example]:
        """What one known word teaches."""

    @abstractmethod
    def answer(self, model: Model, queries: Sequence[Query]) -> list[Prediction]: ...

    def list_examples(self, lessons: Iterable[tuple[CognateSet, str]]) -> list[Example]:
        return [
            example
            for s, target in lessons
            for example in self.make_examples(get_sisters(s.query(target)), target, s.reflexes[target].sounds)
        ]

    def create_model(self, examples: Sequence[Example]) -> Model:
        """An untrained model that knows the examples' tokens."""
        return self._build(Vocabulary().extend(examples))

    def train(self, family: Family, targets: Sequence[str]) -> Model:
        return self.learn(list_lessons(family, targets), self.recipe)

    def learn(self, lessons: list[tuple[CognateSet, str]], recipe: Recipe) -> Model:
        watched = int(recipe.held_out * len(lessons))
        if watched:
            lessons = random.Random(self.options.seed).sample(lessons, len(lessons))
        examples, held_out = self.list_examples(lessons[watched:]), self.list_examples(lessons[:watched])
        model = self.create_model(examples)
        if examples:
            with seeded(self.options.seed, self.device), torch.enable_grad():
                train_network(model.network, model.vocabulary, examples, held_out, recipe, self.options)
        return model

    def get_state(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        model = cast(Model, self._get_model(None, tuple(self.targets)))
        return model.header, with_prefix("network", model.network.state_dict())

    def set_state(self, header: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        self._restored = self.read_model(header, tensors)

    def read_model(self, header: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> Model:
        model = self._build(Vocabulary(header["vocabulary"]))
        model.network.load_state_dict(under_prefix("network", tensors))
        return model

    def _build(self, vocabulary: Vocabulary) -> Model:
        with seeded(self.options.seed):
            return Model(self, vocabulary, self.create_network(vocabulary).to(self.device))


def list_lessons(family: Family, targets: Iterable[str]) -> list[tuple[CognateSet, str]]:
    return [(cognates, target) for target in targets for cognates in get_lessons(family, target)]


def get_sisters(query: Query) -> dict[str, Sounds]:
    """The words that are read, in the order of their languages. Among too many, a hash of these chooses."""
    words = {language: without_gaps(word) for language, word in query.words.items()}
    languages = [language for language, word in words.items() if word and language != query.target]
    return {
        language: words[language] for language in sorted(sorted(languages, key=stable_hash)[:MAX_SISTERS])
    }


def decode_greedily(
    queries: Sequence[Query], model: Model, score_next: Callable[[Tensor], Tensor]
) -> list[Prediction]:
    """Spell each answer from CLS to SEP. `score_next` rates every token after each query's prefix."""
    vocabulary, sisters = model.vocabulary, [get_sisters(query) for query in queries]
    limits = [max(map(len, words.values())) + 10 for words in sisters]
    banned = [token for token in vocabulary.no_sounds if token != vocabulary.eos_idx]
    tokens = torch.full((len(queries), 1), vocabulary.cls_idx, device=model.method.device)
    while tokens.shape[1] <= max(limits) and not (tokens == vocabulary.eos_idx).any(1).all():
        scores = score_next(tokens)
        scores[:, banned] = -torch.inf
        tokens = torch.cat([tokens, scores.argmax(1, keepdim=True)], 1)
    predictions = []
    for query, words, limit, row in zip(queries, sisters, limits, tokens[:, 1:].tolist(), strict=True):
        length = min(limit, [*row, vocabulary.eos_idx].index(vocabulary.eos_idx))
        known = name_language(query.target) in vocabulary.tokens
        word = tuple(vocabulary.tokens[token] for token in row[:length]) if known else ()
        predictions.append(from_word(query, words, word))
    return predictions
