"""Which sets a linguist should reconstruct by hand, so that the model learns most."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from lingpy_cogtran.cognates import GAP
from lingpy_cogtran.predictions import Site
from lingpy_cogtran.tasks.guess import Guess

Reflex = tuple[str, str]  # a language and one of its sounds
REPEAT = 0.5  # what one more example of a reflex is worth, relative to the one before


@dataclass(frozen=True)
class Lesson:
    guess: Guess
    sounds: tuple[str, ...]  # the predicted sounds that it would settle, the most useful first


def choose_lessons(guesses: Sequence[Guess], count: int) -> list[Lesson]:
    """A greedy cover of the daughters' sounds, each weighed by the doubt in all the sites where it stands."""
    open_guesses = [guess for guess in guesses if not guess.given]
    doubt: dict[Reflex, float] = defaultdict(float)
    for site in (site for guess in open_guesses for site in _get_sites(guess)):
        sureness = site.distribution[0].probability if site.distribution else 0
        for reflex in site.pattern.items():
            doubt[reflex] += (1 - (sureness or 0)) / len(site.pattern)
    taught = Counter(r for guess in guesses if guess.given for r in _get_reflexes(_get_sites(guess)))

    def worth(sites: Sequence[Site]) -> float:
        return sum(doubt[reflex] * REPEAT ** taught[reflex] for reflex in _get_reflexes(sites))

    # A set's worth only falls, so it need be worked out again only when the set comes to the top.
    heap = [(-worth(_get_sites(g)), i) for i, g in enumerate(open_guesses) if g.witnesses > 1]
    heapq.heapify(heap)
    lessons: list[Lesson] = []
    while heap and len(lessons) < count:
        index = heapq.heappop(heap)[1]
        sites = _get_sites(open_guesses[index])
        if heap and (entry := (-worth(sites), index)) > heap[0]:
            heapq.heappush(heap, entry)
            continue
        labels = [site.label for site in sorted(sites, key=lambda site: -worth([site])) if site.sounds]
        lessons.append(Lesson(open_guesses[index], tuple(dict.fromkeys(labels))[:3]))
        taught.update(_get_reflexes(sites))
    return lessons


def _get_sites(guess: Guess) -> list[Site]:
    """A daughter's affix teaches nothing about the proto-language."""
    return [site for site in guess.prediction.sites if not site.affix]


def _get_reflexes(sites: Sequence[Site]) -> list[Reflex]:
    return sorted({reflex for site in sites for reflex in site.pattern.items() if reflex[1] != GAP})
