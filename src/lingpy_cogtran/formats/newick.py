"""Read and write trees in the Newick format."""

import unicodedata
from pathlib import Path

import newick

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.text import read_text
from lingpy_cogtran.tree import Tree


def read_newick(path: str | Path) -> Tree:
    if not Path(path).is_file():
        raise InputError(f"There is no file {path}: give --tree a Newick file, or the word infer.")
    text = unicodedata.normalize("NFC", read_text(Path(path)))
    return parse_newick(text, str(path))


def parse_newick(text: str, where: str) -> Tree:
    """The tree with its labels as written, so a node's name may be empty. Branch lengths are dropped."""
    try:
        trees = newick.loads(text.strip(), strip_comments=True)
    except ValueError as error:
        raise InputError(f"{where} is not a Newick tree ({error}): write it as ((A,B)AB,C)Root;") from None
    if len(trees) != 1 or not trees[0].descendants:
        raise InputError(f"{where} must hold one Newick tree, such as ((A,B)AB,C)Root;")
    return from_node(trees[0])


def from_node(node: newick.Node) -> Tree:
    """A tree of the `newick` library, which is what pycldf gives."""
    return Tree((node.unquoted_name or "").strip(), tuple(map(from_node, node.descendants)))


def spell_newick(tree: Tree) -> str:
    return newick.dumps(_to_node(tree))


def _to_node(tree: Tree) -> newick.Node:
    comment = None if tree.support is None else f"&support={tree.support:.2f}"
    node = newick.Node(tree.name, comment=comment, auto_quote=True)
    for child in tree.children:
        node.add_descendant(_to_node(child))
    return node
