"""Masked-word pretraining on many families, in one process or under `torchrun`."""

import os
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch import distributed, nn
from tqdm import tqdm

from lingpy_cogtran.engine import checkpoints
from lingpy_cogtran.engine.batches import Batch
from lingpy_cogtran.engine.checkpoints import Checkpoint
from lingpy_cogtran.engine.episodes import Source, draw_examples, iter_episode, weigh_sources
from lingpy_cogtran.engine.fingerprints import get_fingerprint
from lingpy_cogtran.engine.inventory import Inventory
from lingpy_cogtran.engine.network import Network, Shape
from lingpy_cogtran.engine.training import BATCH_SIZE, Trainer, get_device, get_loss, iter_batches
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.methods import Options

VALIDATION_EPISODES = 16
WEIGHT_DECAY = 0.03


@dataclass(frozen=True)
class Schedule:
    steps: int
    rate: float = 3e-3
    simulated: float = 0.3  # the share of examples from simulated families
    interval: int = 200  # steps between checkpoints; the examples of an interval are shuffled together

    def __post_init__(self) -> None:
        if not (self.steps > 0 and self.rate > 0 and 0 < self.interval <= 2000 and 0 <= self.simulated <= 1):
            raise InputError(
                "Give steps and a rate above 0, an interval up to 2000, and a simulated share from 0 to 1."
            )


def pretrain(
    sources: Sequence[Source],
    held_out: Sequence[Source],
    output: Path,
    schedule: Schedule,
    options: Options,
    shape: Shape = Shape(),  # noqa: B008 (it is frozen)
    report: Callable[[str], object] = tqdm.write,
) -> None:
    """Write new weights to `output`, from scratch or from `options.pretrained`. A killed run resumes."""
    weights = weigh_sources(sources)
    if not any(weights):
        raise InputError(
            "No language shares enough cognate sets with another to pretrain on: add larger datasets."
        )
    checkpoints.check_destination(output)
    progress_file = output.with_name(f"{output.name}.checkpoint")
    corpus = {source.family.name: get_fingerprint(source.family) for source in sources}
    if options.pretrained:
        start = checkpoints.read_checkpoint(options.pretrained)
    else:
        start = Checkpoint(checkpoints.create_network(shape, options.seed))
    run = {
        "schedule": asdict(schedule),
        "seed": options.seed,
        "shape": asdict(start.network.shape),
        "corpus": start.corpus | corpus,
    }

    with _join_workers(options.device) as (rank, device):
        network = start.network.to(device)
        model = nn.parallel.DistributedDataParallel(network) if distributed.is_initialized() else network
        trainer = Trainer(model, schedule.steps, schedule.rate, WEIGHT_DECAY)
        if progress_file.exists():
            _resume(progress_file, run, network, trainer)
            if rank == 0:
                report(f"Resuming at step {trainer.step} from {progress_file}.")
        validation = _draw_validation(held_out, device) if rank == 0 else []
        with tqdm(
            total=schedule.steps,
            initial=trainer.step,
            disable=None if options.progress and not rank else True,
        ) as bar:
            while trainer.step < schedule.steps:
                rng, inventory = random.Random(f"{options.seed} {rank} {trainer.step}"), Inventory()
                count = BATCH_SIZE * min(schedule.interval, schedule.steps - trainer.step)
                examples = draw_examples(sources, weights, count, schedule.simulated, inventory, rng)
                losses = []
                for loss in trainer.iter_losses(iter_batches(examples, inventory, device, rng)):
                    losses.append(loss)
                    bar.update()
                if not all(parameter.isfinite().all() for parameter in trainer.parameters):
                    raise InputError(
                        f"Training diverged by step {trainer.step}: start again with a lower --rate."
                    )
                if rank == 0:
                    _save_progress(progress_file, run, network, trainer)
                    loss = torch.stack(losses).mean()
                    report(f"step {trainer.step}: training loss {loss:.3f}{_validate(network, validation)}")
        if rank == 0:
            record = {"schedule": run["schedule"], "seed": options.seed}
            checkpoints.write_checkpoint(Checkpoint(network, start.corpus | corpus, record), output)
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


def _draw_validation(held_out: Sequence[Source], device: torch.device) -> list[Batch]:
    rng, inventory = random.Random(0), Inventory()
    usable = [source for source in held_out if source.sets_by_language]
    episodes = (usable * VALIDATION_EPISODES)[: max(VALIDATION_EPISODES, len(usable))]
    examples = [
        example for source in episodes for example in iter_episode(source, inventory, rng, vary=False)
    ]
    return list(iter_batches(examples, inventory, device, rng)) if examples else []


@torch.no_grad()
def _validate(network: Network, batches: list[Batch]) -> str:
    if not batches:
        return ""
    total = sum(get_loss(network, batch) for batch in batches) * BATCH_SIZE
    return f", held-out loss {total / sum(len(batch.cells) for batch in batches):.3f}"


def _save_progress(path: Path, run: dict, network: Network, trainer: Trainer) -> None:
    checkpoints.write_checkpoint(
        Checkpoint(network, run["corpus"], {"run": run, "step": trainer.step}, trainer.get_state()), path
    )


def _resume(path: Path, run: dict, network: Network, trainer: Trainer) -> None:
    saved = checkpoints.read_checkpoint(path)
    if saved.record.get("run") != run:
        raise InputError(f"{path} is from a run with other datasets or settings: repeat those, or delete it.")
    with checkpoints.refusing_damage(path):
        network.load_state_dict(saved.network.state_dict())
        trainer.set_state(saved.record["step"], saved.tensors)
