"""Weights and fitted models on disk: one safetensors file, with a JSON record in its header. No pickle."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
from torch import Tensor, float32

from lingpy_cogtran.errors import InputError

FORMAT = "lingpy-cogtran"
FORMAT_VERSION = 2


def with_prefix(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {f"{prefix}.{name}": tensor for name, tensor in tensors.items()}


def under_prefix(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name[len(prefix) + 1 :]: tensor for name, tensor in tensors.items() if name.startswith(f"{prefix}.")
    }


def is_fitted(header: Mapping[str, Any]) -> bool:
    """A fitted model holds its training sets, and pretrained weights do not."""
    return "sets" in header.get("record", {})


def check_destination(path: str | Path, fitted: bool) -> None:
    """Refuse a path that cannot be written, or where a file of another kind lies."""
    if not Path(path).parent.is_dir():
        raise InputError(f"The folder of {path} does not exist: create it, or choose another path.")
    if not Path(path).exists():
        return
    mend = "move it, or choose another path."
    try:
        header, _ = read_file(path)
    except InputError as error:
        raise InputError(f"{path} exists and is no model of ours: {mend}") from error
    if is_fitted(header) != fitted:
        raise InputError(f"{path} holds {'pretrained weights' if fitted else 'a fitted model'}: {mend}")


def _get_checksum(header: str, tensors: Mapping[str, Tensor]) -> str:
    digest = hashlib.sha256(header.encode())
    for name in sorted(tensors):
        digest.update(name.encode() + tensors[name].numpy().tobytes())
    return digest.hexdigest()


def write_file(header: Mapping[str, Any], tensors: Mapping[str, Tensor], path: str | Path) -> None:
    """Replace the file at once, or not at all."""
    tensors = {name: tensor.detach().cpu().clone() for name, tensor in tensors.items()}
    text = json.dumps({"version": FORMAT_VERSION, **header}, ensure_ascii=False)
    data = safetensors.torch.save(tensors, {FORMAT: text, "sha256": _get_checksum(text, tensors)})
    draft = Path(path).with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def refusing_damage(path: str | Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (
        safetensors.SafetensorError,
        LookupError,
        TypeError,
        ValueError,
        RuntimeError,
        AttributeError,
    ) as error:
        raise InputError(
            f"{path} is damaged, or no lingpy-cogtran model: give a file that it saved."
        ) from error


def read_file(path: str | Path, method: str | None = None) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """The header and the tensors, which must be those of `method` if it is given."""
    if not Path(path).is_file():
        raise InputError(f"There is no model file {path}: check the path.")
    with refusing_damage(path), safetensors.safe_open(path, "pt") as file:
        header = {"method": "cogtran"} | json.loads(file.metadata()[FORMAT])
        if header["version"] > FORMAT_VERSION:
            raise InputError(
                f"{path} has model format {header['version']}: upgrade lingpy-cogtran to read it."
            )
        tensors = {name: file.get_tensor(name).clone() for name in list(file.keys())}
        if any(tensor.dtype != float32 for tensor in tensors.values()):  # the checksum has only the bytes
            raise ValueError("a tensor has another type")
        if _get_checksum(file.metadata()[FORMAT], tensors) != file.metadata()["sha256"]:
            raise ValueError("the checksum differs")
    if method not in (None, header["method"]):
        raise InputError(f"{path} has weights for {header['method']}, not {method}: choose that method.")
    return header, tensors
