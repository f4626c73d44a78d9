"""A fitted model as one file: its settings, its training sets, and its pretrained and tuned weights."""

from dataclasses import replace
from pathlib import Path

from torch import Tensor

from lingpy_cogtran.cognates import CognateSet, Family, Word
from lingpy_cogtran.engine import checkpoints
from lingpy_cogtran.engine.method import CognateTransformer
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.methods import Options


def save_model(model: CognateTransformer, path: str | Path, settings: dict[str, str]) -> None:
    """`settings` are the caller's own, and come back from `load_model`."""
    checkpoints.check_destination(path)
    options = model.options
    tensors: dict[str, Tensor] = {}
    for i, network in enumerate(model.tuned):
        tensors |= checkpoints.with_prefix(f"tuned.{i}", network.state_dict())
    record = {
        "options": {"effort": options.effort, "seed": options.seed, "aligned": options.aligned},
        "settings": settings,
        "targets": model.targets,
        "tuned": len(model.tuned),
        "name": model.family.name,
        "sets": {s.id: [_from_word(word) for word in s.words] for s in model.family.sets},
    }
    checkpoints.write_checkpoint(replace(model.pretrained, record=record, tensors=tensors), path)


def load_model(path: str | Path, device: str | None = None) -> tuple[CognateTransformer, dict[str, str]]:
    saved = checkpoints.read_checkpoint(path)
    if "sets" not in saved.record:
        raise InputError(f"{path} holds pretrained weights, not a fitted model: pass it as `pretrained`.")
    with checkpoints.refusing_damage(path):
        record, shape = saved.record, saved.network.shape
        sets = tuple(CognateSet(id, tuple(map(_to_word, words))) for id, words in record["sets"].items())
        model = CognateTransformer(Options(device=device, **record["options"]), saved)
        model.fit(Family(sets, record["name"]), record["targets"])
        weights = (checkpoints.under_prefix(f"tuned.{i}", saved.tensors) for i in range(record["tuned"]))
        model.tuned = [checkpoints.build_network(shape, tensors).to(model.device) for tensors in weights]
        return model, dict(record["settings"])


def _from_word(word: Word) -> list:
    return [
        word.language,
        word.sounds,
        word.form_id,
        word.concept,
        word.morpheme,
        word.alignment,
        word.loan,
        word.doubtful,
    ]


def _to_word(fields: list) -> Word:
    language, sounds, form_id, concept, morpheme, alignment, loan, doubtful = fields
    return Word(
        language, tuple(sounds), form_id, concept, morpheme, alignment and tuple(alignment), loan, doubtful
    )
