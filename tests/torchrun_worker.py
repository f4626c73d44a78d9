"""Pretrain under torchrun into a folder. A second argument is the step at which one worker is killed."""

import os
import signal
import sys
from pathlib import Path

import torch
from torch.nn.utils import parameters_to_vector

from lingpy_cogtran import Options
from lingpy_cogtran.learning.corpus import Source
from lingpy_cogtran.learning.pretraining import Schedule, get_workers, pretrain
from lingpy_cogtran.methods.cogtran.network.transformer import Shape
from lingpy_cogtran.methods.cogtran.training.curriculum import Episodes
from lingpy_cogtran.simulation import example_family


class Mortal(Episodes):
    def iter_batches(self, steps, device):
        for step, batch in zip(steps, super().iter_batches(steps, device), strict=True):
            if get_workers()[0] == 1 and [str(step)] == sys.argv[2:]:
                os.kill(os.getpid(), signal.SIGKILL)
            yield batch


if __name__ == "__main__":
    folder, options = Path(sys.argv[1]), Options(device="cpu")
    schedule = Schedule(30, rate=0.01, simulated=0, interval=10, batch_size=8)
    episodes = Mortal(
        [Source(example_family())], [Source(example_family(1))], schedule, options, Shape(16, 1, 2, 1)
    )
    pretrain(episodes, folder / "weights", options, lambda line: print(line, flush=True))
    torch.save(parameters_to_vector(episodes.network.parameters()), folder / f"worker{get_workers()[0]}")
