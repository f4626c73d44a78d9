"""Find cognate sets. docs/cognates.md describes the method, and `detector` is the place to start.

The functions named `describe...` give features for the networks. Their numbers only smooth counts and bring
each feature near the range from -1 to 1. After any change to a feature, train the weights again:
`python -m benchmarks.detection.train`.
"""

from lingpy_cogtran.comparison.detection.coding import detect_cognates

__all__ = ["detect_cognates"]
