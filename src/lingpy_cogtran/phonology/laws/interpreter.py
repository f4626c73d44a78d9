"""Apply laws to a whole lexicon at once.

Each sound is coded as one character, and the lexicon as one text with a line for each word. A law then is a
regular expression.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, product

import regex

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.phonology.laws.features import TONE, change_values
from lingpy_cogtran.phonology.laws.terms import EDGE, ONCE, Change, Member, NaturalClass, Term

NEWLINE = "\n"
_FIRST_CODE = ord("0")
_TONES = Term.of(NaturalClass(TONE))
_SPARE_BOUNDARY = re.compile(r"(?<=\n)\++|\++(?=[\n+])")


def join_words(words: Iterable[str]) -> str:
    return NEWLINE.join(["", *words, ""])


def split_words(text: str) -> list[str]:
    return text.split(NEWLINE)[1:-1]


class Alphabet:
    """A character for each sound met so far."""

    def __init__(self, words: Iterable[Sounds] = ()) -> None:
        self.codes = {BOUNDARY: BOUNDARY}
        self.sounds = {BOUNDARY: BOUNDARY}
        self._members: dict[Term, str] = {}
        self.add(sorted(set(chain.from_iterable(words))))

    def add(self, sounds: Iterable[str]) -> None:
        for sound in sounds:
            if sound not in self.codes:
                code = chr(_FIRST_CODE + len(self.codes))
                self.codes[sound], self.sounds[code] = code, sound
                self._members.clear()

    def encode(self, word: Sounds) -> str:
        return "".join(map(self.codes.__getitem__, word))

    def decode(self, word: str) -> Sounds:
        return tuple(map(self.sounds.__getitem__, word))

    def get_members(self, term: Term) -> str:
        """The codes of the sounds that fill a term."""
        if term not in self._members:
            self._members[term] = "".join(code for sound, code in self.codes.items() if sound in term)
        return self._members[term]

    def expand(self, changes: Iterable[Change]) -> dict[str, str]:
        """Each coded source with its result. Of two changes with one source, the first holds."""
        results: dict[str, Sounds] = {}
        for change in changes:
            for codes in product(*map(self.get_members, change.source)):
                source = "".join(codes)
                results.setdefault(source, tuple(_iter_result(change, self.decode(source))))
        self.add(chain.from_iterable(results.values()))
        return {source: self.encode(result) for source, result in results.items()}


def _iter_result(change: Change, source: Sounds) -> Iterator[str]:
    member: Member
    for place, member in enumerate(change.result):
        if isinstance(member, str):
            yield member
        elif Term.of(member) in change.source:
            yield source[change.source.index(Term.of(member))]
        else:
            yield change_values(source[min(place, len(source) - 1)], member.values)


class Rewriter:
    """A law for coded words. It changes all places at once, so it never feeds itself."""

    def __init__(
        self, results: Mapping[str, str], left: Sequence[Term], right: Sequence[Term], alphabet: Alphabet
    ) -> None:
        self.results = results
        self._deletes = not all(results.values())
        behind = "".join(_translate(term, alphabet, place == 0, True) for place, term in enumerate(left))
        last = len(right) - 1
        ahead = "".join(_translate(term, alphabet, place == last, False) for place, term in enumerate(right))
        options = []
        for length in sorted(set(map(len, results)), reverse=True):  # the longest source goes first
            sources = [source for source in results if len(source) == length]
            if length == 0:
                pattern = _find_gaps(results[""], alphabet)
            elif length == 1:
                pattern = _one_of("".join(sources))
            else:
                pattern = f"(?:{'|'.join(map(re.escape, sources))})"
            # The look behind follows the source, since a pattern that starts with a sound is found faster.
            options.append(pattern + (f"(?<={behind}{'.' * length})" if behind else ""))
        pattern = f"(?s:{'|'.join(options) or '(?!)'})" + (f"(?={ahead})" if ahead else "")
        # `re` compiles several times faster than `regex`, but looks behind by a fixed width only.
        fixed = all(term.times == ONCE for term in left) and all(BOUNDARY not in t.members for t in left[1:])
        self.pattern = re.compile(pattern) if fixed else regex.compile(pattern)

    def apply(self, text: str) -> str:
        """The lexicon after the law. No law takes the last sound of a word."""
        results = self.results
        changed: str = self.pattern.sub(lambda match: results[match[0]], text)
        if not self._deletes or len(changed) == len(text):
            return changed
        if BOUNDARY in changed:
            changed = _SPARE_BOUNDARY.sub("", changed)
        if 2 * NEWLINE in changed:
            pairs = zip(split_words(changed), split_words(text), strict=True)
            return join_words(new or old for new, old in pairs)
        return changed


def _one_of(codes: str) -> str:
    return f"[{re.escape(codes)}]" if codes else r"[^\s\S]"


def _find_gaps(inserted: str, alphabet: Alphabet) -> str:
    """The places within words. Only a tone can be put behind a morpheme's tone."""
    tones = alphabet.get_members(_TONES)
    behind_tone = f"(?!(?<={_one_of(tones)})[\n+])" if tones and inserted not in tones else ""
    return f"(?<=.)(?=.){behind_tone}"


def _translate(term: Term, alphabet: Alphabet, outermost: bool, on_the_left: bool) -> str:
    """A term as a regular expression. A tone ends a morpheme, and may stand before the word's end."""
    codes, tones = alphabet.get_members(term), alphabet.get_members(_TONES)
    options = []
    if BOUNDARY in term.members and outermost:
        codes += NEWLINE + tones
    elif BOUNDARY in term.members:
        options.append(_one_of(tones) + r"\+?")
    if EDGE in term.members:
        codes += NEWLINE
        if tones and not on_the_left:
            options.append(_one_of(tones) + NEWLINE)
    return f"(?:{'|'.join([*options, _one_of(codes)])}){term.times}"
