"""Benchmarks of cognate detection, and the training of its networks."""
