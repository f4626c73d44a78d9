"""`TransformerReconstructor`, which takes the place of LingRex's `PatternReconstructor` in a script."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from lingpy_cogtran.cognates import GAP, CognateSet, Family, Query, Word, own_alignment, without_gaps
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.formats.tables.wordlist import from_wordlist
from lingpy_cogtran.garbage_collection import uncollected
from lingpy_cogtran.limits import check_word
from lingpy_cogtran.methods.base import Method, create_method
from lingpy_cogtran.methods.storage import load_model, save_model
from lingpy_cogtran.options import Options
from lingpy_cogtran.phonology.sounds import clean_sounds
from lingpy_cogtran.predictions import Prediction
from lingpy_cogtran.quiet import silenced
from lingpy_cogtran.selection import select

with silenced():
    from lingrex.reconstruct import ReconstructionBase

Rows = Sequence[str | Sequence[str]]  # words, each a list of sounds or a text with spaces between them
SET_COLUMN = "cognateset_id"  # the dataset's own IDs, since LingPy wants integers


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
        self._set_ids: dict[str, str] = {}
        source = os.fspath(infile) if isinstance(infile, os.PathLike) else infile
        try:
            super().__init__(source, target, ref, fuzzy, transcription, missing, gap)
        except ValueError as error:
            if "languages" not in vars(self):
                raise
            raise InputError(
                f"There is no language {target!r}: choose from {', '.join(self.cols)}."
            ) from error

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
        spec = dataset if isinstance(dataset, str | Path) else dataset.directory / dataset.filename
        selection = select(
            read_dataset(spec, coding, options.get("seed", 0)), target, languages, exclude, loans
        )
        if selection.proto not in selection.family.languages:
            raise InputError(
                "No proto-language has words here: name one as `target`, or use `reconstruct_proto`."
            )
        return cls._from_family(selection.family, selection.proto, **options)

    @classmethod
    def _from_family(cls, family: Family, target: str, **keywords: Any) -> Self:
        rows: list[list] = [["doculect", "concept", "form", "tokens", "alignment", "cogid", SET_COLUMN]]
        for number, cognates in enumerate(family.sets, 1):
            for w in cognates.reflexes.values():
                tokens, alignment = list(w.sounds), list(w.alignment or w.sounds)
                rows.append(
                    [
                        w.language,
                        w.concept or cognates.id,
                        "".join(tokens),
                        tokens,
                        alignment,
                        number,
                        cognates.id,
                    ]
                )
        reconstructor = cls(dict(enumerate(rows)), target, "cogid", False, **keywords)
        reconstructor._set_ids = {str(number): cognates.id for number, cognates in enumerate(family.sets, 1)}
        return reconstructor

    def fit(self, clf: Any = None, onehot: bool = False, func: Any = None, aligned: bool = False) -> None:
        """Learn from the wordlist as it is now. The network takes the place of `clf`, `onehot` and `func`.

        With `aligned`, it learns from the wordlist's own alignments, and `predict` keeps the given gaps.
        """
        model = create_method(replace(self.options, aligned=aligned or self.options.aligned))
        with uncollected():
            family = from_wordlist(self, self._ref, self._mode == "fuzzy")
            sets = (replace(s, id=self._set_ids[s.id]) if s.id in self._set_ids else s for s in family.sets)
            self._model = model.fit(replace(family, sets=tuple(sets), ancestor=self.target), [self.target])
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
        return self.model.predict([self._ask(words, languages) for words, languages in sets], top, explain)

    def _ask(self, words: Rows, languages: Sequence[str]) -> Query:
        if len(words) != len(languages):
            raise InputError(f"There are {len(words)} words and {len(languages)} languages: give one each.")
        aligned, rows = self.model.options.aligned, []
        for language, word in zip(languages, words, strict=True):
            if language not in self.lngidx and language != self.target:
                raise InputError(
                    f"There is no language {language!r}: choose from {', '.join(self.languages)}."
                )
            tokens = word.split() if isinstance(word, str) else word
            row = clean_sounds(
                [GAP if t in (self.gap, self.missing) else t for t in tokens], keep_gaps=aligned
            )
            check_word(row, f"The word of {language}")
            if without_gaps(row) and language != self.target:
                rows.append(Word(language, without_gaps(row), alignment=row))
        if aligned and rows and not own_alignment(rows):
            raise InputError(
                "The rows of the alignment differ in length: fill them with gaps, or fit unaligned."
            )
        return replace(CognateSet("", tuple(rows)).query(self.target, aligned), cogid=None)

    def save(self, path: str | Path) -> None:
        """Write the fitted model to one safetensors file, all at once or not at all."""
        save_model(self.model, path, {"missing": self.missing, "gap": self.gap})

    @classmethod
    def load(cls, path: str | Path, device: str | None = None) -> Self:
        """A saved model, ready to predict. As a wordlist it has the training sets."""
        model, settings = load_model(path, device)
        reconstructor = cls._from_family(model.family, model.targets[0], **settings)
        reconstructor.options, reconstructor._model = model.options, model
        return reconstructor
