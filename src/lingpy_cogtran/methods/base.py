"""The interface that every predictor has."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Self

from lingpy_cogtran.cognates import Family, Query
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.options import METHODS, Options
from lingpy_cogtran.predictions import Prediction, Site


class Method(ABC):
    """Predicts one language's word in a cognate set from the others."""

    family: Family  # as given to `fit`
    targets: Sequence[str]

    def __init__(self, options: Options) -> None:
        self.options = options

    @abstractmethod
    def fit(self, family: Family, targets: Sequence[str] | None = None) -> Self:
        """Learn from the family to predict the targets, by default all its languages."""

    @abstractmethod
    def predict(self, queries: Sequence[Query], top: int = 5, explain: bool = False) -> list[Prediction]:
        """Answer each query on its own, with at most `top` candidates.

        If `cogid` names a training set that has a word of the target, the answer is made without that word.
        With `explain`, a method that can do so gives each site its distribution and its evidence.
        """

    def explain_sites(self, queries: Sequence[Query]) -> list[tuple[Site, ...]]:
        """Only the explained sites, for aligned queries of one target."""
        return [prediction.sites for prediction in self.predict(queries, top=1, explain=True)]

    def prepare(self) -> None:  # noqa: B027 (optional)
        """Do now the learning that would otherwise wait for the first prediction."""

    def get_caveats(self) -> list[str]:
        """What a user should know before trusting this fit, a sentence each."""
        return []

    def get_state(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """What a file must hold beside the family: a JSON header, and tensors."""
        raise InputError(f"The method {self.options.method} cannot be saved: fit it again when needed.")

    def set_state(self, header: dict[str, Any], tensors: dict[str, Any]) -> None:
        """After `fit`, take what `get_state` gave in place of learning."""
        raise NotImplementedError


def create_method(options: Options | None = None) -> Method:
    options = options or Options()
    module, name = METHODS[options.method].split(":")
    return getattr(importlib.import_module(f"lingpy_cogtran.methods.{module}"), name)(options)
