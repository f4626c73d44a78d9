"""LingPy's progressive alignment, its trimming, and predictions made of one label per site."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice

from lingpy_cogtran.cognates import BOUNDARY, GAP, Query, Sounds, without_gaps
from lingpy_cogtran.phonology.sounds import clean_sounds
from lingpy_cogtran.predictions import Candidate, Prediction, Site, site_label
from lingpy_cogtran.quiet import lingpy, silenced

# LingPy refuses a word with no sound that it knows. It classes a sound by its first letter.
KNOWN_PREFIX = "ə\ue000"


def for_lingpy(sounds: Sounds) -> list[str]:
    try:
        for model in ("sca", "art"):
            lingpy.tokens2class([sound for sound in sounds if sound != BOUNDARY], model)
    except ValueError:
        return [KNOWN_PREFIX + sound for sound in sounds]
    return [KNOWN_PREFIX + sound if sound == "X" else sound for sound in sounds]  # LingPy's inner gap


@lru_cache(maxsize=1 << 14)
def align(words: tuple[Sounds, ...]) -> list[Sounds]:
    """Sound-class alignment (SCA; List 2012), progressive along a guide tree."""
    with silenced():
        msa = lingpy.Multiple([for_lingpy(word) for word in words])
        msa.prog_align()
    return [tuple(site.removeprefix(KNOWN_PREFIX) for site in row) for row in msa.alm_matrix]


def merge_sites(rows: Sequence[Sounds], merged: Sequence[bool]) -> list[Sounds]:
    """Join each marked site to the next, and those at the end to the last that stays."""
    ends = [i + 1 for i, marked in enumerate(merged) if not marked][:-1] + [len(merged)]
    spans = list(zip([0, *ends], ends, strict=False))
    return [tuple(site_label(without_gaps(row[start:end])) for start, end in spans) for row in rows]


def trim(rows: Sequence[Sounds]) -> list[Sounds]:
    """Remove the sites where one language alone has a sound (Akavarapu and Bhattacharya 2023, 3.2)."""
    return merge_sites(rows, [len(without_gaps(site)) == 1 for site in zip(*rows, strict=True)])


def get_patterns(languages: Sequence[str], rows: Sequence[Sounds]) -> list[dict[str, str]]:
    return [dict(zip(languages, site, strict=True)) for site in zip(*rows, strict=True)]


def from_labels(query: Query, patterns: Sequence[Mapping[str, str]], labels: Sequence[str]) -> Prediction:
    """The answer that the labels spell; if they spell nothing, the majority sound of each site."""
    columns = [list(pattern.values()) for pattern in patterns]
    majority = [Counter(column).most_common(1)[0][0] for column in columns]
    spelled = next(filter(any, map(_spell, (labels, majority, [column[0] for column in columns]))))
    sites = tuple(Site(pattern, sounds) for pattern, sounds in zip(patterns, spelled, strict=True))
    return Prediction(query, (Candidate(tuple(s for site in sites for s in site.sounds)),), sites)


def from_word(query: Query, sisters: Mapping[str, Sounds], word: Sounds) -> Prediction:
    """An answer that was made without an alignment, aligned afterwards with the words that it rests on."""
    word = clean_sounds(word)
    rows = align((*sisters.values(), word) if word else tuple(sisters.values()))
    unmatched = [not without_gaps(site[: len(sisters)]) for site in zip(*rows, strict=True)]
    rows = merge_sites(rows, unmatched)
    return from_labels(query, get_patterns(list(sisters), rows[: len(sisters)]), rows[-1] if word else [GAP])


def _spell(labels: Sequence[str]) -> list[Sounds]:
    """The sounds of each site's label, less any boundary that would be doubled or at the word's edge."""
    sites = [label.split(".") for label in labels]
    tidy = iter(clean_sounds([sound for site in sites for sound in site], keep_gaps=True))
    return [without_gaps(islice(tidy, len(site))) for site in sites]
