"""`TransformerReconstructor`, which takes the place of LingRex's `PatternReconstructor` in a script."""

import json
import os
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from lingpy_cogtran.cognates import GAP, CognateSet, Query, Sounds, Word, own_alignment, without_gaps
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.formats.reading import Reading
from lingpy_cogtran.formats.rounds.earlier import SUFFIX
from lingpy_cogtran.formats.words.faults import find_fault
from lingpy_cogtran.garbage_collection import uncollected
from lingpy_cogtran.limits import check_word
from lingpy_cogtran.methods.base import Method, create_method
from lingpy_cogtran.methods.storage import load_model, save_model
from lingpy_cogtran.options import Options
from lingpy_cogtran.phonology.segmentation import Habits, cut, is_syllable
from lingpy_cogtran.phonology.sounds import clean_sounds
from lingpy_cogtran.predictions import Prediction
from lingpy_cogtran.quiet import lingpy, silenced
from lingpy_cogtran.reconstructor.rows import WordlistRows, tabulate_dataset, tabulate_family
from lingpy_cogtran.reconstructor.spelling import PLAIN, Spelling
from lingpy_cogtran.reconstructor.training_sets import collect_family
from lingpy_cogtran.selection import select

with silenced():
    from lingrex.reconstruct import ReconstructionBase

PARTIAL = "cogids"  # LingPy's column of partial cognates
Rows = Sequence[str | Sequence[str]]  # words, each a list of sounds or a text
_LINGPY_ERRORS = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OSError,
)  # on a file that it cannot read


