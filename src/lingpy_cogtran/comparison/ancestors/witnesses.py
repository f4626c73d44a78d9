"""Which words bear on a node, and how much each weighs.

Think of the tree as a network of wires, with a current that flows from the node to the attested words. A word
weighs as much as the current that it draws, so twenty dialects at the end of one branch share what a single
outlier has to itself. These are the weights of least squares on a tree (Felsenstein 1985).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lingpy_cogtran.cognates import CognateSet, Sounds
from lingpy_cogtran.tree import Tree

# The length of a branch to a leaf is 1. Those between nodes, and from a node to its given form, are shorter.
INNER_BRANCH = 0.5
GIVEN_FORM = 0.3
PANEL = 16
HEAVIEST = 1.6  # the seats on the panel that the heaviest witness would deserve, though it has one


class Witness(NamedTuple):
    language: str
    sounds: Sounds
    weight: float  # those of a set sum to 1
    branch: str  # the child of the node that it descends from; empty for the outgroup
    irregular: tuple[int, ...] = ()  # as in `Word`


def weigh_witnesses(
    sets: Sequence[CognateSet], tree: Tree, node: str, most: int | None = None
) -> list[list[Witness]]:
    """The words of each set but the node's own, in the tree's order. A set keeps `most` words at most."""
    names = list(tree.subtrees)
    index = {name: i for i, name in enumerate(names)}
    attested = np.zeros((len(names), len(sets)), bool)
    for k, cognates in enumerate(sets):
        attested[[index[name] for name in cognates.reflexes if name in index and name != node], k] = True
    weights = _find_currents(attested, tree, node)
    if most and attested.sum(0).max(initial=0) > most:
        attested = np.array([choose_evenly(column, most) for column in weights.T]).T
        weights = _find_currents(attested, tree, node)
    branches = {name: child.name for child in tree.subtrees[node].children for name in child.subtrees}
    return [
        [
            Witness(names[i], cognates.reflexes[names[i]].sounds, column.item(i), branches.get(names[i], ""))
            for i in column.nonzero()[0].tolist()
        ]
        for cognates, column in zip(sets, weights.T, strict=True)
    ]


def choose_panel(words: Sequence[Witness]) -> list[int]:
    """The places of some witnesses that may each count alike, as they do for the network.

    Where one weighs much, only a few others stand beside it. A branch does not show one word twice.
    """
    weights = np.array([word.weight for word in words])
    size = min(PANEL, round(HEAVIEST / weights.max()))
    chosen = np.flatnonzero(choose_evenly(weights, max(size, 2))).tolist()
    return list({(words[i].branch, words[i].sounds): i for i in chosen}.values())


def choose_evenly(weights: np.ndarray, most: int) -> np.ndarray:
    """Mark `most` of the items that have a weight: the heavy ones, and others spread evenly over the list."""
    if np.count_nonzero(weights) <= most:
        return weights > 0
    chances = weights * most / weights.sum()
    while chances.max() > 1:
        light = chances < 1
        chances = np.where(light, chances * (most - (~light).sum()) / chances[light].sum(), 1)
    return np.diff(np.floor(chances.cumsum() + 0.5), prepend=0) > 0


def _find_currents(attested: np.ndarray, tree: Tree, node: str) -> np.ndarray:
    """`attested` and the result are languages x sets, with the languages in the order of `tree.subtrees`."""
    index = {name: i for i, name in enumerate(tree.subtrees)}
    upward = tree.lineages[node][::-1]
    toward_node = dict(zip(upward[1:], upward, strict=False))
    toward_node |= {name: parent for name, parent in tree.parents.items() if name not in upward}
    branches = [
        (index[far], index[near], bool(tree.subtrees[far].children)) for far, near in toward_node.items()
    ]

    is_node = np.array([bool(subtree.children) for subtree in tree.subtrees.values()])
    own = attested / np.where(is_node, GIVEN_FORM, 1)[:, None]
    beyond = own.copy()  # the conductance from each place outward
    through = np.zeros_like(own)  # the same, with the branch that leads to it
    for far, near, inner in reversed(branches):
        through[far] = beyond[far] / (1 + INNER_BRANCH * inner * beyond[far])
        beyond[near] += through[far]
    beyond[beyond == 0] = 1
    currents = np.ones_like(own)
    for far, near, _ in branches:
        currents[far] = currents[near] * through[far] / beyond[near]
    return currents * own / beyond
