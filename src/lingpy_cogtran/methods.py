"""The interface that every predictor has, and the table of predictors."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from lingpy_cogtran.cognates import Family, Prediction, Query
from lingpy_cogtran.errors import InputError

METHODS = {
    "cogtran": "engine.method:CognateTransformer",
    "svm": "published.lingrex_methods:SVM",
    "corpar": "published.lingrex_methods:CorPaR",
    "cogtran-tiny": "published.cogtran:Tiny",
    "cogtran-small": "published.cogtran:Small",
    "nmt": "published.nmt:NMT",
    "celano": "published.celano:Celano",
}
EFFORTS = ("fast", "normal", "best")
MAX_EPOCHS = 100_000


@dataclass(frozen=True)
class Options:
    """What a user may set. A method ignores what does not apply to it."""

    method: str = "cogtran"
    effort: str = "normal"
    seed: int = 0
    device: str | None = None  # CUDA if there is one, else the CPU
    pretrained: str | Path | None = None  # the shipped weights
    aligned: bool = False  # learn from the linguist's own alignments, where a set has one
    epochs: float | None = None  # for the papers' networks; else theirs, with a floor on the steps
    progress: bool = False

    def __post_init__(self) -> None:
        for name, value, known in (("method", self.method, METHODS), ("effort", self.effort, EFFORTS)):
            if value not in known:
                raise InputError(f"There is no {name} {value!r}: choose from {', '.join(known)}.")
        if self.epochs is not None and not 0 < self.epochs <= MAX_EPOCHS:
            raise InputError(f"{self.epochs:g} epochs cannot be run: give more than 0, up to {MAX_EPOCHS:,}.")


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
    return getattr(importlib.import_module(f"lingpy_cogtran.{module}"), name)(options)
