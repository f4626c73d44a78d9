"""fair-esm's axial layer, made independent of padding."""

from argparse import Namespace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lingpy_cogtran.errors import InputError

try:
    from esm.axial_attention import ColumnSelfAttention, RowSelfAttention
    from esm.model.msa_transformer import MSATransformer
    from esm.modules import AxialTransformerLayer
except ImportError as error:
    raise InputError(
        "The module `esm` is not fair-esm's; the PyPI package `esm` takes the same name. "
        "Run `pip uninstall esm` and `pip install --force-reinstall --no-deps fair-esm`."
    ) from error

REACH = 6  # columns further apart than this share one position bias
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


class TiedRowAttention(ScaledRowAttention):
    """Adds a bias for the distance between columns."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__(width, heads, max_tokens_per_msa=UNLIMITED)
        distances = torch.arange(-REACH, REACH + 1)
        self.distance_bias = nn.Parameter(
            -0.7 * (distances - torch.linspace(-1.5, 1.5, heads)[:, None]).abs()
        )

    def compute_attention_weights(
        self, x: Tensor, scaling: float, mask: None, padding: Tensor | None
    ) -> Tensor:
        columns = torch.arange(x.shape[1], device=x.device)
        distances = (columns - columns[:, None]).clamp(-REACH, REACH) + REACH
        return (
            super().compute_attention_weights(x, scaling, mask, padding)
            + self.distance_bias[:, None, distances]
        )


class FusedColumnAttention(ColumnSelfAttention):
    """The same sums in torch's fused kernel, which is three times as fast on small alignments."""

    def compute_attention_update(self, x: Tensor, mask: None, padding: Tensor) -> tuple[Tensor, None]:
        rows, columns, batch, _ = x.shape
        q, k, v = (
            project(x).view(rows, columns * batch, self.num_heads, -1).permute(1, 2, 0, 3)
            for project in (self.q_proj, self.k_proj, self.v_proj)
        )
        real = ~padding[:, None, None, :, 0].repeat(columns, 1, 1, 1)
        context = F.scaled_dot_product_attention(q, k, v, real)
        return self.out_proj(context.permute(2, 0, 1, 3).reshape(x.shape)), None


def create_layer(width: int, heads: int) -> nn.Module:
    layer = AxialTransformerLayer(width, 2 * width, heads, 0.0, 0.0, 0.0, max_tokens_per_msa=UNLIMITED)
    layer.row_self_attention.layer = TiedRowAttention(width, heads)
    layer.column_self_attention.layer = FusedColumnAttention(width, heads, max_tokens_per_msa=UNLIMITED)
    return layer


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
