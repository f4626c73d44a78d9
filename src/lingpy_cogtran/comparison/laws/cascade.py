"""An ordered list of rules at work on one language's words, and what an edit of the list would gain."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.comparison.laws.pairs import Pair, without_boundaries
from lingpy_cogtran.phonology.laws import SoundLaw
from lingpy_cogtran.phonology.laws.features import ASPECTS, get_aspects
from lingpy_cogtran.phonology.laws.interpreter import Alphabet, Rewriter, join_words, split_words
from lingpy_cogtran.phonology.laws.terms import NaturalClass, Term

# A word's error is its edit distance in sounds and in their aspects, and a little for being wrong at all.
# By the aspects, a step towards the right sound is a gain.
SOUND_ERROR, ASPECT_ERROR, WORD_ERROR = 0.8, 0.5 / ASPECTS, 0.1
ONE_SOUND = 0.75 * SOUND_ERROR  # an error that changes by more has lost or gained a right sound


@dataclass(frozen=True)
class Rule:
    """A law while it is being sought: its sources and results are coded sounds."""

    changes: tuple[tuple[str, str], ...]
    left: tuple[Term, ...] = ()
    right: tuple[Term, ...] = ()
    source_class: NaturalClass | None = None  # the class that the sources made up, if they have one result


@dataclass(frozen=True)
class Edit:
    removed: Collection[int] = ()
    added: Mapping[int, Rule] = field(default_factory=dict)  # by the place of the rule that it precedes


def make_alphabet(pairs: Sequence[Pair], laws: Sequence[SoundLaw] = ()) -> Alphabet:
    """For the words, and for all that the laws can make of them."""
    alphabet = Alphabet(word for pair in pairs for word in pair)
    for law in laws:
        alphabet.expand(law.changes)
    return alphabet


class Lexicon:
    """One language's proto-forms and their reflexes, coded."""

    def __init__(self, pairs: Sequence[Pair], alphabet: Alphabet | None = None) -> None:
        self.alphabet = alphabet or make_alphabet(pairs)
        self.protos = [self.alphabet.encode(proto) for proto, _ in pairs]
        self.reflexes = [self.alphabet.encode(without_boundaries(reflex)) for _, reflex in pairs]
        letters: dict[Hashable, str] = {}
        self._aspects = {
            ord(code): "".join(
                letters.setdefault(part, chr(ord("0") + len(letters))) for part in get_aspects(sound)
            )
            for code, sound in self.alphabet.sounds.items()
        }
        self._reflex_aspects = [reflex.translate(self._aspects) for reflex in self.reflexes]
        self.weight = 1.0  # of an error, against the costs of rules
        self.word_error = WORD_ERROR
        self._rewriters: dict[Rule, Rewriter] = {}

    def compile(self, rule: Rule) -> Rewriter:
        if rule not in self._rewriters:
            self._rewriters[rule] = Rewriter(dict(rule.changes), rule.left, rule.right, self.alphabet)
        return self._rewriters[rule]

    def measure_errors(self, text: str, words: Sequence[int]) -> np.ndarray:
        """How far each derived form in the text is from the reflex with that number."""
        text = text.replace(BOUNDARY, "")
        reflexes, aspects = [self.reflexes[i] for i in words], [self._reflex_aspects[i] for i in words]
        in_sounds = cpdist(split_words(text), reflexes, scorer=Levenshtein.distance)
        in_aspects = cpdist(split_words(text.translate(self._aspects)), aspects, scorer=Levenshtein.distance)
        return self.weight * (
            SOUND_ERROR * in_sounds + ASPECT_ERROR * in_aspects + self.word_error * (in_sounds > 0)
        )


