"""Find the sound laws of a family, or apply given ones, and see how well they derive its words."""

import random
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lingpy_cogtran.cognates import Family, Sounds
from lingpy_cogtran.comparison.ancestors.stems import trim_affixes
from lingpy_cogtran.comparison.laws.evidence import gather_evidence
from lingpy_cogtran.comparison.laws.phonology import Pairs, Phonology, find_pairs, learn_laws
from lingpy_cogtran.comparison.laws.subgroups import share_laws
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.evaluation.trials import iter_parallel
from lingpy_cogtran.selection.words import keep_languages
from lingpy_cogtran.tasks.job import Job, Source
from lingpy_cogtran.tasks.laws.derivations import Score, iter_derivations
from lingpy_cogtran.tasks.laws.reading import read_laws
from lingpy_cogtran.tasks.laws.result import FILES, HistoricalPhonology
from lingpy_cogtran.tasks.reconstruct.result import FEW
from lingpy_cogtran.tasks.reconstruct.task import compute

FOLDS = 5
ENOUGH_TESTED = 1_000  # words; in a large family, the first folds tell the share well enough
SMALL = 2_000  # words, below which starting more processes does not pay


def find_laws(
    dataset: Source,
    proto: str | None = None,
    output: str | Path | None = None,
    laws: str | Path | None = None,
    jobs: int | None = 1,
    **settings: Any,
) -> HistoricalPhonology:
    """Do what `cldfbench cogtran.laws` does. `settings` are its options, such as `tree="tree.nwk"`.

    `laws` names a file of laws to apply in place of finding them. Files are written only if `output` names
    a folder. With `jobs=None`, a large dataset gets all cores.
    """
    job = Job(dataset, True, {"proto": proto, **settings})
    stated, warnings = read_laws(Path(laws), job.selection) if laws else (None, [])
    with job.open_output(output, FILES) as folder:
        given = _get_given(job)
        computed = {}
        if sum(not job.sets[id].reflexes.keys().isdisjoint(job.selection.daughters) for id in given) < FEW:
            guesses = compute(job, every_node=False).counted
            computed = {g.cogid: g.sounds for g in guesses if g.sounds and g.cogid not in given}
        protos = {id: form for id in job.sets if (form := given.get(id) or computed.get(id))}
        stems = _find_stems(job)
        pairs = find_pairs(stems, protos, job.selection.daughters)
        if not any(pairs.values()):
            raise InputError("No proto-form has a reflex in a daughter: choose other languages.")
        phonology, unseen = (stated, {}) if stated else _learn_and_test(job, protos, pairs, jobs)
        evidence = gather_evidence(phonology, pairs)
        result = HistoricalPhonology(
            job, None, phonology, evidence, protos, frozenset(computed), stems, pairs, unseen, warnings
        )
        if folder:
            result.write(folder)
    return result


def _find_stems(job: Job) -> Family:
    """The node and its daughters, without the affixes that the sisters show a word to have gained."""
    selection = job.selection
    family = keep_languages(job.family, {selection.node, *selection.daughters})
    return trim_affixes(family, selection.tree.subtrees[selection.node])


def _get_given(job: Job) -> dict[str, Sounds]:
    node = job.selection.node
    return {
        id: cognates.reflexes[node].sounds for id, cognates in job.sets.items() if node in cognates.reflexes
    }


def _learn_and_test(
    job: Job, protos: Mapping[str, Sounds], pairs: Pairs, jobs: int | None
) -> tuple[Phonology, dict[str, Score]]:
    """The laws from all words, and each daughter's score on words whose sets the laws were found without."""
    cogids = list(protos)
    random.Random(job.options.seed).shuffle(cogids)
    total = sum(map(len, pairs.values()))
    tested = min(FOLDS, -(-ENOUGH_TESTED * FOLDS // total))
    hidden = [set(), *(set(cogids[fold::FOLDS]) for fold in range(tested))]
    trainings = [
        {daughter: {id: pair for id, pair in its.items() if id not in ids} for daughter, its in pairs.items()}
        for ids in hidden
    ]
    calls = [
        (list(its.values()), [form for id, form in protos.items() if id not in ids])
        for ids, training in zip(hidden, trainings, strict=True)
        for its in training.values()
    ]
    found = []
    with job.show_progress(sum(len(words) for words, _ in calls), "finding laws") as progress:
        processes = (1 if total < SMALL else -1) if jobs is None else jobs
        for (words, _), laws in zip(calls, iter_parallel(learn_laws, calls, processes), strict=True):
            found.append(laws)
            progress.update(len(words))
    tree, each = job.selection.tree.subtrees[job.selection.node], iter(found)
    phonologies = []
    for training in trainings:
        own = {daughter: next(each) for daughter in training}
        phonologies.append(share_laws(own, training, tree) if len(tree.nodes) > 1 else Phonology.flat(own))
    unseen = dict.fromkeys(pairs, Score())
    for ids, phonology in zip(hidden[1:], phonologies[1:], strict=True):
        for daughter, its in pairs.items():
            asked = {id: protos[id] for id in its if id in ids}
            unseen[daughter] += Score.of(iter_derivations(phonology, daughter, asked, job.sets, its))
    return phonologies[0], unseen
