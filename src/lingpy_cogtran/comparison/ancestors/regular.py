"""Reconstruct one node with few given forms or none: ask the network, and make its answers regular."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from lingpy_cogtran.cognates import GAP, CognateSet, Query, Sounds
from lingpy_cogtran.comparison.ancestors.calibration import describe_forms
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.comparison.ancestors.ranking import Ranker
from lingpy_cogtran.comparison.ancestors.system.shares import Shares
from lingpy_cogtran.comparison.ancestors.system.steps import find_proto_sounds
from lingpy_cogtran.comparison.ancestors.witnesses import Witness, choose_panel
from lingpy_cogtran.methods.base import Method
from lingpy_cogtran.phonology.alignment import align_pairs
from lingpy_cogtran.predictions import Candidate, Prediction, Site

FEW_UNSHOWN, UNSHOWN = 3, 0.04  # the number and the share of such sounds that is often


def reconstruct_regularly(
    sets: Sequence[CognateSet],
    witnesses: Sequence[Sequence[Witness]],
    node: str,
    method: Method,
    inventory: Collection[str] | None,
    brief: bool,
) -> dict[str, Prediction]:
    """The predictions for the sets that have no given form. The method has been fitted on the sets.

    There are none if the given forms often have sounds that no daughter shows, such as lost endings. The
    network learns those, but no correspondence does.
    """
    queries = [cognates.query(node, method.options.aligned) for cognates in sets]
    own = {k: [q.words[w.language] for w in witnesses[k]] for k, q in enumerate(queries) if q.aligned}
    grid = Grid(witnesses, own)
    given = {k: s.reflexes[node].sounds for k, s in enumerate(sets) if node in s.reflexes}
    labels = _label_sites(grid, given)
    sounds = sum(map(len, given.values()))
    if sounds - sum(map(len, labels.values())) >= max(FEW_UNSHOWN, UNSHOWN * sounds):
        return {}
    asked = [k for k, cognates in enumerate(sets) if node not in cognates.reflexes]
    answers = method.explain_sites([_show(grid, k, queries[k]) for k in asked])

    distributions: list[Sequence[Candidate]] = [()] * grid.size
    for k, answer in zip(asked, answers, strict=True):
        distributions[grid.get_sites(k)] = [site.distribution for site in answer]
    opinions = Shares.from_distributions(grid, distributions)
    shares = find_proto_sounds(grid, opinions, labels, inventory)
    ranker = Ranker(grid, shares, describe_forms(grid, shares, list(given.values())))

    predictions = {}
    for k, answer in zip(asked, answers, strict=True):
        sites = () if brief else _make_sites(grid, k, ranker, answer)
        predictions[sets[k].id] = Prediction(queries[k], ranker.rank(k, 1 if brief else 5), sites)
    return predictions


def _show(grid: Grid, k: int, query: Query) -> Query:
    words, aligned = grid.sets[k], grid.get_rows(k)
    rows = {words[i].language: aligned[i] for i in choose_panel(words)}
    return replace(query, words=rows, aligned=True)


def _label_sites(grid: Grid, forms: dict[int, Sounds]) -> dict[int, Sounds]:
    """What the given forms have at the sites of their sets. A sound that no daughter shows has no site."""
    columns = [grid.sound_table.decode(grid.commonest[grid.get_sites(k)]) for k in forms]
    labels: dict[int, Sounds] = {}
    for k, pairs in zip(forms, align_pairs(list(zip(columns, forms.values(), strict=True))), strict=True):
        sounds = (sound for column, sound in pairs if column != GAP)
        labels.update(
            enumerate([() if sound == GAP else (sound,) for sound in sounds], int(grid.first_sites[k]))
        )
    return labels


def _make_sites(grid: Grid, k: int, ranker: Ranker, explained: Sequence[Site]) -> tuple[Site, ...]:
    languages = [word.language for word in grid.sets[k]]
    columns, distributions = zip(*grid.get_rows(k), strict=True), ranker.get_distributions(k)
    sites = []
    for column, distribution, seen in zip(columns, distributions, explained, strict=True):
        sounds, pattern = distribution[0].sounds, dict(zip(languages, column, strict=True))
        sites.append(Site(pattern, sounds, distribution, seen.evidence if seen.sounds == sounds else None))
    return tuple(sites)
