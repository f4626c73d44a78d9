"""The workbench's server: what reaches the disk, and whom it answers."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import lingpy_cogtran
from lingpy_cogtran.editor.workbench import Conflict
from lingpy_cogtran.formats.decisions.apply import apply_file
from lingpy_cogtran.formats.decisions.file import Change, parse_decisions
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.simulation import EXAMPLE_PROTO
from tests.made_up import spell
from tests.outputs import TRUTH, make_rows, read_tsv, run, snapshot, write_rows
from tests.workbench import Tab, open_workbench, serve, write_words


@pytest.fixture
def tab(tmp_path):
    with serve(write_words(tmp_path)) as tab:
        yield tab


def get_forms(result):
    return {guess.cogid: guess.prediction.candidates for guess in result.guesses}


def test_every_kind_of_decision_gives_the_forms_that_reconstruct_gives(tab, tmp_path):
    before = (tmp_path / "words.tsv").read_bytes()
    first, second, *_ = words = tab.get_words("12")
    tab.decide(action="proto-form", set="11", value=TRUTH["11", EXAMPLE_PROTO])
    tab.decide(action="loan", set="12", form=first["form"], value="yes")
    tab.decide(action="sounds", set="12", form=second["form"], value="m u")
    tab.decide(action="move", set="12", form=words[2]["form"], value="13")
    split = tab.decide(action="split", set="14", form=tab.get_words("14")[0]["form"])
    tab.decide(action="merge", set="15", value="16")
    tab.decide(action="note", set="11", value='=say "so"\tagain')
    rows = [w["sounds"].split() for w in tab.get_words("17")]
    padded = [" ".join(["-"] * (max(map(len, rows)) - len(row)) + row) for row in rows]
    forms = [word["form"] for word in tab.get_words("17")]
    tab.decide(
        *(
            {"action": "alignment", "set": "17", "form": f, "value": v}
            for f, v in zip(forms, padded, strict=True)
        )
    )
    answer = tab.decide(action="rename", word="a", value="A")
    assert [preview["id"] for preview in split["previews"]] == ["14", "14_2"]
    assert (
        answer["notes"] == [["11", '=say "so" again']]
        and [" ".join(w["row"]) for w in tab.get_words("17")] == padded
    )

    tab.bench.catch_up()
    path = tmp_path / "decisions.tsv"
    result = lingpy_cogtran.reconstruct(tmp_path / "words.tsv", decisions=path, effort="fast")
    assert "Decisions applied: 9." in result.notes and get_forms(result) == get_forms(
        tab.bench.edition.result
    )
    sounds = {sound for guess in result.guesses for c in guess.prediction.candidates for sound in c.sounds}
    assert "A" in sounds and "a" not in sounds

    assert tab.ask("POST", "write", {})[0] == 200
    assert run("reconstruct", tmp_path / "words.tsv", tmp_path / "again", "--decisions", path) == 0
    assert snapshot(tmp_path / "again") == snapshot(tmp_path / "output")
    assert (tmp_path / "words.tsv").read_bytes() == before


def test_the_open_set_is_answered_before_the_family(tab):
    edition = tab.bench.edition
    for word in tab.get_words("20"):
        answer = tab.decide(action="sounds", set="20", form=word["form"], value="m u n u")
    assert (
        answer["previews"][0]["entry"]["answers"][0][0].startswith("m u n") and tab.bench.edition is edition
    )
    tab.bench.catch_up()
    assert tab.bench.edition.was["20"] == " ".join(edition.guesses["20"].sounds)
    tab.decide(action="note", set="21", value="nothing for the model")
    tab.bench.catch_up()
    assert "20" in tab.bench.edition.was


def test_a_decision_survives_a_kill(tmp_path):
    command = [sys.executable, "-m", "cldfbench", "cogtran.edit", write_words(tmp_path), "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            tab = Tab(next(line for line in server.stdout if line.startswith("http://127.0.0.1:")).strip())
            tab.decide(action="proto-form", set="11", value="k a", model="k o")
        finally:
            server.kill()
    (row,) = read_tsv(tmp_path / "cogtran-edit" / "decisions.tsv")
    assert (row["SET"], row["LANGUAGE"], row["VALUE"], row["MODEL"]) == ("11", EXAMPLE_PROTO, "k a", "k o")


def test_two_servers_lose_nothing(tab, tmp_path):
    def write_notes(bench, cogid):
        for number in range(10):
            while True:
                try:
                    bench.decide([Change("note", cogid, value=str(number))], bench.get_state().version)
                    break
                except Conflict:
                    continue

    with closing(open_workbench(tmp_path / "words.tsv")) as other, ThreadPoolExecutor() as pool:
        list(pool.map(write_notes, [tab.bench, other], ["1", "2"]))
    path = tmp_path / "decisions.tsv"
    assert [decision.number for decision in parse_decisions(path.read_text(), "").made] == list(range(1, 21))
    stale = {"changes": [{"action": "note", "set": "1", "value": "late"}], "seen": tab.version}
    assert tab.ask("POST", "decide", stale)[0] == 409 and "late" not in path.read_text()


def test_a_file_that_a_linguist_has_edited_is_kept_as_it_is(tab, tmp_path):
    tab.decide(action="note", set="1", value="first")
    path = tmp_path / "decisions.tsv"
    header, row = path.read_text().splitlines()
    edited = f"# mine\r\nWHO\t{header}\r\nme\t{row}"
    path.write_bytes(edited.encode())
    answer = Tab(tab.address).decide(action="note", set="2", value="second")
    assert path.read_bytes().startswith(edited.encode()) and answer["notes"] == [
        ["1", "first"],
        ["2", "second"],
    ]


def test_renumbered_sets_get_no_decision_of_another(tab, tmp_path):
    tab.decide(action="proto-form", set="11", value="k a")
    tab.decide(action="merge", set="15", value="12")
    tab.decide(action="proto-form", set="20", value="k o")
    rows = make_rows()
    for row in rows.values():
        row["COGID"] = {"11": "12", "12": "11"}.get(row["COGID"], row["COGID"])
    kept = {place: row for place, row in rows.items() if place[1] != EXAMPLE_PROTO or int(place[0]) <= 10}
    with closing(open_workbench(write_rows(tmp_path / "words.tsv", kept))) as bench:
        assert list(bench.state.applied.misfits) == [1, 2]
        assert [guess.cogid for guess in bench.edition.result.guesses[10:] if guess.given] == ["20"]
        assert sum("is not applied" in warning for warning in json.loads(bench.edition.data)["warnings"]) == 2


def test_renamings_are_not_made_twice_in_the_outputs_that_have_them(tmp_path):
    with serve(write_words(tmp_path, given=0)) as tab:
        tab.decide(action="proto-form", set="11", value="k i g i")
        tab.decide(action="rename", word="k", value="q")
        tab.decide(action="rename", word="g", value="k")
        tab.bench.write(tmp_path / "output")
    again = apply_file(read_dataset(tmp_path / "output" / "wordlist.tsv"), tmp_path / "decisions.tsv")
    assert spell(again)["11"].count("Proto") == 1 and "Proto: q i k i" in spell(again)["11"]


def test_a_bad_decision_is_refused_and_not_written(tab, tmp_path):
    for changes in (
        [{"action": "proto-form", "set": "11", "value": "- +"}],
        [{"action": "proto-form", "set": "99", "value": "k a"}],
        [{"action": "merge", "set": "11", "value": "11"}],
        [{"action": "undo", "value": "1"}],
        [{"action": "erase", "set": "11"}],
        [{"action": "note", "set": 11}],
        [{"action": "note", "set": "11", "value": "\ud800"}],
        [{"set": "11"}],
        [],
    ):
        assert tab.ask("POST", "decide", {"changes": changes, "seen": tab.version})[0] == 400
    assert not (tmp_path / "decisions.tsv").exists()


def test_a_decision_that_cannot_be_written_is_not_confirmed(tab, tmp_path):
    (tmp_path / ".decisions.tsv.new").mkdir()
    body = {"changes": [{"action": "note", "set": "11", "value": "x"}], "seen": tab.version}
    status, message = tab.ask("POST", "decide", body)
    assert (
        status == 500 and "Nothing was saved" in message and not tab.bench.get_state().applied.decisions.made
    )


def test_strangers_are_refused(tab, tmp_path):
    body = {"changes": [{"action": "note", "set": "1", "value": "x"}], "seen": tab.version}
    for method, path in [
        ("GET", ""),
        ("GET", "report"),
        ("GET", "status"),
        ("POST", "decide"),
        ("POST", "write"),
    ]:
        for strange in (
            {"token": ""},
            {"token": "é" + tab.token[1:]},
            {"headers": {"Host": f"example.org:{tab.port}"}},
            {"headers": {"Origin": "http://example.org"}},
            {"headers": {"Origin": "http://127.0.0.1"}},
            {"headers": {"Origin": "null"}},
        ):
            assert tab.ask(method, path, body if method == "POST" else None, **strange)[0] == 403
    assert sorted(path.name for path in tmp_path.iterdir()) == ["words.tsv"]


def test_a_port_in_use_is_an_error(tab, tmp_path, capsys):
    assert run("edit", tmp_path / "words.tsv", tmp_path / "other", "--no-browser", "--port", tab.port) == 1
    assert "choose another with --port" in capsys.readouterr().err
