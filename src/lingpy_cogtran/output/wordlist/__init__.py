"""Write a dataset as a wordlist for LingPy and EDICTOR, with what a run adds to it."""

from lingpy_cogtran.output.wordlist.writer import write_wordlist

__all__ = ["write_wordlist"]
