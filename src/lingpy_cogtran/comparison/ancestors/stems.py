"""Find the cognate part of each word, without the affixes and compounds that only some daughters have.

The core of a set runs from the first to the last site where most witnesses have a sound. What a word has
beyond the core is either inherited, and lost in the others, or added. A loss is regular, and takes a sound or
two. So an overhang is cut if it is long, if it is marked with `+`, or if the others seldom lose such sounds.
A marked affix is cut even within the core, if the others have unlike sounds in its place.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY, GAP, Family, Sounds, Word
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.comparison.ancestors.witnesses import Witness, weigh_witnesses
from lingpy_cogtran.phonology.alignment import align_pairs
from lingpy_cogtran.phonology.phonetics import is_vowel, sound_class
from lingpy_cogtran.tree import Tree

MAJORITY = 0.501
SHORT = 1  # sounds that a word may always have beyond the core
LONG = 3  # sounds beyond the core that no regular loss explains
LONGER = 2  # sounds more than the typical word has, for a word to be cut before the set is aligned
REGULAR = 0.5  # how often the other witnesses must lack such sounds, for that to be a loss
PRIOR_LOSS, PRIOR_SITES = 0.15, 3
SHORTEST_CORE = 2
UNLIKE, ALIKE = 0.3, 0.5  # how much the other witnesses agree with a stray affix, and with a stem


def trim_affixes(family: Family, tree: Tree | None = None) -> Family:
    """The same sets and words in the same order, each daughter's word cut to its cognate stretch.

    Proto-forms stay whole, as do a language's second synonyms and the sets that were aligned by hand.
    """
    tree = tree or Tree.flat(family.ancestor or "", (x for x in family.languages if x != family.ancestor))
    witnesses = weigh_witnesses(family.sets, tree, tree.name)
    sets = []
    for cognates, stems in zip(family.sets, find_stems(witnesses), strict=True):
        own = {cognates.reflexes[x]: stem for x, stem in stems.items() if not tree.subtrees[x].children}
        words = tuple(cut_word(word, own[word]) if word in own else word for word in cognates.words)
        sets.append(
            cognates if cognates.hand_aligned or words == cognates.words else replace(cognates, words=words)
        )
    return replace(family, sets=tuple(sets))


def cut_word(word: Word, stem: slice) -> Word:
    if stem == slice(0, len(word.sounds)):
        return word
    irregular = tuple(place - stem.start for place in word.irregular if stem.start <= place < stem.stop)
    return replace(word, sounds=word.sounds[stem], alignment=None, irregular=irregular)


def find_stems(sets: Sequence[Sequence[Witness]], short: int = SHORT) -> list[dict[str, slice]]:
    """By language, the stretch of each witness that goes back to the ancestor. It is never empty.

    A word may always keep `short` sounds beyond the core.
    """
    stems = _cut_long_words(sets)
    words = [(k, word) for k, words in enumerate(sets) if len(words) > 1 for word in words]
    if not words:
        return stems
    grid = Grid(
        [
            [word._replace(sounds=_drop_boundaries(word.sounds[stems[k][word.language]])) for word in words]
            for k, words in enumerate(sets)
            if len(words) > 1
        ]
    )
    support = grid.sum_sites(grid.weight * grid.filled)
    sides = _find_sides(grid, support)
    regular = _measure_loss(grid, support, sides) >= REGULAR
    marked = [i for i, (_, word) in enumerate(words) if BOUNDARY in word.sounds]
    agreement = _measure_agreement(grid, support) if marked else np.empty(0)
    for i in {*grid.word[grid.filled & (sides[grid.site] != 0)].tolist(), *marked}:
        (k, word), cells = words[i], slice(*grid.first_cells[i : i + 2])
        sites, rough = grid.site[cells][grid.filled[cells]], stems[k][word.language]
        sounds, own_sides = word.sounds[rough], sides[sites]
        if BOUNDARY in sounds:
            _set_affixes_aside(sounds, own_sides, grid.filled[cells], agreement[cells])
        stem = _cut(sounds, own_sides.tolist(), regular[sites].tolist(), short)
        stems[k][word.language] = slice(rough.start + stem.start, rough.start + stem.stop)
    return stems


def _cut_long_words(sets: Sequence[Sequence[Witness]]) -> list[dict[str, slice]]:
    """A first cut, against one typical word. Left whole, compounds would scatter the others' sounds."""
    stems = [{word.language: slice(0, len(word.sounds)) for word in words} for words in sets]
    long_words = [
        (k, word, typical)
        for k, words in enumerate(sets)
        if len(words) > 2 and (typical := _find_typical(words))
        for word in words
        if len(word.sounds) >= len(typical) + LONGER
    ]
    pairs = [(_drop_boundaries(word.sounds), typical) for _, word, typical in long_words]
    for (k, word, _), columns in zip(long_words, align_pairs(pairs), strict=True):
        matched = np.array([other != GAP for sound, other in columns if sound != GAP])
        if matched.sum() >= SHORTEST_CORE:
            sides = (matched[::-1].cumsum()[::-1] == 0).astype(int) - (matched.cumsum() == 0)
            stems[k][word.language] = _cut(word.sounds, sides.tolist(), [True] * len(sides), SHORT)
    return stems


