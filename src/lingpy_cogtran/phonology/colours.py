"""The colours of the sound classes."""

from functools import cache

from lingpy_cogtran.cognates import BOUNDARY, GAP
from lingpy_cogtran.phonology.phonetics import sound_class

# LingPy's colours for Dolgopolsky's classes. They are shown lighter, so that black type reads well on them.
COLOURS = {
    "V": ("#c86464", "vowel"),
    "K": ("#c89664", "velar, affricate"),
    "P": ("#c8c864", "labial"),
    "H": ("#96c864", "laryngeal"),
    "J": ("#64c864", "j"),
    "M": ("#64c896", "m"),
    "N": ("#64c8c8", "other nasal"),
    "S": ("#6496c8", "sibilant"),
    "R": ("#6464c8", "liquid"),
    "T": ("#9664c8", "dental"),
    "W": ("#c864c8", "w, v"),
    "1": ("#c86496", "tone"),
}
OPACITY = "80"


@cache
def get_colour(sound: str) -> str:
    """A CSS colour. Gaps and boundaries have none, and a sound of no known class is grey."""
    if sound in (GAP, BOUNDARY):
        return "transparent"
    return COLOURS.get(sound_class(sound, "dolgo"), ("#bbbbbb",))[0] + OPACITY


def chart_order(sound: str) -> tuple[int, str]:
    """A key that puts consonants first, by class, then vowels and tones."""
    return "PTKSMNRWJHV1".find(sound_class(sound, "dolgo")) % 13, sound


def get_legend() -> list[tuple[str, str]]:
    return [(colour + OPACITY, name) for colour, name in COLOURS.values()]
