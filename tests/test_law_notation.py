import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.phonology.laws import SoundLaw, derive
from lingpy_cogtran.phonology.laws.terms import Change, Term

CASES = [
    ("k > tʃ / _ i e", "k i k a k e", "tʃ i k a tʃ e"),
    ("p t k > b d g / V _ V", "p a t a p a k", "p a d a b a k"),
    ("e i > i a", "e i", "i a"),
    ("a > ∅", "a", "a"),
    ("a > ∅ / a _", "t a a a", "t a"),
    ("m n > ∅ / _ #", "n a n", "n a"),
    ("n > ∅ / _ #", "n a n ⁵⁵ + t a n ³", "n a n ⁵⁵ + t a ³"),
    ("n > ∅ / _ +", "n a n + t a n ³ k a n", "n a + t a ³ k a"),
    ("k > g / V + _", "a + k a k a ³ + k a", "a + g a k a ³ + g a"),
    ("t > d / V _ V", "a + t a", "a + t a"),
    ("+ > ∅", "a + t a", "a t a"),
    ("a > ∅", "a + t + a + k + a", "t + k"),
    ("o > a.u / # _", "o t o", "a u t o"),
    ("∅ > e / # _ s C", "s t a s t a", "e s t a s t a"),
    ("∅ > ʔ / _ #", "t a ⁵⁵", "t a ʔ ⁵⁵"),
    ("a.i a.u > e o", "t a i t a u a", "t e t o a"),
    ("s.k > k.s", "a s k a", "a k s a"),
    ("V.r > r.V / C _ C", "t o r t a r", "t r o t a r"),
    ("a > e / _ C₀ i", "a n t i t a t u t i", "e n t i t a t u t i"),
    ("a > o / u C₀ _", "t u n t a t a", "t u n t o t a"),
    ("V > ə / _ C₀ #", "t a t i n", "t a t ə n"),
    ("V[-stress] > ∅ / V[+stress] C _ C V", "t ˈa b u l a t u l a", "t ˈa b l a t u l a"),
    ("t > d / V́ _", "á t a t a", "á d a t a"),
    ("¹ ² > ¹¹ ²² / + C[+voice] … _", "b a n ¹ + p a n ¹ + m a ²", "b a n ¹¹ + p a n ¹ + m a ²²"),
    ("¹ > ⁵ / {p t k} _", "t a k ¹ t a ¹", "t a k ⁵ t a ¹"),
    ("l > w / _ {C #}", "a l t a l a l", "a w t a l a w"),
    ("e > i / _ s.t", "e s t e s e t", "i s t e s e t"),
    ("e > i / _ (C) j", "e j e t j e s t j", "i j i t j e s t j"),
    ("C[-sonorant] > [-voice] / _ #", "b a z", "b a s"),
    ("[-son -cont] > [+voi] / N _", "a m p a n t a n tʃ a", "a m b a n d a n dʒ a"),
    ("V.N > [+nasal] / _ {C #}", "t a n t oː m", "t ã t õː"),
    ("Vː > [-long]", "t aː tː iː", "t a tː i"),
    ("V > [-stress]", "t ˈaː t ó", "t aː t o"),
    (r"\N > n / _ \V", "N V N a", "n V N a"),
]


@pytest.mark.parametrize("text, before, after", CASES)
def test_a_law_does_what_it_says_and_is_read_back_as_it_is_written(text, before, after):
    law = SoundLaw.from_text(text)
    assert law.apply(tuple(before.split())) == tuple(after.split())
    assert SoundLaw.from_text(str(law)) == law


@pytest.mark.parametrize(
    "typed, clean",
    [
        ("*p, *t, *k → b, d, g/V__V", "p t k > b d g / V _ V"),
        ("{p,t}->{b,d} / _{i, e}", "p t > b d / _ {i e}"),
        ("h > Ø / _CV", "h > ∅ / _ C V"),
        ("h > 0 / _ C, #", "h > ∅ / _ {C #}"),
        ("a>e/_C*i", "a > e / _ C₀ i"),
        ("a\u0303 > a / # [−Voi] ... _", "ã > a / # [-voice] … _"),
    ],
)
def test_other_habits_of_writing_give_the_same_law(typed, clean):
    assert str(SoundLaw.from_text(typed)) == clean


@pytest.mark.parametrize(
    "text, cause",
    [
        ("t s", "one arrow"),
        ("t > s > h", "one arrow"),
        ("t > s / i", "one _"),
        ("t > s / _ i, V _", "one _"),
        ("t >", "empty"),
        ("p t k > b d", "do not pair up"),
        ("t t > t", "twice"),
        ("∅ > e", "needs an environment"),
        ("t > s / _ {i e", "not closed"),
        ("t > s / _ [+frnt]", "no feature 'frnt'"),
        ("t > s / _ [front]", "no list of features"),
        ("t > s / _ # V", "beyond the word's edge"),
        ("t# > s", "belong in the environment"),
        ("a > V", "must stand once in the source"),
        ("t > s / _ … … … … i", "at most"),
    ],
)
def test_a_bad_law_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        SoundLaw.from_text(text)


def test_no_environment_reaches_into_another_word():
    words = [("t", "a"), ("k", "i")]
    assert (
        derive(words, map(SoundLaw.from_text, ["a > e / _ + C", "a > e / _ … i", "k > g / V + _"])) == words
    )


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("aVN0₀.,>-{[(\\/_*ːˈ\u0303…", min_size=1, max_size=3).filter(lambda text: text[0] != "\u0303"))
def test_any_symbol_can_be_named_in_a_law(symbol):
    symbol = (
        SoundLaw.from_text("".join(f"\\{letter}" for letter in symbol) + " > a").changes[0].source[0].sound
    )
    law = SoundLaw((Change.of([symbol], ["t", symbol]),), (Term.of("a", symbol),), (Term.of(symbol),))
    assert SoundLaw.from_text(str(law)) == law


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("at VC>>/_#+{}()[].,₀…∅", max_size=12))
def test_any_text_is_applied_or_refused(text):
    try:
        law = SoundLaw.from_text(f"a {text}")
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert all(derive([("t", "a", "+", "a", "⁵")], [law]))
