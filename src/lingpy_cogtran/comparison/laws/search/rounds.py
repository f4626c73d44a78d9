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
WORN_DOWN = 1.5  # sounds that a word has lost, on average
WORN_WORD_ERROR = 0.5  # such a word seldom comes out whole by chance
REBUILDS, LEAST_PROGRESS = 3, 0.03
STRONG_SUPPORT, STRONG_EXCEPTIONS = 5, 0.15  # a strong rule's words, and its exceptions for each
MAX_ROUNDS = 12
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


def find_rules(lexicon: Lexicon) -> Cascade:
    search = _Search(lexicon)
    cascade = search.improve(Cascade.from_rules(lexicon), CAUTIOUS)
    lexicon.weight = _weigh_errors(cascade)
    cascade = search.improve(Cascade.from_rules(lexicon, cascade.rules), FINAL)
    lost = sum(map(len, lexicon.protos)) - sum(map(len, cascade.stages[-1]))
    return _rebuild(cascade, search) if lost >= WORN_DOWN * len(lexicon.protos) else cascade


def _rebuild(cascade: Cascade, search: _Search) -> Cascade:
    """Take out the weak rules, in turn with and without all losses, and search again with the rest in place.

    Where words have lost much, the first rules were chosen while it was unclear which sounds were lost.
    """
    lexicon = cascade.lexicon
    lexicon.word_error = WORN_WORD_ERROR
    cascade = Cascade.from_rules(lexicon, cascade.rules)
    totals = [_measure_total(cascade)]
    for keep_losses in [False, True] * REBUILDS:
        kept = [
            rule
            for place, rule in enumerate(cascade.rules)
            if _is_strong(cascade, place) and (keep_losses or not _is_loss(rule))
        ]
        rebuilt = search.improve(Cascade.from_rules(lexicon, kept), REBUILDING)
        cascade = min(cascade, rebuilt, key=_measure_total)
        totals.append(_measure_total(cascade))
        if keep_losses and totals[-1] > (1 - LEAST_PROGRESS) * totals[-3]:
            break
    return cascade


def _is_loss(rule: Rule) -> bool:
    return any(len(result) < len(source) for source, result in rule.changes)


def _is_strong(cascade: Cascade, place: int) -> bool:
    support, exceptions = cascade.judge_words(place)
    return len(support) >= STRONG_SUPPORT and len(exceptions) <= STRONG_EXCEPTIONS * len(support)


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
