"""The network: an MSA Transformer that reads an alignment together with the family's evidence on it.

It has no vocabulary and knows no language. Shapes: B batch, R rows, C columns, V candidate sounds,
K precedents, H heads, S slots, D width.
"""

from dataclasses import dataclass
from itertools import zip_longest

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lingpy_cogtran.learning.axial import IMPOSSIBLE, AxialLayer, Layout
from lingpy_cogtran.methods.cogtran.evidence.correspondences import BLANK, SLOTS
from lingpy_cogtran.methods.cogtran.evidence.examples import CANDIDATE_TRAITS, FREQUENCY, ROW_TRAITS
from lingpy_cogtran.methods.cogtran.network.batches import Batch
from lingpy_cogtran.methods.cogtran.network.precedent_attention import (
    PrecedentAttention,
    Precedents,
    as_votes,
)
from lingpy_cogtran.methods.cogtran.network.revision import Draft, Revision
from lingpy_cogtran.phonology.sound_table import FEATURE_BUCKETS

# A cell votes for a candidate by being that sound, by being of its class, and by three measures of how
# often the two stand together in the family.
SAME_SOUND, SAME_CLASS, LOG_COUNT, SHARE, LOG_RATIO, VOTES = range(6)
PSEUDO_COUNT = 0.3
STATISTICS = 7


@dataclass(frozen=True)
class Shape:
    width: int = 80
    layers: int = 3
    heads: int = 4
    recalls: int = 2  # the first layers, which are each followed by a look at the precedents
    revised: bool = True  # the draft gets a `Revision`


