import torch
from esm.modules import AxialTransformerLayer

from lingpy_cogtran.learning.axial import AxialLayer, Layout
from lingpy_cogtran.learning.trainer import seeded


def test_the_layer_computes_what_fair_esm_does_on_an_alignment_without_its_padding():
    with seeded(0):
        ours, x = AxialLayer(16, 2), torch.randn(2, 7, 5, 16)
    ours.row_self_attention.layer.distance_bias.data.zero_()
    present = torch.ones(2, 7, 5, dtype=torch.bool)
    present[1, 4:] = present[1, :, 3:] = False
    padded = ours(x, Layout.from_cells(present))
    for i, (columns, rows) in enumerate([(7, 5), (4, 3)]):
        alone = x[i, :columns, :rows].transpose(0, 1)[:, :, None]
        theirs = AxialTransformerLayer.forward(ours, alone)[:, :, 0].transpose(0, 1)
        torch.testing.assert_close(padded[i, :columns, :rows], theirs)
