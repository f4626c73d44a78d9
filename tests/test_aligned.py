from hypothesis import given, settings
from hypothesis import strategies as st

from lingpy_cogtran.cognates import Query, Word, without_gaps
from lingpy_cogtran.output.aligned import lay_out
from lingpy_cogtran.output.computed import spell_fuzzy, spell_quintiles
from lingpy_cogtran.phonology.alignment import align_pairs
from lingpy_cogtran.predictions import Candidate, Prediction, Site
from lingpy_cogtran.tasks.check.suspicion import describe_breaks


def make_prediction(rows, labels):
    sites = tuple(
        Site({lg: row[i] for lg, row in rows.items()}, tuple(label)) for i, label in enumerate(labels)
    )
    query = Query("P", {language: without_gaps(row) for language, row in rows.items()})
    return Prediction(query, (Candidate(tuple("".join(labels)), 0.5),), sites)


def test_other_words_join_the_methods_alignment():
    prediction = make_prediction({"A": "pat-", "B": "-ata"}, ["p", "a", "nt", ""])
    words = [Word("A", tuple("pat")), Word("B", tuple("ata")), Word("P", tuple("spanta"))]
    (aligned,) = lay_out([(prediction, words)])
    assert "".join(aligned.predicted) == "-pant-"
    assert ["".join(row) for _, row in aligned.rows] == ["-pa-t-", "--a-ta", "spanta"]
    assert [site and site.label for site in aligned.sites] == [None, "p", "a", "n.t", "n.t", "-"]


WORD = st.text("ptkaiun¹", min_size=1, max_size=6).map(tuple)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.text("pan", max_size=2), min_size=3, max_size=3),
    st.lists(st.tuples(st.sampled_from("APC"), WORD)),
)
def test_every_row_spells_its_word(labels, others):
    prediction = make_prediction({"A": "pa-", "B": "-at"}, labels)
    words = [Word("A", tuple("pa")), Word("B", tuple("at")), *(Word(*other) for other in others)]
    (aligned,) = lay_out([(prediction, words)])
    assert without_gaps(aligned.predicted) == prediction.sounds
    assert [without_gaps(row) for _, row in aligned.rows] == [word.sounds for word in words]
    assert {len(row) for _, row in aligned.rows} == {len(aligned.predicted)}


def test_breaks_name_the_sounds():
    pairs = [("pata", "pata"), ("pata", "bata"), ("patan", "pata"), ("pata", "pata+ki"), ("spata", "pata")]
    assert [describe_breaks(c) for c in align_pairs([(tuple(a), tuple(b)) for a, b in pairs])] == [
        "",
        "at 1: b for p",
        "after 4: no n",
        "at 5: extra + k i",
        "at the start: no s",
    ]


def test_doubt_is_written_as_lingrex_writes_it():
    def site(*shares):
        odds = tuple(Candidate(tuple(sounds), share) for sounds, share in shares)
        return Site({}, odds[0].sounds, odds)

    sites = site(("k", 1.0)), site(("", 0.99), ("j", 0.01)), site(("a", 0.78), ("u", 0.21), ("o", 0.01))
    prediction = Prediction(Query("P", {}), (Candidate(("k", "a")),), sites)
    assert spell_fuzzy(prediction) == "k:100 a:78¦u:21"
    assert spell_quintiles(prediction) == "k|k|k|k|k a|a|a|a|u"


def test_a_notebook_shows_the_alignment_as_text():
    html = make_prediction({"<b>A": "pa-", "B": "-at"}, ["p", "a", "t"])._repr_html_()
    assert html.count("<td") == 9 and "P (predicted)" in html and "p a t (50%)" in html
    assert "&lt;b&gt;A" in html and "<b>" not in html
