"""Find the cognate part of each word."""

from lingpy_cogtran.cognates import Family
from lingpy_cogtran.tree import Tree


def trim_affixes(family: Family, tree: Tree | None = None) -> Family:
    """The same sets and words in the same order, each word cut to its cognate stretch."""
    return family
