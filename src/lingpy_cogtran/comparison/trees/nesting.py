"""Find which languages descend from which of a dataset's proto-languages.

Where the nodes of a tree have words too, the shortest network that joins them all is that tree (Chow and Liu
1968). A language is near a proto-language if their sounds are alike, and if it is cited in its sets.
"""

from collections.abc import Sequence

import numpy as np

from lingpy_cogtran.cognates import Family
from lingpy_cogtran.comparison.trees.distances import Distances
from lingpy_cogtran.tree import Tree

FEW_FORMS = 0.25  # relative to the best attested proto-language; those with fewer were often misplaced
CITED = 0.3  # how often a descendant is cited at least, relative to the language that is cited most
CITATION_WEIGHT = 0.3  # beside the distance in sounds
PRIOR_SETS = 5


def nest(family: Family, ancestors: Sequence[str], daughters: Sequence[str]) -> Tree:
    """A tree whose nodes are the ancestors that could be placed. Its root may be nameless."""
    forms = {name: sum(name in s.reflexes for s in family.sets) for name in ancestors}
    enough = max(1, FEW_FORMS * max(forms.values()))
    ancestors = [name for name in ancestors if forms[name] >= enough]
    if not ancestors:
        return Tree.flat("", daughters)
    names, count = [*ancestors, *daughters], len(ancestors)
    has_word = np.array([[name in s.reflexes for s in family.sets] for name in names], float)
    cited = _measure_citation(has_word[:, has_word[:count].any(0)], count)
    in_sounds = Distances(family, names).measure_sounds()[:count]
    distances = in_sounds - CITATION_WEIGHT * np.log(cited)
    nearest = distances[:, count:].argmin(0)

    # The oldest is the one from which the farthest group of daughters is least far.
    groups = [distances[:, count:][:, nearest == i].mean(1) for i in np.unique(nearest)]
    order = [int(np.max(groups, axis=0).argmin())]
    parents = {}
    while waiting := [i for i in range(count) if i not in order]:  # Prim's algorithm
        links = [(parent, child) for parent in order for child in waiting]
        parent, child = min(links, key=lambda link: distances[link] + distances[link[::-1]])
        parents[child] = parent
        order.append(child)

    children = {i: [Tree(daughters[k]) for k in np.flatnonzero(nearest == i).tolist()] for i in order}
    tops: list[Tree] = []
    for i in reversed(order):
        if children[i]:
            node = Tree(names[i], tuple(children[i]))
            leaves = [names.index(leaf) for leaf in node.leaves]
            descends = i in parents and np.median(cited[parents[i], leaves]) >= CITED
            (children[parents[i]] if descends else tops).append(node)
    return tops[0] if len(tops) == 1 else Tree("", tuple(tops))


def _measure_citation(has_word: np.ndarray, ancestors: int) -> np.ndarray:
    """Ancestors x languages: the share of the language's sets that have the ancestor's form, relative to
    the daughter with the highest share. `has_word` is languages x sets, the ancestors first."""
    shared = has_word[:ancestors] @ has_word.T
    shares = (shared + 0.1) / (has_word.sum(1) + PRIOR_SETS)
    return np.minimum(shares / shares[:, ancestors:].max(1, keepdims=True), 1)
