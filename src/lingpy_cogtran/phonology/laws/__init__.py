"""Sound laws: their notation and their interpreter, shared by the simulator and the search for laws."""

from lingpy_cogtran.phonology.laws.law import SoundLaw, derive, evolve, trace

__all__ = ["SoundLaw", "derive", "evolve", "trace"]
