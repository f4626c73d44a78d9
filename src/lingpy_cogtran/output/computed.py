"""Computed proto-forms on their way into a wordlist or a CLDF dataset, and how their doubt is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from lingpy_cogtran.cognates import GAP, Family
from lingpy_cogtran.output.aligned import AlignedPrediction
from lingpy_cogtran.predictions import Prediction, Site, site_label

RARE = 0.03  # a sound that is less likely is not written


@dataclass(frozen=True)
class ComputedForms:
    language: str
    family: Family  # the sets that they were made from
    alignments: Mapping[str, AlignedPrediction]  # by set, each with all the set's words
    marks: Mapping[str, Sequence[str]]  # by set: what weakens the form
    provenance: str
    warnings: Sequence[str]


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
