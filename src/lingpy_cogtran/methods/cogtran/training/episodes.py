"""Pretraining tasks. An episode is a small family, a few target languages, and words of them to predict."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from lingpy_cogtran.cognates import CognateSet, Family
from lingpy_cogtran.learning.corpus import Source
from lingpy_cogtran.methods.cogtran.evidence.correspondences import Correspondences
from lingpy_cogtran.methods.cogtran.evidence.examples import Example, encode
from lingpy_cogtran.methods.cogtran.evidence.site_table import Alignments, SiteTable
from lingpy_cogtran.methods.cogtran.evidence.witnesses import MAX_ROWS
from lingpy_cogtran.methods.cogtran.training.steps import draw_query
from lingpy_cogtran.methods.cogtran.training.variation import draw_size, respell_sets, simulate
from lingpy_cogtran.phonology.sound_table import SoundTable

EXAMPLES = 64  # for each target of an episode, and twice as many for an ancestor
MAX_SETS = 1500
LANGUAGES = (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15, MAX_ROWS + 3)  # how many an episode may have
RESPELLED = 0.6  # the share of episodes whose languages are rewritten
ANCESTORS = 0.6  # the share that ask for an ancestor, where there is one
NO_FORMS, FEW_FORMS = 0.2, 0.25  # of those, the shares that give none of its forms, and 2 to 100
EPISODES_PER_SIMULATION = 3
LARGE_DATASET = 3000  # sets; a larger one counts no more


def weigh_sources(sources: Sequence[Source]) -> list[float]:
    """Large datasets count more, but less than in proportion; so do stocks with many datasets."""
    kin = Counter(source.stock for source in sources)
    sizes = [len({s.id for sets in source.sets_by_language.values() for s in sets}) for source in sources]
    return [
        min(size, LARGE_DATASET) ** 0.7 / kin[source.stock] ** 0.4
        for size, source in zip(sizes, sources, strict=True)
    ]


def _draw_subfamily(source: Source, rng: random.Random) -> tuple[list[CognateSet], list[str]]:
    """Some languages that share sets with the first of them, which at times is an ancestor."""
    known = source.sets_by_language
    ancestors = sorted(source.ancestors.intersection(known))
    choices = ancestors if ancestors and rng.random() < ANCESTORS else list(known)
    (first,) = rng.choices(choices, [len(known[language]) for language in choices])
    languages, size = {first: None}, rng.choice(LANGUAGES)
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


def _list_askable(sets: list[CognateSet], target: str) -> list[CognateSet]:
    return [cognates for cognates in sets if len(cognates.words) > 1 and target in cognates.reflexes]


def _hide_forms(sets: list[CognateSet], ancestor: str, rng: random.Random) -> Sequence[CognateSet]:
    """The sets with none, few or many of the ancestor's forms left."""
    askable, regime = _list_askable(sets, ancestor), rng.random()
    if regime < NO_FORMS:
        given = 0
    elif regime < NO_FORMS + FEW_FORMS:
        given = draw_size(2, 100, rng)
    else:
        given = round(len(askable) * rng.uniform(0.2, 1.3))
    hidden = {cognates.id for cognates in sets} - {cognates.id for cognates in askable[:given]}
    return Family(tuple(sets)).hide(ancestor, hidden).sets


def iter_episode(
    source: Source, sound_table: SoundTable, rng: random.Random, vary: bool = True
) -> Iterator[Example]:
    sets, languages = _draw_subfamily(source, rng)
    if vary and rng.random() < RESPELLED:
        sets = respell_sets(sets, languages, rng)
    if languages[0] in source.ancestors:
        training = _hide_forms(sets, languages[0], rng)
        counts = {rng.choice(languages): EXAMPLES // 2, languages[0]: 2 * EXAMPLES}
    else:
        training = sets[: len(sets) if rng.random() < 0.7 else draw_size(min(40, len(sets)), len(sets), rng)]
        counts = dict.fromkeys([languages[0], *rng.choices(languages, k=2)], EXAMPLES)
    table = SiteTable(training, Alignments(sound_table))
    for target, count in counts.items():
        askable = _list_askable(sets, target)
        # Fuller sets are likelier: most sets are small, but most questions are about large ones.
        askable.sort(key=lambda cognates: rng.expovariate(min(len(cognates.words) - 1, 6)))
        queries = [draw_query(cognates, target, rng) for cognates in askable[:count]]
        yield from encode(queries, Correspondences(table, target))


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
            source = simulate(source, rng)
            for _ in range(EPISODES_PER_SIMULATION if source.sets_by_language else 0):
                examples += iter_episode(source, sound_table, rng)
            del examples[made_up:]
        else:
            examples += iter_episode(source, sound_table, rng)
    return examples[:count]
