"""A dataset as it was read, whatever its format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_cogtran.cognates import Family, Sounds
from lingpy_cogtran.tree import Tree

Place = tuple[str, int | None]  # a form's ID and one of its morphemes, or None for the whole form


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


class Grapheme(NamedTuple):
    """A row of an orthography profile: how one language spells a sound, or several."""

    language: str
    spelling: str
    sounds: str  # with spaces between them; empty for a mark that is dropped
    count: int  # type: ignore[assignment]
    example: str
    guessed: bool  # by the program, as there was no profile


class Record(NamedTuple):
    """A form's row, whether or not it could be read."""

    language: str
    concept: str
    segments: str
    form: str  # unsegmented
    cells: Mapping[str, str]  # by column, as they were typed
    judgement: str = ""  # its cognate IDs, as they were typed
    loan: bool = False  # by its columns
    doubtful: bool = False


class EarlierForm(NamedTuple):
    """A form that an earlier run computed, and that no linguist has adopted."""

    language: str
    cogid: str  # empty if it belongs to another coding than the one in use
    sounds: Sounds


@dataclass(frozen=True)
class Original:
    """What the file has beyond the data model, kept so that all of it can be written again."""

    records: Mapping[str, Record] = field(default_factory=dict)  # by form ID, in the file's order
    computed: Mapping[str, EarlierForm] = field(default_factory=dict)  # by form ID
    adopted: Mapping[str, str] = field(
        default_factory=dict
    )  # form ID -> computed spelling, if adopted just now
    coding: str = ""  # the name of the one in use: a column's, where the judgements stand in a column
    kind: tuple[str, str] | None = None  # its method and label, where they stand in a CognateTable
    links: Mapping[str, int | None] = field(default_factory=dict)  # that table's rows in use -> morpheme
    titles: tuple[str, ...] = ()  # the lines above the header
    comments: Mapping[str, list[str]] = field(default_factory=dict)  # by the form below; "" for the last
    cldf: Any = None  # the `CldfSource`, if it is CLDF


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
    automatic: bool = False  # some sets were detected by a program, not judged by a linguist
    omissions: tuple[Omission, ...] = ()
    notes: tuple[str, ...] = ()  # what else a user should know of the reading, a sentence each
    codings: tuple[str, ...] = ()  # the names that --coding takes
    graphemes: tuple[Grapheme, ...] = ()
    tree: Tree | None = None
    original: Original = field(default_factory=Original, repr=False, compare=False)

    # What a program added, in this run or an earlier one.
    proposed: Mapping[Place, str] = field(default_factory=dict)  # the set that detection chose
    settings: Mapping[str, Any] = field(default_factory=dict)  # the earlier run's options for the data

    # What a linguist has changed since the file was read.
    decided: frozenset[str] = frozenset()  # the IDs of the forms that were changed or added
    spellings: Mapping[str, str] = field(default_factory=dict)  # of added forms, by their IDs
    form_notes: Mapping[str, str] = field(default_factory=dict)
    set_notes: Mapping[str, str] = field(default_factory=dict)
    renamed: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # language -> old sound -> new