@dataclass(frozen=True)
class Cascade:
    """The stage with number n holds the words before rule n. The last stage holds the derived forms."""

    lexicon: Lexicon
    rules: list[Rule]
    stages: list[list[str]]
    errors: np.ndarray
    _changed: dict[int, list[int]] = field(default_factory=dict, init=False)

    @classmethod
    def from_rules(cls, lexicon: Lexicon, rules: Sequence[Rule] = ()) -> Cascade:
        stages = [lexicon.protos]
        for rule in rules:
            stages.append(split_words(lexicon.compile(rule).apply(join_words(stages[-1]))))
        errors = lexicon.measure_errors(join_words(stages[-1]), range(len(lexicon.protos)))
        return cls(lexicon, list(rules), stages, errors)

    @classmethod
    def from_laws(cls, lexicon: Lexicon, laws: Sequence[SoundLaw]) -> Cascade:
        expand = lexicon.alphabet.expand
        return cls.from_rules(
            lexicon, [Rule(tuple(expand(law.changes).items()), law.left, law.right) for law in laws]
        )

    @cached_property
    def rewriters(self) -> list[Rewriter]:
        return [self.lexicon.compile(rule) for rule in self.rules]

    def find_changed(self, place: int) -> list[int]:
        """The words that the rule in this place changes."""
        if place not in self._changed:
            self._changed[place] = _find_differences(self.stages[place], self.stages[place + 1])
        return self._changed[place]

    def finish(self, forms: Sequence[str], words: Sequence[int], stage: int) -> np.ndarray:
        """The errors that these words would end with, if they had these forms at this stage."""
        text = join_words(forms)
        for rewriter in self.rewriters[stage:]:
            text = rewriter.apply(text)
        return self.lexicon.measure_errors(text, words)

    def measure_gains(self, edit: Edit) -> np.ndarray:
        """By how much an edit lessens the error of each word that it touches."""
        words = self._find_touched(edit)
        start, end = min([*edit.removed, *edit.added]), max([*edit.removed, *edit.added]) + 1
        text = join_words([self.stages[start][word] for word in words])
        for place in range(start, end):
            if place in edit.added:
                text = self.lexicon.compile(edit.added[place]).apply(text)
            if place < len(self.rules) and place not in edit.removed:
                text = self.rewriters[place].apply(text)
        return self.errors[words] - self.finish(split_words(text), words, end)

    def make(self, edit: Edit) -> Cascade:
        """The cascade after an edit. Only the words that it touches are derived again."""
        words = self._find_touched(edit)
        start = min([*edit.removed, *edit.added])
        rules, stages = self.rules[:start], self.stages[: start + 1]
        text = join_words([stages[-1][word] for word in words])
        for place in range(start, len(self.rules) + 1):
            steps = [(edit.added[place], self.stages[place])] if place in edit.added else []
            if place < len(self.rules) and place not in edit.removed:
                steps.append((self.rules[place], self.stages[place + 1]))
            for rule, old_forms in steps:
                text = self.lexicon.compile(rule).apply(text)
                forms = old_forms.copy()
                for word, form in zip(words, split_words(text), strict=True):
                    forms[word] = form
                rules.append(rule)
                stages.append(forms)
        errors = self.errors.copy()
        errors[words] = self.lexicon.measure_errors(text, words)
        return replace(self, rules=rules, stages=stages, errors=errors)

    def judge_words(self, place: int) -> tuple[list[int], list[int]]:
        """Of the words that a rule changes, those that show its result and those that show something else.

        A word in which later rules hide the result is neither.
        """
        without, one_sound = self.make(Edit([place])), ONE_SOUND * self.lexicon.weight
        words = [
            word for word in self.find_changed(place) if self.stages[-1][word] != without.stages[-1][word]
        ]
        before, after = (
            self.lexicon.measure_errors(join_words(stage[word] for word in words), words)
            for stage in self.stages[place : place + 2]
        )
        support: list[int] = []
        exceptions: list[int] = []
        for word, step in zip(words, before - after, strict=True):
            gain = without.errors[word] - self.errors[word]
            spoiled_later = gain > -one_sound and step > one_sound
            (support if gain > one_sound or spoiled_later else exceptions).append(word)
        return sorted(support, key=lambda word: self.errors[word]), exceptions

    def _find_touched(self, edit: Edit) -> list[int]:
        words = {word for place in edit.removed for word in self.find_changed(place)}
        for place, rule in edit.added.items():
            after = self.lexicon.compile(rule).apply(join_words(self.stages[place]))
            words.update(_find_differences(self.stages[place], split_words(after)))
        return sorted(words)


def _find_differences(before: Sequence[str], after: Sequence[str]) -> list[int]:
    return [word for word, (old, new) in enumerate(zip(before, after, strict=True)) if old != new]
