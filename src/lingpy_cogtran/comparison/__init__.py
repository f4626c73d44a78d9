"""The steps of the comparative method that work on a whole family."""
