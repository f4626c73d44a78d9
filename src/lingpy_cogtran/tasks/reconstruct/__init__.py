"""`cogtran.reconstruct`: `task.py` computes, and `result.py` lays out."""
