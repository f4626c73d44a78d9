"""A scripted linguist decides the sets that "Next" offers, or random ones: python -m benchmarks.dialogue

All proto-forms are hidden at first. Each decision gives one of them back, and the family is made anew.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Levenshtein
from tqdm import tqdm

from lingpy_cogtran import cli_util
from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.methods.base import create_method
from lingpy_cogtran.options import Options
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.selection import select
from lingpy_cogtran.tasks.job import Job
from lingpy_cogtran.tasks.reconstruct.result import Reconstruction
from lingpy_cogtran.tasks.reconstruct.task import compute

FAMILIES = Path(__file__).resolve().parents[2] / "shared" / "benchmarks" / "reconstruction"
STOPS = (5, 10, 20, 50)  # decisions
Errors = dict[str, int]  # the edit distance in each set that has not been decided


class Dialogue:
    def __init__(self, dataset: Dataset, proto: str, sets: int, options: Options) -> None:
        """Takes at most so many of the sets that have a proto-form and two daughters."""
        family = select(dataset, proto, tree="none").family
        usable = [s for s in family.sets if proto in s.reflexes and len(s.reflexes) > 2]
        chosen = random.Random(options.seed).sample(usable, min(sets, len(usable)))
        self.dataset = replace(dataset, family=replace(family, sets=tuple(chosen)))
        self.proto, self.options, self.method = proto, options, create_method(options)
        self.gold = {s.id: s.reflexes[proto].sounds for s in chosen}

    def reconstruct(self, decided: list[str]) -> Reconstruction:
        """As the workbench does after these decisions."""
        family = self.dataset.family.hide(self.proto, self.gold.keys() - decided)
        selection = select(replace(self.dataset, family=family), self.proto, tree="none")
        job = Job(selection, True, vars(self.options).copy())
        job.method = self.method
        return compute(job, every_node=False)

    def count_errors(self, result: Reconstruction) -> Errors:
        return {g.cogid: _measure(g.sounds, self.gold[g.cogid]) for g in result.guesses if not g.given}

    def follow_offers(self) -> dict[int, Errors]:
        decided: list[str] = []
        errors = {}
        while True:
            result = self.reconstruct(decided)
            errors[len(decided)] = self.count_errors(result)
            if len(decided) == STOPS[-1]:
                return errors
            decided.append(result.lessons[0].guess.cogid)

    def follow_chance(self, seed: int) -> dict[int, Errors]:
        order = random.Random(seed).sample(sorted(self.gold), STOPS[-1])
        return {stop: self.count_errors(self.reconstruct(order[:stop])) for stop in STOPS}


def _measure(guess: Sounds, gold: Sounds) -> int:
    return Levenshtein.distance(*([s for s in word if s != BOUNDARY] for word in (guess, gold)))


def compare(offered: dict[int, Errors], chances: list[dict[int, Errors]]) -> list[float]:
    """ED at the start, and at each stop that of the offered order and that of the random ones.

    Two orders are scored on the sets that neither has decided, so none gains by taking the hard sets away.
    """
    row = [fmean(offered[0].values())]
    for stop in STOPS:
        pairs = [(offered[stop], chance[stop]) for chance in chances]
        row.append(fmean(fmean(ours[id] for id in ours.keys() & theirs) for ours, theirs in pairs))
        row.append(fmean(fmean(theirs[id] for id in ours.keys() & theirs) for ours, theirs in pairs))
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", metavar="DATASET=PROTO", nargs="*", help="else the six families")
    parser.add_argument("--sets", type=int, default=400, help="the most sets to take from a family")
    parser.add_argument("--runs", type=int, default=5, help="random orders")
    cli_util.add_method(parser)
    parser.set_defaults(effort="fast")
    args = parser.parse_args()
    options = replace(cli_util.get_options(args), progress=False)
    families = [name.rsplit("=", 1) for name in args.datasets] or [
        (path, path.read_text(encoding="utf-8").split("\n")[0].split("\t")[-1])
        for path in sorted(FAMILIES.glob("*/cognates.tsv"))
    ]
    table = {}
    for path, proto in tqdm(families, unit="family", leave=False, disable=None):
        dialogue = Dialogue(read_dataset(path), proto, args.sets, options)
        chances = [dialogue.follow_chance(args.seed + run) for run in range(args.runs)]
        table[proto] = compare(dialogue.follow_offers(), chances)
    table["Mean"] = [fmean(column) for column in zip(*table.values(), strict=True)]
    rows = [
        [name, f"{start:.2f}", *(f"{a:.2f} / {b:.2f}" for a, b in zip(row[::2], row[1::2], strict=True))]
        for name, (start, *row) in table.items()
    ]
    print(format_table(["ED, offered / random", "0", *map(str, STOPS)], rows))


if __name__ == "__main__":
    main()
