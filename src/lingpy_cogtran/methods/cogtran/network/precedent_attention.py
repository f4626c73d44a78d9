"""The network's attention over the training sites that are most like a column. Shapes as in `transformer`."""

from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lingpy_cogtran.learning.axial import IMPOSSIBLE
from lingpy_cogtran.methods.cogtran.evidence.contexts import Context
from lingpy_cogtran.methods.cogtran.evidence.correspondences import SLOTS
from lingpy_cogtran.methods.cogtran.evidence.precedents import AGREES, MATCHES
from lingpy_cogtran.methods.cogtran.network.batches import Batch

SMALL_SHARES = 50  # a share of one in so many begins to count


class Precedents(NamedTuple):
    """A batch's precedents, as every look at them needs them."""

    matches: Tensor  # B C K (R MATCHES)
    missing: Tensor  # B C 1 K
    labels: Tensor  # B C S 1 K, what the target has there
    sides: Tensor  # B C 2 K, what it has before and after
    scale: Tensor  # B 1 1 1, by the number of rows

    @classmethod
    def from_batch(cls, batch: Batch, bits: Tensor, scale: Tensor) -> Self:
        """`bits` has the eight bits of each byte."""
        packed = batch.matches.flatten(3)
        labels, sides = batch.precedents.mT.long().split([SLOTS, 2], 2)
        matches = F.embedding(packed.int(), bits).flatten(3)
        return cls(matches, packed.amax(3).unsqueeze(2) == 0, labels.unsqueeze(3), sides, scale)

    def tally(self, weights: Tensor, candidates: int) -> Tensor:
        """Each candidate's share of the precedents' weights (B C H K), slot by slot: B C S H V."""
        labels = self.labels.expand(-1, -1, -1, weights.shape[2], -1)
        shares = weights.new_zeros(*labels.shape[:4], candidates)
        return shares.scatter_add_(4, labels, weights.unsqueeze(2).expand_as(labels))


def as_votes(shares: Tensor) -> Tensor:
    """The shares and their logarithms, which tell a small share from none: B C S 2H V."""
    return torch.cat([shares, (SMALL_SHARES * shares.relu()).log1p() / 2], 3)


class PrecedentAttention(nn.Module):
    """Each cell says how much each kind of agreement with it counts."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.weights = nn.Linear(width, heads * MATCHES)
        self.narrow = nn.Linear(width, width // 4, bias=False)
        self.summary = nn.Linear(heads * (SLOTS * (width // 4 + 1) + 3), width)
        self.agreement = nn.Linear(3 * heads, width, bias=False)
        with torch.no_grad():  # start by trusting the same sound, in more or less of the same context
            self.weights.weight *= 0.3
            bias = self.weights.bias.view(heads, MATCHES)
            bias[:] = torch.linspace(0, 0.3, heads)[:, None]
            bias[:, Context.SOUND] = 2
            bias[:, Context.PRESENT] = -0.7 * bias.sum(1)

    def forward(self, cells: Tensor, candidates: Tensor, precedents: Precedents) -> tuple[Tensor, Tensor]:
        """What the precedents tell each row (B C R+1 D), and their shares of the candidates (B C S H V)."""
        (B, C, R, _), H = cells.shape, self.heads
        matches, missing, scale = precedents.matches, precedents.missing, precedents.scale
        weights = self.weights(self.norm(cells)).view(B, C, R, H, MATCHES).transpose(2, 3).flatten(3)
        scores = (weights @ matches.mT * scale).masked_fill(missing, IMPOSSIBLE)  # B C H K
        log_attention = F.pad(scores, (1, 0)).log_softmax(-1)  # the first is "no precedent"
        attention = log_attention[..., 1:].exp()
        shares = precedents.tally(attention, candidates.shape[1])
        summary = [
            shares.flatten(1, 3).bmm(self.narrow(candidates)).view(B, C, -1),
            (shares * shares).sum(-1).flatten(2),
            attention.sum(-1),
            (attention * attention).sum(-1),
            log_attention[..., 0] / -5,
        ]
        # How often, among these precedents, the target simply has the sound of each row's language.
        by_row = (attention @ matches).view(B, C, H, R, MATCHES).transpose(2, 3)
        present = by_row[..., Context.PRESENT]
        agreement = torch.cat(
            [by_row[..., AGREES] / (present + 0.05), present, by_row[..., Context.SOUND]], -1
        )
        by_cell = self.agreement(F.pad(2 * agreement - 1, (0, 0, 1, 0)))
        return by_cell + self.summary(torch.cat(summary, -1)).unsqueeze(2), shares
