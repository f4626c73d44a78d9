"""Computed proto-forms on their way into a wordlist or a CLDF dataset, and how their doubt is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lingpy_cogtran.cognates import GAP
from lingpy_cogtran.dataset import Dataset, Place
from lingpy_cogtran.output.aligned import AlignedPrediction
from lingpy_cogtran.predictions import Prediction, Site, site_label
from lingpy_cogtran.tree import Tree

RARE = 0.03  # a sound that is less likely is not written


@dataclass(frozen=True, slots=True)
class ComputedForm:
    language: str
    cogid: str
    prediction: Prediction
    witnesses: int
    marks: Sequence[str] = ()  # what weakens it


@dataclass(frozen=True)
class Results:
    """What a run adds to its dataset."""

    provenance: str
    forms: Sequence[ComputedForm] = ()
    alignments: Mapping[str, AlignedPrediction] = field(default_factory=dict)  # by set, where they are known
    warnings: Sequence[str] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)  # the options that the next run takes over
    tree: Tree | None = None
    confidence: Mapping[Place, float] = field(default_factory=dict)  # in the sets that detection proposes
    second_coding: Dataset | None = None  # the same forms in sets of the other level: words or morphemes

    def get_settings(self, dataset: Dataset) -> Mapping[str, Any]:
        """A run that reconstructs nothing passes on the settings of the one that did."""
        return self.settings if self.forms else {**dataset.settings, **self.settings}


def spell_fuzzy(prediction: Prediction) -> str:
    """Each sound's distribution, as LingRex's `FuzzyReconstructor` writes it: `t:100 a:90¦e:10`."""
    sites = map(_without_rare, prediction.sites)
    return " ".join(site.fuzzy for site in sites if site.sounds or any(c.sounds for c in site.distribution))


def _without_rare(site: Site) -> Site:
    likely = (c for c in site.distribution if (c.probability or 0) >= RARE or c.sounds == site.sounds)
    return replace(site, distribution=tuple(likely))


def spell_quintiles(prediction: Prediction) -> str:
    """Five votes for each sound, as EDICTOR reads them: `k|k|k|k|k a|a|a|a|u`."""
    sites = [_get_quintiles(site) for site in prediction.sites] or [
        [sound] * 5 for sound in prediction.sounds
    ]
    return " ".join("|".join(votes) for votes in sites if set(votes) != {GAP})


def _get_quintiles(site: Site) -> list[str]:
    """Sainte-Laguë's rounding, which is the nearest to the shares."""
    shares = {site_label(c.sounds): c.probability or 0 for c in site.distribution} or {site.label: 1.0}
    quotients = [(-share / (2 * n + 1), label) for label, share in shares.items() for n in range(5)]
    votes = [label for _, label in sorted(quotients)[:5]]
    return sorted(votes, key=lambda label: (label == GAP, -shares[label], label))  # no cell begins with `-`
