"""Pretraining tasks. An episode is a small family, one target language, and words of it to predict."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence

from lingpy_cogtran.cognates import CognateSet, Family, Word
from lingpy_cogtran.learning.corpus import Source
from lingpy_cogtran.methods.cogtran.evidence.correspondences import Correspondences
from lingpy_cogtran.methods.cogtran.evidence.examples import MAX_ROWS, Example, encode
from lingpy_cogtran.methods.cogtran.evidence.site_table import Alignments, SiteTable
from lingpy_cogtran.methods.cogtran.training.steps import draw_query
from lingpy_cogtran.phonology.sound_table import SoundTable
from lingpy_cogtran.simulation.families import PROTO, draw_lexicon, simulate_family
from lingpy_cogtran.simulation.notation import respell

EXAMPLES = 48  # for each target of an episode
MAX_SETS = 900
RESPELLED = 0.6  # the share of episodes whose languages are rewritten


def weigh_sources(sources: Sequence[Source]) -> list[float]:
    """Large datasets count more, but less than in proportion; so do stocks with many datasets."""
    kin = Counter(source.stock for source in sources)
    sizes = [len({s.id for sets in source.sets_by_language.values() for s in sets}) for source in sources]
    return [size**0.7 / kin[source.stock] ** 0.4 for size, source in zip(sizes, sources, strict=True)]


def _draw_size(low: float, high: float, rng: random.Random) -> int:
    return round(math.exp(rng.uniform(math.log(low), math.log(high))))


def _draw_subfamily(source: Source, rng: random.Random) -> tuple[list[CognateSet], list[str]]:
    """Some languages that share sets with the first of them, which at times is an ancestor."""
    known = source.sets_by_language
    ancestors = sorted(source.ancestors.intersection(known))
    choices = ancestors if ancestors and rng.random() < 0.6 else list(known)
    (first,) = rng.choices(choices, [len(known[language]) for language in choices])
    languages, size = {first: None}, rng.choice([2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15, MAX_ROWS + 3])
    for cognates in rng.choices(known[first], k=4 * size):
        language = rng.choice(cognates.words).language
        if len(languages) < size and (language not in source.ancestors or len(languages) == 1):
            languages[language] = None
    pool = list({s.id: s for language in languages for s in known.get(language, ())}.values())
    sets = []
    for cognates in rng.sample(pool, min(len(pool), MAX_SETS)):
        if words := tuple(word for word in cognates.words if word.language in languages):
            sets.append(CognateSet(cognates.id, words))
    return sets, list(languages)


def _respell(sets: list[CognateSet], languages: list[str], rng: random.Random) -> list[CognateSet]:
    new = {}
    for language in languages:
        words = [word.sounds for cognates in sets for word in cognates.words if word.language == language]
        new[language] = iter(respell(words, rng) if words and rng.random() < 0.6 else words)
    return [CognateSet(s.id, tuple(Word(w.language, next(new[w.language])) for w in s.words)) for s in sets]


def _simulate(source: Source, rng: random.Random) -> Source:
    """A made-up family, descended from a made-up language or from one of the source's."""
    language, sets = rng.choice(list(source.sets_by_language.items()))
    lexicon = [cognates.reflexes[language].sounds for cognates in sets[:MAX_SETS]]
    if len(lexicon) < 100 or rng.random() < 0.5:
        lexicon = draw_lexicon(_draw_size(100, MAX_SETS, rng), rng)
    return Source(simulate_family(lexicon, rng.randint(3, 12), rng), frozenset([PROTO]))


def iter_episode(
    source: Source, sound_table: SoundTable, rng: random.Random, vary: bool = True
) -> Iterator[Example]:
    sets, languages = _draw_subfamily(source, rng)
    if vary and rng.random() < RESPELLED:
        sets = _respell(sets, languages, rng)
    target = languages[0]
    asked = [cognates for cognates in sets if target in cognates.reflexes and len(cognates.words) > 1]
    regime = rng.random()
    if target in source.ancestors and regime < 0.55:  # few proto-forms are given, or none
        given = 0 if regime < 0.25 else _draw_size(2, 150, rng)
        training = Family(tuple(sets)).hide(
            target, {cognates.id for cognates in sets} - {s.id for s in asked[:given]}
        )
        targets, family, count = [target], SiteTable(training.sets, Alignments(sound_table)), 2 * EXAMPLES
    else:
        size = len(sets) if rng.random() < 0.7 else _draw_size(min(40, len(sets)), len(sets), rng)
        targets, family = (
            [target, *rng.choices(languages, k=2)],
            SiteTable(sets[:size], Alignments(sound_table)),
        )
        count = EXAMPLES
    for target in dict.fromkeys(targets):
        asked = [cognates for cognates in sets if target in cognates.reflexes and len(cognates.words) > 1]
        # Fuller sets are likelier: most sets are small, but most questions are about large ones.
        asked.sort(key=lambda cognates: rng.expovariate(min(len(cognates.words) - 1, 6)))
        queries = [draw_query(cognates, target, rng) for cognates in asked[:count]]
        yield from encode(queries, Correspondences(family, target))


def draw_examples(
    sources: Sequence[Source],
    weights: list[float],
    count: int,
    simulated: float,
    sound_table: SoundTable,
    rng: random.Random,
) -> list[Example]:
    """Examples from many episodes, with the given share from simulated families."""
    examples: list[Example] = []
    made_up = round(simulated * count)
    while len(examples) < count:
        (source,) = rng.choices(sources, weights)
        if len(examples) < made_up:
            source = _simulate(source, rng)
            for _ in range(2 if source.sets_by_language else 0):
                examples += iter_episode(source, sound_table, rng)
            del examples[made_up:]
        else:
            examples += iter_episode(source, sound_table, rng)
    return examples[:count]
