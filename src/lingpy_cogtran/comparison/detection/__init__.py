"""Find cognate sets. docs/cognates.md describes the method."""

from lingpy_cogtran.comparison.detection.coding import detect_cognates

__all__ = ["detect_cognates"]
