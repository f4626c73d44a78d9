"""Which parts of a speaker's answer are the predicted ones."""

from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.phonology.phonetics import is_tone
from lingpy_cogtran.phonology.sounds import split_morphemes
from lingpy_cogtran.tasks.predict.compounds import UNKNOWN
from lingpy_cogtran.tasks.predict.fieldwork.answers import Reply
from lingpy_cogtran.tasks.predict.lexicon import RELATED, measure_distance

_MOST_DIVISIONS = 2000  # that are tried, to find the morphemes of an answer


class Part(NamedTuple):
    sounds: Sounds
    cogid: str = ""
    was_predicted: bool = False


def join(sounds: Sounds) -> Sounds:
    """Without boundaries, which a fieldworker need not write."""
    return tuple(sound for sound in sounds if sound != BOUNDARY)


def find_parts(reply: Reply, partial: bool) -> list[Part]:
    """The answer's morphemes, or the whole word. Each predicted one goes to the closest, if that is close."""
    if not reply.candidates or reply.is_cognate is False:
        return [Part(part) for part in (split_morphemes(reply.sounds) if partial else [reply.sounds])]
    best = reply.sounds if reply.sounds in reply.candidates else reply.candidates[0]
    expected = split_morphemes(best) if partial else [best]
    parts = _divide(reply.sounds, expected) if partial else [reply.sounds]
    pairs = sorted(
        (measure_distance(join(part), join(morpheme)), place, slot)
        for place, part in enumerate(parts)
        for slot, morpheme in enumerate(expected)
        if morpheme != UNKNOWN
    )
    slots: dict[int, int] = {}
    for distance, place, slot in pairs:
        insisted = reply.is_cognate and (not slots or (place == slot and len(parts) == len(expected)))
        if place not in slots and slot not in slots.values() and (distance <= RELATED or insisted):
            slots[place] = slot
    cogids = dict(enumerate(reply.cogids))
    return [
        Part(part, cogids.get(slots[n], ""), True) if n in slots else Part(part)
        for n, part in enumerate(parts)
    ]


def _divide(sounds: Sounds, expected: list[Sounds]) -> list[Sounds]:
    """At boundaries and after tones. A word with neither is divided like the prediction, if it is like it."""
    marked = [s for sound in sounds for s in ([sound, BOUNDARY] if is_tone(sound) else [sound])]
    parts = [part for part in split_morphemes(tuple(marked)) if part]
    if len(parts) > 1 or len(expected) == 1:
        return parts

    def get_distance(division: list[Sounds]) -> float:
        return max(
            measure_distance(*pair) for pair in zip(division, expected, strict=True) if pair[1] != UNKNOWN
        )

    best = min(
        islice(_iter_divisions(sounds, len(expected)), _MOST_DIVISIONS), key=get_distance, default=None
    )
    return best if best and get_distance(best) <= RELATED else parts


def _iter_divisions(sounds: Sounds, parts: int) -> Iterator[list[Sounds]]:
    for cuts in combinations(range(1, len(sounds)), parts - 1):
        yield [sounds[start:end] for start, end in zip((0, *cuts), (*cuts, len(sounds)), strict=True)]
