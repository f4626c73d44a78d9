"""The network: an MSA Transformer that reads an alignment together with the family's evidence on it.

It has no vocabulary and knows no language. Shapes: B batch, R rows, C columns, V candidate sounds,
K neighbours, H heads, S slots, D width.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lingpy_cogtran.engine.axial import create_layer
from lingpy_cogtran.engine.batches import Batch
from lingpy_cogtran.engine.correspondences import BLANK, SLOTS
from lingpy_cogtran.engine.examples import CANDIDATE_TRAITS, ROW_TRAITS
from lingpy_cogtran.engine.inventory import FEATURE_BUCKETS
from lingpy_cogtran.engine.neighbours import AGREES, MATCHES, PRESENT

VOTES = 5
STATISTICS = 7
IMPOSSIBLE = -1e4


@dataclass(frozen=True)
class Shape:
    width: int = 80
    layers: int = 3
    heads: int = 4
    recalls: int = 2  # the first layers, which are each followed by a look at the precedents


def weigh_counts(batch: Batch) -> tuple[Tensor, Tensor]:
    """Each cell's votes for the candidates (B C R VOTES V), and how far to trust it (B C R STATISTICS)."""
    cells, candidates = batch.cells.transpose(1, 2)[..., None], batch.candidates[:, None, None]
    extra = (0, candidates.shape[-1] - batch.counts.shape[-1])
    counts, totals = F.pad(batch.counts.transpose(1, 2), extra), F.pad(batch.totals, extra)[:, None]
    seen = counts.sum(-1, keepdim=True)
    shares = counts / (seen + 0.5)
    same = (cells == candidates).float()
    same_class = (batch.classes[cells] == batch.classes[candidates]).float()
    # The log ratio of observed to expected counts, as naive Bayes would weigh the cell.
    expected = totals * (seen / (totals.sum(-1, keepdim=True) + 1))
    surprise = ((counts + 0.3) / (expected + 0.3)).log()
    votes = torch.stack([same, same_class, counts.log1p() / 2, shares, surprise / 2], 3)
    statistics = [
        seen[..., 0].log1p() / 2,
        (seen[..., 0] == 0).float(),
        shares.amax(-1),
        (shares * same).sum(-1),
        shares.square().sum(-1),
        (cells == cells.transpose(2, 3)).sum(-1) / (cells > 0).sum(2).clamp(min=1),
        (cells > 0).sum(2).log1p().expand(cells.shape[:3]) - 1.5,
    ]
    return votes * (cells > 0)[..., None], torch.stack(statistics, -1)


