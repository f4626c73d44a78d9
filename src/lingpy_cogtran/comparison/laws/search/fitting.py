"""Turn some changes into the best rule for one stage of a cascade.

Each site where a change could apply is changed alone, and its word is put through the later rules. That gives
the exact gain of the site, with all feeding and bleeding. The rule takes the sites that gain.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from lingpy_cogtran.comparison.laws.cascade import ONE_SOUND, Cascade, Rule
from lingpy_cogtran.comparison.laws.search import costs
from lingpy_cogtran.comparison.laws.search.conditions import Classes
from lingpy_cogtran.comparison.laws.search.environments import EnvironmentSearch
from lingpy_cogtran.phonology.laws.interpreter import NEWLINE, Rewriter, join_words
from lingpy_cogtran.phonology.laws.terms import NaturalClass

CLEAN = 2  # where errors weigh less than this, one word is no ground for a condition, or a fusion
MORE_THAN_A_WORD, ANY_LOSS = 1.5, 0.01
MAX_SITES = 400  # of each sort: in the words that call for the change, and in the others


@dataclass(frozen=True)
class _Sites:
    sources: np.ndarray  # the number of each site's source among the changes
    words: np.ndarray
    seen: np.ndarray  # sites x places
    weights: np.ndarray


def fit_rule(
    cascade: Cascade,
    stage: int,
    changes: Mapping[str, str],
    callers: Collection[int],
    classes: Classes,
    caution: float,
) -> Rule | None:
    """The best rule with some of the changes. `callers` are the words that are thought to need it.

    `caution` is how many times a spoiled site outweighs a mended one.
    """
    sites = _weigh_sites(cascade, stage, changes, callers, classes)
    gains = np.bincount(sites.sources, np.maximum(sites.weights, 0), len(changes))
    if gains.sum() <= costs.LAW:
        return None
    weights = np.where(sites.weights < 0, caution * sites.weights, sites.weights)
    weight = cascade.lexicon.weight
    is_noisy = weight < CLEAN
    least_stopped = caution * weight * (MORE_THAN_A_WORD if is_noisy else ANY_LOSS)
    search = EnvironmentSearch(sites.seen, weights, classes, least_stopped)
    chosen = gains >= gains.max() / 10
    for _ in range(2):  # the environment and the sources depend on each other
        environment = search.find_best(chosen[sites.sources].nonzero()[0])
        holds = search.find_sites(environment)
        gains = np.bincount(sites.sources[holds], weights[holds], len(changes))
        searched, (chosen, source_class) = chosen, _choose_sources(changes, gains, classes)
        if not chosen.any() or (chosen == searched).all():
            break
    chosen &= np.bincount(sites.sources, minlength=len(changes)) > 0  # a sound that arises later stays free
    kept = tuple(change for change, keep in zip(changes.items(), chosen, strict=True) if keep)
    if not kept or ("" in changes and not environment.conditions):
        return None
    is_plain = not environment.conditions and all(len(source) == 1 >= len(result) for source, result in kept)
    mended = sites.words[holds & chosen[sites.sources] & (weights > 0)]
    if is_noisy and not is_plain and len(set(mended)) < 2:
        return None
    return Rule(kept, *environment.contexts, source_class)


def _weigh_sites(
    cascade: Cascade, stage: int, changes: Mapping[str, str], callers: Collection[int], classes: Classes
) -> _Sites:
    forms = cascade.stages[stage]
    text = join_words(forms)
    finder = Rewriter(changes, (), (), classes.alphabet).pattern
    spans = np.array([match.span() for match in finder.finditer(text)], np.intp).reshape(-1, 2)
    word_starts = np.cumsum([1, *map(len, forms)]) + np.arange(len(forms) + 1) * len(NEWLINE)
    words = np.searchsorted(word_starts, spans[:, 0], "right") - 1
    calling = np.zeros(len(forms), bool)
    calling[list(callers)] = True
    shares = _sample(calling[words]) + _sample(~calling[words])
    spans, words, shares = spans[shares > 0], words[shares > 0], shares[shares > 0]

    numbers = {source: number for number, source in enumerate(changes)}
    sources, variants = [], []
    for word, (start, end) in zip(words.tolist(), (spans - word_starts[words, None]).tolist(), strict=True):
        form = forms[word]
        sources.append(numbers[form[start:end]])
        variants.append(form[:start] + changes[form[start:end]] + form[end:] or form)
    weights = cascade.errors[words] - cascade.finish(variants, words.tolist(), stage)
    weights[(weights > 0) & (weights < ONE_SOUND * cascade.lexicon.weight)] = (
        0  # nearer, but no sound is mended
    )
    weights *= shares
    return _Sites(np.array(sources, np.intp), words, classes.look_around(text, *spans.T), weights)


def _sample(among: np.ndarray) -> np.ndarray:
    """For how many sites each one stands, when at most `MAX_SITES` of those marked are looked at."""
    marked = among.nonzero()[0]
    shares = np.zeros(len(among))
    size = min(len(marked), MAX_SITES)
    if size:
        shares[marked[np.arange(size) * len(marked) // size]] = len(marked) / size
    return shares


def _choose_sources(
    changes: Mapping[str, str], gains: np.ndarray, classes: Classes
) -> tuple[np.ndarray, NaturalClass | None]:
    """Which sources pay for their mention: a list of them, or a whole class that has one result."""
    decode = classes.alphabet.decode
    prices = np.array([costs.get_change_cost((decode(a), decode(b))) for a, b in changes.items()])
    listed = gains > costs.PARALLEL_CHANGE + prices
    results = set(changes.values())
    if listed.sum() < 2 or len(results) > 1 or set(map(len, changes)) != {1}:
        return listed, None
    (result,) = results
    codes = list(map(ord, changes))
    covered = codes + [ord(result)] if len(result) == 1 and result not in changes else codes
    complete = classes.members[:, covered].sum(1) == classes.members.sum(1)
    values = np.where(complete, classes.members[:, codes] @ gains - classes.costs, -np.inf)
    best = int(values.argmax())
    first, *others = classes.terms[best].members
    list_value = (
        (gains - prices)[listed].sum() + prices[listed].max() - costs.PARALLEL_CHANGE * (listed.sum() - 1)
    )
    if values[best] > list_value and isinstance(first, NaturalClass) and not others:
        return classes.members[best, codes] > 0, first
    return listed, None
