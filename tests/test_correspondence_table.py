from lingpy_cogtran.cognates import CognateSet, Family
from lingpy_cogtran.output.report.correspondence_table import count_correspondences

REGULAR = [("t a p u", "k a p u"), ("t i m o", "k i m o"), ("m a t e", "m a k e"), ("p i l u", "p i l u")]


def count(pairs, computed=()):
    sets = [
        CognateSet.from_sounds(str(i), {"A": reflex.split()} | ({"Proto": proto.split()} if proto else {}))
        for i, (proto, reflex) in enumerate(pairs)
    ]
    return count_correspondences(Family(tuple(sets)), "Proto", dict(computed))


def test_absent_morphemes_are_no_losses_whether_marked_or_not():
    table = count([*REGULAR, ("p i l u + t a t e", "p i l u"), ("t o l a m i p u", "m i p u")])
    assert table.sets["t"]["A"] == {"k": ["0", "1", "2"]}


def test_a_regular_loss_of_an_ending_is_counted():
    table = count([(f"{stem} u s", stem) for stem in ["p a t", "l i m", "k o n"]])
    assert table.sets["s"]["A"] == table.sets["u"]["A"] == {"-": ["0", "1", "2"]}


def test_a_sound_goes_with_its_usual_reflex_and_not_with_its_like():
    table = count([*REGULAR, ("t a k a n o", "k aː n o"), ("k u l i", "ʔ u l i"), ("i k o", "i ʔ o")])
    assert table.sets["t"]["A"] == {"k": ["0", "1", "2", "4"]}
    assert table.sets["k"]["A"] == {"-": ["4"], "ʔ": ["5", "6"]}


def test_given_forms_win_and_are_told_from_computed_ones():
    table = count([("", "k o"), *REGULAR], {"0": ("t", "o"), "1": ("k", "a", "p", "u")})
    assert table.sets["t"]["A"] == {"k": ["1", "2", "3", "0"]}
    assert table.computed == {"0"} and "k" not in table.sets
    assert "4 given and 1 computed" in table.basis
