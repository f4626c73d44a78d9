"""The class that takes the place of LingRex's `PatternReconstructor` in a script."""

from lingpy_cogtran.reconstructor.transformer import TransformerReconstructor

PatternReconstructor = TransformerReconstructor  # so that a script changes its import and nothing else

__all__ = ["PatternReconstructor", "TransformerReconstructor"]
