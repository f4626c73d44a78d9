"""Plots of sound exchanges and of reliability. A file's suffix chooses its format."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from lingpy_cogtran.evaluation.exchanges import Exchange
from lingpy_cogtran.evaluation.reliability import Bin, calibration_error

SHOWN = 30


def plot_exchanges(exchanges: Mapping[str, Sequence[Exchange]], path: Path) -> None:
    """The most frequent exchanges, in one panel per method."""
    rows = min(SHOWN, max(map(len, exchanges.values())))
    figure = Figure((4 * len(exchanges), 1.6 + 0.22 * rows), layout="constrained")
    panels = figure.subplots(1, len(exchanges), sharex=True, squeeze=False)[0]
    for axes, (name, ranked) in zip(panels, exchanges.items(), strict=True):
        shown = ranked[:SHOWN]
        axes.barh(range(len(shown)), [exchange.share for exchange in shown])
        axes.set_yticks(range(len(shown)), [exchange.label for exchange in shown], parse_math=False)
        axes.set(title=name if shown else f"{name}: no exchanges", xlabel="Share of all sound exchanges")
        axes.set_ylim(max(rows, 1) - 0.4, -0.6)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
    _save(figure, path)


def plot_reliability(curves: Mapping[str, Sequence[Bin]], path: Path) -> None:
    """Accuracy against stated probability, above the number of words in each bin."""
    figure = Figure((5.5, 6.5), layout="constrained")
    top, bottom = figure.subplots(2, 1, sharex=True, height_ratios=(4, 1))
    top.plot([0, 1], [0, 1], color="grey", linestyle=":")
    for index, (name, bins) in enumerate((name, bins) for name, bins in curves.items() if bins):
        stated, marker = [b.probability for b in bins], "os^Dv"[index % 5]
        label = f"{name} (ECE {calibration_error(bins):.3f})"
        top.plot(stated, [b.accuracy for b in bins], marker=marker, label=label)
        bottom.plot(stated, [b.count for b in bins], marker=marker)
    top.set(xlim=(0, 1), ylim=(0, 1.02), ylabel="Share of words exactly right")
    top.legend(loc="upper left")
    bottom.set(xlabel="Stated probability", ylabel="Words", ylim=(0, None))
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    # In SVG, text stays text: the viewer's fonts then draw the letters that Matplotlib's lacks.
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "cogtran"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(path, dpi=120, metadata={"Date": None} if path.suffix == ".svg" else None)
