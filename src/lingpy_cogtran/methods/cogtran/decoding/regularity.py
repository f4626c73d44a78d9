"""Weigh rival proto-forms by how regular the daughters' words would be, given each.

The network judges site by site. This step sees what ties sites together: a daughter's tone may be regular
only if the proto-form begins with a voiced stop.
"""

import numpy as np

from lingpy_cogtran.methods.cogtran.decoding.ranking import Ranking, reweigh
from lingpy_cogtran.methods.cogtran.evidence.contexts import get_contexts
from lingpy_cogtran.methods.cogtran.evidence.correspondences import SLOTS, Correspondences
from lingpy_cogtran.methods.cogtran.evidence.examples import Example
from lingpy_cogtran.methods.cogtran.evidence.reflex_odds import find_reflexes
from lingpy_cogtran.phonology.sound_table import END, GAP_ID, START, SoundTable

RIVALS = 8
MIN_SHARE = 0.01  # of the best form's probability
# The weights of a daughter's log likelihood, beside that of the proto-sounds' own frequencies.
BY_SOUND, BY_ENVIRONMENT = 3, 6


def weigh_by_laws(ranking: Ranking, example: Example, known: Correspondences, weight: float) -> None:
    """Move probability among the best forms, as far as environments condition the family's changes."""
    probabilities, best = ranking.probabilities, ranking.choose_rivals(RIVALS, MIN_SHARE)
    if len(best) < 2 or not (odds := known.reflex_odds):
        return
    forms = list(map(list(ranking.paths).__getitem__, best))
    contexts = _describe_sites(example.candidates[[ranking.paths[form] for form in forms]], known.sound_table)
    rows, sites = find_reflexes(example.cells)
    chances = odds.estimate(example.languages[1 + rows], contexts[:, sites], example.cells[rows, sites])
    anywhere, here = np.log(chances).sum(-1) / len(example.cells)
    frequencies = [sum(alone for alone, _ in row) for row in known.phonotactics.estimate(forms)]
    bonuses = frequencies + BY_SOUND * anywhere + BY_ENVIRONMENT * (here - anywhere)
    probabilities[best] = reweigh(np.log(probabilities[best]), weight * odds.conditioning * bonuses)


def _describe_sites(paths: np.ndarray, sound_table: SoundTable) -> np.ndarray:
    """Forms x sites x contexts, of each site's first sound or its gap. `paths` has a sound for each slot."""
    framed = np.empty((len(paths), paths.shape[1] + 2), int)
    framed[:, 0], framed[:, 1:-1], framed[:, -1] = START, paths, END
    contexts = get_contexts(framed.ravel(), sound_table).reshape(*framed.shape, -1)
    first = (paths.reshape(len(paths), -1, SLOTS) != GAP_ID).argmax(2)
    return contexts[np.arange(len(paths))[:, None], first + np.arange(1, paths.shape[1], SLOTS)]
