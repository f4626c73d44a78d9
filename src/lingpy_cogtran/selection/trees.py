"""Choose the tree of a selection, and the node that is aimed at."""

from dataclasses import replace
from itertools import count
from pathlib import Path

from lingpy_cogtran.comparison.trees.inference import DOUBTFUL, infer_tree
from lingpy_cogtran.comparison.trees.nesting import nest
from lingpy_cogtran.comparison.trees.placement import name_nodes_like
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.newick import read_newick
from lingpy_cogtran.formats.table import fold
from lingpy_cogtran.selection.given_tree import fit_given_tree, fit_own_tree
from lingpy_cogtran.selection.names import find_language
from lingpy_cogtran.selection.request import Request
from lingpy_cogtran.tree import Tree

INFER, NONE = "infer", "none"


def choose_tree(request: Request, source: str | Path | Tree | None) -> tuple[Tree, str]:
    """The tree, with a name for every node, and the name of the node that is aimed at."""
    if source is None or source == NONE:
        own = fit_own_tree(request) if source is None and request.one_proto else None
        tree = _place_proto_languages(request, own) if own else _make_plain_tree(request)
    elif source == INFER:
        tree = _place_proto_languages(request, _infer(request))
    else:
        given = source if isinstance(source, Tree) else read_newick(source)
        tree = _place_proto_languages(request, fit_given_tree(request, given))
    tree = _name_nodes(request, tree)

    node = request.proto or tree.name
    if node not in tree.nodes:
        node = next((name for name in tree.nodes if fold(name) == fold(node)), node)
    if node not in tree.nodes:
        raise InputError(f"The tree has no node {node!r}: choose from {request.name(tree.nodes)}.")
    if left_out := [id for id in request.marked if id not in tree.subtrees]:
        request.notes.append(f"Proto-languages left out: {request.name(left_out)}.")
    if node in request.dataset.languages and not request.proto_is_new:
        reason = ", the one that is marked as such" if [node] == request.marked and not request.proto else ""
        request.notes.append(f"The proto-language is {request.name([node])}{reason}.")
    if outgroup := sorted(set(tree.leaves) - set(tree.subtrees[node].leaves)):
        request.notes.append(f"The outgroup of {node}: {request.name(outgroup)}.")
    return tree, node


def _make_plain_tree(request: Request) -> Tree:
    """With no tree to go by: one node for the ancestor, a named subgroup, or each proto-language."""
    if request.proto and request.proto_is_new:
        if not request.wanted:
            find_language(request.dataset, request.proto)  # raises the error that lists the languages
        return _make_subgroup(request, request.proto)
    if set(request.daughters) <= set(request.marked) and not request.wanted:
        how = "the others serve as the daughters" if request.ancestor else "they are compared with each other"
        request.notes.append(f"The dataset has only proto-languages, so {how}.")
    elif len(request.marked) > 1 and request.one_proto and not request.wanted:
        nested = nest(request.dataset.family, request.marked, request.daughters)
        if not request.proto or request.proto in nested.nodes:
            _note_places(request, nested, nested.nodes)
            return nested
    return Tree.flat(request.ancestor or "", request.daughters)


def _make_subgroup(request: Request, name: str) -> Tree:
    request.notes.append(f"{name} is taken as the last common ancestor of the languages of --languages.")
    subgroup = Tree.flat(name, sorted(request.wanted))
    rest = sorted(request.usable.difference(request.wanted, request.marked, [name]))
    if not rest:
        return subgroup
    root = request.ancestor if request.ancestor not in request.wanted else None
    return Tree(root or "", (subgroup, *map(Tree, rest)))


def _infer(request: Request) -> Tree:
    if request.proto_is_new and request.wanted:
        raise InputError(
            "--tree infer does not go with a new subgroup of --languages: leave one of them out."
        )
    tree = infer_tree(request.dataset.family, request.daughters)
    supports = [node.support or 0 for node in tree.walk() if node.children and node is not tree]
    doubtful = sum(support < DOUBTFUL for support in supports)
    request.notes.append(
        f"The tree was inferred from the distances between the languages. Of its {len(supports):,} "
        f"subgroups, {doubtful:,} came out in less than {DOUBTFUL:.0%} of resampled datasets. Its first "
        f"split came out in {tree.support or 0:.0%}, but the root is more doubtful than that: it presumes "
        "that all branches changed at one pace, so one that changed fast, or borrowed much, splits off early."
    )
    return tree


def _place_proto_languages(request: Request, tree: Tree) -> Tree:
    """Give nameless nodes to the proto-languages that the tree lacks. The root goes to the only one."""
    lacking = [id for id in request.marked if id not in tree.subtrees]
    if lacking and len(request.marked) > 1 and request.one_proto and "" in tree.nodes:
        ancestors = [id for id in request.marked if id not in tree.leaves]
        tree = name_nodes_like(tree, nest(request.dataset.family, ancestors, tree.leaves))
        _note_places(request, tree, [id for id in tree.nodes if id in lacking])
    for name in (request.proto, request.ancestor):
        if name and not tree.name and fold(name) not in map(fold, tree.subtrees):
            return replace(tree, name=name)
    return tree


def _note_places(request: Request, tree: Tree, placed: list[str]) -> None:
    if places := [f"{id} over {request.name(tree.subtrees[id].leaves, 6)}" for id in placed if id]:
        request.notes.append(
            f"Proto-languages were placed by their sounds and their sets: {'; '.join(places)}. "
            "If that is wrong, correct tree.nwk and give it as --tree."
        )


def _name_nodes(request: Request, tree: Tree) -> Tree:
    """Call a nameless root `Proto`, and other nameless nodes after their first and last leaves."""
    taken = {name.casefold() for name in [*request.dataset.languages, *tree.subtrees]}

    def name(node: Tree) -> Tree:
        chosen = node.name
        if not chosen:
            stem = "Proto" if node is tree else f"Proto-{node.leaves[0]}-{node.leaves[-1]}"
            options = (f"{stem}{number}" if number > 1 else stem for number in count(1))
            chosen = next(option for option in options if option.casefold() not in taken)
            taken.add(chosen.casefold())
        return replace(node, name=chosen, children=tuple(map(name, node.children)))

    return name(tree)
