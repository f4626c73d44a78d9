"""LingPy's detection: LexStat (List 2012) and Partial (List, Lopez and Bapteste 2016), both with Infomap."""

import hashlib
import io
import json
import random
import time
from collections.abc import Sequence
from contextlib import redirect_stderr
from pathlib import Path

from lingpy_cogtran.cognates import BOUNDARY, Word
from lingpy_cogtran.quiet import lingpy, silenced

THRESHOLD = 0.55  # for LexStat with Infomap, in List, Greenhill and Gray (2017)
RUNS = 1000  # LingPy's default
STORE = Path(__file__).parents[1] / "results" / "detection"


def run_lingpy(words: Sequence[Word], partial: bool) -> tuple[list[int], float]:
    """The set of each word, or of each morpheme, and the CPU seconds. A run takes minutes, so it is kept."""
    rows = [[word.language, word.concept, list(word.sounds)] for word in words]
    key = hashlib.sha256(repr((rows, partial, THRESHOLD, RUNS)).encode()).hexdigest()[:12]
    path = STORE / f"lingpy-{key}.json"
    if not path.exists():
        start = time.process_time()
        labels = _cluster(rows, partial)
        STORE.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([labels, time.process_time() - start]))
    labels, seconds = json.loads(path.read_text())
    return labels, seconds


def _cluster(rows: list[list], partial: bool) -> list[int]:
    from lingpy.compare.partial import Partial

    table: dict[int, list] = {0: ["doculect", "concept", "tokens"]}
    for number, (language, concept, sounds) in enumerate(rows, 1):
        table[number] = [language, concept, [sound for sound in sounds if partial or sound != BOUNDARY]]
    settings = {"method": "lexstat", "threshold": THRESHOLD, "cluster_method": "infomap", "ref": "found"}
    random.seed(0)
    with silenced(), redirect_stderr(io.StringIO()):
        if partial:
            wordlist = Partial(table)
            wordlist.get_partial_scorer(runs=RUNS)
            wordlist.partial_cluster(split_on_tones=False, **settings)
            return [label for number in range(len(rows)) for label in wordlist[number + 1, "found"]]
        wordlist = lingpy.LexStat(table)
        wordlist.get_scorer(runs=RUNS)
        wordlist.cluster(**settings)
        return [wordlist[number + 1, "found"] for number in range(len(rows))]
