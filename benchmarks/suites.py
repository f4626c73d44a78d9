"""The benchmarks: their jobs, and what a method sees and is asked in each."""

import csv
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lingpy_cogtran.cognates import Family
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.evaluation.metrics import BCUBED, ED, EXACT, NED, Scores, score_sigtyp, score_words
from lingpy_cogtran.evaluation.trials import Answer, Question, Trial
from lingpy_cogtran.formats.tables import sigtyp
from lingpy_cogtran.formats.tables.wide import read_wide

CURVE_PROPORTION = 0.5  # the one whose training half has 50 proto-forms in every family


@dataclass(frozen=True)
class Job:
    """One fit and its test."""

    suite: str
    setting: float  # the test proportion; on the learning curve, the number of proto-forms given
    family: str
    fold: int
    files: tuple[Path, ...]  # all that it reads, the training table first

    @property
    def cost(self) -> float:
        """A guess at how long it runs, good enough to start the longest first."""
        return self.files[0].stat().st_size * (1 - self.setting if self.setting < 1 else 1)


@dataclass(frozen=True)
class Suite:
    folder: str  # within the data folder; also its name in `published.tsv`
    settings: tuple[float, ...]  # the default ones
    list_jobs: Callable[[str, Path, float], list[Job]]
    get_trial: Callable[[Job], Trial]
    score: Callable[[Sequence[Answer]], Scores] = score_words
    metrics: tuple[str, ...] = (ED, NED, BCUBED)
    has_folds: bool = False
    published: bool = True  # other systems took the same test


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def _read_family(path: Path) -> tuple[Family, str]:
    """A table's sets, and its last language: the ancestor."""
    proto = list(read_rows(path)[0])[-1]
    return replace(read_wide(path).family, ancestor=proto), proto


def _read_folds(path: Path, proportion: float) -> dict[int, list[str]]:
    rows = (row for row in read_rows(path) if float(row["PROPORTION"]) == proportion)
    return {int(row["FOLD"]): row["TEST_COGIDS"].split() for row in rows}


def _list_folds(suite: str, folder: Path, proportion: float) -> list[Job]:
    return [
        Job(suite, proportion, path.parent.name, fold, (path.with_name("cognates.tsv"), path))
        for path in sorted(folder.glob("*/folds.tsv"))
        for fold in _read_folds(path, proportion)
    ]


def _get_fold(job: Job) -> Trial:
    family, proto = _read_family(job.files[0])
    tested = _read_folds(job.files[1], job.setting)[job.fold]
    trial = Trial.by_hiding(family, [(cogid, proto) for cogid in tested])
    if len(trial.questions) != len(tested):
        raise InputError(f"{job.files[1]} names sets that {job.files[0]} lacks: use the files as published.")
    return trial


def _list_curve(suite: str, folder: Path, given: float) -> list[Job]:
    if given < 0 or given % 1:
        raise InputError(f"--given counts proto-forms: give a whole number from 0, not {given:g}.")
    return [replace(job, setting=given) for job in _list_folds(suite, folder, CURVE_PROPORTION)]


def _get_curve_point(job: Job) -> Trial:
    """A fold with only the first proto-forms of one seeded order, so that each point adds to the last."""
    trial = _get_fold(replace(job, setting=CURVE_PROPORTION))
    (proto,) = trial.targets
    cogids = sorted(s.id for s in trial.family.sets if proto in s.reflexes)
    random.Random(job.fold).shuffle(cogids)
    return replace(trial, family=trial.family.hide(proto, set(cogids[int(job.setting) :])))


def _get_one_witness(job: Job) -> Trial:
    """A fold whose test sets keep one seeded daughter each, since the benchmark's own all have several."""
    trial, chance = _get_fold(job), random.Random(job.fold)
    kept = {q.id: chance.choice(sorted(q.query.words)) for q in sorted(trial.questions, key=lambda q: q.id)}
    sets = {s.id: s.without(set(s.reflexes) - {kept[s.id]}) if s.id in kept else s for s in trial.family.sets}
    questions = [replace(q, query=sets[q.id].query(q.query.target)) for q in trial.questions]
    return Trial(replace(trial.family, sets=tuple(sets.values())), trial.targets, questions)