def _find_typical(words: Sequence[Witness]) -> Sounds:
    """Of the words of median length, the one whose sounds are commonest in the set."""
    bare = sorted(
        ((_drop_boundaries(word.sounds), word.weight) for word in words), key=lambda pair: len(pair[0])
    )
    passed = accumulate(weight for _, weight in bare)
    length = next(len(sounds) for (sounds, _), weight in zip(bare, passed, strict=True) if weight > MAJORITY)
    counts = Counter(chain.from_iterable(set(sounds) for sounds, _ in bare))
    return max(
        (sounds for sounds, _ in bare if len(sounds) == length),
        key=lambda sounds: sum(map(counts.__getitem__, sounds)),
    )


def _drop_boundaries(sounds: Sounds) -> Sounds:
    if BOUNDARY not in sounds:
        return sounds
    return tuple(sound for sound in sounds if sound != BOUNDARY) or sounds


def _find_sides(grid: Grid, support: np.ndarray) -> np.ndarray:
    """For each site -1, 0 or 1: before the core, in it, or after it. Too short a core is no guide."""
    passed = np.append(0, (support > MAJORITY).cumsum())
    start, end = passed[grid.first_sites[:-1]][grid.site_sets], passed[grid.first_sites[1:]][grid.site_sets]
    sides = (passed[:-1] == end).astype(int) - (passed[1:] == start)
    return sides * (end - start >= SHORTEST_CORE)


def _measure_loss(grid: Grid, support: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """For each site: how often the languages that lack it lack like sounds at that edge of other words."""
    shares = grid.weight * grid.filled / support[grid.site]
    before, after = grid.sum_sites(shares * grid.before), grid.sum_sites(shares * grid.after)
    final = np.where(sides == 0, after < before, sides > 0)
    depth = np.minimum(np.where(final, after, before).round(), LONG).astype(int)
    kinds = np.ravel_multi_index((grid.sound_table.classes[grid.commonest], final, depth), (128, 2, LONG + 1))
    keys = np.unique(kinds[grid.site] * len(grid.languages) + grid.language, return_inverse=True)[1]
    # A word has a chance to lack a sound as far as the other words show it.
    chances = support[grid.site] - grid.weight * grid.filled
    chances /= np.maximum(1 - grid.weight, 1e-9)
    lacks = chances * ~grid.filled
    rates = np.bincount(keys, lacks)[keys] - lacks + PRIOR_SITES * PRIOR_LOSS
    rates /= np.bincount(keys, chances)[keys] - chances + PRIOR_SITES
    return grid.sum_sites(grid.weight * ~grid.filled * rates) / np.maximum(1 - support, 1e-9)


def _measure_agreement(grid: Grid, support: np.ndarray) -> np.ndarray:
    """Two columns for each cell: the share of the other witnesses with a like sound, and with any sound."""
    names = [sound_class(sound, "sca" if is_vowel(sound) else "dolgo") for sound in grid.sound_table.sounds]
    classes = np.unique(names, return_inverse=True)[1]
    keys = np.unique(grid.site * len(names) + classes[grid.sound], return_inverse=True)[1]
    own = grid.weight * grid.filled
    shares = np.column_stack([np.bincount(keys, own)[keys] - own, support[grid.site] - own])
    return shares / np.maximum(1 - grid.weight, 1e-9)[:, None]


def _set_affixes_aside(sounds: Sounds, sides: np.ndarray, filled: np.ndarray, agreement: np.ndarray) -> None:
    """Put a word's outer morphemes beyond the core, where the others share only the inner ones."""
    is_boundary = np.array([sound == BOUNDARY for sound in sounds])
    if is_boundary.all():
        return
    morphemes = is_boundary.cumsum()[~is_boundary]
    of_cell = morphemes[(filled.cumsum() - 1).clip(0)]  # a gap counts to the morpheme before it
    alike, any_sound = agreement.T
    shares = np.bincount(of_cell, alike) / np.bincount(of_cell, np.where(filled, 1, any_sound)).clip(1)
    if shares.max() >= ALIKE:
        lengths = np.bincount(morphemes)
        # A morpheme that is longer than all that is shared may be the stem, much changed.
        kept = np.flatnonzero((shares >= UNLIKE) | (lengths > lengths[shares >= UNLIKE].sum()))
        sides[morphemes < kept[0]], sides[morphemes > kept[-1]] = -1, 1


def _cut(sounds: Sounds, sides: list[int], regular: list[bool], short: int) -> slice:
    """`sides` and `regular` tell of the sites of the word's sounds, boundaries aside."""
    if all(sides):
        return slice(0, len(sounds))
    places = [i for i, sound in enumerate(sounds) if sound != BOUNDARY]
    first, last = sides.count(-1), len(sides) - sides.count(1) - 1
    before = _count_kept(sounds[: places[first]][::-1], regular[:first][::-1], short)
    after = _count_kept(sounds[places[last] + 1 :], regular[last + 1 :], short)
    return slice(places[first] - before, places[last] + 1 + after)


def _count_kept(overhang: Sounds, regular: list[bool], short: int) -> int:
    """How many sounds of an overhang stay. It is read outward from the core."""
    length = (*overhang, BOUNDARY).index(BOUNDARY)
    return length if length <= short or (length < LONG and all(regular[:length])) else 0
