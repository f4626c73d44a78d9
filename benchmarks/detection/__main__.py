"""Benchmark cognate detection. docs/cognates.md has the results."""

import argparse
from pathlib import Path

from benchmarks.detection import accuracy, assistance, reconstruction, size

PARTS = {
    "words": accuracy.compare_words,
    "morphemes": accuracy.compare_morphemes,
    "assistance": assistance.report,
    "reconstruction": reconstruction.compare,
    "size": size.measure,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.detection", description=__doc__)
    parser.add_argument("part", choices=list(PARTS))
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="the folder of the data")
    args = parser.parse_args()
    print(PARTS[args.part](args.shared))
