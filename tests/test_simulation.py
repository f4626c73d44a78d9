import random

import newick
import pytest

from lingpy_cogtran.phonology.laws import SoundLaw, derive
from lingpy_cogtran.simulation.families import PROTO, draw_lexicon, simulate_family, simulate_history
from lingpy_cogtran.simulation.morphology import add_morphology
from lingpy_cogtran.simulation.notation import respell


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


@pytest.mark.parametrize("seed", range(4))
def test_a_regular_history_follows_its_laws_down_its_tree(seed):
    rng = random.Random(seed)
    history = simulate_history(draw_lexicon(40, rng), 6, rng, regular=True)
    (root,) = newick.loads(history.newick)
    assert root.name == PROTO and len(root.get_leaves()) >= 6
    for node in list(root.walk())[1:]:
        inherited = list(history.forms[node.ancestor.name].values())
        written = [SoundLaw.from_text(str(law)) for law in history.laws[node.name]]
        assert derive(inherited, written) == list(history.forms[node.name].values())
    for cognates in history.family.sets:
        assert all(word.sounds == history.forms[word.language][cognates.id] for word in cognates.words)


def test_morphology_adds_to_some_words_and_keeps_their_roots():
    rng = random.Random(0)
    roots = draw_lexicon(80, rng)
    languages = [add_morphology(roots, rng) for _ in range(12)]
    for words in languages:
        assert all(root in (w[: len(root)], w[-len(root) :]) for root, w in zip(roots, words, strict=True))
        assert 0 < sum(word != root for root, word in zip(roots, words, strict=True)) < len(roots)
    assert {any("+" in word for word in words) for words in languages} == {True, False}


def test_respelling_has_laws_that_go_by_the_syllable():
    """The first two vowels have the same neighbours, so no other law tells them apart."""
    words = [respell([tuple("tatatatat")], random.Random(seed))[0] for seed in range(300)]
    assert any(word[0] == word[2] == word[4] and word[1] != word[3] for word in words if len(word) == 9)
