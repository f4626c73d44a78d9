"""Find a short ordered list of rules that derives a language's words from their proto-forms.

The search lessens the words' errors plus the rules' costs. Each round adds the rules that gain most, each at
the stage where it does, and then revises the whole list.
"""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.comparison.laws.cascade import Cascade, Edit, Lexicon, Rule
from lingpy_cogtran.comparison.laws.search import costs
from lingpy_cogtran.comparison.laws.search.conditions import Classes
from lingpy_cogtran.comparison.laws.search.fitting import fit_rule
from lingpy_cogtran.comparison.laws.search.mistakes import Mistakes, Proposal, group_proposals
from lingpy_cogtran.comparison.laws.search.revision import Phase, Reviser, measure_value

# At first a rule must be nearly free of exceptions and hold one kind of change. Else a broad rule would win
# early, and later rules would be spent on working around it.
CAUTIOUS = Phase(caution=2, bundles=False)
FINAL = Phase(caution=1, bundles=True)
REBUILDING = Phase(caution=1.5, bundles=True)
LONG_HISTORY = 4  # rules that change a word, on average
MAX_REBUILDS, LEAST_PROGRESS = 4, 0.02
SOUND_SUPPORT, SOUND_EXCEPTIONS = 5, 0.15  # a sound rule's words, and its exceptions for each
MAX_ROUNDS = 8
ROUND_DEPTH = 0.3  # a round ends when rules gain less than this share of its first rule
USUAL_ERROR_RATE = 0.12  # for each sound, in real dictionaries
MAX_WEIGHT = 2.5
SURE_GAIN = 1.3  # about what a rule gains from one mended sound


@dataclass(order=True)
class _Candidate:
    priority: tuple[float, int]  # the least goes first: the value, negated, and then the latest stage
    proposal: Proposal = field(compare=False)
    rule: Rule | None = field(default=None, compare=False)
    measured_on: Cascade | None = field(default=None, compare=False)


def find_rules(lexicon: Lexicon) -> Cascade:
    search = _Search(lexicon)
    cascade = search.improve(Cascade.from_rules(lexicon), CAUTIOUS)
    lexicon.weight = _weigh_errors(cascade)
    cascade = search.improve(Cascade.from_rules(lexicon, cascade.rules), FINAL)
    steps = sum(len(cascade.find_changed(place)) for place in range(len(cascade.rules)))
    if steps < LONG_HISTORY * len(lexicon.protos):
        return cascade
    # In a long history, the first rules were chosen while most of each word was still wrong. Those that
    # turned out badly are taken out together, and the gap is filled with the sound ones in place.
    for _ in range(MAX_REBUILDS):
        sound = [rule for place, rule in enumerate(cascade.rules) if _is_sound(cascade, place)]
        rebuilt = search.improve(Cascade.from_rules(lexicon, sound), REBUILDING)
        progress = 1 - _measure_total(rebuilt) / _measure_total(cascade)
        cascade = rebuilt if progress > 0 else cascade
        if progress < LEAST_PROGRESS:
            break
    return cascade


class _Search:
    def __init__(self, lexicon: Lexicon) -> None:
        self.classes = Classes(lexicon.alphabet, any(BOUNDARY in proto for proto in lexicon.protos))
        self.mistakes = Mistakes(lexicon)

    def improve(self, cascade: Cascade, phase: Phase) -> Cascade:
        """Add and revise rules until nothing changes."""
        reviser = Reviser(self.classes, phase)
        tried: dict[tuple, tuple[int, float]] = {}
        for _ in range(MAX_ROUNDS):
            before = cascade
            proposals = self.mistakes.find_proposals(cascade)
            proposals += list(group_proposals(proposals, cascade.lexicon))
            cascade = reviser.revise(
                _add_rules(cascade, proposals, self.classes, phase, tried), self.mistakes
            )
            if cascade is before:
                break
        return cascade


def _is_sound(cascade: Cascade, place: int) -> bool:
    support, exceptions = cascade.judge_words(place)
    return len(support) >= SOUND_SUPPORT and len(exceptions) <= SOUND_EXCEPTIONS * len(support)


def _measure_total(cascade: Cascade) -> float:
    alphabet = cascade.lexicon.alphabet
    return float(cascade.errors.sum()) + sum(costs.get_cost(rule, alphabet) for rule in cascade.rules)


def _weigh_errors(cascade: Cascade) -> float:
    """The rarer errors are in a language, the more each one says: in clean data, two words make a law."""
    rate = (cascade.errors.sum() + 1) / sum(map(len, cascade.lexicon.reflexes))
    return min(max(math.log(rate) / math.log(USUAL_ERROR_RATE), 1), MAX_WEIGHT)


def _add_rules(
    start: Cascade,
    proposals: Sequence[Proposal],
    classes: Classes,
    phase: Phase,
    tried: dict[tuple, tuple[int, float]],
) -> Cascade:
    """One round. A proposal is fitted only when its highest possible value is the best that is left.

    `tried` remembers how many words called for each proposal, and what it was worth then.
    """

    def name(proposal: Proposal) -> tuple:
        return proposal.changes, proposal.stage == 0, proposal.stage == len(start.rules)

    def bound(proposal: Proposal, callers: int) -> float:
        earlier_callers, value = tried.get(name(proposal), (0, -costs.LAW))
        gain = SURE_GAIN * start.lexicon.weight * proposal.size
        highest = gain * callers - costs.LAW
        return min(highest, value + gain * max(callers - earlier_callers, 0))

    queue = [_Candidate((-value, -p.stage), p) for p in proposals if (value := bound(p, len(p.words))) > 0]
    heapq.heapify(queue)
    cascade, least = start, 0.0
    added_at: list[int] = []  # the stages, as they were numbered at the start
    while queue and -queue[0].priority[0] > least:
        candidate = heapq.heappop(queue)
        proposal, rule = candidate.proposal, candidate.rule
        stage = proposal.stage + sum(other < proposal.stage for other in added_at)
        if proposal.stage == len(start.rules) and proposal.stage:
            stage = len(cascade.rules)
        if rule and candidate.measured_on is cascade:
            least = least or ROUND_DEPTH * -candidate.priority[0]
            cascade = cascade.make(Edit(added={stage: rule}))
            added_at.append(proposal.stage)
            continue
        if rule:
            value = measure_value(cascade, Edit(added={stage: rule}))
        else:
            callers = [word for word in proposal.words if cascade.errors[word] >= start.errors[word]]
            value = bound(proposal, len(callers))
            if value > least and (not queue or value >= -queue[0].priority[0]):
                rule = fit_rule(
                    cascade, stage, dict(proposal.changes), proposal.words, classes, phase.caution
                )
                value = measure_value(cascade, Edit(added={stage: rule})) if rule else -costs.LAW
                tried[name(proposal)] = len(proposal.words), value
        if value > least:
            heapq.heappush(queue, _Candidate((-value, -proposal.stage), proposal, rule, cascade))
    return cascade
