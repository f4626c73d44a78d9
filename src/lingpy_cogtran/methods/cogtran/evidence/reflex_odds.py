"""How an ancestor's sounds come out in its daughters: sound laws, with probabilities.

For each proto-sound in each daughter, one kind of environment is taken to condition the reflex. Which one is
not known, so each kind has a say as far as it predicts the known reflexes, each left out in turn.
"""

import numpy as np

from lingpy_cogtran.methods.cogtran.evidence.contexts import Context
from lingpy_cogtran.phonology.sound_table import GAP_ID, OTHER, SoundTable

ENVIRONMENTS = np.array(
    [
        Context.PRESENT,  # the same everywhere, for an unconditioned change
        *(Context.BEFORE, Context.CLASS_BEFORE, Context.SERIES_BEFORE, Context.VOWEL_BEFORE),
        *(Context.AFTER, Context.CLASS_AFTER, Context.SERIES_AFTER, Context.VOWEL_AFTER),
        *(Context.SECOND_AFTER, Context.FRAME, Context.SERIES_OF_FIRST, Context.LAST),
    ]
)
KINDS = np.arange(len(ENVIRONMENTS))
PSEUDO_COUNT = 3.0  # the cases that it takes to trust a narrower count as much as a broader one
UNCHANGED = 0.5  # the chance that a sound is kept, before any of its reflexes is seen
ANY_SOUND = 0.03  # the chance of a reflex, before anything is known of the language
IRREGULAR = 0.2  # the chance that a cell holds any sound of its language, as in a loan or an affix
SOUND_BITS, KIND_BITS = 15, 4


def find_reflexes(cells: np.ndarray) -> tuple[np.ndarray, ...]:
    """The places of the sounds and gaps, without missing cells and the words' edges."""
    return ((cells == GAP_ID) | (cells > OTHER)).nonzero()


def _join(keys: np.ndarray, more: np.ndarray, bits: int = SOUND_BITS) -> np.ndarray:
    return keys << bits | more


def _split(keys: np.ndarray, bits: int = SOUND_BITS) -> tuple[np.ndarray, np.ndarray]:
    return keys >> bits, keys & (1 << bits) - 1


class _Tally:
    """How often each key occurs."""

    def __init__(self, keys: np.ndarray) -> None:
        self.keys, self.counts = np.unique(keys, return_counts=True)

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        places = self.keys[:-1].searchsorted(keys)
        return self.counts[places] * (self.keys[places] == keys)


class _Counts:
    """How often each reflex is found under each condition."""

    def __init__(self, conditions: np.ndarray, reflexes: np.ndarray) -> None:
        self.cases, self.totals = _Tally(_join(conditions, reflexes)), _Tally(conditions)

    def estimate(
        self, conditions: np.ndarray, reflexes: np.ndarray, prior: np.ndarray | float, own: int
    ) -> np.ndarray:
        """The reflexes' probabilities. `own` is 1 to leave each out of the counts, else 0."""
        cases, totals = self.cases[_join(conditions, reflexes)], self.totals[conditions]
        return (cases - own + PSEUDO_COUNT * prior) / (totals - own + PSEUDO_COUNT)


class ReflexOdds:
    """All arguments are by cell: a daughter, the `Context`s of the ancestor's sound, and the reflex."""

    def __init__(
        self, languages: np.ndarray, contexts: np.ndarray, reflexes: np.ndarray, sound_table: SoundTable
    ) -> None:
        self.sound_table = sound_table
        sources = _join(languages, contexts[:, Context.SOUND])  # a source is a proto-sound in one daughter
        self._by_language = _Counts(languages, reflexes)
        self._by_class = _Counts(_join(languages, contexts[:, Context.CLASS]), reflexes)
        self._by_sound = _Counts(sources, reflexes)
        self._by_environment = _Counts(_list_environments(sources, contexts), reflexes[:, None])

        cases = self._by_environment.cases
        environments, reflexes = _split(cases.keys)
        sources, kinds = _split(_split(environments)[0], KIND_BITS)
        anywhere = self._estimate(sources, reflexes, own=1)
        chances = self._by_environment.estimate(environments, reflexes, anywhere, own=1)
        self._sources, places = np.unique(sources, return_inverse=True)
        fits = np.bincount(places * len(KINDS) + kinds, cases.counts * np.log(chances)).reshape(
            -1, len(KINDS)
        )
        totals = np.logaddexp.reduce(fits, axis=1)
        self._says = np.exp(fits - totals[:, None])
        # How much environments tell of this family's reflexes, in nats for each.
        self.conditioning = max(0.0, float((totals - np.log(len(KINDS)) - fits[:, 0]).sum()) / len(languages))

    def estimate(self, languages: np.ndarray, contexts: np.ndarray, reflexes: np.ndarray) -> np.ndarray:
        """Two rows: the probability of each reflex anywhere, and in its environment."""
        sources = _join(languages, contexts[..., Context.SOUND])
        anywhere = self._estimate(sources, reflexes, own=0)
        environments = _list_environments(sources, contexts)
        chances = self._by_environment.estimate(environments, reflexes[:, None], anywhere[..., None], own=0)
        # An unseen source gets another's row, which does no harm: all its environments are unseen too.
        here = np.vecdot(chances, self._says[self._sources[:-1].searchsorted(sources)])
        stray = self._by_language.estimate(languages, reflexes, ANY_SOUND, own=0)
        return (1 - IRREGULAR) * np.array([anywhere, here]) + IRREGULAR * stray

    def _estimate(self, sources: np.ndarray, reflexes: np.ndarray, own: int) -> np.ndarray:
        languages, sounds = _split(sources)
        prior = self._by_language.estimate(languages, reflexes, ANY_SOUND, own)
        prior = self._by_class.estimate(
            _join(languages, self.sound_table.classes[sounds]), reflexes, prior, own
        )
        prior += UNCHANGED * ((sounds == reflexes) - prior)
        return self._by_sound.estimate(sources, reflexes, prior, own)


def _list_environments(sources: np.ndarray, contexts: np.ndarray) -> np.ndarray:
    """Cells x kinds."""
    return _join(_join(sources[..., None], KINDS, KIND_BITS), contexts[..., ENVIRONMENTS])
