"""Join the segments of real words, split them again, and count the words that come out as they were."""

import csv
from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.phonology.segmentation import cut, learn_habits
from lingpy_cogtran.phonology.sounds import clean_sounds
from lingpy_cogtran.quiet import lingpy

SAMPLE = 600  # words of a dataset


def read_words(path: Path) -> list[Sounds]:
    with path.open(encoding="utf-8", newline="") as file:
        words = [word for row in csv.DictReader(file) if (word := clean_sounds(row.get("Segments") or ""))]
    return words[:: 1 + len(words) // SAMPLE]


def split_like_lingpy(text: str) -> Sounds:
    morphemes = (" ".join(lingpy.ipa2tokens(morpheme)) for morpheme in text.split(BOUNDARY))
    return tuple(f" {BOUNDARY} ".join(morphemes).split())


def score(words: list[Sounds]) -> dict[str, float]:
    texts = {word: "".join(word) for word in words}
    shares = {"LingPy's ipa2tokens": fmean(split_like_lingpy(texts[word]) == word for word in words)}
    for name, join_vowels in (("Default", False), ("--join-vowels", True)):
        habits = learn_habits(texts.values(), join_vowels=join_vowels)
        split = {word: tuple(p.sounds for p in cut(text, habits) if p.sounds) for word, text in texts.items()}
        shares[name] = fmean(split[word] == word for word in words)
    return shares


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/cldf"), help="a folder of CLDF datasets")
    samples = map(read_words, sorted(parser.parse_args().data.rglob("forms.csv")))
    scores = [score(words) for words in samples if words]
    rows = [[name, f"{fmean(shares[name] for shares in scores):.1%}"] for name in scores[0]]
    print(format_table(["Method", f"Words split as published, mean of {len(scores)} datasets"], rows))
