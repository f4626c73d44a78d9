"""From the slots' probabilities to ranked words."""

from collections.abc import Sequence
from functools import cache
from itertools import chain, combinations

import numpy as np
import torch

from lingpy_cogtran.methods.cogtran.evidence.correspondences import BLANK, UNSEEN

CHANGES = 24  # the cheapest departures from the best path that are combined
DEPTHS = (24, 16, 11, 8, 6)  # how many of them take part in combinations of one, two, ...


@cache
def _combinations() -> np.ndarray:
    """Rows of indices of departures, padded with CHANGES."""
    chosen = [c for n, depth in enumerate(DEPTHS, 1) for c in combinations(range(depth), n)]
    return np.array([(*c, *[CHANGES] * (len(DEPTHS) - len(c))) for c in [(), *chosen]])


def guess_unseen(slots: np.ndarray) -> tuple[np.ndarray, float]:
    """Share out each slot's chance of an unseen sound among the candidates: a guess beats a hole.

    Also gives the chance that the word has no unseen sound.
    """
    probabilities = np.exp(slots, dtype=float)
    unseen, seen = probabilities[:, UNSEEN], probabilities[:, UNSEEN + 1 :].sum(1)
    guessed = slots + np.log1p(unseen / (seen + 1e-30)).astype(slots.dtype)[:, None]
    guessed[:, BLANK], guessed[:, UNSEEN] = slots[:, BLANK], -1e4
    return guessed, float((1 - unseen).clip(0).prod())


def find_words(slots: np.ndarray, count: int) -> dict[tuple[int, ...], np.ndarray]:
    """Up to `count` words spelled by the likeliest paths through the slots, each with its best path."""
    best, each = slots.argmax(1), np.arange(len(slots))
    costs = slots[each, best][:, None] - slots
    costs[each, best] = np.inf
    cheapest = np.argpartition(costs, CHANGES - 1, axis=None)[:CHANGES]
    cheapest = cheapest[costs.ravel()[cheapest].argsort()]
    places, sounds = np.divmod(cheapest, slots.shape[1])

    sets = _combinations()
    totals = np.concatenate([costs[places, sounds], [0]], dtype=float)[sets].sum(1)
    order = totals.argsort()[: 6 * count]
    sets = sets[order[totals[order] < 1000]]
    # Of two changes to one slot the last holds, which only repeats an earlier path.
    paths = np.tile(np.append(best, BLANK), (len(sets), 1))
    paths[np.arange(len(sets))[:, None], np.append(places, len(best))[sets]] = np.append(sounds, BLANK)[sets]
    spoken = collapse(paths[:, :-1])

    words: dict[tuple[int, ...], np.ndarray] = {}
    for path in spoken:
        if word := tuple(filter(None, path.tolist())):
            words.setdefault(word, path)
            if len(words) == count:
                break
    return words


def collapse(paths: np.ndarray) -> np.ndarray:
    """Blank out each sound that repeats the slot before it, as CTC reads a path."""
    spoken = paths.copy()
    spoken[..., 1:] *= paths[..., 1:] != paths[..., :-1]
    return spoken


def add_wildcard(slots: np.ndarray) -> np.ndarray:
    """The slots with one more candidate, which stands for any sound."""
    any_sound = np.exp(slots[:, BLANK + 1 :]).sum(1, keepdims=True)
    return np.hstack([slots, np.log(any_sound + np.finfo(slots.dtype).tiny)])


def score_words(slots: np.ndarray, words: Sequence[Sequence[int]]) -> np.ndarray:
    """The exact log probability of each word, summed over its paths."""
    labels = torch.from_numpy(np.fromiter(chain.from_iterable(words), np.int64))
    repeated = torch.from_numpy(slots[:, None]).expand(-1, len(words), -1)
    lengths = [len(slots)] * len(words), list(map(len, words))
    return -torch.ctc_loss(repeated, labels, *lengths, BLANK, 0).numpy().astype(float)  # 0: no reduction
