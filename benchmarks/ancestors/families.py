"""The families of the benchmark, each with its tree and with the proto-forms that are hidden."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lingpy_cogtran.cognates import BOUNDARY, Family, Sounds
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.formats.newick import parse_newick
from lingpy_cogtran.selection import Selection, select
from lingpy_cogtran.selection.words import keep_languages
from lingpy_cogtran.simulation.families import draw_lexicon, simulate_history
from lingpy_cogtran.tree import Tree

SIX = {
    name: f"benchmarks/reconstruction/{name}/cognates.tsv"
    for name in ["Bai", "Burmish", "Karen", "Lalo", "Purus", "Romance"]
}
ARAWAN = "Arawan"
# Old languages stand in for the ancestors of their relatives.
OLD_LANGUAGES = {
    "Latin": "Italian Spanish French Portuguese Romanian Catalan",
    "Old Church Slavonic": "Russian Polish Czech Bulgarian Slovene Ukrainian Slovak Macedonian",
    "Old Icelandic": "Icelandic Faroese Swedish Danish Elfdalian",
}
MICRONESIAN = "chuukese gilbertese kosraean marshallese mokilese pohnpeian woleaian puluwatese"
OCEANIC_LANGUAGES, OCEANIC_SETS = 30, 900
SIMULATIONS, SIMULATED_WORDS = 10, 250
FEW_ANSWERS = 25  # a node with fewer is not scored


@dataclass(frozen=True)
class Case:
    name: str
    family: Family  # with the proto-forms
    tree: Tree

    def get_answers(self, node: str) -> dict[str, list[Sounds]]:
        """The node's forms by set. In a tree with subgroups, only sets with words in two of its branches."""
        branches = [set(child.leaves) for child in self.tree.subtrees[node].children]
        needed = 2 if len(self.tree.nodes) > 1 else 1
        return {
            s.id: [drop_boundaries(word.sounds) for word in s.words if word.language == node]
            for s in self.family.sets
            if node in s.reflexes and sum(not leaves.isdisjoint(s.reflexes) for leaves in branches) >= needed
        }

    @property
    def nodes(self) -> list[str]:
        return [node for node in self.tree.nodes if len(self.get_answers(node)) >= FEW_ANSWERS]

    def hide(self, node: str, given: int) -> tuple[Family, dict[str, list[Sounds]]]:
        """The family with no proto-form but `given` random ones of the node, and the answers to the rest."""
        answers = self.get_answers(node)
        kept = set(random.Random(0).sample(sorted(answers), min(given, len(answers) // 2)))
        nodes = set(self.tree.nodes)
        sets = (s.without(nodes - {node} if s.id in kept else nodes) for s in self.family.sets)
        family = replace(self.family, sets=tuple(sets))
        return family, {cogid: forms for cogid, forms in answers.items() if cogid not in kept}


def drop_boundaries(sounds: Sounds) -> Sounds:
    return tuple(sound for sound in sounds if sound != BOUNDARY)


def _from_selection(name: str, selection: Selection) -> Case:
    return Case(name, selection.whole, selection.tree)


def _read_flat(name: str, path: Path, proto: str | None = None, languages: Sequence[str] = ()) -> Case:
    return _from_selection(name, select(read_dataset(path), proto, languages, tree="none"))


def iter_six(shared: Path) -> Iterator[Case]:
    for name, file in SIX.items():
        with (shared / file).open(encoding="utf-8") as lines:
            proto = next(lines).rstrip().split("\t")[-1]
        yield _read_flat(name, shared / file, proto)


def iter_siouan(shared: Path) -> Iterator[Case]:
    folder = shared / "dictionaries"
    yield _from_selection("Siouan", select(read_dataset(folder / "siouan.tsv"), tree=folder / "siouan.nwk"))


def iter_development(shared: Path) -> Iterator[Case]:
    """Families that the shipped weights have not seen."""
    kahd = read_dataset(shared / "cldf/kahd")
    arawan = [
        id for id, language in kahd.languages.items() if language.family == ARAWAN and not language.proto
    ]
    yield _from_selection(ARAWAN, select(kahd, "ProtoArawan", arawan))
    yield _read_flat("Aztecan", shared / "cldf/davletshinaztecan")
    yield _read_flat("Chinese", shared / "benchmarks/wikihan/dev.tsv", "MiddleChinese")
    iecor = read_dataset(shared / "cldf/iecor")
    for old, relatives in OLD_LANGUAGES.items():
        yield _from_selection(old, select(iecor, old, relatives.split(), tree="none"))


def iter_pretrained(shared: Path) -> Iterator[Case]:
    """Families that the shipped weights have seen, proto-forms and all, so that their scores flatter."""
    yield _read_flat("Polynesian", shared / "cldf/walworthpolynesian")
    yield _read_flat("Panoan", shared / "cldf/oliveiraprotopanoan")
    yield _read_flat("Takanan", shared / "cldf/girardprototakanan")
    yield _read_flat("Micronesian", shared / "cldf/mcd", "protomicronesian", MICRONESIAN.split())
    folder = shared / "dictionaries"
    oceanic = select(read_dataset(folder / "oceanic.tsv"), tree=folder / "oceanic.nwk")
    leaves = set(oceanic.tree.leaves)
    words = Counter(language for s in oceanic.whole.sets for language in s.reflexes if language in leaves)
    tree = oceanic.tree.restrict({oceanic.node, *(name for name, _ in words.most_common(OCEANIC_LANGUAGES))})
    assert tree
    family = keep_languages(oceanic.whole, tree.subtrees)
    yield Case(
        "Oceanic", replace(family, sets=tuple(random.Random(0).sample(family.sets, OCEANIC_SETS))), tree
    )


def iter_simulated(shared: Path) -> Iterator[Case]:
    """The truth is known at every node."""
    for seed in range(SIMULATIONS):
        rng = random.Random(seed)
        history = simulate_history(draw_lexicon(SIMULATED_WORDS, rng), rng.choice([4, 6, 8, 12]), rng)
        tree = parse_newick(history.newick, "the simulated tree")
        sets = []
        for cognates in keep_languages(history.family, tree.leaves).sets:
            forms = cognates.from_sounds(
                cognates.id, {node: history.forms[node][cognates.id] for node in tree.nodes}
            )
            sets.append(replace(cognates, words=cognates.words + forms.words))
        yield Case(f"Seed {seed}", Family(tuple(sets)), tree)


GROUPS: dict[str, Callable[[Path], Iterator[Case]]] = {
    "six": iter_six,
    "siouan": iter_siouan,
    "development": iter_development,
    "pretrained": iter_pretrained,
    "simulated": iter_simulated,
}
