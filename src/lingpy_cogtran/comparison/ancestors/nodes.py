"""Reconstruct the nodes of a tree, each from the words below it and around it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from lingpy_cogtran.cognates import CognateSet, Family
from lingpy_cogtran.comparison.ancestors.regular import reconstruct_regularly
from lingpy_cogtran.comparison.ancestors.respelling import restore_affixes, restrict
from lingpy_cogtran.comparison.ancestors.stems import SHORT, cut_word, find_stems
from lingpy_cogtran.comparison.ancestors.synonyms import settle_ties
from lingpy_cogtran.comparison.ancestors.witnesses import Witness, weigh_witnesses
from lingpy_cogtran.garbage_collection import uncollected
from lingpy_cogtran.methods.base import Method
from lingpy_cogtran.predictions import Prediction
from lingpy_cogtran.tree import Tree

MOST_WITNESSES = 40  # of one set
SHORT_IF_GIVEN = 2  # given forms teach the network what to make of an overhang of so many sounds
MANY_GIVEN = 25  # with so many given forms, the network is regular enough by itself


def reconstruct_nodes(
    family: Family, tree: Tree, method: Method, nodes: Collection[str] | None = None
) -> dict[str, dict[str, Prediction]]:
    """Every node with the sets that reach it, or the named nodes with all their daughters' sets."""
    wanted = [node for node in tree.nodes if nodes is None or node in nodes]
    return {node: reconstruct_node(family, tree, node, method, all_sets=nodes is not None) for node in wanted}


@uncollected()
def reconstruct_node(
    family: Family,
    tree: Tree,
    node: str,
    method: Method,
    inventory: Collection[str] | None = None,
    brief: bool = False,
    all_sets: bool = True,
) -> dict[str, Prediction]:
    """The node's form in each set that a daughter has a word in, by the set's ID. This fits the method.

    A set with a given form is predicted without it. `brief` predictions have only their best candidate.
    Without `all_sets`, those that do not reach the node are left out.
    """
    daughters = set(tree.subtrees[node].leaves)
    sets = [s for s in family.sets if not daughters.isdisjoint(s.reflexes)]
    sets = [s for s in sets if all_sets or node in tree.find_nodes(s.reflexes)]
    if not sets:
        return {}
    aligned = method.options.aligned
    if method.options.method != "cogtran":  # the published methods run as they were published
        method.fit(replace(family, ancestor=node), [node])
        predictions = method.predict([s.query(node, aligned) for s in sets], explain=not brief)
        return {s.id: restrict(p, inventory) for s, p in zip(sets, predictions, strict=True)}

    leaves = set(tree.leaves)
    sets = [s if aligned or s.hand_aligned else settle_ties(s, leaves) for s in sets]
    witnesses = weigh_witnesses(sets, tree, node, MOST_WITNESSES)
    short = SHORT_IF_GIVEN if any(node in cognates.reflexes for cognates in sets) else SHORT
    stems = [
        {word.language: slice(0, len(word.sounds)) for word in words}
        if s.query(node, aligned).aligned
        else found
        for s, words, found in zip(sets, witnesses, find_stems(witnesses, short), strict=True)
    ]
    trimmed = [_keep_stems(cognates, node, found) for cognates, found in zip(sets, stems, strict=True)]
    method.fit(Family(tuple(trimmed), family.name, node), [node])
    predictions = _predict(trimmed, witnesses, node, method, inventory, brief)
    if brief:
        return {s.id: _abridge(p) for s, p in zip(sets, predictions, strict=True)}
    return {s.id: restore_affixes(p, s, found) for s, p, found in zip(sets, predictions, stems, strict=True)}


def _keep_stems(cognates: CognateSet, node: str, stems: dict[str, slice]) -> CognateSet:
    given = (word for word in cognates.words if word.language == node)
    words = (cut_word(cognates.reflexes[language], stem) for language, stem in stems.items())
    return replace(cognates, words=(*given, *words))


def _predict(
    sets: Sequence[CognateSet],
    witnesses: Sequence[Sequence[Witness]],
    node: str,
    method: Method,
    inventory: Collection[str] | None,
    brief: bool,
) -> list[Prediction]:
    """The regular system is built on the given forms, so those are predicted by the method alone."""
    given = [cognates for cognates in sets if node in cognates.reflexes]
    found = {}
    if len(given) < min(MANY_GIVEN, len(sets)):
        stems = [[_update(word, s) for word in words] for s, words in zip(sets, witnesses, strict=True)]
        found = reconstruct_regularly(sets, stems, node, method, inventory, brief)
    queries = [s.query(node, method.options.aligned) for s in sets if s.id not in found]
    for prediction in method.predict(queries, explain=not brief) if queries else ():
        found[str(prediction.query.cogid)] = restrict(prediction, inventory)
    return [found[cognates.id] for cognates in sets]


def _update(witness: Witness, cognates: CognateSet) -> Witness:
    word = cognates.reflexes[witness.language]
    is_same = word.sounds == witness.sounds and not word.irregular
    return witness if is_same else witness._replace(sounds=word.sounds, irregular=word.irregular)


def _abridge(prediction: Prediction) -> Prediction:
    return Prediction(replace(prediction.query, words={}), prediction.candidates[:1])
