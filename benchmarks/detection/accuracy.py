"""B-cubed F of the detected sets, beside LingPy's."""

import time
from pathlib import Path
from statistics import fmean

from benchmarks.detection.baselines import run_lingpy
from benchmarks.detection.scores import Judgements, score_sets
from benchmarks.suites import read_rows
from lingpy_cogtran.cognates import Word
from lingpy_cogtran.comparison.detection.coding import list_words
from lingpy_cogtran.comparison.detection.detector import detect
from lingpy_cogtran.dataset import Form
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.phonology.sounds import clean_sounds

FAMILIES = ("Chinese", "Romance", "Austroasiatic", "IndoEuropean", "SinoTibetan")
WORDLISTS = ("carvalhopurus", "hillburmish", "wangbai", "yanglalo")  # meloniromance has no morphemes


def read_answers(path: Path, partial: bool) -> tuple[list[Form], Judgements]:
    """All forms with no judgements, and the experts' sets where each word or morpheme has one."""
    forms, judgements = [], {}
    for row in read_rows(path):
        forms.append(form := Form(row["ID"], row["DOCULECT"], row["CONCEPT"], clean_sounds(row["TOKENS"])))
        words, cogids = list_words([form], partial), row["COGIDS" if partial else "COGID"].split()
        if len(words) == len(cogids):
            judgements |= {
                w: cogid for w, cogid in zip(words, cogids, strict=True) if cogid != "0" or not partial
            }
    return forms, judgements


def compare_words(shared: Path) -> str:
    return _compare([shared / "benchmarks" / "detection" / f"{name}.tsv" for name in FAMILIES], partial=False)


def compare_morphemes(shared: Path) -> str:
    return _compare([shared / "wordlists" / f"{name}.tsv" for name in WORDLISTS], partial=True)


def _compare(paths: list[Path], partial: bool) -> str:
    rival = "Partial" if partial else "LexStat"
    rows = [[path.stem, *_compare_on(path, partial)] for path in paths]
    rows.append(["Mean", *(fmean(column) for column in list(zip(*rows, strict=True))[1:])])
    cells = [
        [name, f"{ours:.3f}", f"{theirs:.3f}", f"{seconds:.1f}", f"{slow:.1f}", f"{slow / seconds:.0f}"]
        for name, ours, theirs, seconds, slow in rows
    ]
    return format_table(["Data", "F", f"F, {rival}", "Seconds", f"Seconds, {rival}", "Times as fast"], cells)


def _compare_on(path: Path, partial: bool) -> tuple[float, float, float, float]:
    forms, judgements = read_answers(path, partial)
    words = list_words(forms, partial)
    labels, their_seconds = run_lingpy(list_words(forms, False), partial)
    detect([Word("A", ("a",)), Word("B", ("a",))])  # loads the weights and the sound classes
    start = time.process_time()
    detection = detect(words)
    seconds = time.process_time() - start
    ours = score_sets(detection.words, judgements, detection.labels)
    return ours, score_sets(words, judgements, labels), seconds, their_seconds
