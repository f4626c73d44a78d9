"""Trees: reading them, choosing one for a dataset, and what `reconstruct` writes for their nodes."""

from dataclasses import replace

import pycldf
import pytest

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.inventory import read_inventory
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.formats.newick import parse_newick, read_newick, spell_newick
from lingpy_cogtran.selection import select
from tests.outputs import read_tsv, run
from tests.test_ancestors import descend, draw_words

NEWICK = "((A,B)ProtoAB,(C,D)ProtoCD)ProtoAll;"
WEST, EAST = [("p", "f"), ("k", "x"), ("o", "u")], [("s", "h"), ("l", "r"), ("i", "e")]
LAWS = {"A": WEST, "B": [*WEST, ("t", "d")], "C": EAST, "D": [*EAST, ("m", "w")]}
ANCESTORS = {"ProtoAll": [], "ProtoAB": WEST, "ProtoCD": EAST}
LACKING = {"0": "BCD", "1": "CD", "2": "BD"}  # the daughters that have no word in a set


def write(folder, ancestors=()):
    laws = LAWS | {name: ANCESTORS[name] for name in ancestors}
    lines = ["ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID"]
    for cognates in descend(draw_words(30), laws).sets:
        for word in cognates.without(LACKING.get(cognates.id, "")).words:
            cogid = int(cognates.id) + 1
            lines.append(f"{len(lines)}\t{word.language}\tc{cogid}\t{' '.join(word.sounds)}\t{cogid}")
    (folder / "in.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (folder / "in.nwk").write_text(NEWICK)
    return folder / "in.tsv"


def choose(folder, newick=None, ancestors=(), **options):
    tree = parse_newick(newick, "the tree") if newick and newick != "infer" else newick
    return select(read_dataset(write(folder, ancestors)), tree=tree, **options)


def get_clades(tree):
    return {node: "".join(sorted(tree.subtrees[node].leaves)) for node in tree.nodes}


def test_a_set_reaches_the_last_common_ancestor_of_its_words():
    tree = parse_newick(NEWICK, "the tree")
    assert [tree.find_reach(words) for words in ("A", "AB", "AC", ["A", "ProtoAll"])] == [
        None, "ProtoAB", "ProtoAll", "ProtoAll",
    ]  # fmt: skip
    assert tree.find_nodes("AB") == {"ProtoAB"} and tree.find_nodes("AC") == set(tree.nodes)
    assert parse_newick("(Latin)ProtoItalic;", "the tree").find_reach(["Latin"]) == "ProtoItalic"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff(\r\n  (A:0.1, B:2)ProtoAB:1,\r\n  ('C',d)ProtoCD[&note]\r\n)ProtoAll;\r\n",
        "[&R] ((A,B)ProtoAB,(C,D)ProtoCD)ProtoAll",
        "((A,B)ProtoAB,((C,Z)0.93,D)ProtoCD)ProtoAll;",
    ],
)
def test_newick_as_programs_and_people_write_it(tmp_path, text):
    (path := tmp_path / "my.nwk").write_text(text, encoding="utf-8", newline="")
    selection = select(read_dataset(write(tmp_path)), tree=path)
    assert spell_newick(selection.tree) == NEWICK and selection.node == "ProtoAll"


@pytest.mark.parametrize(
    "text, message",
    [
        ("((A,B),C;", "not a Newick tree"),
        ("", "one Newick tree"),
        ("(A,B);(C,D);", "one Newick tree"),
        ("((A,B),(a,D));", "A more than once"),
        ("((X,Y),Z);", "are not the chosen languages"),
    ],
)
def test_a_bad_tree_is_refused(tmp_path, text, message):
    (path := tmp_path / "my.nwk").write_text(text)
    with pytest.raises(InputError, match=message):
        select(read_dataset(write(tmp_path)), tree=path)


def test_leaves_that_the_tree_or_the_data_lacks_are_reported(tmp_path):
    selection = choose(tmp_path, "((A,B),(C,Z));")
    assert spell_newick(selection.tree) == "((A,B)Proto-A-B,C)Proto;"
    notes = " ".join(selection.notes)
    assert "no words in the data: Z." in notes and "the tree lacks them: D." in notes


def test_proto_aims_at_a_node(tmp_path):
    selection = choose(tmp_path, NEWICK, ["ProtoAll"], proto="protoab")
    assert (selection.node, selection.proto, selection.daughters) == ("ProtoAB", None, ["A", "B"])
    assert selection.whole.languages == [*"ABCD", "ProtoAll"]
    with pytest.raises(InputError, match="no node 'ProtoXY': choose from ProtoAll"):
        choose(tmp_path, NEWICK, proto="ProtoXY")


def test_a_new_name_for_some_languages_is_their_ancestor(tmp_path):
    selection = choose(tmp_path, None, ["ProtoAll"], proto="West", languages=["A", "B"])
    assert spell_newick(selection.tree) == "((A,B)West,C,D)ProtoAll;" and selection.node == "West"
    with pytest.raises(InputError, match="no language 'West'"):
        choose(tmp_path, proto="West")


