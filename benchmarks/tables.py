"""Markdown tables of results beside the published scores."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from benchmarks.suites import SUITES, Job, read_rows
from lingpy_cogtran.evaluation.metrics import BCUBED, ED, EXACT, NED, Scores, mean_scores
from lingpy_cogtran.evaluation.trials import Outcome
from lingpy_cogtran.output.terminal import format_table

Results = Mapping[str, Mapping[Job, Outcome]]  # by the run's name
Column = dict[str, list[Scores]]  # family -> the scores of each fold

WIKIHAN_PUBLISHED = {
    "Kim et al. (2023)": {EXACT: 0.546, ED: 0.745},
    "Reranking (Lu et al. 2024)": {EXACT: 0.573, ED: 0.703},
    "DPD (Lu et al. 2024)": {EXACT: 0.576, ED: 0.697},
}


def format_results(name: str, results: Results, data: Path) -> str:
    metrics = " / ".join(SUITES[name].metrics)
    settings = sorted({job.setting for run in results.values() for job in run})
    if name == "curve":
        parts = [f"{run}, {metrics}:\n\n{_format_curve(found, settings)}" for run, found in results.items()]
    elif name.startswith("wikihan"):
        parts = [_format_wikihan(name, results)]
    else:
        parts = [
            f"Test proportion {setting:g}, {metrics}:\n\n{_format_proportion(name, results, setting, data)}"
            for setting in settings
        ]
    for run, found in results.items():
        seconds = sum(outcome.seconds for outcome in found.values())
        parts.append(f"{run}: {len(found)} tests, {seconds:,.0f} s in all to fit and predict.")
    return "\n\n".join(parts)


def _format_proportion(name: str, results: Results, setting: float, data: Path) -> str:
    suite = SUITES[name]
    ours = {run: column for run, found in results.items() if (column := _score(found, setting))}
    published: dict[str, Column] = {}
    for row in read_rows(data / "published.tsv") if suite.published else ():
        if row["BENCHMARK"] == suite.folder and float(row["PROPORTION"]) == setting:
            scores = {
                metric: float(row[key]) for metric, key in ((ED, "ED"), (NED, "NED"), (BCUBED, "BCUBED"))
            }
            published.setdefault(row["SYSTEM"], {})[row["DATASET"]] = [scores]
    return _format_columns(ours, published, suite.has_folds)


def _format_curve(found: Mapping[Job, Outcome], settings: Sequence[float]) -> str:
    columns = {f"{given:g} given": column for given in settings if (column := _score(found, given))}
    return _format_columns(columns, {}, has_folds=True)


def _format_wikihan(name: str, results: Results) -> str:
    metrics = SUITES[name].metrics
    systems = {run: _score(found, 0)["WikiHan"][0] for run, found in results.items()}
    systems |= WIKIHAN_PUBLISHED if name == "wikihan" else {}
    rows = [[system, *(_format_scores(scores, [m]) for m in metrics)] for system, scores in systems.items()]
    return format_table(["System", *metrics], rows)


def _score(found: Mapping[Job, Outcome], setting: float) -> Column:
    column: Column = {}
    for job, outcome in found.items():
        if job.setting == setting:
            column.setdefault(job.family, []).append(SUITES[job.suite].score(outcome.answers))
    return column


def _format_columns(ours: Mapping[str, Column], published: Mapping[str, Column], has_folds: bool) -> str:
    families = sorted({family for column in ours.values() for family in column})
    groups = {family: [family] for family in families} | {f"**Mean of {len(families)}**": families}
    rows = [
        [
            label,
            *(_format_cell(column, members, has_folds) for column in ours.values()),
            *(_format_cell(column, members, False) for column in published.values()),
        ]
        for label, members in groups.items()
    ]
    names = [f"{name} (folds)" if has_folds else name for name in ours]
    return format_table(["Family", *names, *published], rows)


def _format_cell(column: Column, families: Sequence[str], with_folds: bool) -> str:
    """The mean over the families of their means over the folds; nothing if a family is missing."""
    if not all(family in column for family in families):
        return ""
    text = _format_scores(mean_scores(mean_scores(column[family]) for family in families), (ED, NED, BCUBED))
    counts = [len(column[family]) for family in families]
    folds = " to ".join(map(str, sorted({min(counts), max(counts)})))
    return f"{text} ({folds})" if with_folds else text


def _format_scores(scores: Scores, metrics: Iterable[str]) -> str:
    return " / ".join(f"{scores[metric]:.3f}".removeprefix("0") for metric in metrics if metric in scores)
