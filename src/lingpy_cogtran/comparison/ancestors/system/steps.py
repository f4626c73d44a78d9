"""The steps of the comparative method, once the words are aligned."""

from collections.abc import Collection, Mapping

import numpy as np

from lingpy_cogtran.cognates import Sounds, without_gaps
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.comparison.ancestors.system.contrasts import add_contrasts
from lingpy_cogtran.comparison.ancestors.system.lost_sounds import add_lost_sounds
from lingpy_cogtran.comparison.ancestors.system.mergers import find_mergers
from lingpy_cogtran.comparison.ancestors.system.regularity import make_regular, pool_equal_sites
from lingpy_cogtran.comparison.ancestors.system.shares import Shares
from lingpy_cogtran.comparison.ancestors.system.tone_names import TONE, hide_tone, name_tones
from lingpy_cogtran.phonology.phonetics import is_tone

DOUBT = 0.25  # the share of the network's own opinion in the probabilities, which keeps its alternatives


def find_proto_sounds(
    grid: Grid, opinions: Shares, given: Mapping[int, Sounds], inventory: Collection[str] | None
) -> Shares:
    """`given` has the labels of the sites that belong to given forms."""
    opinions = opinions.rename(list(map(hide_tone, opinions.labels)))
    if not given:
        _heed_the_daughters(grid, opinions)
    if inventory:
        opinions = opinions.restrict([*inventory, *(TONE if any(map(is_tone, inventory)) else ())])
    opinions = pool_equal_sites(grid, opinions)
    known = {site: hide_tone(label) for site, label in given.items()}
    for label in known.values():
        opinions.find(label)

    shares = make_regular(grid, opinions, known)
    names = find_mergers(grid, shares, set(known.values()))
    if names != shares.labels:
        shares = make_regular(grid, opinions.rename(names), known)
    add_contrasts(grid, shares, known, inventory)
    add_lost_sounds(grid, shares, known, inventory)
    _add_doubt(shares, opinions)
    name_tones(grid, shares, given, inventory)
    return shares


def _heed_the_daughters(grid: Grid, opinions: Shares) -> None:
    """The network takes an outgroup for more daughters. But it has no say where the daughters agree."""
    agreed = grid.unanimous * (grid.sum_sites(~grid.inside) > 0)
    for sound in np.unique(agreed[agreed > 0]):
        place = opinions.find(hide_tone(without_gaps([grid.sound_table.sounds[sound]])))
        opinions.table[agreed == sound] = 0
        opinions.table[agreed == sound, place] = 1


def _add_doubt(shares: Shares, opinions: Shares) -> None:
    """The best label of each site stays the best."""
    places = [shares.find(label) for label in opinions.labels]
    best = np.arange(len(shares.table)), shares.best
    shares.table *= 1 - DOUBT
    shares.table[:, places] += DOUBT * opinions.table
    highest = shares.table[best]
    np.minimum(shares.table, 0.99 * highest[:, None], out=shares.table)
    shares.table[best] = highest
