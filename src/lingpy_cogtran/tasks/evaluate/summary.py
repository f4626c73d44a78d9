"""The results of cross-validation, for the terminal and as files."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from lingpy_cogtran.evaluation.crossvalidation import Evaluation, Spread
from lingpy_cogtran.evaluation.exchanges import rank_exchanges
from lingpy_cogtran.evaluation.metrics import BCUBED, ED, EXACT, NED, TOP5, by_language
from lingpy_cogtran.evaluation.reliability import calibration_error, get_reliability
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.output.tsv import write_tsv
from lingpy_cogtran.tasks.evaluate.plots import plot_exchanges, plot_reliability

FILES = ("scores.tsv", "answers.tsv", "exchanges.tsv", "exchanges.svg", "reliability.svg")
METRICS = {ED: "ED", NED: "NED", BCUBED: "BCUBED", EXACT: "EXACT", TOP5: "TOP5"}  # with their TSV columns
SHOWN = 10


def iter_summary(evaluations: Sequence[Evaluation]) -> Iterator[str]:
    first = evaluations[0]
    languages = list(by_language(first.answers))
    tested = languages[0] if len(languages) == 1 else f"{len(languages)} languages"
    yield (
        f"\n{len(first.answers)} words of {tested}, each predicted without it. "
        f"Mean ± standard deviation over {len(first.folds)} folds:\n"
    )
    yield format_table(["Method", *METRICS, "ECE"], [_format_scores(e) for e in evaluations])
    columns = [
        [f"{exchange.label}  {exchange.share:.0%} ({exchange.count})" for exchange in ranked[:SHOWN]]
        for ranked in (rank_exchanges([e.answers]) for e in evaluations)
    ]
    if any(columns):
        yield "\nThe sounds most often mistaken for each other:\n"
        yield format_table([e.method for e in evaluations], list(zip_longest(*columns, fillvalue="")))
    for caveat in dict.fromkeys(caveat for e in evaluations for caveat in e.caveats):
        yield f"\nWarning: {caveat}"


def write_results(evaluations: Sequence[Evaluation], folder: Path) -> None:
    scores, answers, exchanges, exchange_plot, reliability_plot = (folder / name for name in FILES)
    columns = [column + suffix for column in METRICS.values() for suffix in ("", "_SD")]
    write_tsv(
        scores, ["METHOD", "LANGUAGE", "WORDS", *columns], (r for e in evaluations for r in _iter_scores(e))
    )
    write_tsv(
        answers,
        ["METHOD", "FOLD", "COGID", "LANGUAGE", "GIVEN", "SEGMENTS", "PROBABILITY", "WITNESSES"],
        (
            [
                e.method,
                i,
                a.cogid,
                a.language,
                " ".join(a.gold),
                " ".join(a.sounds),
                a.probability,
                a.witnesses,
            ]
            for e in evaluations
            for i, fold in enumerate(e.folds, 1)
            for a in fold.answers
        ),
    )
    ranked = {e.method: rank_exchanges([e.answers]) for e in evaluations}
    write_tsv(
        exchanges,
        ["METHOD", "SOUND_A", "SOUND_B", "COUNT", "SHARE"],
        ([method, *x.sounds, x.count, x.share] for method in ranked for x in ranked[method]),
    )
    plot_exchanges(ranked, exchange_plot)
    curves = {e.method: get_reliability(e.answers) for e in evaluations}
    if any(curves.values()):
        plot_reliability(curves, reliability_plot)


def _format_scores(evaluation: Evaluation) -> list[str]:
    scores, error = evaluation.get_scores(), calibration_error(get_reliability(evaluation.answers))
    cells = [_format_spread(scores[name], name) if name in scores else "n/a" for name in METRICS]
    return [evaluation.method, *cells, "n/a" if error is None else f"{error:.3f}"]


def _format_spread(spread: Spread, name: str) -> str:
    style = ".1%" if name in (EXACT, TOP5) else ".3f"
    return " ± ".join(f"{value:{style}}" for value in (spread.mean, spread.deviation) if value is not None)


def _iter_scores(evaluation: Evaluation) -> Iterator[list[object]]:
    """A row per language, after one for all together if there are several."""
    groups = by_language(evaluation.answers)
    for language in sorted(groups) if len(groups) == 1 else [None, *sorted(groups)]:
        scores = evaluation.get_scores(language)
        row: list[object] = [evaluation.method, language]
        row.append(len(evaluation.answers if language is None else groups[language]))
        for name in METRICS:
            row += [scores[name].mean, scores[name].deviation] if name in scores else [None, None]
        yield row
