"""Find the place in a tree of a language or a proto-language that it lacks."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from lingpy_cogtran.cognates import Family
from lingpy_cogtran.comparison.trees.distances import Distances
from lingpy_cogtran.tree import Tree

OVERLAP = 0.75  # of a node's leaves with a proto-language's descendants, for the node to be that language


def name_nodes_like(tree: Tree, model: Tree) -> Tree:
    """Give nameless nodes the names of the model's nodes that have about the same leaves."""
    numbered, names = _number_nodes(tree)
    matches = []
    for name in filter(None, set(model.nodes) - set(tree.subtrees)):
        theirs = set(model.subtrees[name].leaves)
        for node in numbered.nodes:
            ours = set(numbered.subtrees[node].leaves)
            matches.append((len(ours & theirs) / len(ours | theirs), name, node))
    for overlap, name, node in sorted(matches, reverse=True):
        if overlap >= OVERLAP and not names[node] and name not in names.values():
            names[node] = name
    return _rename(numbered, names)


def graft(tree: Tree, family: Family, languages: Sequence[str], ancestors: Collection[str]) -> Tree:
    """Add each language above its nearest leaf, at the first node whose branches are as far apart.

    A leaf that is one of the `ancestors` becomes a node, if a language is nearer to it than its sisters are.
    """
    numbered, names = _number_nodes(tree)
    index = {name: i for i, name in enumerate([*tree.leaves, *languages])}
    distances = Distances(family, list(index)).measure()

    def measure(some: Sequence[str], others: Sequence[str]) -> float:
        return distances[np.ix_([index[name] for name in some], [index[name] for name in others])].mean()

    heights = {
        name: np.mean([measure(a.leaves, b.leaves) for a, b in combinations(node.children, 2)] or [0])
        for name, node in numbered.subtrees.items()
    }
    added: dict[str, list[Tree]] = {}
    for language in languages:
        nearest = min(tree.leaves, key=lambda leaf: measure([leaf], [language]))
        distance = measure([nearest], [language])
        above = numbered.lineages[nearest][-2::-1]
        place = next((node for node in above if heights[node] >= distance), numbered.name)
        if nearest in ancestors and distance < heights[above[0]]:
            place = nearest
        added.setdefault(place, []).append(Tree(language))

    def grow(node: Tree) -> Tree:
        return replace(node, children=(*map(grow, node.children), *added.get(node.name, ())))

    return _rename(grow(numbered), names)


def _number_nodes(tree: Tree) -> tuple[Tree, dict[str, str]]:
    """The tree with a unique label for each node, and the name that each label stands for."""
    names: dict[str, str] = {}

    def number(node: Tree) -> Tree:
        if not node.children:
            return node
        label = f"\t{len(names)}"  # no language's ID has a tab
        names[label] = node.name
        return replace(node, name=label, children=tuple(map(number, node.children)))

    return number(tree), names


def _rename(tree: Tree, names: dict[str, str]) -> Tree:
    children = tuple(_rename(child, names) for child in tree.children)
    return replace(tree, name=names.get(tree.name, tree.name), children=children)
