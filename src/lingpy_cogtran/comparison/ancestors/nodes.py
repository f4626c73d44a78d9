"""Reconstruct the nodes of a tree."""

from collections.abc import Collection

from lingpy_cogtran.cognates import Family
from lingpy_cogtran.methods.base import Method
from lingpy_cogtran.predictions import Prediction
from lingpy_cogtran.tree import Tree


def reconstruct_nodes(
    family: Family, tree: Tree, method: Method, nodes: Collection[str] | None = None
) -> dict[str, dict[str, Prediction]]:
    """For each node, the reconstructions by the ID of their set."""
    wanted = [node for node in tree.nodes if nodes is None or node in nodes]
    return {node: reconstruct_node(family, tree, node, method, all_sets=nodes is not None) for node in wanted}


def reconstruct_node(
    family: Family,
    tree: Tree,
    node: str,
    method: Method,
    inventory: Collection[str] | None = None,
    brief: bool = False,
    all_sets: bool = True,
) -> dict[str, Prediction]:
    method.fit(family, [node])
    others = set(family.languages) - set(tree.subtrees[node].leaves)
    sets = [s for s in family.sets if all_sets or node in tree.find_nodes(s.reflexes)]
    queries = [s.without(others).query(node, method.options.aligned) for s in sets]
    predictions = method.predict([query for query in queries if query.words], explain=not brief)
    return {str(prediction.query.cogid): prediction for prediction in predictions}
