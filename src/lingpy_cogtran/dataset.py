"""A dataset as it was read, whatever its format."""

from dataclasses import dataclass
from pathlib import Path

from lingpy_cogtran.cognates import Family, Sounds


@dataclass(frozen=True, slots=True)
class Language:
    id: str
    name: str
    proto: bool = False  # marked as a proto-language, by a column or by its ID or name
    family: str = ""  # its Glottolog family, as the dataset gives it


@dataclass(frozen=True, slots=True)
class Form:
    """A whole word, in a cognate set or not."""

    id: str
    language: str
    concept: str  # a key of `Dataset.concepts`, or empty
    sounds: Sounds  # clean, with `+` between morphemes
    cogids: tuple[str, ...] = ()  # with partial cognates one per morpheme, empty where it has no set
    loan: bool = False


@dataclass(frozen=True, slots=True)
class Omission:
    """A form, or one of its judgements, that could not be read for certain."""

    form_id: str
    reason: str


@dataclass(frozen=True)
class Dataset:
    path: Path  # the file that was read: CLDF metadata, a wordlist or a wide table
    is_cldf: bool
    family: Family  # every set, with all its words; `Word.concept` is a key of `concepts`
    languages: dict[str, Language]
    concepts: dict[str, str]  # ID -> name
    forms: dict[str, Form]
    coding: str  # where the cognate judgements come from, in words
    partial: bool = False  # the sets hold morphemes
    automatic: bool = False  # the sets were detected by a program, not judged by a linguist
    omissions: tuple[Omission, ...] = ()
    notes: tuple[str, ...] = ()  # what else a user should know of the reading, a sentence each
