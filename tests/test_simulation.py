import random

import pytest

from lingpy_cogtran.simulation import SoundLaw
from lingpy_cogtran.simulation.families import PROTO, draw_lexicon, simulate_family
from lingpy_cogtran.simulation.notation import respell


@pytest.mark.parametrize(
    "law, before, after",
    [
        ("k > tʃ / _ i e", "k i k a", "tʃ i k a"),
        ("p t > b d / a _ a", "p a t a p a", "p a d a b a"),
        ("m n > ∅ / _ #", "n a n", "n a"),
        ("o > a.u / # _", "o t o", "a u t o"),
        ("e i > i a", "e i", "i a"),
        ("a > ∅", "a", "a"),
    ],
)
def test_sound_laws(law, before, after):
    assert SoundLaw.from_text(law).apply(tuple(before.split())) == tuple(after.split())


@pytest.mark.parametrize("seed", range(8))
def test_random_families_are_seeded_and_have_changed(seed):
    def simulate():
        rng = random.Random(seed)
        lexicon = respell(draw_lexicon(60, rng), rng)
        return lexicon, simulate_family(lexicon, 5, rng)

    lexicon, family = simulate()
    assert family == simulate()[1]
    assert [s.reflexes[PROTO].sounds for s in family.sets] == lexicon
    assert all(word.sounds for s in family.sets for word in s.words)
    assert any(word.sounds != s.reflexes[PROTO].sounds for s in family.sets for word in s.words)
