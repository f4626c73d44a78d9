import pytest

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.entries import is_proto_name
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.selection import find_language, select
from tests.made_up import spell, write_cldf


@pytest.fixture
def make(tmp_path):
    def make(*names, cogids="1111", families="FFFF"):
        """One word each for the languages a, b, c and d."""
        rows = list(zip("abcd", names, cogids, families, strict=False))
        forms = [[id, id, f"p {id}", cogid] for id, _, cogid, _ in rows]
        return read_dataset(
            write_cldf(
                tmp_path,
                forms=[["ID", "Language_ID", "Segments", "Cognacy"], *forms],
                languages=[["ID", "Name", "Family"], *([id, name, family] for id, name, _, family in rows)],
            )
        )

    return make


def says(selection, text):
    return any(text in note for note in selection.notes)


def test_names_of_proto_languages():
    marked = (
        "ProtoBai|protochuukic|Proto-Panoan|Proto Polynesian|Pre-Proto-Oceanic|PROTO_X|Proto|protonakanai"
    )
    assert all(map(is_proto_name, marked.split("|")))
    assert not any(map(is_proto_name, ["Proton", "proton", "Protonese", "Kaproto", "Aprotoni", "Latin"]))
    assert is_proto_name("Ur", "ProtoX") and not is_proto_name("Protonese", "protonese")


def test_the_one_marked_language_is_the_proto_language(make):
    selection = select(make("Ana", "Proto-X", "Cara"))
    assert (selection.proto, selection.daughters) == ("b", ["a", "c"])
    assert says(selection, "b (Proto-X)") and says(selection, "3 languages") and says(selection, "Cognacy")


def test_no_marked_language(make):
    dataset = make("Latin", "Bela")
    selection = select(dataset)
    assert (selection.proto, selection.daughters) == (None, ["a", "b"])
    assert says(selection, "--proto LANGUAGE. The languages: a (Latin), b (Bela)")
    assert select(dataset, "latin").proto == "a"


def test_several_marked_languages(make):
    dataset = make("Proto-X", "Proto-Y", "Cara", "Dora")
    assert select(dataset).tree.nodes == ["a"] and says(select(dataset), "left out: b (Proto-Y)")
    assert select(dataset, "Proto-X").family.languages == ["a", "c", "d"]
    assert select(dataset, exclude=["a"]).proto == "b"
    assert select(dataset, "a", languages=["b", "c"]).daughters == ["b", "c"]
    selection = select(dataset, one_proto=False)
    assert (selection.proto, selection.family.languages) == (None, ["c", "d"])


def test_nothing_but_proto_languages(make):
    dataset = make("Proto-X", "Proto-Y", "Proto-Z")
    assert select(dataset, "a").daughters == ["b", "c"]
    assert select(dataset, one_proto=False).daughters == ["a", "b", "c"]


def test_a_proto_language_in_no_shared_set(make):
    selection = select(make("Proto-X", "Bela", "Cara", cogids="122"))
    assert selection.proto == "a" and says(selection, "shares no cognate set with a daughter")


def test_subgroups_and_families(make):
    dataset = make("Proto-X", "Bela", "Cara", "Dora", families="FFFG")
    assert says(select(dataset), "2 families, F (2), G (1)")
    for selection in (select(dataset, exclude=["Dora"]), select(dataset, languages=["Bela", "c"])):
        assert spell(selection) == {"1": "a: p a, b: p b, c: p c"} and not says(selection, "Warning")


def test_loans_are_set_aside(make):
    dataset = make("Ana", "Bela", "Cara", cogids=[2, 2, -2])
    (cognates,) = select(dataset).family.sets
    assert list(cognates.reflexes) == ["a", "b"] and [w.language for w in cognates.set_aside] == ["c"]
    assert select(dataset, loans=True).daughters == ["a", "b", "c"]


def test_loans_are_used_where_nothing_else_is_left(make):
    selection = select(make("Ana", "Bela", cogids=[2, -2]))
    assert selection.daughters == ["a", "b"] and says(selection, "the loans are used as evidence")


def test_nothing_to_compare(make):
    with pytest.raises(InputError, match=r"one language only, a \(Ana\)"):
        select(make("Ana"))
    with pytest.raises(InputError, match="No cognate set"):
        select(make("Ana", "Bela", cogids="12"))
    with pytest.raises(InputError, match="take it out of --exclude"):
        select(make("Ana", "Bela", "Cara"), "a", exclude=["Ana"])


def test_find_language(make):
    dataset = make("b", "Añu", "Twin", "Twin")
    assert [find_language(dataset, name) for name in ("b", "An\u0303u", "AÑU")] == ["b"] * 3
    with pytest.raises(InputError, match="one of the IDs c, d"):
        find_language(dataset, "Twin")
    with pytest.raises(InputError, match=r"no language 'Añuu': choose from b \(Añu\)"):
        find_language(dataset, "Añuu")
