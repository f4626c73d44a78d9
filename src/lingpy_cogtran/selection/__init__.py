"""Choose the proto-language, its daughters and their tree, and say what was read and what was left out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lingpy_cogtran.cognates import Family
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.selection.names import find_language, name_languages
from lingpy_cogtran.selection.notes import count_shared, describe_choice, describe_reading
from lingpy_cogtran.selection.request import Request
from lingpy_cogtran.selection.settings import recall_tree, settle
from lingpy_cogtran.selection.trees import choose_tree
from lingpy_cogtran.selection.words import handle_loans, keep_languages
from lingpy_cogtran.tree import Tree

__all__ = ["Selection", "find_language", "select"]


@dataclass(frozen=True)
class Selection:
    dataset: Dataset
    family: Family  # the proto-language and the tree's leaves, with loans set aside
    proto: str | None  # the node, if it is a language of the dataset
    daughters: list[str]  # the leaves under the node; the other leaves are its outgroup
    notes: list[str]  # what was read, chosen and left out, a sentence each
    tree: Tree  # flat where no subgroup is known
    node: str  # the ancestor that is aimed at
    whole: Family  # `family`, with the given forms of the tree's other nodes
    settings: dict[str, Any]  # the options that were in effect, which the output keeps for the next run


def select(
    dataset: Dataset,
    proto: str | None = None,
    languages: Iterable[str] = (),
    exclude: Iterable[str] = (),
    loans: bool = False,
    one_proto: bool = True,
    tree: str | Path | Tree | None = None,
) -> Selection:
    """`tree` is a Newick file, a `Tree`, "infer" or "none".

    Without `one_proto`, the task needs no ancestor: only a tree that is asked for is used, and of several
    proto-languages those not named are left out.
    """
    attested = {form.language for form in dataset.forms.values()}
    if len(attested) < 2:
        raise InputError(
            f"{dataset.path} has words of one language only, {name_languages(dataset, attested)}: "
            "comparison needs at least two related languages."
        )
    notes = describe_reading(dataset)
    settings = settle(dataset, proto, languages, exclude, loans, notes)
    proto, loans = settings.get("proto"), settings.get("loans", False)
    wanted, excluded = set(settings.get("languages", ())), set(settings.get("exclude", ()))
    request = Request(dataset, attested - excluded, wanted - excluded, excluded, proto, one_proto, notes)
    if wanted and not request.wanted:
        raise _nothing_to_compare(dataset)
    tree = recall_tree(dataset, tree, settings) if one_proto else tree
    chosen, node = choose_tree(request, tree)
    if wanted and request.proto_is_new:
        settings["subgroup"] = node

    whole = handle_loans(keep_languages(dataset.family, chosen.subtrees), loans, notes)
    if unused := sorted(set(chosen.leaves) - set(whole.languages) - {node}):
        notes.append(
            f"Languages left out, as they have no usable word in a set: {name_languages(dataset, unused)}."
        )
    used = chosen.restrict({*whole.languages, node, chosen.name})
    if not used or not used.subtrees[node].children or not count_shared(whole.sets):
        raise _nothing_to_compare(dataset)
    proto = node if node in dataset.languages else None
    family = replace(keep_languages(whole, {*chosen.leaves, proto}), ancestor=proto)
    daughters = sorted(used.subtrees[node].leaves)
    notes += describe_choice(dataset, family, proto, daughters)
    if one_proto and not request.marked and not request.proto and not set(used.nodes) & attested:
        notes.append(
            "No language is marked as a proto-language, so no proto-form is learned from. If an ancestor is "
            "in the data, name it with --proto LANGUAGE. "
            f"The languages: {name_languages(dataset, daughters, 60)}."
        )
    whole = replace(whole, ancestor=proto)
    return Selection(dataset, family, proto, daughters, notes, used, node, whole, settings)


def _nothing_to_compare(dataset: Dataset) -> InputError:
    return InputError(
        f"No cognate set of {dataset.path} has words of two of the chosen languages: "
        "choose more languages, or check the cognate judgements (--coding detect finds them anew)."
    )
