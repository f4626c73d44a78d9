"""Reconstruct the proto-form of every cognate set, at every node of the tree."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from lingpy_cogtran.comparison.ancestors.nodes import reconstruct_node
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.inventory import read_inventory
from lingpy_cogtran.methods.base import Method, create_method
from lingpy_cogtran.predictions import Prediction
from lingpy_cogtran.tasks.accuracy import measure
from lingpy_cogtran.tasks.guess import Guess
from lingpy_cogtran.tasks.job import Job, Source
from lingpy_cogtran.tasks.reconstruct.lessons import choose_lessons
from lingpy_cogtran.tasks.reconstruct.reach import Reach
from lingpy_cogtran.tasks.reconstruct.result import FEW, Reconstruction
from lingpy_cogtran.tasks.reconstruct.tables import FILES
from lingpy_cogtran.tasks.renaming import Renaming


def reconstruct(
    dataset: Source,
    proto: str | None = None,
    output: str | Path | None = None,
    all_sets: bool = False,
    inventory: str | Path | Collection[str] | None = None,
    **settings: Any,
) -> Reconstruction:
    """Do what `cldfbench cogtran.reconstruct` does. `settings` are its options, such as `effort="fast"`.

    Files are written only if `output` names a folder.
    """
    sounds = read_inventory(inventory) if inventory else None
    job = Job(dataset, True, {"proto": proto, **settings})
    with job.open_output(output, FILES) as folder:
        result = compute(job, all_sets, sounds)
        if folder:
            result.write(folder)
    return result


def compute(
    job: Job, all_sets: bool = False, inventory: Collection[str] | None = None, every_node: bool = True
) -> Reconstruction:
    """Without `every_node`, only the node that the job aims at is reconstructed."""
    selection, all_sets = job.selection, all_sets or bool(job.dataset.settings.get("all_sets"))
    if selection.node == job.dataset.settings.get("inventory_of"):
        inventory = inventory or job.dataset.settings.get("inventory")
    predictions = _reconstruct(job, job.method, selection.node, inventory)
    guesses = [Guess(cognates, predictions[id]) for id, cognates in job.sets.items() if id in predictions]
    if not guesses:
        raise InputError("No cognate set has a daughter's word: choose other languages.")
    nodes = {selection.node: predictions}
    if every_node and (others := [node for node in selection.tree.nodes if node != selection.node]):
        quick = create_method(replace(job.options, method="cogtran", effort="fast", progress=False))
        with job.show_progress(len(others), "nodes") as bar:
            bar.unit = "node"
            for node in others:
                nodes[node] = _reconstruct(job, quick, node, brief=True, all_sets=all_sets)
                bar.update()
    reach = Reach(selection, all_sets)
    lessons = choose_lessons([guess for guess in guesses if reach.counts(guess.cogid)], FEW)
    return Reconstruction(job, measure(guesses), selection.node, guesses, lessons, nodes, reach, inventory)


def _reconstruct(
    job: Job,
    method: Method,
    node: str,
    inventory: Collection[str] | None = None,
    brief: bool = False,
    all_sets: bool = True,
) -> dict[str, Prediction]:
    renaming = Renaming(job.dataset.renamed.get(node, {}))
    family = renaming.restore(job.selection.whole, node)
    inventory = inventory and [renaming.old.get(sound, sound) for sound in inventory]
    predictions = reconstruct_node(family, job.selection.tree, node, method, inventory, brief, all_sets)
    return {cogid: renaming.rename(prediction) for cogid, prediction in predictions.items()}
