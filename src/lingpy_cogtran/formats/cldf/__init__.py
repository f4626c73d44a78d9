"""Read CLDF."""
