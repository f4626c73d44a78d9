"""What a method answers: ranked words, and what it makes of each site."""

from collections.abc import Mapping
from dataclasses import dataclass

from lingpy_cogtran.cognates import GAP, Query, Sounds
from lingpy_cogtran.notebook import alignment_html


@dataclass(frozen=True, slots=True)
class Candidate:
    sounds: Sounds
    probability: float | None = None  # of being exactly right; None if the method cannot tell


@dataclass(frozen=True, slots=True)
class Evidence:
    """How the training data bears on one site."""

    count: int  # training sites with a compatible pattern, where the target has the predicted sounds
    total: int  # those with a compatible pattern, whatever the target has
    cogids: tuple[str, ...]  # some sets behind `count`, the best attested first


@dataclass(frozen=True, slots=True)
class Site:
    """One column of the input's alignment, and what the target has there: no sound, one, or several."""

    pattern: Mapping[str, str]  # language -> sound or gap
    sounds: Sounds
    distribution: tuple[Candidate, ...] = ()  # the most probable first
    evidence: Evidence | None = None
    affix: bool = False  # the column holds only morphemes that do not go back to the proto-form

    @property
    def label(self) -> str:
        """As in LingRex's trimmed alignments: `-` for no sound, `a.b` for two."""
        return site_label(self.sounds)

    @property
    def fuzzy(self) -> str:
        """The distribution as LingRex's `FuzzyReconstructor` writes it: `a:90¦e:10`."""
        shares = [(site_label(c.sounds), round(100 * (c.probability or 0))) for c in self.distribution]
        return "¦".join(f"{label}:{percent}" for label, percent in shares if percent) or self.label


def site_label(sounds: Sounds) -> str:
    return ".".join(sounds) or GAP


@dataclass(frozen=True)
class Prediction:
    """Ranked answers to a query. The sounds of `sites` spell the first."""

    query: Query
    candidates: tuple[Candidate, ...]
    sites: tuple[Site, ...] = ()
    log_likelihoods: tuple[float, ...] = ()  # one per hypothesis of the query, if the method can tell

    @property
    def sounds(self) -> Sounds:
        return self.candidates[0].sounds

    @property
    def probability(self) -> float | None:
        return self.candidates[0].probability

    def _repr_html_(self) -> str:
        """How a notebook shows it: the alignment, the odds of each sound, and the ranked words."""
        sites, words = self.sites, self.query.words
        if sites:
            words = {
                language: tuple(site.pattern[language] for site in sites) for language in sites[0].pattern
            }
        return alignment_html(
            words,
            f"{self.query.target} (predicted)",
            [site.label for site in sites] or self.sounds,
            [site.fuzzy.split("¦") for site in sites if any(site.distribution for site in sites)],
            [(c.sounds, c.probability) for c in self.candidates],
        )
