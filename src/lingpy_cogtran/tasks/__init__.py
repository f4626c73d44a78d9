"""The jobs that linguists ask for: reconstruct, predict missing words, check."""
