"""Regular sound change."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lingpy_cogtran.cognates import Sounds

EDGE = "#"
NOTHING = "∅"


@dataclass(frozen=True)
class SoundLaw:
    """Changes that apply at once to all sounds in an environment. An empty condition always holds."""

    changes: Mapping[str, Sounds]
    left: frozenset[str] = frozenset()
    right: frozenset[str] = frozenset()
    initial: frozenset[str] = frozenset()  # the word's first sound, as in tone splits
    later: frozenset[str] = frozenset()  # some later sound, as in umlaut

    @classmethod
    def from_text(cls, text: str) -> "SoundLaw":
        """Read `p t > b d / a i _ a i`, where `#` is the word's edge, `∅` no sound and `a.u` two."""
        change, _, environment = text.partition("/")
        sources, results = (side.split() for side in change.split(">"))
        left, _, right = environment.partition("_")
        if len(results) == 1:
            results *= len(sources)
        changes = {
            s: () if r == NOTHING else tuple(r.split(".")) for s, r in zip(sources, results, strict=True)
        }
        return cls(changes, frozenset(left.split()), frozenset(right.split()))

    def apply(self, word: Sounds) -> Sounds:
        if self.changes.keys().isdisjoint(word) or (self.initial and word[0] not in self.initial):
            return word
        padded = (EDGE, *word, EDGE)
        result: list[str] = []
        for i, sound in enumerate(word):
            if (
                sound in self.changes
                and (not self.left or padded[i] in self.left)
                and (not self.right or padded[i + 2] in self.right)
                and (not self.later or not self.later.isdisjoint(word[i + 1 :]))
            ):
                result += self.changes[sound]
            else:
                result.append(sound)
        return tuple(result) or word


def evolve(word: Sounds, laws: Iterable[SoundLaw]) -> Sounds:
    for law in laws:
        word = law.apply(word)
    return word
