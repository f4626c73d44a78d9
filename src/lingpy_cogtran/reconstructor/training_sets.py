"""The cognate sets that a script gives LingRex to learn from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_cogtran.cognates import BOUNDARY, GAP, CognateSet, Family, Sounds, Word, without_gaps
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.words.faults import find_fault
from lingpy_cogtran.limits import check_languages, check_word
from lingpy_cogtran.phonology.sounds import clean_alignment, clean_sounds, find_irregular, split_morphemes
from lingpy_cogtran.quiet import silenced
from lingpy_cogtran.reconstructor.spelling import Spelling

with silenced():
    from lingrex.reconstruct import ReconstructionBase

NO_SET = 0
_LINGREX_SEQUENCES = ReconstructionBase.iter_sequences


class _Member(NamedTuple):
    """A word or a morpheme, as the wordlist writes it."""

    language: str
    tokens: Sequence[str]
    alignment: Sequence[str]
    form_id: str = ""
    concept: str = ""
    morpheme: int | None = None


def collect_family(wordlist: Any, aligned: bool, names: dict[str, str]) -> tuple[Family, Spelling]:
    """A script holds sets out by pruning `etd`, narrowing `languages` or overriding `iter_sequences`.

    `names` are the IDs that the sets had before LingPy needed numbers for them.
    """
    check_languages(len(wordlist.languages), "The wordlist")
    sets = _read_etymological_dictionary(wordlist)
    if getattr(wordlist.iter_sequences, "__func__", None) is not _LINGREX_SEQUENCES:
        sets = _read_sequences(wordlist, sets)
    reader = _WordReader(wordlist, [member for members in sets.values() for member in members], aligned)
    found = []
    for cogid, members in sets.items():
        if words := tuple(filter(None, map(reader.read, members))):
            found.append(CognateSet(names.get(cogid, cogid), words))
    if not found:
        raise InputError(f"There is no cognate set to learn from: check the column {wordlist._ref}.")
    return Family(tuple(found), Path(str(wordlist.filename or "")).stem, wordlist.target), reader.spelling


class _WordReader:
    """Looks at each distinct token once, since a fit should be quick."""

    def __init__(self, wordlist: Any, members: list[_Member], aligned: bool) -> None:
        self.target, self.aligned = wordlist.target, aligned
        self.gaps = {wordlist.gap, wordlist.missing}  # the script's own signs
        tokens = set().union(*(member.tokens for member in members))
        self.faulty = {token for token in tokens - self.gaps if any(map(find_fault, clean_sounds([token])))}
        self.irregular = set(filter(find_irregular, tokens))
        own = [member.tokens for member in members if member.language == self.target and member.tokens]
        self.spelling = Spelling.learn(own, tokens)

    def read(self, member: _Member) -> Word | None:
        """None if the word is empty, or has a segment that is no sound."""
        if not self.faulty.isdisjoint(member.tokens):
            return None
        tokens = self._mark_gaps(member.tokens)
        sounds = (
            self.spelling.read(tokens) if tokens and member.language == self.target else clean_sounds(tokens)
        )
        if not sounds:
            return None
        check_word(sounds, f"Form {member.form_id} of {member.language}")
        alignment = self._align(tokens, member.alignment, sounds) if self.aligned else None
        word = Word(member.language, sounds, member.form_id, member.concept, member.morpheme, alignment)
        if self.irregular.isdisjoint(tokens):
            return word
        places = [place for place, sound in enumerate(sounds) if sound != BOUNDARY]
        return replace(word, irregular=tuple(places[n] for n in find_irregular(" ".join(tokens))))

    def _mark_gaps(self, tokens: Sequence[str]) -> Sequence[str]:
        return tokens if self.gaps.isdisjoint(tokens) else [GAP if t in self.gaps else t for t in tokens]

    def _align(self, tokens: Sequence[str], alignment: Sequence[str], sounds: Sounds) -> Sounds | None:
        """The sounds with the gaps of the word's own alignment, if that spells the word."""
        sites = clean_alignment(" ".join(tokens if GAP in tokens else self._mark_gaps(alignment)))
        if without_gaps(sites) != clean_sounds(tokens):
            return None
        rest = iter(sounds)
        return tuple(GAP if site == GAP else next(rest) for site in sites)


def _read_etymological_dictionary(wordlist: Any) -> dict[str, list[_Member]]:
    """Unlike `iter_sequences`, it gives synonyms too, and the sets that lack the target."""
    etd, partial = wordlist.etd[wordlist._ref], wordlist._mode == "fuzzy"
    wanted = {wordlist.target, *wordlist.languages}
    columns = [(place, language) for place, language in enumerate(wordlist.cols) if language in wanted]
    names = (wordlist._ref, wordlist._segments, wordlist._alignment, "concept")
    judged, segments, alignments, concept = (wordlist._header[name] for name in names)
    sets = defaultdict(list)
    for listed_under, slots in etd.items():
        for place, language in columns:
            for id in dict.fromkeys(slots[place]) if slots[place] else ():
                row = wordlist._data[id]
                tokens, alignment = _as_list(row[segments]), _as_list(row[alignments])
                cogid, morpheme = listed_under, None
                if not partial:
                    cogid = row[judged]  # the script may have changed it since `etd` was made
                elif cogid in (cogids := list(map(int, _as_list(row[judged])))):
                    morpheme = cogids.index(cogid)
                    tokens, alignment = (_get_morpheme(x, morpheme, len(cogids)) for x in (tokens, alignment))
                else:
                    continue
                if cogid != NO_SET and cogid in etd:
                    member = _Member(language, tokens, alignment, str(id), str(row[concept] or ""), morpheme)
                    sets[str(cogid)].append(member)
    return sets


def _read_sequences(wordlist: Any, known: dict[str, list[_Member]]) -> dict[str, list[_Member]]:
    """What the script's own `iter_sequences` yields. The wordlist adds the concepts and the alignments."""
    wanted = {wordlist.target, *wordlist.languages}
    sets: dict[str, list[_Member]] = {}
    for number, (cogid, words, languages) in enumerate(wordlist.iter_sequences()):
        if cogid == NO_SET:
            continue
        originals = {(m.language, clean_sounds(m.tokens)): m for m in known.get(str(cogid), ())}
        members = []
        for language, word in zip(languages, words, strict=True):
            tokens = _as_list(word)
            member = originals.get((language, clean_sounds(tokens))) or _Member(language, tokens, tokens)
            if language in wanted:
                members.append(member._replace(alignment=tokens) if wordlist.gap in tokens else member)
        sets[f"{cogid}-{number}" if str(cogid) in sets else str(cogid)] = members  # a set may come twice
    return sets


def _as_list(cell: Any) -> Sequence:
    return cell.split() if isinstance(cell, str) else cell or ()


def _get_morpheme(tokens: Sequence[str], place: int, count: int) -> Sequence[str]:
    """LingPy splits at `+` alone. Where that gives too few morphemes, the other boundaries count too."""
    morphemes: Sequence = [
        list(run) for is_boundary, run in groupby(tokens, BOUNDARY.__eq__) if not is_boundary
    ]
    if len(morphemes) < count:
        morphemes = split_morphemes(clean_sounds(tokens, keep_gaps=True))
    return morphemes[place] if len(morphemes) >= count else ()
