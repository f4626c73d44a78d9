"""`cogtran.predict`: `task.py` computes, and `result.py` lays out."""
