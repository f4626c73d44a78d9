"""Metrics, cross-validation and error analysis."""