@pytest.mark.parametrize("newick", [None, "infer", "((A,B),(C,D));"])
def test_several_proto_languages_find_their_nodes(tmp_path, newick):
    selection = choose(tmp_path, newick, ANCESTORS)
    assert (
        get_clades(selection.tree) == get_clades(parse_newick(NEWICK, "")) and selection.proto == "ProtoAll"
    )


def test_an_inferred_tree_is_written_with_its_doubt(tmp_path, capsys):
    assert run("reconstruct", write(tmp_path), tmp_path / "out", "--tree", "infer") == 0
    assert sorted(get_clades(read_newick(tmp_path / "out" / "tree.nwk")).values()) == ["AB", "ABCD", "CD"]
    assert "support=" in (tmp_path / "out" / "tree.nwk").read_text()
    assert "the root is more doubtful" in capsys.readouterr().out


def read_exported(folder):
    cldf = pycldf.Dataset.from_metadata(folder / "cldf" / "cldf-metadata.json")
    assert cldf.validate()
    return cldf, [row for row in cldf["FormTable"] if row["Computed"]]


def test_every_node_is_written_with_the_sets_that_reach_it(tmp_path):
    assert run("reconstruct", write(tmp_path), out := tmp_path / "out", "--tree", tmp_path / "in.nwk") == 0
    reaches = [row["REACHES"] for row in read_tsv(out / "reconstructions.tsv")]
    assert reaches == ["", "ProtoAB", *["ProtoAll"] * 28]
    nodes = read_tsv(out / "nodes.tsv")
    assert list(nodes[0]) == ["NODE", "COGID", "SEGMENTS", "PROBABILITY", "WITNESSES", "GIVEN"]
    assert [(row["NODE"], row["COGID"]) for row in nodes if int(row["COGID"]) < 3] == [("ProtoAB", "2")]
    truth = descend(draw_words(30), ANCESTORS).sets
    inner = [row for row in nodes if row["NODE"] != "ProtoAll" and row["WITNESSES"] == "2"]
    assert len(nodes) == 85 and len(inner) == 55
    for row in inner:
        assert tuple(row["SEGMENTS"].split()) == truth[int(row["COGID"]) - 1].reflexes[row["NODE"]].sounds
    cldf, forms = read_exported(out)
    assert len(forms) == len(nodes) and "TreeTable" in cldf
    inventory = {row["SOUND"]: row for row in read_tsv(out / "inventory.tsv")}
    assert inventory["s"]["A"].startswith("s:") and inventory["s"]["C"].startswith("h:")


@pytest.mark.parametrize("options, exported", [((), 29), (("--all-sets",), 30)])
def test_with_no_tree_two_daughters_are_enough(tmp_path, capsys, options, exported):
    assert run("reconstruct", write(tmp_path), out := tmp_path / "out", *options) == 0
    assert [row["REACHES"] for row in read_tsv(out / "reconstructions.tsv")] == ["", *["Proto"] * 29]
    assert (
        len(read_exported(out)[1]) == exported and f"Reconstructed {exported} sets" in capsys.readouterr().out
    )


@pytest.mark.parametrize("output", ["cldf", "wordlist.tsv"])
@pytest.mark.parametrize(
    "options",
    ["--languages A B --proto West", "--tree three.nwk --all-sets", "--inventory p t k m n s r a i u"],
)
def test_a_second_round_needs_no_options(tmp_path, monkeypatch, options, output):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "three.nwk").write_text("((A,B),C);")
    assert run("reconstruct", write(tmp_path), first := tmp_path / "first", *options.split()) == 0
    assert run("reconstruct", first / output, second := tmp_path / "second") == 0
    for name in ("nodes.tsv", "tree.nwk"):
        assert (second / name).read_text("utf-8") == (first / name).read_text("utf-8")


def test_an_inventory_is_a_list_or_a_file(tmp_path):
    (table := tmp_path / "inventory.tsv").write_text(
        "SOUND\tCOUNT\r\n*p\t3\r\ne\u0301\t2\r\n", encoding="utf-8"
    )
    (plain := tmp_path / "sounds.txt").write_text("p, é\n", encoding="utf-8")
    for source in (table, [str(plain)], "p é", ["p", "é"]):
        assert read_inventory(source) == ["p", "é"]
    with pytest.raises(InputError, match="'Total' in the inventory is no sound"):
        read_inventory("p t Total")
    with pytest.raises(InputError, match="There is no file"):
        read_inventory(["missing.tsv"])


def test_the_datasets_own_tree_is_used_and_loses_no_language(tmp_path):
    dataset = replace(read_dataset(write(tmp_path)), tree=parse_newick("((A,B)ProtoAB,C);", "the tree"))
    assert spell_newick(select(dataset).tree) == "((A,B)ProtoAB,C,D)Proto;"
    assert spell_newick(select(dataset, tree="none").tree) == "(A,B,C,D)Proto;"
