"""`cogtran.check`: `task.py` computes, and `result.py` lays out."""
