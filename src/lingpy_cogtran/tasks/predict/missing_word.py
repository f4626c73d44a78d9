"""A word that a language lacks in a cognate set, and what to do about it."""

from dataclasses import dataclass

from lingpy_cogtran.cognates import Sounds, Word
from lingpy_cogtran.tasks.guess import Guess
from lingpy_cogtran.tasks.predict.compounds import Compound
from lingpy_cogtran.tasks.predict.lexicon import Match

GAP, MERGE, REPLACED = "gap", "likely merge", "other word"
STATUSES = (GAP, MERGE, REPLACED)  # in the order of the tables


@dataclass(frozen=True)
class MissingWord(Guess):
    basis: tuple[Word, ...]  # the words that it rests on
    other_words: tuple[Sounds, ...]  # what the language already has for the concept
    compound: Compound | None  # the whole word, where the sisters have this morpheme in compounds
    fuzzy: str
    match: Match | None  # the language's word that it may be

    @property
    def status(self) -> str:
        """A real gap is a concept for which the language has no word at all."""
        concepts = self.cognates.concepts
        if self.match and (not concepts or self.match.form.concept in concepts):
            return MERGE
        return REPLACED if self.other_words else GAP
