"""State a change that a subgroup shares once, on its branch."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from lingpy_cogtran.comparison.laws.cascade import Cascade, Lexicon, make_alphabet
from lingpy_cogtran.comparison.laws.phonology import Pairs, Phonology
from lingpy_cogtran.phonology.laws import SoundLaw
from lingpy_cogtran.phonology.laws.terms import Change
from lingpy_cogtran.tree import Tree

# The error that a daughter may gain when its own law gives way to the subgroup's: about one sound.
TOLERANCE = 1.5
ROUNDING = 0.01


def share_laws(own: Mapping[str, Sequence[SoundLaw]], pairs: Pairs, tree: Tree) -> Phonology:
    """Move changes from the daughters' own laws up the tree, as far as the words allow.

    A change moves to a node if it is found under at least two of its children, and the words under each
    child are still derived as well when it comes before their own laws.
    """
    family = _Family(own, pairs)
    branches: dict[str, list[SoundLaw]] = {}
    for node in tree.walk():
        if not node.children:
            branches[node.name] = family.own[node.name]
            continue
        shared = branches[node.name] = []
        while law := next((law for law in family.iter_candidates(node) if family.share(law, node)), None):
            shared.append(law)
    lineages = {daughter: tree.lineages[daughter] for daughter in own}

    def measure(node: Tree) -> float:
        laws = {leaf: [law for branch in lineages[leaf] for law in branches[branch]] for leaf in node.leaves}
        return sum(family.measure(leaf, laws[leaf]) for leaf in node.leaves)

    for node in reversed(list(tree.walk())):  # drop the laws that the shared ones have left idle
        error = measure(node)
        for place in reversed(range(len(branches[node.name]))):
            law = branches[node.name].pop(place)
            if measure(node) > error + ROUNDING:
                branches[node.name].insert(place, law)
    return Phonology(branches, lineages)


class _Family:
    """For each daughter the laws that it has inherited from the nodes above, and those still its own."""

    def __init__(self, own: Mapping[str, Sequence[SoundLaw]], pairs: Pairs) -> None:
        self.own = {daughter: list(laws) for daughter, laws in own.items()}
        self.inherited: dict[str, list[SoundLaw]] = {daughter: [] for daughter in own}
        every_pair = [pair for daughter in own for pair in pairs[daughter].values()]
        alphabet = make_alphabet(every_pair, [law for laws in own.values() for law in laws])
        self.lexicons = {daughter: Lexicon(list(pairs[daughter].values()), alphabet) for daughter in own}
        self.errors = {daughter: self.measure(daughter, laws) for daughter, laws in self.own.items()}

    def measure(self, daughter: str, laws: Sequence[SoundLaw]) -> float:
        return float(Cascade.from_laws(self.lexicons[daughter], laws).errors.sum())

    def iter_candidates(self, node: Tree) -> Iterator[SoundLaw]:
        """The daughters' laws cut to the changes that several children have, and then each change alone."""
        children: Counter[Change] = Counter()
        for child in node.children:
            children.update(
                {change for leaf in child.leaves for law in self.own[leaf] for change in law.changes}
            )
        candidates: Counter[SoundLaw] = Counter()
        for law in (law for leaf in node.leaves for law in self.own[leaf]):
            changes = tuple(change for change in law.changes if children[change] > 1)
            for some in dict.fromkeys([changes, *zip(changes)]) if changes else ():
                candidates[replace(law, changes=some)] += len(some)
        return (law for law, _ in candidates.most_common())

    def share(self, law: SoundLaw, node: Tree) -> bool:
        """Give the law to the node, if every child bears it."""
        outcomes, losers = {}, 0
        for child in node.children:
            excess, shortened = 0.0, 0
            for leaf in child.leaves:
                outcomes[leaf] = error, rest = self._give_way(leaf, law)
                if error > self.errors[leaf] + TOLERANCE:
                    return False
                excess += error - self.errors[leaf]
                shortened += rest != self.own[leaf]
            if excess > TOLERANCE * shortened / len(child.leaves) + ROUNDING:
                return False
            losers += shortened > 0
        if losers < 2:
            return False
        for leaf, (error, rest) in outcomes.items():
            self.errors[leaf], self.own[leaf] = error, rest
            self.inherited[leaf].append(law)
        return True

    def _give_way(self, daughter: str, shared: SoundLaw) -> tuple[float, list[SoundLaw]]:
        """A daughter's error with the shared law, and its own laws without the changes that are now idle."""
        before, laws = [*self.inherited[daughter], shared], self.own[daughter]
        error = self.measure(daughter, [*before, *laws])
        for place in reversed(range(len(laws))):
            law = laws[place]
            changes = tuple(change for change in law.changes if change not in shared.changes)
            if changes != law.changes:
                rest = [*laws[:place], *[replace(law, changes=changes)] * bool(changes), *laws[place + 1 :]]
                if (new_error := self.measure(daughter, [*before, *rest])) <= error + TOLERANCE:
                    error, laws = new_error, rest
        return error, laws
