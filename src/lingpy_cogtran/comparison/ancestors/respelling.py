"""Adjust a finished prediction: put the daughters' affixes back beside it, or keep it to an inventory."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import zip_longest

from lingpy_cogtran.cognates import GAP, CognateSet, Sounds
from lingpy_cogtran.comparison.ancestors.system.shares import restrict_sounds
from lingpy_cogtran.predictions import Candidate, Prediction, Site


def restore_affixes(prediction: Prediction, cognates: CognateSet, stems: Mapping[str, slice]) -> Prediction:
    """The prediction with sites that spell the whole words, though it was made from their stems."""
    words = {language: cognates.reflexes[language].sounds for language in stems}
    if all(words[language][stem] == words[language] for language, stem in stems.items()):
        return prediction
    read = prediction.sites[0].pattern
    prefixes = _stack({language: words[language][: stems[language].start][::-1] for language in read})
    suffixes = _stack({language: words[language][stems[language].stop :] for language in read})
    query = replace(prediction.query, words=words, aligned=False, irregular={})
    return replace(prediction, query=query, sites=(*prefixes[::-1], *prediction.sites, *suffixes))


def _stack(affixes: Mapping[str, Sounds]) -> list[Site]:
    columns = zip_longest(*affixes.values(), fillvalue=GAP)
    return [Site(dict(zip(affixes, column, strict=True)), (), affix=True) for column in columns]


def restrict(prediction: Prediction, inventory: Collection[str] | None) -> Prediction:
    """Replace each sound that is not allowed by the allowed one that is most like it."""
    if not inventory:
        return prediction
    allowed = tuple(inventory)

    def pool(candidates: Iterable[Candidate]) -> tuple[Candidate, ...]:
        pooled: dict[Sounds, float | None] = {}
        for candidate in candidates:
            sounds, probability = restrict_sounds(candidate.sounds, allowed), candidate.probability
            pooled[sounds] = probability and min(probability + (pooled.get(sounds) or 0), 1)
        return tuple(Candidate(sounds, probability) for sounds, probability in pooled.items())

    sites = (
        replace(site, sounds=restrict_sounds(site.sounds, allowed), distribution=pool(site.distribution))
        for site in prediction.sites
    )
    return replace(prediction, candidates=pool(prediction.candidates), sites=tuple(sites))
