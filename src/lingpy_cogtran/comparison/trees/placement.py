"""Find the node of a tree that a proto-language stands for."""

from dataclasses import replace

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
