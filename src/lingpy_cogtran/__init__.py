"""Reconstruct proto-languages and predict cognate words with a Cognate Transformer."""

import importlib
from typing import Any

__version__ = "0.1.0"

# Loaded on first use, so that `cldfbench -h` imports neither torch nor LingPy.
_MODULES = {
    "CognateSet": "cognates",
    "Family": "cognates",
    "InputError": "errors",
    "Options": "options",
    "PatternReconstructor": "reconstructor",
    "Prediction": "predictions",
    "Query": "cognates",
    "TransformerReconstructor": "reconstructor",
    "Word": "cognates",
    "add_answers": "tasks.predict.scoring",
    "check": "tasks.check.task",
    "create_method": "methods.base",
    "find_cognates": "tasks.cognates.task",
    "find_laws": "tasks.laws.task",
    "predict": "tasks.predict.task",
    "reconstruct": "tasks.reconstruct.task",
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
