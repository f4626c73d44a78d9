"""Fit a user's or a dataset's tree to the chosen languages, and report what either lacks."""

import re
from collections import Counter
from dataclasses import replace

from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.table import fold
from lingpy_cogtran.selection.names import list_some, match_language
from lingpy_cogtran.selection.request import Request
from lingpy_cogtran.tree import Tree

SUPPORT = re.compile(r"[0-9./]+")  # what phylogenetic programs write in place of a node's name


def fit_given_tree(request: Request, tree: Tree) -> Tree:
    """The tree of --tree. Languages that it lacks are left out."""
    fitted = _fit(request, _use_ids(request.dataset, tree), request.notes)
    if fitted is None:
        raise InputError(
            f"The tree's leaves, {list_some(tree.leaves, 5)}, are not the chosen languages: "
            f"use the IDs or names {request.name(request.daughters)}."
        )
    if lacking := [id for id in request.daughters if id not in fitted.subtrees]:
        request.notes.append(
            f"Warning: languages left out, as the tree lacks them: {request.name(lacking, 60)}."
        )
    return fitted


def fit_own_tree(request: Request) -> Tree | None:
    """The dataset's tree, if it has one that serves. Languages that it lacks are added to its root."""
    dataset = request.dataset
    if dataset.tree is None:
        return None
    if request.proto_is_new and request.wanted:
        return None
    notes = ["The dataset's own tree is used (--tree none ignores it)."]
    try:
        tree = _fit(request, _use_ids(dataset, dataset.tree), notes)
    except InputError as error:
        request.notes.append(f"The dataset's own tree is not used. {error}")
        return None
    if tree and request.ancestor and request.ancestor not in tree.nodes:
        has_room = tree.name not in dataset.languages
        tree = replace(tree, name="") if has_room else None
    if tree is None:
        request.notes.append("The dataset's own tree is not used, as it does not fit the chosen languages.")
        return None
    if lacking := [id for id in request.daughters if id not in tree.subtrees]:
        notes.append(
            "Warning: the tree lacks these languages, so each is taken as a branch of its root: "
            f"{request.name(lacking, 60)}. To place them, correct tree.nwk and give it as --tree."
        )
        tree = replace(tree, children=(*tree.children, *map(Tree, lacking)))
    request.notes.extend(notes)
    return tree


def _use_ids(dataset: Dataset, tree: Tree) -> Tree:
    def rename(node: Tree) -> Tree:
        is_support = node.children and SUPPORT.fullmatch(node.name)
        name = "" if is_support or not node.name else match_language(dataset, node.name) or node.name
        return Tree(name, tuple(map(rename, node.children)))

    renamed = rename(tree)
    counts = Counter(node.name for node in renamed.walk() if node.name)
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise InputError(f"The tree has {list_some(repeated, 5)} more than once: give each name one place.")
    return renamed


def _fit(request: Request, tree: Tree, notes: list[str]) -> Tree | None:
    """The part of the tree above the chosen languages. The ancestor is no leaf."""
    if unknown := [leaf for leaf in tree.leaves if leaf and leaf not in request.usable | request.excluded]:
        notes.append(f"Warning: leaves of the tree that have no words in the data: {list_some(unknown, 60)}.")
    leaves = (request.wanted or request.usable) - {request.ancestor}
    aimed_at = fold(request.proto or request.ancestor or "")

    def prune(node: Tree) -> Tree | None:
        children = tuple(kept for child in node.children if (kept := prune(child)))
        if not children:
            return Tree(node.name) if node.name in leaves else None
        if (
            len(children) == 1
            and node.name not in request.usable
            and not (node.name and fold(node.name) == aimed_at)
        ):
            return children[0]
        return Tree("" if node.name in request.excluded else node.name, children)

    pruned = prune(tree)
    return pruned if pruned and pruned.children else None
