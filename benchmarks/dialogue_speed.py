"""How soon the workbench answers a decision, over HTTP: python -m benchmarks.dialogue_speed DATASET"""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from statistics import median
from threading import Thread
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from lingpy_cogtran import cli_util
from lingpy_cogtran.editor.server import create_server, listen
from lingpy_cogtran.editor.workbench import Workbench
from lingpy_cogtran.output.terminal import format_table

HEAD_START = 0.3  # seconds that the family has been following when the second decision comes


class Tab:
    """Makes the requests that the page makes."""

    def __init__(self, address: str) -> None:
        self.home, self.token = address.split("?token=")
        self.version = self.ask("status")["version"]

    def ask(self, path: str, body: Any = None, **query: str) -> Any:
        address = f"{self.home}{path}?{urlencode({**query, 'token': self.token})}"
        request = Request(address, body and json.dumps(body).encode(), {"Content-Type": "application/json"})
        with build_opener(ProxyHandler({})).open(request) as response:
            return json.load(response)

    def decide(self, **change: str) -> None:
        body = {"changes": [change], "seen": self.version, "show": [change["set"]]}
        self.version = self.ask("decide", body)["version"]

    def catch_up(self) -> None:
        while self.ask("status", seen=self.version)["busy"]:
            pass
        self.ask("report")


@contextmanager
def timed(times: dict[str, list[tuple[float, float]]], name: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    times.setdefault(name, []).append((time.perf_counter() - wall, time.process_time() - cpu))


def measure(bench: Workbench, tab: Tab, rounds: int) -> dict[str, list[tuple[float, float]]]:
    times: dict[str, list[tuple[float, float]]] = {}
    largest = iter(sorted(bench.edition.result.guesses, key=lambda guess: -guess.witnesses))
    for _ in range(rounds):
        first, second, third = islice(largest, 3)
        with timed(times, "The family, after a proto-form"):
            with timed(times, "The open set, after a proto-form"):
                tab.decide(action="proto-form", set=first.cogid, value=" ".join(first.sounds) + " a")
            tab.catch_up()
        for guess, when in (
            (second, "after a corrected word"),
            (third, "the same, while the family follows"),
        ):
            word = tab.ask("words", set=guess.cogid, seen=tab.version)["words"][0]
            place = {"set": guess.cogid, "form": word["form"], "morpheme": word["morpheme"]}
            with timed(times, f"The open set, {when}"):
                tab.decide(action="sounds", value=word["sounds"] + " a", **place)
            time.sleep(HEAD_START)
        tab.catch_up()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    cli_util.add_dataset(parser)
    cli_util.add_method(parser)
    parser.add_argument("--rounds", type=int, default=5)
    parser.set_defaults(effort="fast")
    args = parser.parse_args()
    settings = cli_util.get_choice(args), cli_util.get_options(args)
    with tempfile.TemporaryDirectory() as folder, listen(0) as listener:
        path = Path(folder, "decisions.tsv")
        with closing(Workbench(cli_util.get_dataset(args), path, *settings)) as bench:
            server, address = create_server(bench, Path(folder), listener)
            Thread(target=server.serve_forever, daemon=True).start()
            times = measure(bench, Tab(address), args.rounds)
    rows = []
    for name, pairs in sorted(times.items()):
        wall, cpu = zip(*pairs, strict=True)
        rows.append([name, *(f"{seconds:.2f}" for seconds in (median(wall), max(wall), median(cpu)))])
    print(
        format_table([f"{len(bench.edition.guesses):,} sets", "Median s", "Slowest s", "Median CPU s"], rows)
    )


if __name__ == "__main__":
    main()
