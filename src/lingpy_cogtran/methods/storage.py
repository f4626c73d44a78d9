"""A fitted model as one file: its settings, its training sets, and its weights."""

from dataclasses import replace
from pathlib import Path

from lingpy_cogtran.cognates import CognateSet, Family, Word
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.learning import model_files
from lingpy_cogtran.methods.base import Method, create_method
from lingpy_cogtran.options import Options

SAVED_OPTIONS = ("method", "effort", "seed", "aligned", "epochs")


def save_model(model: Method, path: str | Path, settings: dict[str, str]) -> None:
    """`settings` are the caller's own, and come back from `load_model`."""
    model_files.check_destination(path, fitted=True)
    header, tensors = model.get_state()
    record = {
        "options": {name: getattr(model.options, name) for name in SAVED_OPTIONS},
        "settings": settings,
        "targets": model.targets,
        "name": model.family.name,
        "ancestor": model.family.ancestor,
        "sets": {s.id: [_from_word(word) for word in s.words] for s in model.family.sets},
        "hand_aligned": [s.id for s in model.family.sets if s.hand_aligned],
    }
    model_files.write_file(header | {"record": record}, tensors, path)


def load_model(path: str | Path, device: str | None = None) -> tuple[Method, dict[str, str]]:
    header, tensors = model_files.read_file(path)
    with model_files.refusing_damage(path):
        record = header["record"]
        if not model_files.is_fitted(header):
            raise InputError(f"{path} holds pretrained weights, not a fitted model: pass it as `pretrained`.")
        if header["version"] == 1:
            record = _upgrade_record(record)
        hand_aligned = set(record["hand_aligned"])
        sets = tuple(
            CognateSet(id, tuple(map(_to_word, words)), hand_aligned=id in hand_aligned)
            for id, words in record["sets"].items()
        )
        options = Options(device=device, **record["options"])
        if options.method == "cogtran":  # its file has the pretrained weights too, so it can be fitted anew
            options = replace(options, pretrained=path)
        model = create_method(options).fit(
            Family(sets, record["name"], record.get("ancestor")), record["targets"]
        )
        model.set_state(header, tensors)
        return model, dict(record["settings"])


def _upgrade_record(record: dict) -> dict:
    """Format 1 had no irregular sounds and no corrected alignments."""
    sets: dict[str, list] = {id: [[*fields, []] for fields in words] for id, words in record["sets"].items()}
    return record | {"sets": sets, "hand_aligned": []}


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
        word.irregular,
    ]


def _to_word(fields: list) -> Word:
    language, sounds, form_id, concept, morpheme, alignment, loan, doubtful, irregular = fields
    return Word(
        language,
        tuple(sounds),
        form_id,
        concept,
        morpheme,
        alignment and tuple(alignment),
        loan,
        doubtful,
        tuple(irregular),
    )
