"""Regular sound change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.phonology.laws.interpreter import Alphabet, Rewriter, join_words, split_words
from lingpy_cogtran.phonology.laws.notation import parse_law
from lingpy_cogtran.phonology.laws.terms import Change, Term, spell_context, spell_sequence


@dataclass(frozen=True)
class SoundLaw:
    """Changes that apply at once, wherever their environment holds. `str` gives the law's notation."""

    changes: tuple[Change, ...]
    left: tuple[Term, ...] = ()
    right: tuple[Term, ...] = ()

    @classmethod
    def from_text(cls, text: str) -> SoundLaw:
        """Read a law such as `p t k > b d g / V _ V`. A bad one raises `InputError`."""
        return cls(*parse_law(text))

    def __str__(self) -> str:
        sources = [spell_sequence(change.source) for change in self.changes]
        results = [spell_sequence(change.result) for change in self.changes]
        text = f"{' '.join(sources)} > {' '.join(results if len(set(results)) > 1 else results[:1])}"
        if self.left or self.right:
            text += " / " + f"{spell_context(self.left)} _ {spell_context(self.right)}".strip()
        return text

    def compile(self, alphabet: Alphabet) -> Rewriter:
        """The law for words of the sounds that the alphabet has now. Its results join the alphabet."""
        return Rewriter(alphabet.expand(self.changes), self.left, self.right, alphabet)

    def apply(self, word: Sounds) -> Sounds:
        return evolve(word, [self])


def derive(words: Sequence[Sounds], laws: Iterable[SoundLaw]) -> list[Sounds]:
    """The words after the laws, in their order."""
    alphabet = Alphabet(words)
    text = join_words(map(alphabet.encode, words))
    for law in laws:
        text = law.compile(alphabet).apply(text)
    return list(map(alphabet.decode, split_words(text)))


def trace(words: Sequence[Sounds], laws: Iterable[SoundLaw]) -> list[list[tuple[int, Sounds]]]:
    """For each word the laws that change it, by their places in the list, with the forms that they give."""
    alphabet = Alphabet(words)
    forms = list(map(alphabet.encode, words))
    steps: list[list[tuple[int, Sounds]]] = [[] for _ in words]
    for place, law in enumerate(laws):
        earlier, forms = forms, split_words(law.compile(alphabet).apply(join_words(forms)))
        for its_steps, old, new in zip(steps, earlier, forms, strict=True):
            if new != old:
                its_steps.append((place, alphabet.decode(new)))
    return steps


def evolve(word: Sounds, laws: Iterable[SoundLaw]) -> Sounds:
    """One word after the laws. For many words, `derive` is much faster."""
    return derive([word], laws)[0]
