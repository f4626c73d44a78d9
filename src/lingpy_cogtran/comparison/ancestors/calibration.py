"""The chance that a regular reconstruction is what a specialist would write, category numbers aside."""

from collections.abc import Sequence

import numpy as np

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.comparison.ancestors.system.contrasts import INDICES
from lingpy_cogtran.comparison.ancestors.system.shares import Shares
from lingpy_cogtran.phonology.phonetics import is_tone
from lingpy_cogtran.phonology.sound_table import GAP_ID

# A logistic regression on `describe_forms`, fitted by `python -m benchmarks.ancestors calibrate`.
WEIGHTS = (0.85, 3.24, -0.17, -1.98, 0.89, -0.08, 0.1)


def is_category(sound: str) -> bool:
    """Whether this is a tone or a sound with an index, whose number is a matter of convention."""
    return is_tone(sound) or sound[-1] in INDICES


def describe_forms(grid: Grid, shares: Shares, given: Sequence[Sounds]) -> np.ndarray:
    """Sets x traits: what bears on each best form."""

    def sum_sets(values: np.ndarray) -> np.ndarray:
        return np.bincount(grid.site_sets, values)

    best, used = shares.best, {sound for form in given for sound in form}
    ids = np.array([grid.sound_table.ids.get(label[0], 0) if label else GAP_ID for label in shares.labels])
    # A category that no given form has may be drawn wrongly.
    is_made_up = np.array([any(is_category(s) and s not in used for s in label) for label in shares.labels])
    changed = 1 - grid.votes[np.arange(grid.size), ids[best]]  # the share of the witnesses that differ
    divergence = changed[grid.compared].mean() if grid.compared.any() else 0.0
    sets = np.ones(len(grid.sets))
    return np.column_stack(
        [
            sets,
            sum_sets(np.log(shares.table.max(1).clip(1e-3))).clip(-6),
            sum_sets(changed).clip(max=6),
            sets * divergence,
            1 / np.array(list(map(len, grid.sets))),
            sum_sets(is_made_up[best]) > 0,
            sets * np.log1p(len(given)) / 3,
        ]
    )


def calibrate(traits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-traits @ WEIGHTS))
