"""The time and memory of the whole command on large inputs."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from lingpy_cogtran.output.terminal import format_table

INPUTS = ("cldf/walworthpolynesian", "cldf/grollemundbantu", "cases/tables/thousand-words-one-concept.tsv")
GIB = 2**30 if sys.platform == "darwin" else 2**20  # in the units of ru_maxrss


def measure(shared: Path) -> str:
    rows = []
    for name in INPUTS:
        with tempfile.TemporaryDirectory() as folder:
            command = ["cldfbench", "cogtran.cognates", str(shared / name), "--output", folder]
            process = subprocess.Popen([*command, "--coding", "detect"], stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise subprocess.CalledProcessError(status, command)
        rows.append(
            [Path(name).name, f"{usage.ru_utime + usage.ru_stime:.0f}", f"{usage.ru_maxrss / GIB:.2f}"]
        )
    return format_table(["Input", "CPU seconds", "GiB"], rows)
