"""fair-esm's axial layer, made independent of padding."""

from argparse import Namespace
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lingpy_cogtran.errors import InputError

try:
    from esm.axial_attention import RowSelfAttention
    from esm.model.msa_transformer import MSATransformer
    from esm.modules import AxialTransformerLayer
except ImportError as error:
    raise InputError(
        "The module `esm` is not fair-esm's; the PyPI package `esm` takes the same name. "
        "Run `pip uninstall esm` and `pip install --force-reinstall --no-deps fair-esm`."
    ) from error

REACH = 6  # columns further apart than this share one position bias
IMPOSSIBLE = -1e4
UNLIMITED = 2**62  # tokens that fair-esm attends to at once


class ScaledRowAttention(RowSelfAttention):
    """Scales by each alignment's real number of rows, where fair-esm counts the padding too."""

    def align_scaling(self, q: Tensor) -> float:
        return self.scaling

    def compute_attention_weights(
        self, x: Tensor, scaling: float, mask: None, padding: Tensor | None
    ) -> Tensor:
        weights = super().compute_attention_weights(x, scaling, mask, padding)  # heads, batch, C, C
        if padding is None:
            return weights * len(x) ** -0.5
        return weights * (~padding[:, :, 0]).sum(1).rsqrt()[:, None, None]


class Layout(NamedTuple):
    """What every layer needs to know of a batch of alignments. B batch, C columns, R rows, H heads."""

    distances: Tensor  # (C C), as places in the position bias
    row_weights: Tensor  # B 1 1 R 1, of each row in the tied attention
    column_mask: Tensor  # B 1 1 C, added to the scores
    row_mask: Tensor  # (B C) 1 1 R

    @classmethod
    def from_cells(cls, present: Tensor) -> Self:
        """`present` is B C R, and tells the cells from the padding."""
        columns = torch.arange(present.shape[1], device=present.device)
        rows, mask = present[:, None, :1, :, None], torch.where(present, 0.0, IMPOSSIBLE)
        return cls(
            (columns + REACH - columns[:, None]).clamp(0, 2 * REACH).flatten(),
            rows * rows.sum(3, keepdim=True).rsqrt(),
            mask[:, None, None, :, 0],
            mask[:, :1].expand_as(mask).reshape(-1, 1, 1, mask.shape[2]),
        )


class AxialLayer(AxialTransformerLayer):
    """fair-esm's layer, with a bias for the distance between columns.

    It does the same sums in fewer calls, whose number sets the time on one small alignment.
    """

    def __init__(self, width: int, heads: int) -> None:
        super().__init__(width, 2 * width, heads, 0.0, 0.0, 0.0)
        distances = torch.arange(-REACH, REACH + 1) - torch.linspace(-1.5, 1.5, heads)[:, None]
        self.row_self_attention.layer.distance_bias = nn.Parameter(-0.7 * distances.abs())

    def forward(self, x: Tensor, layout: Layout) -> Tensor:
        """`x` is B C R D."""
        B, C, R, D = shape = x.shape
        x = x.view(-1, D)
        block = self.row_self_attention
        attention = block.layer
        H, scale = attention.num_heads, attention.scaling
        q, k, v = _project(block, x).view(B, C, R, 3, H, -1).permute(3, 0, 4, 1, 2, 5).contiguous().unbind()
        bias = attention.distance_bias.index_select(1, layout.distances).view(H, C, C) + layout.column_mask
        context = F.scaled_dot_product_attention(
            (q * layout.row_weights).flatten(3), k.flatten(3), v.flatten(3), bias, scale=scale
        )
        x = x + attention.out_proj(context.view(B, H, C, R, -1).permute(0, 2, 3, 1, 4).reshape(-1, D))

        block = self.column_self_attention
        q, k, v = _project(block, x).view(B * C, R, 3, H, -1).permute(2, 0, 3, 1, 4).unbind()
        context = F.scaled_dot_product_attention(q, k, v, layout.row_mask)
        x = x + block.layer.out_proj(context.transpose(1, 2).reshape(-1, D))

        block = self.feed_forward_layer
        return (x + block.layer.fc2(F.gelu(block.layer.fc1(block.layer_norm(x))))).view(shape)


def _project(block: Any, x: Tensor) -> Tensor:
    """The queries, keys and values of an attention block, side by side."""
    attention = block.layer
    q, k, v = attention.q_proj, attention.k_proj, attention.v_proj
    weight, bias = torch.cat([q.weight, k.weight, v.weight]), torch.cat([q.bias, k.bias, v.bias])
    return F.linear(block.layer_norm(x), weight, bias)


def create_msa_transformer(alphabet: Any, width: int, layers: int, heads: int, positions: int) -> nn.Module:
    """fair-esm's whole model with its default dropout. Without its heads, its `logits` are the embeddings."""
    sizes = {"embed_dim": width, "ffn_embed_dim": 2 * width, "layers": layers, "attention_heads": heads}
    dropout = dict.fromkeys(["dropout", "attention_dropout", "activation_dropout"], 0.1)
    model = MSATransformer(
        Namespace(**sizes, **dropout, max_positions=positions, max_tokens=UNLIMITED), alphabet
    )
    model.lm_head = model.contact_head = nn.Identity()
    for layer in model.layers:
        layer.row_self_attention.layer = ScaledRowAttention(width, heads, dropout["dropout"], UNLIMITED)
    return model