class Precedents(nn.Module):
    """Attention over a column's neighbours. Each cell says how much each kind of agreement with it counts."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.norm = nn.LayerNorm(shape.width)
        self.weights = nn.Linear(shape.width, shape.heads * MATCHES)
        self.narrow = nn.Linear(shape.width, shape.width // 4, bias=False)
        self.summary = nn.Linear(shape.heads * (SLOTS * (shape.width // 4 + 1) + 3), shape.width)
        self.agreement = nn.Linear(3 * shape.heads, shape.width, bias=False)
        with torch.no_grad():  # start by trusting the same sound, in more or less of the same context
            self.weights.weight *= 0.3
            bias = self.weights.bias.view(shape.heads, MATCHES)
            bias[:] = torch.linspace(0, 0.45, shape.heads)[:, None]
            bias[:, 0] = 2
            bias[:, PRESENT] = -0.7 * bias.sum(1)

    def forward(self, cells: Tensor, candidates: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """What the precedents tell each row (B C R+1 D), and their shares of the candidates (B C S H V)."""
        B, C, R, _ = cells.shape
        rows = (batch.cells[:, :, 0] > 0).sum(1)[:, None, None, None]
        weights = self.weights(self.norm(cells)).view(B, C, R, self.heads, MATCHES).transpose(2, 3).flatten(3)
        matches = batch.matches.flatten(3).to(weights.dtype)
        scores = weights @ matches.transpose(2, 3) * rows.rsqrt()  # B C H K
        scores = scores.masked_fill(matches.amax(3)[:, :, None] == 0, IMPOSSIBLE)
        attention = F.pad(scores, (1, 0)).softmax(-1)[..., 1:]  # the rest goes to "no precedent"
        labels = batch.precedents.long().transpose(2, 3)[:, :, :, None].expand(-1, -1, -1, self.heads, -1)
        shares = attention.new_zeros(B, C, SLOTS, self.heads, candidates.shape[1])
        shares = shares.scatter_add(4, labels, attention[:, :, None].expand_as(labels))
        sounds = (shares.flatten(1, 3) @ self.narrow(candidates)).view(B, C, -1)
        confidence = [shares.square().sum(-1).flatten(2), attention.sum(-1), attention.square().sum(-1)]
        confidence.append(F.softplus(scores.logsumexp(-1)) / 5)
        summary = self.summary(torch.cat([sounds, *confidence], -1))[:, :, None]
        # How often, among these precedents, the target simply has the sound of each row's language.
        by_row = (attention @ matches).view(B, C, self.heads, R, MATCHES).transpose(2, 3)
        agreement = [
            by_row[..., AGREES] / (by_row[..., PRESENT] + 0.05),
            by_row[..., PRESENT],
            by_row[..., 0],
        ]
        return summary + F.pad(self.agreement(2 * torch.cat(agreement, -1) - 1), (0, 0, 1, 0)), shares


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        D = shape.width
        self.features = nn.Embedding(FEATURE_BUCKETS, D, padding_idx=0)
        nn.init.normal_(self.features.weight[1:], std=0.1)
        self.expected = nn.Linear(D, D, bias=False)
        self.statistics = nn.Linear(STATISTICS + ROW_TRAITS, D)
        self.target = nn.Linear(D + 1, D)
        self.layers = nn.ModuleList(create_layer(D, shape.heads) for _ in range(shape.layers))
        self.precedents = nn.ModuleList(Precedents(shape) for _ in range(shape.recalls))
        self.norm = nn.LayerNorm(D)
        self.readout = nn.Sequential(nn.Linear(2 * D, 2 * D), nn.GELU())
        self.slots = nn.Linear(2 * D, SLOTS * D)
        self.outputs = nn.Linear(D + CANDIDATE_TRAITS, D)
        self.cell_gates = nn.Linear(D, SLOTS * VOTES)
        self.precedent_gates = nn.Linear(2 * D, SLOTS * (2 * shape.heads + 1))
        # Scale, shift and target vector of each language: zero until fine-tuning.
        self.languages: nn.Parameter | None = None
        with torch.no_grad():  # start with the first slot following the votes, and the others empty
            self.cell_gates.weight *= 0.1
            self.cell_gates.bias.view(SLOTS, VOTES)[0] = 0.6
            self.precedent_gates.weight *= 0.1
            self.precedent_gates.bias.view(SLOTS, -1)[1:, -1] = 6

    def add_languages(self, count: int) -> None:
        self.languages = nn.Parameter(self.features.weight.new_zeros(count, 3, self.shape.width))

    def forward(self, batch: Batch) -> Tensor:
        """The log probabilities of the candidates in each slot: B x (C S) x V."""
        B, R, C = batch.cells.shape
        present = (batch.cells > 0).transpose(1, 2)[..., None]  # B C R 1
        rows = present[:, :1].sum(2)
        votes, statistics = weigh_counts(batch)
        sounds = self.features(batch.features).sum(1)
        candidates = F.embedding(batch.candidates, sounds)

        expected = (votes[:, :, :, 3].flatten(1, 2) @ self.expected(candidates)).view(B, C, R, -1)
        traits = torch.cat([statistics, batch.row_traits[:, None].expand(-1, C, -1, -1)], -1)
        cells = F.embedding(batch.cells.transpose(1, 2), sounds) + expected + self.statistics(traits)
        frequencies = batch.candidate_traits[:, None, :, 0]
        known = frequencies.sum(-1, keepdim=True)
        target = self.target(torch.cat([frequencies / (known + 1) @ candidates, known.log1p() / 3], -1))
        if self.languages is not None:
            own = F.embedding(batch.languages, self.languages.flatten(1)).unflatten(-1, (3, -1))
            cells = cells * (1 + own[:, None, 1:, 0]) + own[:, None, 1:, 1]
            target = target + own[:, :1, 2]
        target = target + (cells * present).sum(2) / rows

        # fair-esm wants R C B D. The target's row comes first.
        x = torch.cat([target[:, :, None], cells], 2).permute(2, 1, 0, 3).contiguous()
        padding = torch.cat([batch.cells[:, :1], batch.cells], 1) == 0
        for i, layer in enumerate(self.layers):
            x = layer(x, self_attn_padding_mask=padding)
            if i < len(self.precedents):
                update, shares = self.precedents[i](x[1:].permute(2, 1, 0, 3), candidates, batch)
                x = x + update.permute(2, 1, 0, 3)
        x = self.norm(x).permute(2, 1, 0, 3)
        cells = x[:, :, 1:]
        columns = self.readout(torch.cat([x[:, :, 0], (cells * present).sum(2) / rows], -1))

        outputs = self.outputs(torch.cat([candidates, batch.candidate_traits], -1))
        logits = self.slots(columns).view(B, C * SLOTS, -1) @ outputs.transpose(1, 2) * 0.5
        gates = self.cell_gates(cells).view(B, C, R, SLOTS, VOTES).transpose(2, 3).flatten(3)
        logits = logits.view(B, C, SLOTS, -1) + gates @ votes.flatten(2, 3) * rows.rsqrt()[..., None]
        gates = self.precedent_gates(columns).view(B, C, SLOTS, -1)
        logits = (
            logits + (gates[..., None, :-1] @ torch.cat([shares, (50 * shares).log1p() / 2], 3))[:, :, :, 0]
        )
        logits[..., BLANK] += gates[..., -1]
        return (
            logits.flatten(1, 2)
            .masked_fill(batch.candidates[:, None] == 0, IMPOSSIBLE)
            .float()
            .log_softmax(-1)
        )
