"""Improve the rules that a cascade has: drop, refit, move, extend and merge them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

from lingpy_cogtran.comparison.laws.cascade import ONE_SOUND, Cascade, Edit, Rule
from lingpy_cogtran.comparison.laws.search import costs
from lingpy_cogtran.comparison.laws.search.conditions import Classes
from lingpy_cogtran.comparison.laws.search.fitting import fit_rule
from lingpy_cogtran.comparison.laws.search.mistakes import Mistakes, Patch, widen
from lingpy_cogtran.phonology.laws.interpreter import Rewriter, join_words

MOVES = 3  # the other places that are tried for a rule
EXTENSIONS = 6  # the further changes that are tried for a rule
WORTHWHILE = 0.01


@dataclass(frozen=True)
class Phase:
    caution: float  # how many times a spoiled site outweighs a mended one, when an environment is chosen
    bundles: bool  # whether one rule may hold changes that are not parallel


def measure_value(cascade: Cascade, edit: Edit, whole_sounds: bool = False) -> float:
    """What an edit gains, less what it adds to the cost of the rules.

    With `whole_sounds`, it gains nothing from a word in which it mends no sound.
    """
    gains = cascade.measure_gains(edit)
    if whole_sounds:
        gains = gains[(gains < 0) | (gains > ONE_SOUND * cascade.lexicon.weight)]
    alphabet = cascade.lexicon.alphabet
    saved = sum(costs.get_cost(cascade.rules[place], alphabet) for place in edit.removed)
    return float(gains.sum()) + saved - sum(costs.get_cost(r, alphabet) for r in edit.added.values())


def make_best(cascade: Cascade, edits: Iterable[Edit]) -> Cascade:
    """The cascade after the best of the edits, if that is worthwhile."""
    values = [(measure_value(cascade, edit), edit) for edit in edits]
    value, edit = max(values, key=lambda pair: pair[0], default=(0, Edit()))
    return cascade.make(edit) if value > WORTHWHILE else cascade


class Reviser:
    """Remembers what it has tried in vain."""

    def __init__(self, classes: Classes, phase: Phase) -> None:
        self.phase = phase
        self.classes, self.alphabet = classes, classes.alphabet
        self._revised: dict[Rule, float] = {}  # the errors that each rule's words had then
        self._decode = cache(lambda patch: tuple(map(self.alphabet.decode, patch)))
        self._tried: set[tuple] = set()
        self._extended: dict[tuple, dict[Patch, int]] = defaultdict(dict)

    def revise(self, cascade: Cascade, mistakes: Mistakes) -> Cascade:
        for rule in cascade.rules[::-1]:
            place = cascade.rules.index(rule)
            errors = cascade.errors[cascade.find_changed(place)].sum()
            if abs(errors - self._revised.get(rule, -1)) > errors / 5:
                self._revised[rule] = errors
                cascade = make_best(cascade, self._iter_replacements(cascade, place))
            else:
                cascade = make_best(cascade, [Edit([place])])
        patches: dict[int, dict[Patch, None]] = defaultdict(dict)
        for proposal in mistakes.find_proposals(cascade):
            for word in proposal.words:
                patches[word][proposal.changes[0]] = None
        for place in range(len(cascade.rules)):
            for patch in self._find_extensions(cascade, place, patches):
                rule = cascade.rules[place]
                extended = replace(rule, changes=_sort(dict([*rule.changes, patch])), source_class=None)
                edit = Edit([place], {place: extended})
                if measure_value(cascade, edit, whole_sounds=True) > WORTHWHILE:
                    cascade = cascade.make(edit)
        for first, second in combinations(cascade.rules, 2):
            if self._may_merge(first, second) and first in cascade.rules and second in cascade.rules:
                places = sorted([cascade.rules.index(first), cascade.rules.index(second)])
                cascade = make_best(cascade, self._iter_mergers(cascade, places) if first != second else [])
        return cascade

    def _iter_replacements(self, cascade: Cascade, place: int) -> Iterator[Edit]:
        """The rule dropped, fitted anew, or moved past a rule that applies to the words that it spoils."""
        rule, removal = cascade.rules[place], Edit([place])
        yield removal
        yield from self._iter_refits(cascade, [place], dict(rule.changes), [place])
        wrong = [word for word in cascade.find_changed(place) if cascade.errors[word]]
        shared: Counter[int] = Counter()
        for other, (before, after) in enumerate(zip(cascade.stages, cascade.stages[1:], strict=False)):
            if other != place:
                shared[other + (other > place)] = sum(before[word] != after[word] for word in wrong)
        stages = {0, len(cascade.rules), *(stage for stage, count in shared.most_common(MOVES) if count)}
        for stage in sorted(stages - {place, place + 1}):
            yield Edit([place], {stage: rule})

    def _iter_refits(
        self, cascade: Cascade, removed: list[int], changes: dict[str, str], stages: list[int]
    ) -> Iterator[Edit]:
        """Some rules replaced by the best one with these changes, at each of the stages."""
        callers = {word for place in removed for word in cascade.find_changed(place)}
        without = cascade.make(Edit(removed))
        for stage in stages:
            its_stage = stage - sum(place < stage for place in removed)
            if rule := fit_rule(
                without, its_stage, widen(changes, cascade.lexicon), callers, self.classes, self.phase.caution
            ):
                yield Edit(removed, {stage: rule})

    def _find_extensions(
        self, cascade: Cascade, place: int, patches: dict[int, dict[Patch, None]]
    ) -> list[Patch]:
        """The changes that wrong words call for in the rule's environment, and that go with its own."""
        rule = cascade.rules[place]
        length = len(rule.changes[0][0])
        sources = {source: "" for its in patches.values() for source, _ in its if len(source) == length > 0}
        finder = Rewriter(sources, rule.left, rule.right, self.alphabet).pattern
        counts: Counter[Patch] = Counter()
        for word, its_patches in patches.items():
            if found := finder.findall(join_words([cascade.stages[place][word]])):
                counts.update(patch for patch in its_patches if patch[0] in found)
        tried = self._extended[rule.left, rule.right]
        new: list[Patch] = []
        for patch, count in counts.most_common():
            is_new = tried.get(patch) != count and patch not in rule.changes
            others = [change for change in rule.changes if change[0] != patch[0]]
            if is_new and len(new) < EXTENSIONS and self._go_together(others, [patch]):
                tried[patch] = count
                new.append(patch)
        return new

    def _go_together(self, changes: Iterable[Patch], others: Iterable[Patch]) -> bool:
        fit = costs.go_together if self.phase.bundles else costs.are_parallel
        return all(any(fit(self._decode(a), self._decode(b)) for a in changes) for b in others)

    def _may_merge(self, first: Rule, second: Rule) -> bool:
        """Rules are tried together once, if they share an environment or a pattern of change."""
        if (first, second) in self._tried:
            return False
        self._tried.add((first, second))
        if (first.left, first.right) == (second.left, second.right):
            return self._go_together(first.changes, second.changes)
        ours, theirs = (
            [set(costs.get_patterns(change)) for change in costs.decode_changes(rule, self.alphabet)]
            for rule in (first, second)
        )
        alike = bool(set(first.changes) & set(second.changes))
        alike |= bool(set(first.left) & set(second.left) or set(first.right) & set(second.right))
        return alike and bool(set.intersection(*ours, *theirs))

    def _iter_mergers(self, cascade: Cascade, places: list[int]) -> Iterator[Edit]:
        first, second = (cascade.rules[place] for place in places)
        changes = dict(second.changes) | dict(first.changes)
        if (first.left, first.right) == (second.left, second.right):
            for place in places:
                yield Edit(places, {place: Rule(_sort(changes), first.left, first.right)})
        else:
            yield from self._iter_refits(cascade, places, changes, places)


def _sort(changes: dict[str, str]) -> tuple[Patch, ...]:
    return tuple(sorted(changes.items()))