def weigh_counts(batch: Batch, cells: Tensor, present: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each cell's votes for the candidates (B C R VOTES V), and how far to trust it (B C R STATISTICS).

    Logarithms are halved or shifted, so that all numbers are about as large as 1.
    """
    candidates = batch.candidates[:, None, None]
    extra = (0, candidates.shape[-1] - batch.counts.shape[-1])
    counts, totals = (
        F.pad(batch.counts.transpose(1, 2).float(), extra),
        F.pad(batch.totals, extra).unsqueeze(1),
    )
    seen = counts.sum(-1, keepdim=True)
    shares = counts / (seen + 0.5)
    same, same_class = cells == candidates, batch.classes.take(cells) == batch.classes.take(candidates)
    # The log ratio of observed to expected counts, as naive Bayes would weigh the cell.
    expected = totals * (seen / (totals.sum(-1, keepdim=True) + 1))
    surprise = ((counts + PSEUDO_COUNT) / (expected + PSEUDO_COUNT)).log()
    votes = torch.stack([same, same_class, counts.log1p() / 2, shares, surprise / 2], 3)
    statistics = [
        seen.log1p() / 2,
        seen == 0,
        shares.amax(-1, keepdim=True),
        (shares * same).sum(-1, keepdim=True),
        (shares * shares).sum(-1, keepdim=True),  # how regular the cell's correspondence is
        (cells == cells.mT).sum(-1, keepdim=True) / rows,  # the share of its column that has its sound
        (rows.log1p() - 1.5).expand_as(seen),
    ]
    return votes * present.unsqueeze(-1), torch.cat(statistics, -1)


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
        self.layers = nn.ModuleList(AxialLayer(D, shape.heads) for _ in range(shape.layers))
        self.precedents = nn.ModuleList(PrecedentAttention(D, shape.heads) for _ in range(shape.recalls))
        self.norm = nn.LayerNorm(D)
        self.readout = nn.Sequential(nn.Linear(2 * D, 2 * D), nn.GELU())
        self.slots = nn.Linear(2 * D, SLOTS * D)
        self.outputs = nn.Linear(D + CANDIDATE_TRAITS, D)
        self.cell_gates = nn.Linear(D, SLOTS * VOTES)
        self.precedent_gates = nn.Linear(2 * D, SLOTS * (2 * shape.heads + 1))
        self.revision = Revision(D, shape.heads) if shape.revised else None
        self.bits: Tensor
        self.register_buffer("bits", (torch.arange(256)[:, None] >> torch.arange(8) & 1).float(), False)
        # Scale, shift and target vector of each language: zero until fine-tuning.
        self.languages: nn.Parameter | None = None
        with torch.no_grad():  # start with the first slot following the votes, and the others empty
            self.cell_gates.weight *= 0.1
            self.cell_gates.bias.view(SLOTS, VOTES)[0] = 0.6
            self.precedent_gates.weight *= 0.1
            self.precedent_gates.bias.view(SLOTS, -1)[1:, -1] = 6

    def add_languages(self, count: int) -> None:
        self.languages = nn.Parameter(self.features.weight.new_zeros(count, 3, self.shape.width))

    def forward(self, batch: Batch) -> list[Tensor]:
        """The log probabilities of the candidates in each slot (B x (C S) x V), drafted and revised."""
        draft = self.draft(batch)
        return [draft.slots, self.revision(draft)] if self.revision else [draft.slots]

    def draft(self, batch: Batch) -> Draft:
        B, R, C = batch.cells.shape
        ids = batch.cells.mT.contiguous().unsqueeze(-1)  # B C R 1
        present = ids > 0
        rows = present[:, :1].sum(2, keepdim=True, dtype=torch.float32)  # B 1 1 1
        mean, scale = present.mT / rows, rows.rsqrt()  # `mean @` averages a column's cells
        votes, statistics = weigh_counts(batch, ids, present, rows)
        sounds = self.features(batch.features).sum(1)
        candidates = F.embedding(batch.candidates, sounds)

        expected = votes[:, :, :, SHARE].flatten(1, 2).bmm(self.expected(candidates)).view(B, C, R, -1)
        traits = torch.cat([statistics, batch.row_traits.unsqueeze(1).expand(-1, C, -1, -1)], -1)
        cells = F.embedding(ids.squeeze(-1), sounds) + expected + self.statistics(traits)
        frequencies = batch.candidate_traits[:, None, :, FREQUENCY]
        known = frequencies.sum(-1, keepdim=True)
        target = self.target(torch.cat([(frequencies / (known + 1)).bmm(candidates), known.log1p() / 3], -1))
        if self.languages is not None:
            own = F.embedding(batch.languages, self.languages.flatten(1)).unflatten(-1, (3, -1))
            stretch, shift, as_target = own.unbind(2)  # the target is the first language
            cells = cells * (1 + stretch[:, None, 1:]) + shift[:, None, 1:]
            target = target + as_target[:, :1]

        x = torch.cat([target.unsqueeze(1) + mean @ cells, cells], 2)  # the target's row comes first
        layout = Layout.from_cells(torch.cat([present.any(2, keepdim=True), present], 2).squeeze(-1))
        precedents = Precedents.from_batch(batch, self.bits, scale)
        for layer, attend in zip_longest(self.layers, self.precedents):
            x = layer(x, layout)
            if attend:
                update, shares = attend(x[:, :, 1:], candidates, precedents)
                x = x + update
        target, cells = self.norm(x).split_with_sizes([1, R], 2)
        columns = self.readout(torch.cat([target, mean @ cells], -1).view(B * C, -1))

        outputs = self.outputs(torch.cat([candidates, batch.candidate_traits], -1))
        by_sound = self.slots(columns).view(B, C * SLOTS, -1).bmm(outputs.mT) * 0.5
        gates = self.cell_gates(cells).view(B, C, R, SLOTS, VOTES).transpose(2, 3).flatten(3)
        by_votes = (gates * scale) @ votes.flatten(2, 3)
        gates = self.precedent_gates(columns).view(B, C, SLOTS, 1, -1)
        by_precedents = gates[..., :-1] @ as_votes(shares)
        logits = by_sound.float() + by_votes.view_as(by_sound) + by_precedents.view_as(by_sound)
        logits[..., BLANK].add_(gates[..., -1].flatten(1))
        ruled_out = batch.candidates.unsqueeze(1) == 0
        slots = logits.masked_fill(ruled_out, IMPOSSIBLE).log_softmax(-1)
        return Draft(slots, columns.view(B, C, -1), cells, outputs, present, ruled_out, precedents)
