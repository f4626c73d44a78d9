"""A second look at each column, which knows what the first draft has written before and after it.

Shapes as in `transformer`. F stands for all the ways in which a precedent can match a column.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lingpy_cogtran.learning.axial import IMPOSSIBLE
from lingpy_cogtran.methods.cogtran.evidence.contexts import Context
from lingpy_cogtran.methods.cogtran.evidence.correspondences import BLANK, SLOTS
from lingpy_cogtran.methods.cogtran.evidence.precedents import MATCHES
from lingpy_cogtran.methods.cogtran.network.precedent_attention import Precedents, as_votes

SIDES = 2  # before and after a column
UNLIKELY = -15.0  # a floor for the draft's log probabilities
LEAST_NOISE = 0.02  # keeps the regression solvable when precedents are alike


class Draft(NamedTuple):
    """What the layers make of a batch."""

    slots: Tensor  # B (C S) V, log probabilities
    columns: Tensor  # B C 2D
    cells: Tensor  # B C R D
    outputs: Tensor  # B V D, the candidates' vectors
    present: Tensor  # B C R 1
    ruled_out: Tensor  # B 1 V
    precedents: Precedents


def expect_sides(draft: Draft) -> Tensor:
    """The chances of the draft's last sound before each column, and its first after it: B C SIDES V.

    BLANK stands for the word's edge.
    """
    B, C = draft.columns.shape[:2]
    used = draft.present.any(2).expand(-1, -1, SLOTS).reshape(B, 1, -1)
    slots = draft.slots.detach()
    empty = slots[..., BLANK].clamp(min=UNLIKELY).unsqueeze(1) * used  # B 1 (C S)
    up_to_end = empty.cumsum(-1)
    up_to_start = up_to_end - empty
    # The log chance that all slots between a slot and a column are empty.
    before = up_to_start[..., ::SLOTS].mT - up_to_end
    after = up_to_start - up_to_end[..., SLOTS - 1 :: SLOTS].mT
    columns = torch.arange(C, device=slots.device)
    offsets = columns.repeat_interleave(SLOTS, output_size=C * SLOTS) - columns[:, None]
    on_side = torch.stack([offsets < 0, offsets > 0], 1) & used.unsqueeze(1)
    reach = torch.stack([before, after], 2).where(on_side, IMPOSSIBLE).exp()
    sounds = reach.flatten(1, 2).bmm(slots[..., BLANK + 1 :].exp())
    return torch.cat([1 - sounds.sum(-1, keepdim=True), sounds], -1).view(B, C, SIDES, -1)


def regress(matches: Tensor, weights: Tensor, settings: Tensor) -> Tensor:
    """Each precedent's weight in a kernel ridge regression (B C 1 K), given the features' (B C 1 F).

    Attention counts similar precedents many times over. The regression lets them share one vote, and gives
    a negative weight to a precedent that shows what happens without some context.
    """
    curvature, noise, own_noise = settings.split(1, -1)
    weights = weights / weights.sum(-1, keepdim=True)
    with_column = weights @ matches.mT
    overlaps = torch.cat([with_column, (matches * weights) @ matches.mT], 2)
    kernel = overlaps + curvature * overlaps.pow(3)
    noises = LEAST_NOISE + noise + own_noise * (1 - with_column)
    system = kernel[:, :, 1:] + torch.diag_embed(noises.squeeze(2))
    return torch.linalg.solve_ex(system, kernel[:, :, :1], left=False)[0]


class Revision(nn.Module):
    """Weighs the precedents anew, by attention and by a regression, and corrects the draft."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, views, narrow = heads, heads + 1, width // 4  # the last view is the regression
        self.narrow = nn.Linear(width, narrow, bias=False)
        self.beliefs = nn.Linear((SLOTS + SIDES) * (narrow + 1), 2 * width)
        self.norm = nn.LayerNorm(2 * width)
        self.cell_weights = nn.Linear(width, views * MATCHES)
        self.column_sizes = [views * MATCHES, views * SIDES, 3]
        self.column_weights = nn.Linear(2 * width, sum(self.column_sizes))
        self.summary = nn.Linear(2 * width + views * (SLOTS * (narrow + 1) + 1), 2 * width)
        self.slot_sizes = [width, 2 * views, 1, 1]
        self.slots = nn.Linear(2 * width, SLOTS * sum(self.slot_sizes))
        with torch.no_grad():  # start by leaving the draft as it is
            self.slots.weight.zero_()
            self.slots.bias.zero_()
            self.cell_weights.weight *= 0.3
            self.column_weights.weight *= 0.3
            bias = self.cell_weights.bias.view(views, MATCHES)
            bias[:] = torch.linspace(0, 0.3, views)[:, None]
            bias[:, Context.SOUND] = 2
            bias[:heads, Context.PRESENT] = -0.7 * bias[:heads].sum(1)
            _, sides, settings = self.column_weights.bias.split(self.column_sizes)
            sides.fill_(1)
            settings.copy_(torch.tensor([2, -2, -1]))

    def forward(self, draft: Draft) -> Tensor:
        """The corrected log probabilities: B x (C S) x V."""
        (B, C, R, _), H, precedents = draft.cells.shape, self.heads, draft.precedents
        with _in_full_precision(draft.slots):
            sides = expect_sides(draft)
        first = draft.slots.view(B, C, SLOTS, -1)
        sounds = self.narrow(draft.outputs)
        beliefs = _describe(torch.cat([first.detach().exp(), sides], 2), sounds)
        state = self.norm(draft.columns + self.beliefs(beliefs))

        # A precedent also matches as far as its own target has the draft's sounds on each side.
        same_sides = sides.gather(3, precedents.sides).masked_fill(precedents.missing, 0)
        matches = torch.cat([precedents.matches, same_sides.mT], 3)  # B C K F
        shared, by_side, settings = self.column_weights(state).float().split(self.column_sizes, -1)
        by_cell = (self.cell_weights(draft.cells) + shared.unsqueeze(2)).view(B, C, R, H + 1, MATCHES)
        by_side = by_side.view(B, C, H + 1, SIDES)
        by_cell, scale = by_cell.transpose(2, 3).flatten(3), precedents.scale
        scores = torch.cat([by_cell[:, :, :H] * scale, by_side[:, :, :H]], 3) @ matches.mT
        attention = F.pad(scores.masked_fill(precedents.missing, IMPOSSIBLE), (1, 0)).softmax(-1)[..., 1:]
        with _in_full_precision(draft.slots):
            rows = (draft.present * scale).expand(-1, -1, -1, MATCHES).reshape(B, C, 1, -1)
            weights = torch.cat([F.softplus(by_cell[:, :, H:]) * rows, F.softplus(by_side[:, :, H:])], 3)
            views = torch.cat([attention, regress(matches, weights, F.softplus(settings).unsqueeze(2))], 2)
        shares = precedents.tally(views, first.shape[-1])  # B C S H+1 V

        summary = torch.cat([state, _describe(shares.flatten(2, 3), sounds), views.sum(-1)], -1)
        changes = self.slots(F.gelu(self.summary(summary))).view(B, C, SLOTS, 1, -1)
        wanted, gates, trust, blank = changes.split(self.slot_sizes, -1)
        logits = draft.slots + trust.view(B, -1, 1) * draft.slots.clamp(min=UNLIKELY)
        logits = logits + wanted.flatten(1, 3).bmm(draft.outputs.mT) * 0.5
        logits = logits + (gates @ as_votes(shares)).view_as(logits)
        logits[..., BLANK].add_(blank.flatten(1))
        return logits.masked_fill(draft.ruled_out, IMPOSSIBLE).log_softmax(-1)


def _in_full_precision(tensor: Tensor) -> torch.autocast:
    """For sums that bfloat16 would spoil."""
    return torch.autocast("cuda" if tensor.is_cuda else "cpu", enabled=False)


def _describe(chances: Tensor, sounds: Tensor) -> Tensor:
    """Several distributions of each column (B C N V) by their mean sounds and how peaked they are."""
    means = chances.flatten(1, 2).bmm(sounds).view(*chances.shape[:2], -1)
    return torch.cat([means, chances.square().sum(-1)], -1)