def _list_sigtyp(suite: str, folder: Path, proportion: float) -> list[Job]:
    tables = sigtyp.find_tables(folder, proportion)
    return [Job(suite, proportion, t.name, 1, (t.training, t.test, t.solutions)) for t in tables]


def _get_sigtyp(job: Job) -> Trial:
    tables = sigtyp.TaskFiles(job.files[0].parent, job.setting)
    test = sigtyp.read_test(tables.test)
    solutions = sigtyp.read_answers(tables.solutions, test)
    questions = [Question(row.id, row.query, solutions[row.id]) for row in test.rows]
    family = sigtyp.read_training(tables.training, test)
    return Trial(family, test.get_targets(family), questions)


def _list_wikihan(suite: str, folder: Path, setting: float) -> list[Job]:
    tested = "dev.tsv" if suite.endswith("-dev") else "test.tsv"
    return [Job(suite, 0, "WikiHan", 1, (folder / "train.tsv", folder / tested))]


def _get_wikihan(job: Job) -> Trial:
    (family, proto), (test, _) = map(_read_family, job.files)
    return Trial(
        family,
        [proto],
        [Question(s.id, replace(s.query(proto), cogid=None), s.reflexes[proto].sounds) for s in test.sets],
    )


def join_trials(trials: Sequence[Trial]) -> Trial:
    """One trial of several families. Their sets get distinct IDs; languages of one name are one language."""
    if len(trials) == 1:
        return trials[0]
    sets = tuple(replace(s, id=f"{i}/{s.id}") for i, trial in enumerate(trials) for s in trial.family.sets)
    questions = [
        replace(q, query=replace(q.query, cogid=q.query.cogid and f"{i}/{q.query.cogid}"))
        for i, trial in enumerate(trials)
        for q in trial.questions
    ]
    return Trial(Family(sets), sorted({target for trial in trials for target in trial.targets}), questions)


_SIGTYP = Suite("sigtyp2022/data-surprise", (0.1, 0.3, 0.5), _list_sigtyp, _get_sigtyp, score_sigtyp)
_WIKIHAN = Suite("wikihan", (0,), _list_wikihan, _get_wikihan, metrics=(EXACT, ED, NED, BCUBED))
SUITES = {
    "reconstruction": Suite("reconstruction", (0.1, 0.5, 0.8), _list_folds, _get_fold, has_folds=True),
    "curve": Suite("reconstruction", (0, 5, 10, 20, 50), _list_curve, _get_curve_point, has_folds=True),
    "one-witness": Suite(
        "reconstruction", (0.5,), _list_folds, _get_one_witness, has_folds=True, published=False
    ),
    "sigtyp": _SIGTYP,
    "sigtyp-dev": replace(_SIGTYP, folder="sigtyp2022/data", settings=(0.1, 0.5)),
    "wikihan": _WIKIHAN,
    "wikihan-dev": _WIKIHAN,
}


def list_jobs(
    name: str,
    data: Path,
    settings: Sequence[float] = (),
    families: Sequence[str] = (),
    folds: Sequence[int] = (),
) -> list[Job]:
    """A benchmark's jobs. An empty filter lets all through."""
    suite, jobs = SUITES[name], []
    if not (folder := data / suite.folder).is_dir():
        raise InputError(f"There is no folder {folder}: name the benchmarks' folder with --data.")
    for setting in dict.fromkeys(settings or suite.settings):
        if not (found := suite.list_jobs(name, folder, setting)):
            raise InputError(
                f"{folder} has no test at {setting:g}: leave out --proportions for the usual ones."
            )
        jobs += found
    for field, wanted in (("family", families), ("fold", folds)):
        known = sorted({getattr(job, field) for job in jobs})
        for unknown in set(wanted).difference(known):
            raise InputError(f"{name} has no {field} {unknown}: choose from {', '.join(map(str, known))}.")
        jobs = [job for job in jobs if not wanted or getattr(job, field) in wanted]
    return list(dict.fromkeys(jobs))
