"""What the three jobs share: reading, fitting, asking, and saying what was done."""

import ctypes
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from tqdm import tqdm
lazy import pycldf

from lingpy_cogtran import __version__
from lingpy_cogtran.cognates import CognateSet, Query, Sounds, natural_key
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.formats.decisions.apply import apply_file
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.formats.reading import DEFAULT_READING, Reading
from lingpy_cogtran.methods.base import Method, create_method
from lingpy_cogtran.options import Options
from lingpy_cogtran.output.folder import output_folder
from lingpy_cogtran.output.profile import DRAFT, has_draft, write_draft
from lingpy_cogtran.output.tsv import write_tsv
from lingpy_cogtran.selection import Selection, select
from lingpy_cogtran.tasks.guess import Guess
lazy from lingpy_cogtran.quiet import lingpy

type Source = str | Path | Selection | lingpy.Wordlist | pycldf.Dataset

AUTOMATIC = "The cognate sets were detected by a program, not judged by a linguist."
LEFT_OUT, REPORT = "left-out.tsv", "report.html"
MANY = 50  # languages, above which it pays to release memory after each
SHOWN = 3000  # predictions that `predict` and `check` explain in the report


class Job:
    """A method at work on a selection of a dataset."""

    def __init__(self, source: Source, one_proto: bool, settings: dict[str, Any]) -> None:
        """`settings` are the commands' options: those of reading, and the fields of `Options`."""
        names = ("proto", "languages", "exclude", "loans", "tree")
        choice = {name: value for name in names if (value := settings.pop(name, None))}
        for name in {"languages", "exclude"} & set(choice):
            choice[name] = as_list(choice[name])
        coding, reading = settings.pop("coding", None), Reading.pop_from(settings)
        decisions = settings.pop("decisions", None)
        self.options = Options(**settings)
        if not isinstance(source, Selection):
            dataset = apply_file(read_dataset(source, coding, reading), decisions)
            source = select(dataset, one_proto=one_proto, **choice)
        elif choice or coding or decisions or reading != DEFAULT_READING:
            raise TypeError("A Selection has its languages, its coding and its decisions already.")
        self.selection, self.dataset, self.family = source, source.dataset, source.family
        self.sets = {s.id: s for s in sorted(self.family.sets, key=lambda s: natural_key(s.id))}

    @cached_property
    def method(self) -> Method:
        return create_method(self.options)

    def open_output(
        self, output: str | Path | None, names: Sequence[str]
    ) -> AbstractContextManager[Path | None]:
        return open_output(self.dataset, output, names)

    def ask(self, cogid: str, target: str, hypotheses: tuple[Sounds, ...] = ()) -> Query:
        return replace(self.sets[cogid].query(target, self.options.aligned), hypotheses=hypotheses)

    def guess(self, queries: Sequence[Query]) -> list[Guess]:
        predictions = self.method.predict(queries, explain=True) if queries else []
        if len(self.family.languages) > MANY:
            _release_memory()
        return [Guess(self.sets[str(p.query.cogid)], p) for p in predictions]

    def explain(self, guesses: Sequence[Guess]) -> list[Guess]:
        """The guesses with their sites and evidence, asked for again where they were not kept."""
        bare = sorted({(g.language, g.cogid) for g in guesses if not g.prediction.query.words})
        full = dict(zip(bare, self.guess([self.ask(c, target) for target, c in bare]), strict=True))
        return [full.get((guess.language, guess.cogid), guess) for guess in guesses]

    def show_progress(self, total: int, description: str) -> tqdm:
        hidden = None if self.options.progress else True
        return tqdm(desc=description, total=total, unit="word", leave=False, disable=hidden)

    def get_warnings(self) -> list[str]:
        """What to know before trusting the result, beyond `selection.notes`."""
        warnings = [AUTOMATIC] if self.dataset.automatic else []
        if self.options.aligned:
            sets = [s for s in self.family.sets if len(s.reflexes) > 1]
            if lacking := sum(not s.query("", aligned=True).aligned for s in sets):
                warnings.append(
                    f"{lacking:,} of {len(sets):,} sets have no complete alignment of their own, "
                    "and were aligned by the program."
                )
        return warnings + self.method.get_caveats()

    def get_marks(self, guess: Guess) -> list[str]:
        """What weakens one guess, in a few words each."""
        marks = ["weak: one witness"] if guess.witnesses == 1 else []
        if doubtful := sorted({word.language for word in guess.cognates.words if word.doubtful}):
            marks.append(f"doubtful cognacy: {', '.join(doubtful)}")
        return marks + (["automatic cognate set"] if self.dataset.automatic else [])

    def name_concept(self, cognates: CognateSet) -> str:
        return name_concept(self.dataset, cognates)

    def name_language(self, language: str) -> str:
        return name_language(self.dataset, language)

    @property
    def provenance(self) -> str:
        options = self.options
        weights = f", weights {Path(options.pretrained).name}" if options.pretrained else ""
        aligned = ", the dataset's own alignments" if options.aligned else ""
        effort = f"{options.epochs:g} epochs" if options.epochs else f"effort {options.effort}"
        settings = f"method {options.method}, {effort}, seed {options.seed}{weights}{aligned}"
        return f"lingpy-cogtran {__version__} ({settings})"


@contextmanager
def open_output(dataset: Dataset, output: str | Path | None, names: Sequence[str]) -> Iterator[Path | None]:
    """A folder for these files and the report, with the list of what was left out; None for no output."""
    if output is None:
        yield None
        return
    path, drafts = dataset.path, [DRAFT] if has_draft(dataset) else []
    with output_folder(
        output, [path.parent if dataset.is_cldf else path], [*names, *drafts, REPORT, LEFT_OUT]
    ) as folder:
        write_tsv(
            folder / LEFT_OUT,
            ["FORM_ID", "REASON"],
            [(o.form_id, o.reason) for o in dataset.omissions],
        )
        if drafts:
            write_draft(folder / DRAFT, dataset)
        yield folder


def name_concept(dataset: Dataset, cognates: CognateSet) -> str:
    """The set's three most frequent concepts."""
    names = [dataset.concepts.get(concept) or concept for concept in cognates.concepts]
    return "; ".join(names[:3] + ["…"] * (len(names) > 3))


def name_language(dataset: Dataset, language: str) -> str:
    known = dataset.languages.get(language)
    return (known and known.name) or language


def _release_memory() -> None:
    """glibc keeps the freed arrays of each target, which over hundreds of languages adds a gigabyte."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def as_list(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
