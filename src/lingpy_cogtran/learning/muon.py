"""The Muon optimiser."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F


class Muon(torch.optim.Optimizer):
    """Momentum with orthogonalised updates (Jordan et al. 2024), batched over matrices of one shape.

    torch's own works in bfloat16, a matrix at a time, which costs more than the step itself on most CPUs.
    """

    def __init__(self, matrices: Sequence[Tensor], decay: float) -> None:
        shapes = dict.fromkeys(matrix.shape for matrix in matrices)
        groups = [{"params": [matrix for matrix in matrices if matrix.shape == shape]} for shape in shapes]
        super().__init__(groups, {"lr": 0.0, "weight_decay": decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            matrices = group["params"]
            gradients = torch.stack([matrix.grad for matrix in matrices])
            momentum = self.state[matrices[0]].setdefault("momentum", torch.zeros_like(gradients))
            update = gradients.lerp(momentum.lerp_(gradients, 0.05), 0.95)
            tall = update.shape[1] > update.shape[2]
            x = F.normalize(update.mT if tall else update, dim=(1, 2))  # type: ignore[arg-type]
            for _ in range(5):  # Newton-Schulz
                gram = x @ x.mT
                x = torch.baddbmm(
                    x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
                )
            size = group["lr"] * 0.2 * max(update.shape[1:]) ** 0.5  # as large as a step of AdamW
            for matrix, change in zip(matrices, x.mT if tall else x, strict=True):
                matrix.mul_(1 - group["lr"] * group["weight_decay"]).sub_(change, alpha=size)
