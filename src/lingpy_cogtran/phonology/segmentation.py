"""Split a form into sounds."""

import re

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.quiet import lingpy

_BREAKS = re.compile(r"[\s+_#=\-]+")


def tokenise(form: str) -> str:
    """The segments of a form. Spaces and hyphens part its morphemes."""
    morphemes = filter(None, (part.strip("*.") for part in _BREAKS.split(form)))
    return f" {BOUNDARY} ".join(" ".join(lingpy.ipa2tokens(morpheme)) for morpheme in morphemes)
