"""Plant errors in real datasets and see how high `check` ranks them: python -m benchmarks.planted_errors"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from lingpy_cogtran import cli_util
from lingpy_cogtran.cognates import BOUNDARY, Sounds, Word
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.options import Options
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.phonology.phonetics import is_tone, is_vowel
from lingpy_cogtran.selection import Selection, select
from lingpy_cogtran.tasks.check.task import check

# None of these is in the pretraining data, and none had a part in the choice of the score.
DATASETS = [
    "birchallchapacuran",
    "carvalhopurus",
    "deepadungpalaung",
    "lieberherrkhobwa",
    "listie",
    "nagarajakhasian",
    "starostinkaren",
    "zhangrgyalrong",
]
SHARE = 0.02  # of the words that can be checked
Place = tuple[str, Word]  # a set's ID, and one of its words
Errors = dict[Place, Sounds]


def swap_words(places: list[Place], count: int, rng: random.Random) -> Errors:
    """Two different words of one language, from different sets, change places."""
    errors: Errors = {}
    waiting: dict[str, Place] = {}
    for cogid, word in rng.sample(places, len(places)):
        other = waiting.pop(word.language, None)
        if other is None or other[0] == cogid or other[1].sounds == word.sounds:
            waiting[word.language] = cogid, word
        elif len(errors) < count:
            errors |= {(cogid, word): other[1].sounds, other: word.sounds}
    return errors


def change_sounds(places: list[Place], count: int, rng: random.Random) -> Errors:
    """One sound becomes another of its language: a vowel for a vowel, a tone for a tone, and so on."""
    sounds = defaultdict(list)
    for _, word in places:
        sounds[word.language] += [sound for sound in word.sounds if sound != BOUNDARY]
    errors: Errors = {}
    for cogid, word in rng.sample(places, len(places)):
        place, old = rng.choice([item for item in enumerate(word.sounds) if item[1] != BOUNDARY])
        kind = is_vowel(old), is_tone(old)
        others = [s for s in sounds[word.language] if s != old and (is_vowel(s), is_tone(s)) == kind]
        if others:
            errors[cogid, word] = (*word.sounds[:place], rng.choice(others), *word.sounds[place + 1 :])
        if len(errors) == count:
            break
    return errors


def plant(selection: Selection, errors: Errors) -> Selection:
    def spoil(cogid: str, word: Word) -> Word:
        return replace(word, sounds=errors[cogid, word], alignment=None) if (cogid, word) in errors else word

    sets = tuple(
        replace(s, words=tuple(spoil(s.id, word) for word in s.words)) for s in selection.family.sets
    )
    return replace(selection, family=replace(selection.family, sets=sets))


def measure(
    selection: Selection, make_errors: Callable[..., Errors], options: Options
) -> tuple[int, float, float]:
    """The number n of planted errors, and their shares in the top n and the top 5n rows."""
    places = [(s.id, word) for s in selection.family.sets if len(s.reflexes) > 1 for word in s.words]
    errors = make_errors(places, max(2, round(SHARE * len(places))), random.Random(options.seed))
    planted = {(cogid, word.form_id, word.morpheme) for cogid, word in errors}
    ranking = check(plant(selection, errors), **vars(options)).guesses
    hits = [(row.cogid, row.word.form_id, row.word.morpheme) in planted for row in ranking]
    n = len(errors)
    return n, sum(hits[:n]) / n, sum(hits[: 5 * n]) / n


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="*", default=DATASETS)
    parser.add_argument("--folder", type=Path, default=Path("../shared/cldf"), help="where the datasets are")
    parser.add_argument("--runs", type=int, default=3, help="plantings per dataset, each with its own seed")
    cli_util.add_method(parser)
    args = parser.parse_args()
    options = replace(cli_util.get_options(args), progress=False)
    rows, table = [], []
    for name in tqdm(args.datasets, unit="dataset", leave=False, disable=None):
        selection, shares = select(read_dataset(args.folder / name), one_proto=False), []
        for make_errors in (change_sounds, swap_words):
            runs = [
                measure(selection, make_errors, replace(options, seed=args.seed + i))
                for i in range(args.runs)
            ]
            shares[:0] = [fmean(run[k] for run in runs) for k in (1, 2)]
        table.append(shares)
        rows.append([name, runs[0][0], *(f"{share:.0%}" for share in shares)])
    rows.append(["Mean", "", *(f"{fmean(column):.0%}" for column in zip(*table, strict=True))])
    header = [
        "Dataset",
        "n",
        "Swapped, top n",
        "Swapped, top 5n",
        "Wrong sound, top n",
        "Wrong sound, top 5n",
    ]
    print(format_table(header, rows))


if __name__ == "__main__":
    main()
