"""Spread the network's work over a CPU's cores, a batch or a part of one to each.

torch's own threads meet after every operation. Ours are so small that this gains little, and can take
a hundred times as long when another program wants a core.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import torch

MAX_THREADS = 4  # they take turns at the Python between the operations


@dataclass(frozen=True)
class Cores:
    device: torch.device
    count: int
    pool: ThreadPoolExecutor

    def map[Task, Result](self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
        return list(self.pool.map(work, tasks) if min(self.count, len(tasks)) > 1 else map(work, tasks))


@contextmanager
def take_cores(device: torch.device) -> Iterator[Cores]:
    """As many as torch may use, while it keeps to one thread. A GPU is fed by one."""
    threads = torch.get_num_threads()
    count = min(threads, MAX_THREADS) if device.type == "cpu" else 1
    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            yield Cores(device, count, pool)
    finally:
        torch.set_num_threads(threads)
