"""A dataset while decisions change it, and how a decision finds the words that it was about."""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from functools import cached_property

from lingpy_cogtran.cognates import CognateSet, Sounds, Word, natural_key
from lingpy_cogtran.dataset import Dataset, Place
from lingpy_cogtran.formats.decisions.file import Change
from lingpy_cogtran.phonology.alignment import extend_alignment
from lingpy_cogtran.phonology.sounds import clean_sounds

WITNESSES = 5  # words that are written down to know a set again
SEPARATOR = " | "


class Misfit(Exception):
    """A decision cannot be applied. The message says why, as a clause."""


class Draft:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset  # as it was read
        self.sets_as_read = {cognates.id: cognates for cognates in dataset.family.sets}
        self.sets = dict(self.sets_as_read)
        self.forms = dict(dataset.forms)
        self.languages = dict(dataset.languages)
        self.proposed = dict(dataset.proposed)
        self.form_notes = dict(dataset.form_notes)
        self.set_notes = dict(dataset.set_notes)
        self.renamed = dict(dataset.renamed)
        self.decided = set(dataset.decided)
        self.sounds_as_read: dict[Place, Sounds] = {}  # of the words whose sounds were changed
        self.hand_aligned: dict[str, tuple[Place, ...]] = {}  # by set, the words that the linguist aligned

    def copy(self) -> Draft:
        twin = copy(self)
        vars(twin).update({name: copy(part) for name, part in vars(self).items() if part is not self.dataset})
        return twin

    def finish(self) -> Dataset:
        sets = list(map(self.get_set, self.sets))
        aligned = {word.form_id for cognates in sets if cognates.hand_aligned for word in cognates.words}
        if not self.sets.keys() <= self.sets_as_read.keys():
            sets.sort(key=lambda cognates: natural_key(cognates.id))
        return replace(
            self.dataset,
            family=replace(self.dataset.family, sets=tuple(sets)),
            forms=self.forms,
            languages=self.languages,
            proposed=self.proposed,
            form_notes=self.form_notes,
            set_notes=self.set_notes,
            renamed=self.renamed,
            decided=frozenset((self.decided | aligned) & self.forms.keys()),
        )

    def get_set(self, cogid: str) -> CognateSet:
        """In a set that the linguist has aligned, the other words are fitted into that alignment."""
        cognates = self.sets[cogid]
        if not (places := self.hand_aligned.get(cogid)):
            return cognates
        words = {(word.form_id, word.morpheme): word for word in cognates.words}
        rows = [(words[place], row) for place in places if place in words and (row := words[place].alignment)]
        kept = {word: row for word, row in rows if len(row) == len(rows[-1][1])}  # as wide as the newest
        if not kept:
            return cognates
        others = [word for word in cognates.words if word not in kept]
        extended = extend_alignment(list(kept.values()), [word.sounds for word in others])
        found = dict(zip([*kept, *others], extended, strict=True))
        return CognateSet(
            cogid, tuple(replace(w, alignment=found[w]) for w in cognates.words), hand_aligned=True
        )

    def put(self, cogid: str, words: Iterable[Word]) -> None:
        """Give a set these words, in the order that the readers give them. A set with none is gone."""
        ordered = sorted(set(words), key=lambda w: (w.language, w.sounds, w.form_id, w.morpheme or 0))
        if not ordered:
            del self.sets[cogid]
            return
        self.sets[cogid] = replace(self.sets.get(cogid, CognateSet(cogid, ())), words=tuple(ordered))
        for word in ordered:
            self._homes[word.form_id].add(cogid)

    def change_word(self, cogid: str, old: Word, new: Word) -> None:
        self.put(cogid, (new if word == old else word for word in self.sets[cogid].words))
        self.decided.add(old.form_id)

    @cached_property
    def _homes(self) -> dict[str, set[str]]:
        """For each form, the sets that have or had a word of it."""
        homes = defaultdict(set)
        for cognates in self.sets.values():
            for word in cognates.words:
                homes[word.form_id].add(cognates.id)
        return homes

    def list_words(self, form_id: str) -> list[tuple[str, Word]]:
        """The words that a form has in any set."""
        cogids = sorted(self._homes[form_id] & self.sets.keys())
        return [(id, word) for id in cogids for word in self.sets[id].words if word.form_id == form_id]

    def spell_as_read(self, word: Word) -> str:
        """Words are known by the dataset's own sounds, so that undoing a correction unsettles nothing."""
        return " ".join(self.sounds_as_read.get((word.form_id, word.morpheme), word.sounds))

    def spell_given(self, cogid: str, language: str) -> str:
        """A language's words in a set, as the dataset has them."""
        words = self.sets_as_read[cogid].words if cogid in self.sets_as_read else ()
        return SEPARATOR.join(" ".join(word.sounds) for word in words if word.language == language)

    def name_witnesses(self, words: Iterable[Word]) -> str:
        """Some of the words, taken evenly. Forms that decisions have added are no witnesses."""
        names = sorted({self._name(word) for word in words if word.form_id in self.dataset.forms})
        if len(names) > WITNESSES:
            names = [names[i * len(names) // WITNESSES] for i in range(WITNESSES)]
        return SEPARATOR.join(names)

    def has_witnesses(self, words: Iterable[Word], witnesses: str) -> bool:
        """Whether most of the witnesses are among the words. A row that names none is taken on trust."""
        wanted = {" ".join(name.split()) for name in witnesses.split(SEPARATOR)} - {""}
        return not wanted or 2 * len(wanted.intersection(map(self._name, words))) > len(wanted)

    def _name(self, word: Word) -> str:
        return f"{word.language}: {self.spell_as_read(word)}"

    def find_set(self, cogid: str, witnesses: str = "") -> CognateSet:
        """The same ID is not enough, since sets are often numbered anew."""
        if cogid not in self.sets:
            raise Misfit(f"there is no set {cogid!r}")
        if not self.has_witnesses(self.sets[cogid].words, witnesses):
            raise Misfit(f"set {cogid} no longer has the words that it had ({witnesses})")
        return self.sets[cogid]

    def find_word(self, change: Change) -> Word:
        """The one word of the set that agrees with all that the row says of it."""
        sounds = " ".join(clean_sounds(change.word))
        found = [
            word
            for word in self.find_set(change.set).words
            if change.form in ("", word.form_id)
            and change.language in ("", word.language)
            and change.morpheme in ("", name_morpheme(word))
            and sounds in ("", self.spell_as_read(word))
        ]
        if len(found) != 1:
            name = ", ".join(filter(None, [change.form, change.language, change.word]))
            raise Misfit(f"set {change.set} has {'more than one' if found else 'no'} such word ({name})")
        return found[0]


def name_morpheme(word: Word) -> str:
    return "" if word.morpheme is None else str(word.morpheme + 1)
