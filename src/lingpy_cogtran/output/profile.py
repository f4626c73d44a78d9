"""The draft of an orthography profile: how the words were split, for the linguist to correct."""

from pathlib import Path

from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.formats.words.profiles import NULL
from lingpy_cogtran.output.tsv import write_tsv

DRAFT = "draft-profile.tsv"
HEADER = ("Grapheme", "IPA", "Language", "Frequency", "Examples")


def has_draft(dataset: Dataset) -> bool:
    return any(grapheme.guessed for grapheme in dataset.graphemes)


def write_draft(path: Path, dataset: Dataset) -> None:
    """It has the rows of the given profiles too, so that it alone serves the next run."""
    rows = [(g.spelling, g.sounds or NULL, g.language, g.count, g.example) for g in dataset.graphemes]
    write_tsv(path, HEADER, rows)
