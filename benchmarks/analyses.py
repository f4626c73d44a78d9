"""What else stored results show: calibration, and the most frequent sound exchanges."""

from collections.abc import Mapping
from pathlib import Path

from benchmarks.suites import Job
from benchmarks.tables import Results
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.evaluation.exchanges import rank_exchanges
from lingpy_cogtran.evaluation.reliability import calibration_error, get_reliability
from lingpy_cogtran.evaluation.trials import Answer, Outcome
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.tasks.evaluate.plots import SHOWN, plot_exchanges, plot_reliability


def report_calibration(results: Results, plot: Path | None) -> str:
    rows, curves = [], {}
    for run, found in results.items():
        families = _by_family(found)
        everything = [answer for answers in families.values() for answer in answers]
        if not get_reliability(everything):
            raise InputError(f"{run} gives no probabilities: choose another --method.")
        for family, answers in (families | {"**All**": everything}).items():
            rows.append([run, family, *_summarise(answers), *_summarise(_with_one_witness(answers))])
        curves[run] = get_reliability(everything)
        curves[f"{run}, one witness"] = get_reliability(_with_one_witness(everything))
    if plot:
        plot_reliability(curves, plot)
    header = ["Words", "Stated", "Right", "ECE"]
    alone = ["With one witness", *(f"{name}, of those" for name in header[1:])]
    return format_table(["Method", "Family", *header, *alone], rows)


def report_exchanges(results: Results, plot: Path | None) -> str:
    ranked = {run: rank_exchanges(_by_family(found).values()) for run, found in results.items()}
    if plot:
        plot_exchanges(ranked, plot)
    rows = [[run, e.label, f"{e.share:.1%}", e.count] for run in ranked for e in ranked[run][:SHOWN]]
    return format_table(["Method", "Exchange", "Share", "Count"], rows)


def _by_family(found: Mapping[Job, Outcome]) -> dict[str, list[Answer]]:
    families: dict[str, list[Answer]] = {}
    for job, outcome in found.items():
        families.setdefault(job.family, []).extend(outcome.answers)
    return families


def _with_one_witness(answers: list[Answer]) -> list[Answer]:
    return [answer for answer in answers if answer.witnesses == 1]


def _summarise(answers: list[Answer]) -> list[str]:
    """The number of words, their mean probability, the share that is right, and the calibration error."""
    if not (bins := get_reliability(answers)):
        return ["0", "", "", ""]
    (whole,) = get_reliability(answers, bins=1)
    return [
        str(whole.count),
        *(f"{x:.3f}" for x in (whole.probability, whole.accuracy, calibration_error(bins))),
    ]
