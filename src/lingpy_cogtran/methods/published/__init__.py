"""The systems of the papers, for comparison."""
