"""Find cognate sets where a dataset has no judgements.

LexStat is described in List (2012), and partial cognate detection in List, Lopez and Bapteste (2016).
"""

import io
import random
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from functools import cache

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.judgements import Coding, Entry, Judgement
from lingpy_cogtran.limits import check_detection
from lingpy_cogtran.phonology.phonetics import UNCLASSED, sound_class, stable_hash
from lingpy_cogtran.quiet import lingpy, silenced

# LexStat learns the correspondences of each pair of languages. That takes enough words, and time per pair.
LEXSTAT_MIN_CONCEPTS = 50
LEXSTAT_MAX_LANGUAGES = 15
LEXSTAT_RUNS = 500
THRESHOLDS = {"lexstat": 0.6, "sca": 0.45}
PARTIAL_SHARE = 0.05  # of the words have a boundary, or more, for partial cognates to be sought

_STAND_INS = "ptkbdgmnŋszfvxhʔlrjwaɑeiouəɛɔyʃʧθ¹²³⁴⁵⁰"


def detect_cognates(entries: list[Entry], sounds: dict[str, Sounds], seed: int = 0) -> Coding:
    """Cluster the words of each concept, or their morphemes where the words have boundaries."""
    from lingpy.compare.partial import Partial

    entries = sorted(
        (e for e in entries if e.concept), key=lambda e: (e.concept, e.language, sounds[e.id], e.id)
    )
    if not entries:
        raise InputError(
            "The forms have neither cognate IDs nor concepts to detect them by: add one of these."
        )
    partial = sum(BOUNDARY in sounds[entry.id] for entry in entries) >= PARTIAL_SHARE * len(entries)
    languages = {id: str(n) for n, id in enumerate(sorted({entry.language for entry in entries}))}
    sizes: Counter[str] = Counter()
    for entry in entries:
        sizes[entry.concept] += 1 + partial * sounds[entry.id].count(BOUNDARY)
    check_detection(sum(size * (size - 1) // 2 for size in sizes.values()))
    learn = len(sizes) >= LEXSTAT_MIN_CONCEPTS and 1 < len(languages) <= LEXSTAT_MAX_LANGUAGES
    method = "lexstat" if learn else "sca"

    # LingPy gets numbers for names, since it sorts names without regard to their case.
    concepts = {id: str(n) for n, id in enumerate(sizes)}
    rows: dict[int, list] = {0: ["doculect", "concept", "tokens"]}
    for number, entry in enumerate(entries, 1):
        rows[number] = [
            languages[entry.language],
            concepts[entry.concept],
            [*map(_stand_in, sounds[entry.id])],
        ]
    with _seeded_and_quiet(seed):
        wordlist = (Partial if partial else lingpy.LexStat)(rows, no_bscorer=not learn)
        if learn:
            wordlist.get_scorer(runs=LEXSTAT_RUNS)
        cluster = wordlist.partial_cluster if partial else wordlist.cluster
        cluster(method=method, threshold=THRESHOLDS[method], cluster_method="upgma", ref="detected")

    name = "LexStat" if learn else "sound-class alignments (SCA)"
    coding = Coding(f"LingPy's detection by {name}", partial=partial, automatic=True)
    cogids: dict[int, str] = {}
    for number, entry in enumerate(entries, 1):
        found = wordlist[number, "detected"]
        for place, label in enumerate(found) if partial else [(None, found)]:
            cogid = cogids.setdefault(label, f"auto-{len(cogids) + 1}")
            coding.judgements.append(Judgement(entry.id, cogid, place))
    coding.notes.append("Warning: no linguist has judged these cognate sets, and some will be wrong.")
    return coding


@contextmanager
def _seeded_and_quiet(seed: int) -> Iterator[None]:
    """LingPy draws from the global generator, and shows a progress bar for each of its steps."""
    state = random.getstate()
    random.seed(seed)
    try:
        with silenced(), redirect_stderr(io.StringIO()):
            yield
    finally:
        random.setstate(state)


@cache
def _stand_in(sound: str) -> str:
    """A sound of the same class that LingPy knows. A sound of no class gets a fixed consonant."""
    if sound == BOUNDARY:
        return sound
    wanted = sound_class(sound)
    known = [lingpy.sequence.sound_classes.token2class(sound, model) for model in ("sca", "art")]
    if known[0] == wanted and UNCLASSED not in known:
        return sound
    consonant = _STAND_INS[stable_hash(sound) % _STAND_INS.index("a")]
    return next((other for other in _STAND_INS if sound_class(other) == wanted), consonant)
