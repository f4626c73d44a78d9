"""The settings of a method, and the table of methods."""

from dataclasses import dataclass
from pathlib import Path

from lingpy_cogtran.errors import InputError

METHODS = {
    "cogtran": "cogtran.method:CognateTransformer",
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
    device: str | None = None  # else CUDA if there is one, and the CPU for a single word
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
