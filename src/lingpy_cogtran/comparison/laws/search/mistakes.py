"""From the mistakes of a cascade to the changes that might mend them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from lingpy_cogtran.cognates import BOUNDARY, GAP
from lingpy_cogtran.comparison.laws.cascade import Cascade, Lexicon
from lingpy_cogtran.comparison.laws.search.costs import get_patterns
from lingpy_cogtran.phonology.alignment import align_pairs
from lingpy_cogtran.phonology.laws.features import get_kind
from lingpy_cogtran.phonology.laws.interpreter import join_words
from lingpy_cogtran.phonology.laws.terms import NaturalClass, Term

Patch = tuple[str, str]  # a coded source, and what should stand in its place


@dataclass(frozen=True)
class Proposal:
    stage: int
    changes: tuple[Patch, ...]
    words: frozenset[int]  # those that call for it
    size: int = 1  # how many wrong sounds it mends in each


class Mistakes:
    """Aligns derived forms with their reflexes, each pair once."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._patches: dict[tuple[str, str], dict[Patch, int]] = {}

    def find_proposals(self, cascade: Cascade) -> list[Proposal]:
        """Each change that a wrong word calls for, at each stage where it could be made."""
        wrong = cascade.errors.nonzero()[0].tolist()
        derived, reflexes = cascade.stages[-1], self.lexicon.reflexes
        self._align({(derived[word], reflexes[word]) for word in wrong})
        steps = defaultdict(list)
        takers = {
            source: place for place, rule in enumerate(cascade.rules) for source, _ in rule.changes if source
        }
        for place in range(len(cascade.rules)):
            for word in cascade.find_changed(place):
                steps[word].append(place)
        callers: dict[tuple[int, Patch], set[int]] = defaultdict(set)
        sizes: dict[Patch, int] = {}
        for word in wrong:
            for patch, size in self._patches[derived[word], reflexes[word]].items():
                for stage, earlier in _trace_back(cascade, word, steps[word], patch, takers):
                    callers[stage, earlier].add(word)
                    sizes[earlier] = size
        return [
            Proposal(stage, (patch,), frozenset(words), sizes[patch])
            for (stage, patch), words in callers.items()
        ]

    def _align(self, pairs: set[tuple[str, str]]) -> None:
        alphabet = self.lexicon.alphabet
        new = sorted(pairs - self._patches.keys())
        words = [
            (alphabet.decode(form.replace(BOUNDARY, "")), alphabet.decode(reflex)) for form, reflex in new
        ]
        codes = alphabet.codes | {GAP: ""}
        for pair, columns in zip(new, align_pairs(words), strict=True):
            self._patches[pair] = dict(_iter_patches([(codes[a], codes[b]) for a, b in columns]))


def _iter_patches(columns: list[Patch]) -> Iterator[tuple[Patch, int]]:
    """Each wrong column, each two in a row as a fusion or a split, and each metathesis; with their sizes."""
    for source, result in columns:
        if source != result:
            yield (source, result), 1
    for (source, result), (next_source, next_result) in pairwise(columns):
        sources, results = source + next_source, result + next_result
        both_wrong = source != result and next_source != next_result
        if both_wrong and sources and results and (len(sources + results) < 4 or sources == results[::-1]):
            yield (sources, results), 1 + (len(sources + results) > 2)
        elif sources == 2 * results:  # a double sound is made single
            yield (sources, results), 1
    for first in range(len(columns) - 2):
        sources, results = ("".join(side) for side in zip(*columns[first : first + 3], strict=True))
        if len(sources) == 2 and sources == results[::-1] != results:
            yield (sources, results), 2


def _trace_back(
    cascade: Cascade, word: int, steps: list[int], patch: Patch, takers: dict[str, int]
) -> list[tuple[int, Patch]]:
    """The patch at the last stage, on both sides of each rule that made its source, and at the first stage.

    It is also tried behind the last rule that would change its result; `takers` has the place of that rule.
    There is none if it would only undo a rule, as that rule should be narrowed instead.
    """
    source, result = patch
    found = [(len(cascade.rules), patch)]
    for place in reversed(steps):
        rewriter = cascade.rewriters[place]
        for old in rewriter.pattern.findall(join_words([cascade.stages[place][word]])):
            new = rewriter.results[old]
            if new in source if new else not source:
                earlier = source.replace(new, old, 1)
                if earlier == result:
                    return []
                found += [(place + 1, (source, result)), (place, (earlier, result))]
                source = earlier
                break
    found.append((0, (source, result)))
    if result in takers:
        found += [(takers[result] + 1, patch), (takers[result] + 1, (source, result))]
    return [(stage, patch) for stage, patch in found if patch[0] in cascade.stages[stage][word]]


def group_proposals(proposals: list[Proposal], lexicon: Lexicon) -> Iterator[Proposal]:
    """Parallel changes at one stage, together. Those with one result take in all sounds of their kind."""
    alphabet = lexicon.alphabet
    groups: dict[tuple[int, Hashable], list[Proposal]] = defaultdict(list)
    for proposal in proposals:
        [(source, result)] = proposal.changes
        for pattern in get_patterns((alphabet.decode(source), alphabet.decode(result))):
            groups[proposal.stage, pattern].append(proposal)
    for (stage, _), members in groups.items():
        members.sort(key=lambda proposal: len(proposal.words))
        words = frozenset().union(*(proposal.words for proposal in members))
        if len(words) - len(members[-1].words) > max(1, len(words) / 5):
            changes = dict(proposal.changes[0] for proposal in members)
            yield Proposal(stage, tuple(widen(changes, lexicon).items()), words, members[-1].size)


def widen(changes: dict[str, str], lexicon: Lexicon) -> dict[str, str]:
    """If single sounds have one result, the same change for all sounds of their kind."""
    (source, result), alphabet = next(iter(changes.items())), lexicon.alphabet
    if len(changes) > 1 and set(changes.values()) == {result} and set(map(len, changes)) == {1}:
        kin = alphabet.get_members(Term.of(NaturalClass(get_kind(alphabet.sounds[source]))))
        changes = {code: result for code in kin if code != result} | changes
    return dict(sorted(changes.items()))
