"""Fit the weights of `comparison/ancestors/calibration.py` on the families that are no test."""

from collections.abc import Mapping, Sequence
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.ancestors.families import OLD_LANGUAGES, Case
from benchmarks.ancestors.scores import pair, rename_categories
from lingpy_cogtran.comparison.ancestors import ranking
from lingpy_cogtran.comparison.ancestors.nodes import reconstruct_node
from lingpy_cogtran.methods.base import Method

FORMS = 300  # that a family counts as, whatever its size
GIVEN = (0, 15)
# The say of each family. The weights know the pretrained ones, and simulated ones are tidier than real ones.
SAYS = {"development": 1.0, "pretrained": 0.7, "simulated": 0.03}
STAND_IN = 0.3  # an old language is spelled more narrowly than a proto-language


def fit_weights(groups: Mapping[str, Sequence[Case]], method: Method) -> tuple[float, ...]:
    """Families that the network has seen get an intercept of their own, which is then left out."""
    traits, outcomes, says = [], [], []
    for group, cases in groups.items():
        for case in cases:
            say = SAYS[group] * (STAND_IN if case.name in OLD_LANGUAGES else 1)
            for given in GIVEN:
                rows, exact = _collect(case, method, given)
                traits += [np.append(row, group == "pretrained") for row in rows]
                outcomes += exact
                says += [say * (FORMS / 2 if given else FORMS) / len(rows) for _ in rows]
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(traits, outcomes, sample_weight=says)
    return tuple(model.coef_[0, :-1].round(2).tolist())


def _collect(case: Case, method: Method, given: int) -> tuple[list[np.ndarray], list[bool]]:
    node = case.nodes[0]
    family, answers = case.hide(node, given)
    with patch.object(ranking, "calibrate", wraps=ranking.calibrate) as calibrate:
        predictions = reconstruct_node(family, case.tree, node, method, brief=True)
    if not calibrate.called:  # the given forms were left to the network
        return [], []
    traits = dict(zip(predictions, calibrate.call_args.args[0], strict=True))
    pairs = pair({cogid: predictions[cogid].candidates[0] for cogid in answers}, answers)
    return [traits[cogid] for cogid in answers], [answer.exact for answer in rename_categories(pairs)]
