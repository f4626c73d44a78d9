import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingpy_cogtran.cognates import without_gaps
from lingpy_cogtran.phonology.sounds import clean_alignment, clean_sounds


@pytest.mark.parametrize(
    "written, clean",
    [
        ("  p  a\u00a0t ", "p a t"),
        ("p á/a !á/a /o h/ ŋ/Ø", "p a a o"),
        ("p a\u0303", "p ã"),
        ("+ p a + + t a _", "p a + t a"),
        ("p a+ t a _k u+m", "p a + t a + k u + m"),
        ("p a ∼/+ t", "p a + t"),
        ("- p a ( - ) t-", "p a t"),
        ("*p a (h)", "p a h"),
        ("m.b a o./o", "m b a o"),
        ("<<[>> a <<]>> <<R>>", "a R"),
        ("C V 平 \u0361ts ! ?", "C V 平 \u0361ts ! ?"),
        ("+ - Ø", ""),
    ],
)
def test_clean_sounds(written, clean):
    assert clean_sounds(written) == clean_sounds(written.split(" ")) == tuple(clean.split())


def test_an_alignment_keeps_its_columns():
    assert clean_alignment("+ p á/a ( - ) + + t") == ("-", "p", "a", "-", "+", "-", "t")
    assert clean_alignment("m.b a") == ()


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text("pa\u0303ŋ¹ +_-/!.()*Ø<>", max_size=14))
def test_clean_sounds_stay_as_they_are(text):
    sounds = clean_sounds(text)
    assert clean_sounds(sounds) == sounds == without_gaps(clean_sounds(text, keep_gaps=True))
    assert "+ +" not in " ".join(("+", *sounds, "+")) or not sounds
