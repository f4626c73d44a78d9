"""Find sound laws from four fifths of a language's words, and derive the rest from the written laws alone."""

import random
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from benchmarks.suites import read_rows
from lingpy_cogtran.cli_util import command
from lingpy_cogtran.cognates import Family, Sounds
from lingpy_cogtran.comparison.laws.pairs import Pair, cut_to_shared, without_boundaries
from lingpy_cogtran.comparison.laws.phonology import learn_laws
from lingpy_cogtran.evaluation.metrics import mean_scores
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.formats.newick import parse_newick
from lingpy_cogtran.phonology.laws import SoundLaw, derive, trace
from lingpy_cogtran.simulation import EXAMPLE_LAWS, EXAMPLE_PROTO, example_family
from lingpy_cogtran.simulation.families import PROTO, draw_lexicon, simulate_history

DATA = Path(__file__).resolve().parents[2] / "shared" / "benchmarks"
GROUPS = {"five": ["Purus", "Burmish", "Karen", "Bai", "Romance"], "development": ["Lalo"]}
MAX_SETS, DAUGHTERS, FOLDS = 1_500, 3, 5
SIMULATED_FAMILIES, SIMULATED_WORDS = 8, 300

Scores = dict[str, float]


def read_pairs(path: Path) -> dict[str, list[Pair]]:
    """For each daughter of a wide table whose last column is the ancestor."""
    rows = read_rows(path)[:MAX_SETS]
    _, *daughters, proto = rows[0]
    return {
        daughter: [
            (tuple(r[proto].split()), tuple(r[daughter].split())) for r in rows if r[proto] and r[daughter]
        ]
        for daughter in daughters
    }


def learn_written(pairs: Sequence[Pair]) -> list[SoundLaw]:
    return [SoundLaw.from_text(str(law)) for law in learn_laws(cut_to_shared(pairs))]


def score(pairs: Sequence[Pair], show: bool) -> Scores:
    """Every fifth pair is the test."""
    tested = pairs[FOLDS - 1 :: FOLDS]
    start = time.process_time()
    laws = learn_written([pair for number, pair in enumerate(pairs, 1) if number % FOLDS])
    seconds = time.process_time() - start
    if show:
        print(*laws, "", sep="\n")
    derived = derive([proto for proto, _ in tested], laws)
    distances = [
        Levenshtein.distance(without_boundaries(form), without_boundaries(reflex))
        for form, (_, reflex) in zip(derived, tested, strict=True)
    ]
    scores = {"ED": fmean(distances), "Exact": distances.count(0) / len(distances), "Laws": len(laws)}
    return scores | {"Changes": sum(len(law.changes) for law in laws), "CPU seconds": seconds}


def iter_family(name: str, args: Namespace) -> Iterator[Scores]:
    daughters = read_pairs(args.data / "reconstruction" / name / "cognates.tsv")
    for pairs in sorted(daughters.values(), key=len, reverse=True)[:DAUGHTERS]:
        random.Random(args.seed).shuffle(pairs)
        yield score(pairs, args.show)


def compare(family: Family, proto: str, daughter: str, stated: list[SoundLaw], forms: list[Sounds]) -> Scores:
    """The laws found from a daughter's words against the stated ones, on all proto-forms, attested or not."""
    sets = [cognates.reflexes for cognates in family.sets if {proto, daughter} <= cognates.reflexes.keys()]
    found = learn_written([(words[proto].sounds, words[daughter].sounds) for words in sets])
    same = [ours == theirs for ours, theirs in zip(derive(forms, found), derive(forms, stated), strict=True)]
    active = {place for steps in trace(forms, stated) for place, _ in steps}
    scores = {"Same words": fmean(same), "Daughters with all the same": all(same)}
    return scores | {"Laws found": len(found), "Laws stated": len(active)}


def iter_example() -> Iterator[Scores]:
    family = read_dataset("example").family
    forms = [cognates.reflexes[EXAMPLE_PROTO].sounds for cognates in example_family().sets]
    for daughter, texts in EXAMPLE_LAWS.items():
        yield compare(family, EXAMPLE_PROTO, daughter, list(map(SoundLaw.from_text, texts)), forms)


def iter_simulated(regular: bool, args: Namespace) -> Iterator[Scores]:
    """Stated laws that change no word are not counted."""
    for number in range(SIMULATED_FAMILIES):
        rng = random.Random(f"{args.seed} {number}")
        forms = draw_lexicon(SIMULATED_WORDS, rng)
        history = simulate_history(forms, DAUGHTERS, rng, regular)
        tree = parse_newick(history.newick, "the simulation")
        for daughter in tree.leaves[:DAUGHTERS]:
            stated = [law for branch in tree.lineages[daughter] for law in history.laws[branch]]
            yield compare(history.family, PROTO, daughter, stated, forms)


def print_table(title: str, rows: dict[str, Scores]) -> None:
    columns = list(next(iter(rows.values())))
    print(f"| {title} | {' | '.join(columns)} |\n|{' --- |' * (1 + len(columns))}")
    for name, scores in rows.items():
        print(f"| {name} | {' | '.join(f'{scores[column]:.3g}' for column in columns)} |")
    print(flush=True)


@command
def run(args: Namespace) -> None:
    for suite in args.suites:
        if suite == "french":
            rows = {"French": score(read_pairs(args.data / "laws" / "french.tsv")["French"], args.show)}
        elif suite == "simulated":
            rows = {
                "The example": mean_scores(iter_example()),
                "Regular families": mean_scores(iter_simulated(True, args)),
                "With irregular changes and affixes": mean_scores(iter_simulated(False, args)),
            }
        else:
            rows = {name: mean_scores(iter_family(name, args)) for name in GROUPS[suite]}
            rows["Mean"] = mean_scores(rows.values())
        print_table(suite.title(), rows)


if __name__ == "__main__":
    parser = ArgumentParser("python -m benchmarks.laws", description=__doc__)
    parser.add_argument("suites", nargs="+", choices=[*GROUPS, "french", "simulated"])
    parser.add_argument("--data", type=Path, default=DATA, help="the benchmarks' folder")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print the laws of the real languages")
    sys.exit(run(parser.parse_args()))
