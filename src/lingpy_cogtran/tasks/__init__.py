"""The jobs that linguists ask for: reconstruct, predict missing words, check."""

PREDICTION_LIMIT = 50_000  # missing words that `predict` fills, unless the user sets another
