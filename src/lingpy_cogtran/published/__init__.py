"""Published systems, behind the same interface as the engine."""
