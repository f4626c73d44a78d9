"""Infer a rooted tree by average linkage (UPGMA), with the bootstrap to tell how sure each node is."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
lazy from scipy.cluster.hierarchy import linkage

from lingpy_cogtran.cognates import Family
from lingpy_cogtran.comparison.trees.distances import Distances
from lingpy_cogtran.tree import Tree

RESAMPLES = 50
UNSUPPORTED = 0.5  # a subgroup with less support is dissolved
DOUBTFUL = 0.8

Clade = frozenset[int]


def infer_tree(family: Family, languages: Sequence[str]) -> Tree:
    """A tree with nameless nodes. The support of the root is that of its split into branches."""
    if len(languages) < 3:
        return Tree("", tuple(map(Tree, languages)), 1.0)
    distances, rng = Distances(family, languages), np.random.default_rng(0)
    resampled = [_cluster(distances.measure(rng.poisson(1, distances.units))) for _ in range(RESAMPLES)]
    counts = Counter(clade for splits in resampled for clade in splits)

    splits = _cluster(distances.measure())
    everything = frozenset(range(len(languages)))
    branches = {frozenset([i]): [Tree(language)] for i, language in enumerate(languages)}
    for clade, halves in splits.items():
        children = sorted((tree for half in halves for tree in branches[half]), key=lambda t: t.leaves[0])
        support = counts[clade] / RESAMPLES
        if clade == everything:
            support = sum(other[everything] == halves for other in resampled) / RESAMPLES
        kept = support >= UNSUPPORTED or clade == everything
        branches[clade] = [Tree("", tuple(children), support)] if kept else children
    return branches[everything][0]


def _cluster(distances: np.ndarray) -> dict[Clade, set[Clade]]:
    """Each clade with its two halves, the lower clades first."""
    clades = [frozenset([i]) for i in range(len(distances))]
    splits = {}
    for first, second, _, _ in linkage(distances[np.triu_indices(len(distances), 1)], "average"):
        halves = clades[int(first)], clades[int(second)]
        clades.append(halves[0] | halves[1])
        splits[clades[-1]] = set(halves)
    return splits
