"""The pretraining loop, in one process or under `torchrun`. A killed run resumes."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from torch import distributed, nn
from tqdm import tqdm

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.learning import model_files
from lingpy_cogtran.learning.cores import take_cores
from lingpy_cogtran.learning.trainer import Trainer, get_device, seeded
from lingpy_cogtran.options import Options

LIMITS = {"steps": math.inf, "rate": math.inf, "interval": 2000, "batch_size": 4096, "jobs": 256}


@dataclass(frozen=True)
class Schedule:
    """What is None is left to the method."""

    steps: int | None = None
    rate: float | None = None
    simulated: float = 0.3  # the share of the engine's examples that come from simulated families
    interval: int = 200  # steps between checkpoints
    batch_size: int | None = None
    jobs: int | None = None  # processes that draw the engine's examples

    def __post_init__(self) -> None:
        for name, limit in LIMITS.items():
            if (value := getattr(self, name)) is not None and not 0 < value <= limit:
                bound = f", up to {limit:,}" if limit < math.inf else ""
                raise InputError(f"--{name.replace('_', '-')} is {value}: give a number above 0{bound}.")
        if not 0 <= self.simulated <= 1:
            raise InputError(f"--simulated is {self.simulated}: give a share from 0 to 1.")


class Curriculum(ABC):
    """A method's network, and what it is pretrained on."""

    schedule: Schedule
    network: nn.Module
    header: dict[str, Any]  # what a file must say to rebuild the network

    @abstractmethod
    def create_trainer(self, model: nn.Module) -> Trainer: ...

    @abstractmethod
    def iter_batches(self, steps: range, device: torch.device) -> Iterator[Any]:
        """This process's batches for these steps, which start at a checkpoint."""

    @abstractmethod
    def validate(self, device: torch.device) -> float | None:
        """The loss on held-out families, if there are any."""


def get_workers() -> tuple[int, int]:
    """This process's rank, and the number of processes that `torchrun` started."""
    return int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))


def pretrain(
    curriculum: Curriculum, output: Path, options: Options, report: Callable[[str], object] = tqdm.write
) -> None:
    model_files.check_destination(output, fitted=False)
    progress_file = output.with_name(f"{output.name}.checkpoint")
    run = {"schedule": asdict(curriculum.schedule), "seed": options.seed, "epochs": options.epochs}

    with _join_workers(options.device) as (rank, device):
        network = curriculum.network.to(device)
        model = nn.parallel.DistributedDataParallel(network) if distributed.is_initialized() else network
        trainer = curriculum.create_trainer(model)
        if progress_file.exists():
            _resume(progress_file, curriculum, run, trainer)
            if rank == 0:
                report(f"Resuming at step {trainer.step} from {progress_file}.")
        hidden = None if options.progress and not rank else True
        batches = curriculum.iter_batches(range(trainer.step, trainer.steps), device)
        with tqdm(total=trainer.steps, initial=trainer.step, disable=hidden) as bar:
            while trainer.step < trainer.steps:
                losses = []
                with seeded(hash((options.seed, rank, trainer.step)), device):
                    for loss in trainer.iter_losses(islice(batches, curriculum.schedule.interval)):
                        losses.append(loss)
                        bar.update()
                if not all(parameter.isfinite().all() for parameter in trainer.parameters):
                    raise InputError(
                        f"Training diverged by step {trainer.step}: start again with a lower --rate."
                    )
                if rank == 0:
                    _write(progress_file, curriculum, {"run": run, "step": trainer.step}, trainer.get_state())
                    with take_cores(device):
                        held_out = curriculum.validate(device)
                    line = f"step {trainer.step}: training loss {torch.stack(losses).mean():.3f}"
                    report(line if held_out is None else f"{line}, held-out loss {held_out:.3f}")
        if rank == 0:
            _write(output, curriculum, run, {})
            progress_file.unlink(missing_ok=True)


@contextmanager
def _join_workers(device_name: str | None) -> Iterator[tuple[int, torch.device]]:
    """This process's rank and device, in a process group if `torchrun` started it."""
    device = get_device(device_name)
    if "WORLD_SIZE" not in os.environ:
        yield 0, device
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield distributed.get_rank(), device
    finally:
        distributed.destroy_process_group()


def _write(path: Path, curriculum: Curriculum, record: dict, tensors: dict[str, torch.Tensor]) -> None:
    weights = model_files.with_prefix("network", curriculum.network.state_dict())
    model_files.write_file(curriculum.header | {"record": record}, weights | tensors, path)


def _resume(path: Path, curriculum: Curriculum, run: dict, trainer: Trainer) -> None:
    header, tensors = model_files.read_file(path)
    with model_files.refusing_damage(path):
        if header["record"]["run"] != run or header | curriculum.header != header:
            raise InputError(
                f"{path} is from a run with other datasets or settings: repeat those, or delete it."
            )
        curriculum.network.load_state_dict(model_files.under_prefix("network", tensors))
        state = {name: tensor for name, tensor in tensors.items() if not name.startswith("network.")}
        trainer.set_state(header["record"]["step"], state)
