"""Benchmark cognate detection. docs/cognates.md has the results."""

import argparse
from pathlib import Path

from benchmarks.detection import accuracy

RESULTS = Path(__file__).parents[1] / "results" / "detection"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.detection", description=__doc__)
    parser.add_argument("part", choices=["words", "morphemes"])
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="the folder of the data")
    parser.add_argument("--results", type=Path, default=RESULTS, help="where LingPy's results are kept")
    args = parser.parse_args()
    if args.part == "words":
        paths = [args.shared / "benchmarks" / "detection" / f"{name}.tsv" for name in accuracy.FAMILIES]
        print(accuracy.compare(paths, False, args.results))
    elif args.part == "morphemes":
        paths = [args.shared / "wordlists" / f"{name}.tsv" for name in accuracy.WORDLISTS]
        print(accuracy.compare(paths, True, args.results))


if __name__ == "__main__":
    main()
