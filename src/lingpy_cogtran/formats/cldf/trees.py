"""The family tree in a CLDF TreeTable."""

import warnings
from collections.abc import Mapping
from dataclasses import replace

import pycldf
from pycldf.trees import TreeTable

from lingpy_cogtran.formats.newick import from_node
from lingpy_cogtran.formats.table import Table
from lingpy_cogtran.tree import Tree

OUR_TREE = "cogtran-tree"  # the ID of the tree that a run used
SAME_AS = "Computed_Label_Of"  # in the row of a label that stands for an ID that Newick would have to quote


def read_tree(cldf: pycldf.Dataset, languages: Table | None) -> tuple[Tree | None, list[str]]:
    """The tree that an earlier run used, or else the first summary tree, or the first; and notes on it."""
    if "TreeTable" not in cldf:
        return None, []
    try:
        with warnings.catch_warnings(action="ignore"):
            trees = list(TreeTable(cldf))
            if not trees:
                return None, []
            tree = min(trees, key=lambda tree: (tree.id != OUR_TREE, tree.tree_type != "summary"))
            if tree.file.scheme not in ("file", "data"):
                return None, [f"The tree {tree.id} is at a URL, and nothing is downloaded: use --tree."]
            labels = zip(languages.get("ID"), languages.get(SAME_AS), strict=True) if languages else ()
            return relabel(from_node(tree.newick(strip_comments=True)), dict(labels)), []
    except Exception as error:  # pycldf passes on whatever its parsers raise, and the words need no tree
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:120]
        return None, [f"Warning: the dataset's tree cannot be read ({cause}). Give one with --tree."]


def relabel(tree: Tree, labels: Mapping[str, str]) -> Tree:
    children = tuple(relabel(child, labels) for child in tree.children)
    return replace(tree, name=labels.get(tree.name) or tree.name, children=children)
