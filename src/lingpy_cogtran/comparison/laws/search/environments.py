"""Find the environment in which a change gains most, by a beam search over conditions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lingpy_cogtran.comparison.laws.search import costs
from lingpy_cogtran.comparison.laws.search.conditions import (
    KINDS,
    LEFT,
    MIXED,
    PLACES,
    RIGHT,
    Classes,
    build_context,
    get_path_costs,
)
from lingpy_cogtran.phonology.laws.terms import Term

MAX_CONDITIONS = 4
BEAM = 2
HOPE = (
    0.3  # an environment is promising by its gains less this share of its losses, which a condition may stop
)

Condition = tuple[int, str, Term]  # the number of a place, the kind of a class, and the class


@dataclass(frozen=True)
class Environment:
    conditions: tuple[Condition, ...]
    sites: np.ndarray  # the numbers of the sites where it holds
    cost: float
    gain: float
    loss: float

    @property
    def value(self) -> float:
        return self.gain - self.loss - self.cost

    def get_context(self, side: int) -> tuple[Term, ...]:
        return build_context(side, [(PLACES[place], term) for place, _, term in self.conditions])

    @property
    def contexts(self) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
        return self.get_context(LEFT), self.get_context(RIGHT)


def _choose(environments: list[Environment]) -> Environment:
    """The best, and of equals the first."""
    return max(environments, key=lambda environment: round(environment.value, 3))


class EnvironmentSearch:
    """`seen` has the sounds around each site of a change, and `weights` what the change gains there.

    A condition must stop at least the loss `least_stopped`.
    """

    def __init__(self, seen: np.ndarray, weights: np.ndarray, classes: Classes, least_stopped: float) -> None:
        self.seen, self.classes, self.least_stopped = seen, classes, least_stopped
        self.gains, self.losses = np.maximum(weights, 0), np.maximum(-weights, 0)
        self.cells = seen + classes.width * np.arange(len(PLACES))  # in a table of places x codes

    def find_best(self, sites: np.ndarray) -> Environment:
        best = everywhere = self._measure((), sites, 0)
        # With many losses to stop, the first conditions cannot pay yet.
        hope = min(HOPE, everywhere.gain / (2 * everywhere.loss + 1))
        beam = [best]
        for _ in range(MAX_CONDITIONS):
            hopeful = [e for e in beam if e.gain - e.cost - costs.FEATURE > max(best.value, 0)]
            found = {
                frozenset(new.conditions): new for old in hopeful for new in self._iter_narrower(old, hope)
            }
            by_value = sorted(found.values(), key=lambda e: -e.value)
            by_promise = sorted(by_value[BEAM:], key=lambda e: e.cost + hope * e.loss - e.gain)
            beam = by_value[:BEAM] + by_promise[:BEAM]
            best = _choose([best, *by_value[:1]])
        for condition in best.conditions[:-1]:  # each was chosen before the later ones were known
            rest = self._rebuild([other for other in best.conditions if other != condition], everywhere)
            best = _choose([best, rest, *self._iter_narrower(rest, hope)])
        return best

    def _rebuild(self, conditions: list[Condition], environment: Environment) -> Environment:
        for place, kind, term in conditions:
            taken = frozenset((other, its_kind) for other, its_kind, _ in environment.conditions)
            price = get_path_costs(taken)[place, KINDS.index(kind)] + self.classes.get_cost(place, term)
            environment = self._narrow(environment, (place, kind, term), self.classes.mark(term), price)
        return environment

    def find_sites(self, environment: Environment) -> np.ndarray:
        """Whether the environment holds, for all sites."""
        holds = np.ones(len(self.seen), bool)
        for place, _, term in environment.conditions:
            holds &= self.classes.mark(term)[self.seen[:, place]] > 0
        return holds

    def _measure(self, conditions: tuple, sites: np.ndarray, cost: float) -> Environment:
        return Environment(conditions, sites, cost, self.gains[sites].sum(), self.losses[sites].sum())

    def _add_up(self, weights: np.ndarray, sites: np.ndarray) -> np.ndarray:
        """The weight of the sites that have each code in each place."""
        sites = sites[weights[sites] > 0]
        size = len(PLACES) * self.classes.width
        sums = np.bincount(self.cells[sites].ravel(), np.repeat(weights[sites], len(PLACES)), size)
        return sums.astype(np.float32).reshape(len(PLACES), -1)

    def _iter_narrower(self, old: Environment, hope: float) -> Iterator[Environment]:
        """The environment with one more condition: the best few by value and by promise, and lists."""
        if old.loss < self.least_stopped:
            return
        classes = self.classes
        gains, losses = self._add_up(self.gains, old.sites), self._add_up(self.losses, old.sites)
        path_costs = get_path_costs(frozenset((place, kind) for place, kind, _ in old.conditions))
        prices = path_costs[:, classes.kinds] + classes.costs_in_places  # places x classes
        class_gains, class_losses = gains @ classes.members.T - prices, losses @ classes.members.T
        class_gains[class_losses > old.loss - self.least_stopped] = -np.inf
        chosen = set()
        for scores in (class_gains - class_losses, class_gains - hope * class_losses):
            best_classes, best_scores = scores.argmax(1), scores.max(1)
            places = np.argsort(-best_scores, kind="stable")[:BEAM]
            chosen |= {(place, best_classes[place]) for place in places if best_scores[place] > 0}
        for place, number in sorted(chosen):
            condition = (place, KINDS[classes.kinds[number]], classes.terms[number])
            yield self._narrow(old, condition, classes.members[number], prices[place, number])
        yield from self._iter_listed(old, gains - losses, class_gains - class_losses, path_costs)

    def _iter_listed(
        self, old: Environment, net_gains: np.ndarray, class_values: np.ndarray, path_costs: np.ndarray
    ) -> Iterator[Environment]:
        """The best list of sounds that pay for their mention, and the best class with such sounds added."""
        classes = self.classes
        worth = np.maximum(net_gains - costs.LISTED_SOUND, 0)  # places x codes
        scores = worth @ classes.is_kind.T - path_costs[:, : len(classes.is_kind)]
        place, kind = divmod(int(scores.argmax()), len(classes.is_kind))
        options = [(place, kind, Term(()))] if scores[place, kind] > 0 else []
        place, number = divmod(int(class_values.argmax()), len(classes.terms))
        term, kind = classes.terms[number], classes.kinds[number]
        if class_values[place, number] > 0 and KINDS[kind] != MIXED and not term.sound:
            options.append((place, kind, term))
        for place, kind, base in options:
            codes = (worth[place] * classes.is_kind[kind] * (1 - classes.mark(base))).nonzero()[0]
            term = Term.of(*base.members, *(classes.alphabet.sounds[chr(code)] for code in codes))
            if len(codes) and len(term.members) > 1:
                price = path_costs[place, kind] + costs.get_term_cost(term)
                yield self._narrow(old, (place, KINDS[kind], term), classes.mark(term), price)

    def _narrow(
        self, old: Environment, condition: Condition, members: np.ndarray, price: float
    ) -> Environment:
        place = condition[0]
        sites = old.sites[members[self.seen[old.sites, place]] > 0]
        return self._measure((*old.conditions, condition), sites, old.cost + price)
