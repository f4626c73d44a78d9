"""Reconstruct with the proto-forms hidden, and compare with a majority vote and with the network alone."""

import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from benchmarks.ancestors.calibration import SAYS, fit_weights
from benchmarks.ancestors.families import GROUPS
from benchmarks.ancestors.scores import rename_categories, score_node
from lingpy_cogtran.cli_util import command
from lingpy_cogtran.evaluation.metrics import mean_scores
from lingpy_cogtran.evaluation.reliability import calibration_error, get_reliability
from lingpy_cogtran.methods.base import Method, create_method
from lingpy_cogtran.options import Options

SHARED = Path(__file__).resolve().parents[3] / "shared"


def print_scores(group: str, method: Method, args: Namespace) -> None:
    """A row for each family, with the mean over its nodes. A family that is alone has a row for each node."""
    cases = list(GROUPS[group](args.data))
    rows: dict[str, dict[str, float]] = {}
    answers, renamed = [], []
    for case in cases:
        nodes = {}
        for node in case.nodes:
            nodes[node], more = score_node(case, node, method, args.given)
            answers += more
            renamed += rename_categories(more)
        rows |= {case.name: mean_scores(nodes.values())} if len(cases) > 1 else nodes
    rows["Mean"] = mean_scores(rows.values())
    print(f"| {group.title()} | {' | '.join(rows['Mean'])} |\n|{' --- |' * (1 + len(rows['Mean']))}")
    for name, scores in rows.items():
        print(f"| {name} | {' | '.join(f'{score:.2f}' for score in scores.values())} |")
    strict, lenient = (calibration_error(get_reliability(forms)) for forms in (answers, renamed))
    print(f"\nECE over all {len(answers):,} forms: {strict:.3f}")
    print(f"With the specialists' names for tones and indexed sounds: {lenient:.3f}\n", flush=True)


def print_speed(args: Namespace) -> None:
    """The whole command, at every node of two dictionaries."""
    for name in ("siouan", "oceanic"):
        path = args.data / "dictionaries" / name
        with tempfile.TemporaryDirectory() as folder:
            options = [f"{path}.tsv", "--tree", f"{path}.nwk", "--effort", "fast", "--output", folder]
            run = [sys.executable, "-m", "cldfbench", "cogtran.reconstruct", *options]
            start, process = time.perf_counter(), subprocess.Popen(run, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise OSError(f"The command failed on {name}")
        seconds, busy = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        print(f"{name}: {seconds:.0f} s, {busy:.0f} s of CPU, {usage.ru_maxrss / 2**20:.2f} GiB", flush=True)


@command
def run(args: Namespace) -> None:
    method = create_method(Options(effort="fast", pretrained=args.pretrained))
    for name in args.what:
        if name == "speed":
            print_speed(args)
        elif name == "calibrate":
            print("WEIGHTS =", fit_weights({group: list(GROUPS[group](args.data)) for group in SAYS}, method))
        else:
            print_scores(name, method, args)


if __name__ == "__main__":
    parser = ArgumentParser("python -m benchmarks.ancestors", description=__doc__)
    parser.add_argument("what", nargs="+", choices=[*GROUPS, "speed", "calibrate"])
    parser.add_argument("--given", type=int, default=0, help="proto-forms that are not hidden, half at most")
    parser.add_argument("--data", type=Path, default=SHARED, help="the folder of the datasets")
    parser.add_argument("--pretrained", metavar="FILE", help="weights to use in place of the shipped ones")
    sys.exit(run(parser.parse_args()))
