"""Families made from regular sound laws: for the example, the tests and pretraining."""

from lingpy_cogtran.phonology.laws import SoundLaw, evolve
from lingpy_cogtran.simulation.example import EXAMPLE_LAWS, EXAMPLE_PROTO, example_family

__all__ = ["EXAMPLE_LAWS", "EXAMPLE_PROTO", "SoundLaw", "evolve", "example_family"]