class TransformerReconstructor(ReconstructionBase):
    """Reconstruct the words of `target` from those of the other languages. It is a LingPy wordlist too.

    The keywords beyond LingRex's are the fields of `Options`: `method`, `effort`, `seed`, `device`,
    `pretrained`, `epochs` and `progress`.
    """

    @uncollected()
    def __init__(
        self,
        infile: Any,
        target: str,
        ref: str = "cogids",
        fuzzy: bool = True,
        transcription: str = "form",
        missing: str = "Ø",
        gap: str = "-",
        **options: Any,
    ) -> None:
        self.options = Options(**options)
        self._model: Method | None = None
        self._spelling = PLAIN
        self._keeps_alignments = False  # `fit` was given a `func` that does not align
        self._set_names: dict[str, str] = {}
        source = os.fspath(infile) if isinstance(infile, os.PathLike) else infile
        try:
            with silenced():
                super().__init__(source, target, ref, fuzzy, transcription, missing, gap)
            is_read = not any(language.endswith(SUFFIX) for language in self.cols)  # our own are no evidence
        except _LINGPY_ERRORS:
            if "languages" in vars(self):  # LingPy has read it all
                raise _refuse_language(target, self.cols) from None
            is_read = False
        if not is_read:
            dataset = _read_as_commands_do(source, ref)
            # LingPy would take a column called `cogids` for partial cognates, whatever it holds.
            ref = "cogid" if ref.lower() == PARTIAL and not dataset.partial else ref.lower()
            rows, self._set_names = tabulate_dataset(dataset, ref)
            if target not in (languages := {row[0] for id, row in rows.items() if id}):
                raise _refuse_language(target, sorted(languages))
            super().__init__(rows, target, ref, dataset.partial, "form", missing, gap)
        self._alignments = self._alignment  # the name by which LingRex's `iter_sequences` looks for it

    @classmethod
    def from_cldf(
        cls,
        dataset: Any,
        target: str | None = None,
        *,
        languages: Iterable[str] = (),
        exclude: Iterable[str] = (),
        loans: bool = False,
        coding: str | None = None,
        **options: Any,
    ) -> Self:
        """From a `pycldf.Dataset`, or from anything that the commands take, read as they read it."""
        read = read_dataset(dataset, coding, Reading.pop_from(options))
        selection = select(read, target, languages, exclude, loans)
        if selection.proto not in selection.family.languages:
            raise InputError(
                "No proto-language has words here: name one as `target`, "
                "or call `lingpy_cogtran.reconstruct`, which needs none."
            )
        return cls._from_rows(tabulate_family(selection.family, ()), selection.proto, **options)

    @classmethod
    def _from_rows(cls, table: WordlistRows, target: str, **keywords: Any) -> Self:
        reconstructor = cls(table.rows, target, "cogid", False, **keywords)
        reconstructor._set_names = table.names
        return reconstructor

    def fit(self, clf: Any = None, onehot: bool = False, func: Any = None, aligned: bool = False) -> None:
        """Learn from the wordlist as it is now. The network takes the place of `clf` and `onehot`.

        With `aligned`, or a `func` that does not align, it learns from the wordlist's own alignments.
        """
        self._keeps_alignments = func is not None and _keeps_alignments(func, [*self.languages, self.target])
        aligned = aligned or self._keeps_alignments or self.options.aligned
        model = create_method(replace(self.options, aligned=aligned))
        with uncollected():
            family, self._spelling = collect_family(self, aligned, self._set_names)
            self._model = model.fit(family, [self.target])
        self.__dict__.pop("_inventories", None)
        model.prepare()

    @property
    def model(self) -> Method:
        if self._model is None:
            raise InputError("The reconstructor has learned nothing yet: call `fit` first.")
        return self._model

    def predict(
        self,
        alignment: Rows,
        languages: Sequence[str],
        unknown: str = "?",
        onehot: bool = False,
        desegment: bool = True,
    ) -> list[str]:
        """The target's sounds; without `desegment`, one item per site, as in `a.b` or `-`.

        `unknown` and `onehot` have no effect: the network answers at every site.
        """
        (prediction,) = self.predict_batch([(alignment, languages)], top=1)
        if desegment:
            return list(prediction.sounds)
        return [site.label if site.sounds else self.gap for site in prediction.sites]

    def predict_ranked(self, alignment: Rows, languages: Sequence[str], top: int = 5) -> Prediction:
        """The likeliest words with their probabilities, and each site's distribution and evidence."""
        return self.predict_batch([(alignment, languages)], top, explain=True)[0]

    def predict_batch(
        self, sets: Iterable[tuple[Rows, Sequence[str]]], top: int = 5, explain: bool = False
    ) -> list[Prediction]:
        """One prediction for each pair of words and languages: the same as one by one, but faster."""
        queries = [self._ask(words, languages) for words, languages in sets]
        return list(map(self._spelling.respell, self.model.predict(queries, top, explain)))

    def _ask(self, words: Rows, languages: Sequence[str]) -> Query:
        if isinstance(words, str) or isinstance(languages, str):
            raise InputError('Give a list of words and a list of languages, as in (["p a n"], ["North"]).')
        if len(words) != len(languages):
            raise InputError(f"There are {len(words)} words and {len(languages)} languages: give one each.")
        aligned, rows = self.model.options.aligned, []
        for language, word in zip(languages, words, strict=True):
            if language not in self.cols:
                raise _refuse_language(language, self.languages)
            if language in self.languages:
                row = self._read_word(word, language, keep_gaps=aligned)
                if sounds := without_gaps(row):
                    rows.append(Word(language, sounds, alignment=row))
        # Words of one length need not be an alignment.
        given = self._keeps_alignments or any(row.alignment != row.sounds for row in rows)
        aligned = aligned and given and bool(own_alignment(rows))
        return replace(CognateSet("", tuple(rows)).query(self.target, aligned), cogid=None)

    def _read_word(self, word: str | Sequence[str], language: str, keep_gaps: bool) -> Sounds:
        tokens = word.split() if isinstance(word, str) else word
        sounds = clean_sounds([GAP if t in (self.gap, self.missing) else t for t in tokens], keep_gaps)
        check_word(sounds, f"The word of {language}")
        if len(sounds) == 1 or any(map(is_syllable, sounds)):
            sounds = self._split(sounds, language)
        if fault := next(filter(None, map(find_fault, sounds)), None):
            raise InputError(f"The word {' '.join(tokens)!r} of {language} cannot be read, as {fault}.")
        return sounds

    def _split(self, tokens: Sounds, language: str) -> Sounds:
        """Split what is more than one sound, such as `pan`, into the sounds that the language has."""
        known, sounds = self._inventories.get(language, set()), []
        for token in tokens:
            is_whole = token not in known and (len(tokens) == 1 or is_syllable(token))
            pieces = cut(unicodedata.normalize("NFC", token), Habits(known)) if is_whole else ()
            sounds += [piece.sounds for piece in pieces if piece.sounds] if len(pieces) > 1 else [token]
        check_word(tuple(sounds), f"The word of {language}")
        return tuple(sounds)

    @cached_property
    def _inventories(self) -> dict[str, set[str]]:
        inventories: dict[str, set[str]] = {}
        for cognates in self.model.family.sets:
            for word in cognates.words:
                inventories.setdefault(word.language, set()).update(word.sounds)
        return inventories

    def save(self, path: str | Path) -> None:
        """Write the fitted model to one safetensors file, all at once or not at all."""
        state = {
            "columns": self.cols,
            "languages": list(self.languages),
            "spelling": asdict(self._spelling),
            "keeps_alignments": self._keeps_alignments,
        }
        save_model(self.model, path, {"missing": self.missing, "gap": self.gap, "state": json.dumps(state)})

    @classmethod
    def load(cls, path: str | Path, device: str | None = None) -> Self:
        """A saved model, ready to predict. As a wordlist it has the training sets."""
        model, settings = load_model(path, device)
        state = json.loads(settings.pop("state", "{}"))  # release 0.1.0 wrote none
        spelling, (target,) = Spelling(**state.get("spelling", {})), model.targets
        table = tabulate_family(model.family, [*state.get("columns", ()), target], spelling)
        loaded = cls._from_rows(table, target, **settings)
        loaded.options, loaded._model, loaded._spelling = model.options, model, spelling
        loaded.languages = state.get("languages", loaded.languages)
        loaded._keeps_alignments = state.get("keeps_alignments", model.options.aligned)
        return loaded


def _read_as_commands_do(source: Any, ref: str) -> Dataset:
    """With the default `ref`, any judgements serve."""
    if isinstance(source, dict):
        source = lingpy.Wordlist(source)
    return read_dataset(source, None if ref.lower() == PARTIAL else ref)


def _keeps_alignments(func: Callable, languages: list[str]) -> bool:
    """Try it on two rows that any aligner would mend, since a script may wrap `align=False` in any way."""
    rows = [["p", "a", GAP, GAP], [GAP, GAP, "p", "a"]]
    with silenced(), suppress(*_LINGPY_ERRORS):  # the script's own function may know only its own words
        return len(func(rows, [languages[0], languages[-1]], languages, training=False)) == len(rows[0])
    return False


def _refuse_language(language: str, known: Iterable[str]) -> InputError:
    return InputError(f"There is no language {language!r}: choose from {', '.join(known)}.")
