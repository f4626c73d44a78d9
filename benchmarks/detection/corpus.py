"""The wordlists that the detector learns from, and samples of them in many sizes."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.detection.alterations import add_compounds, add_strangers, age
from benchmarks.detection.scores import Judgements, get_judgements
from benchmarks.suites import read_rows
from lingpy_cogtran.formats.load import read_dataset

# By family: folders of cldf/ that are marked PRETRAIN, each with the coding to read after a colon.
# Left out are those with a single set for nearly every concept, and those that are only half judged.
CORPUS = {
    "Ainu": "leeainu",
    "Arawakan": "chaconarawakan chaconbaniwa chaconnorthwestarawakan",
    "Austroasiatic": "dunnaslian sidwellvietic",
    "Austronesian": "abvdoutliers blustaustronesian walworthpolynesian",
    "Chibchan": "constenlachibchan",
    "Dravidian": "dravlex",
    "Hmong-Mien": "starostinhmongmien",
    "Huon": "mcelhanonhuon",
    "Mixtecan": "mixtecansubgrouping",
    "Pama-Nyungan": "pamanyungan",
    "Panoan": "oliveiraprotopanoan blumpanotacana:Partial_Cognacy",
    "Quechuan": "crossandean crossandean:Partial_Cognacy",
    "Tungusic": "oskolskayatungusic",
    "Tupian": "galuciotupi gerarditupi",
    "Turkic": "cals savelyevturkic",
    "Uralic": "syrjaenenuralic zhivlovobugrian",
}
DICTIONARIES = {"pamanyungan"}  # in dictionaries/, whose README marks it for pretraining
WELL_ATTESTED = 0.4  # of the words that the fullest language has
TINY_DRAWS = 15  # they have few pairs each
LANGUAGES_A_DRAW = 60  # a larger dataset is sampled more often


def read_corpus(shared: Path) -> Iterator[tuple[str, str, Judgements]]:
    """The family, the name and the judgements of each dataset."""
    allowed = {row["DATASET"] for row in read_rows(shared / "cldf" / "INDEX.tsv") if row["PRETRAIN"] == "yes"}
    for family, names in CORPUS.items():
        for name in names.split():
            folder, _, coding = name.partition(":")
            assert folder in allowed | DICTIONARIES, f"{folder} is not marked for pretraining"
            path = f"dictionaries/{folder}.tsv" if folder in DICTIONARIES else f"cldf/{folder}"
            yield family, name, get_judgements(read_dataset(shared / path, coding=coding or None))


def draw_for_training(judgements: Judgements, rng: random.Random) -> Iterator[Judgements]:
    """Large and tiny wordlists, then aged ones, and one with made-up compounds."""

    def draw(languages: tuple[int, int], concepts: tuple[int, int], distant: bool = False) -> Judgements:
        part = sample(judgements, rng, rng.randint(*languages), rng.randint(*concepts), distant)
        return add_strangers(part, rng) if rng.random() < 0.5 else part

    for _ in range(max(1, len({word.language for word in judgements}) // LANGUAGES_A_DRAW)):
        yield draw((14, 50), (70, 130))
        yield draw((6, 20), (100, 250), distant=True)
        yield draw((2, 6), (80, 300))
        yield draw((3, 12), (2, 30))
        few = sample(judgements, rng, 12, 100)
        for _ in range(TINY_DRAWS):
            yield sample(few, rng, rng.randint(2, 7), rng.randint(1, 10))
        if next(iter(judgements)).morpheme is None:
            yield age(draw((12, 40), (80, 130)), rng)
            yield age(draw((4, 20), (100, 220), distant=True), rng)
            yield add_compounds(draw((4, 12), (80, 120)), rng)


def draw_for_validation(judgements: Judgements, rng: random.Random) -> dict[str, Judgements]:
    return {
        "30 languages": sample(judgements, rng, 30, 150),
        "8 distant ones": sample(judgements, rng, 8, 210, distant=True),
        "5, and 25 concepts": sample(judgements, rng, 5, 25),
    }


def sample(
    judgements: Judgements, rng: random.Random, languages: int, concepts: int, distant: bool = False
) -> Judgements:
    """So many languages and concepts at most. With `distant`, languages that share few sets."""
    sizes = Counter(word.language for word in judgements)
    attested = sorted(name for name, size in sizes.items() if size >= WELL_ATTESTED * max(sizes.values()))
    rng.shuffle(attested)
    chosen = set(_choose_distant(judgements, attested, languages) if distant else attested[:languages])
    meanings = sorted({word.concept for word in judgements if word.language in chosen})
    kept = set(rng.sample(meanings, min(concepts, len(meanings))))
    return {w: cogid for w, cogid in judgements.items() if w.language in chosen and w.concept in kept}


def _choose_distant(judgements: Judgements, languages: list[str], count: int) -> list[str]:
    sets = defaultdict(set)
    for word, cogid in judgements.items():
        sets[word.language].add(cogid)
    chosen = languages[:1]

    def get_overlap(language: str) -> float:
        own = sets[language]
        return max(len(own & sets[other]) / min(len(own), len(sets[other])) for other in chosen)

    while len(chosen) < min(count, max(2, len(languages) // 2)):
        chosen.append(min((language for language in languages if language not in chosen), key=get_overlap))
    return chosen
