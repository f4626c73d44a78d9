"""Write a dataset as CLDF, with what a run adds to it."""

from lingpy_cogtran.output.cldf.writer import write_cldf

__all__ = ["write_cldf"]
