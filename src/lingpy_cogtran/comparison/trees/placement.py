"""Find the place in a tree of a language or a proto-language that it lacks."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from lingpy_cogtran.cognates import Family
from lingpy_cogtran.comparison.trees.distances import Distances
from lingpy_cogtran.tree import Tree

COVERED = 0.5  # the share of a proto-language's sets that must reach a node, for it to stand there


def place_ancestors(tree: Tree, family: Family, ancestors: Sequence[str], first: Sequence[str] = ()) -> Tree:
    """Name nameless nodes for the proto-languages whose forms are in the sets that reach them.

    Those of `first` choose before the others. A proto-language that fits no free node stays out.
    """
    numbered, names = _number_nodes(tree)
    free = [node for node in numbered.nodes if not names[node]]
    sets = [set(cognates.reflexes) for cognates in family.sets]
    leaves = set(tree.leaves)
    reached = [numbered.find_nodes(languages & leaves) for languages in sets]
    candidates = [*first, *ancestors]
    reaches = np.array([[node in nodes for nodes in reached] for node in free], float).reshape(-1, len(sets))
    has_form = np.array([[name in s for s in sets] for name in candidates], float) * list(map(bool, reached))
    both, forms = has_form @ reaches.T, has_form.sum(1, keepdims=True)
    fit = np.where(
        both > COVERED * forms, both / (forms + reaches.sum(1) + 1), 0
    )  # half of Dice's coefficient
    fit[: len(first)] += fit[: len(first)] > 0
    while fit.any():
        ancestor, node = np.unravel_index(fit.argmax(), fit.shape)
        names[free[node]] = candidates[ancestor]
        fit[ancestor], fit[:, node] = 0, 0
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
