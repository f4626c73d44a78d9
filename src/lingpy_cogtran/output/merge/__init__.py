"""Merge the input's rows, a linguist's decisions and a run's results, for both writers."""
