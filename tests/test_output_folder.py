import errno
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.output.folder import output_folder
from lingpy_cogtran.output.tsv import as_text, write_tsv
from tests.outputs import read_tsv, snapshot

NAMES = ["a.tsv", "cldf"]


def write(folder, text, inputs=(), files=("a.tsv", "cldf/forms.csv"), names=NAMES):
    with output_folder(folder, inputs, names) as staging:
        for name in files:
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_text(text)


def refusal(folder, inputs=()):
    with pytest.raises(InputError) as error, output_folder(folder, inputs, NAMES):
        pytest.fail("the work began")
    return str(error.value)


def test_a_second_run_replaces_its_own_files_only(tmp_path):
    write(tmp_path, "old", files=["a.tsv", "cldf/forms.csv", "cldf/stale.csv"])
    write(tmp_path, "another command's", files=["b.tsv"], names=["b.tsv"])
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path, "new")
    files = {name: content for name, content in snapshot(tmp_path).items() if content and name[0] != "."}
    assert files == {
        "a.tsv": b"new",
        "cldf/forms.csv": b"new",
        "b.tsv": b"another command's",
        "notes.txt": b"mine",
    }


@pytest.mark.parametrize("name, cause", [("a.tsv", "edited"), ("cldf/mine.csv", "not written by cogtran")])
def test_the_users_files_are_refused_before_the_work(tmp_path, name, cause):
    write(tmp_path, "old")
    (tmp_path / name).write_text("mine")
    before = snapshot(tmp_path)
    assert cause in refusal(tmp_path)
    assert snapshot(tmp_path) == before


def test_an_edit_during_the_work_is_kept(tmp_path):
    write(tmp_path, "old")
    with pytest.raises(InputError, match="edited"), output_folder(tmp_path) as staging:
        (staging / "a.tsv").write_text("new")
        (tmp_path / "a.tsv").write_text("mine")
    assert (tmp_path / "a.tsv").read_text() == "mine"


def test_the_input_is_never_written_to(tmp_path):
    write(tmp_path, "old")
    assert "within the input" in refusal(tmp_path / "cldf" / "out", [tmp_path / "cldf"])
    assert "belongs to the input" in refusal(tmp_path, [tmp_path / "cldf"])
    assert "belongs to the input" in refusal(tmp_path, [tmp_path / "a.tsv"])


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").write_text("mine")
    assert "is a file" in refusal(tmp_path / "file")
    assert "Cannot write" in refusal(tmp_path / "file" / "below")


def test_a_failed_first_run_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), output_folder(tmp_path / "deep" / "out") as staging:
        (staging / "a.tsv").write_text("half")
        raise KeyboardInterrupt
    assert snapshot(tmp_path) == {}


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
@pytest.mark.parametrize("moves", range(6))
def test_a_failure_at_any_move_leaves_earlier_output_whole(tmp_path, monkeypatch, error, moves):
    write(tmp_path, "old")
    before, rename, calls = snapshot(tmp_path), Path.rename, iter(range(100))

    def fail_once(source, target):
        if next(calls) == moves:
            raise error
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", fail_once)
    with pytest.raises(type(error)):
        write(tmp_path, "new")
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "-ing"])
def test_formulas_become_text(cell):
    assert as_text(cell) == "'" + cell


@pytest.mark.parametrize("cell", ["-10", "11--1", "-0.5", "-", "+", "a + b", "ŋ a ¹", ""])
def test_other_cells_stay(cell):
    assert as_text(cell) == cell


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("a\"'=-1 \t\n,ŋ"), min_size=2, max_size=2))
def test_any_text_stays_in_its_cell(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "round-trip.tsv"
    write_tsv(path, ["A", "B"], [cells])
    assert read_tsv(path) == [{"A": as_text(cells[0]), "B": as_text(cells[1])}]
    assert path.read_bytes().count(b"\n") == 2


KILLED = """
import os, pathlib, sys
from lingpy_cogtran.output.folder import output_folder

moves, rename = [int(sys.argv[2])], pathlib.Path.rename
def die_or_rename(source, target):
    moves[0] -= 1
    return rename(source, target) if moves[0] >= 0 else os._exit(9)
pathlib.Path.rename = die_or_rename
with output_folder(sys.argv[1]) as staging:
    for name in ("a.tsv", "b.tsv"):
        (staging / name).write_text("new")
"""


@pytest.mark.parametrize("moves, text", [(0, b"old"), (1, b"old"), (3, b"old"), (4, b"new"), (5, b"new")])
def test_the_next_run_tidies_up_after_a_killed_one(tmp_path, moves, text):
    write(tmp_path, "old", files=["a.tsv", "b.tsv"])
    (tmp_path / ".cogtran-mine").mkdir()
    (tmp_path / ".cogtran-mine" / "notes.txt").write_text("mine")
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path, str(moves)]).returncode == 9
    assert len(list(tmp_path.glob(".cogtran-*"))) == 2
    write(tmp_path, "other", files=["c.tsv"], names=["c.tsv"])
    assert [path.name for path in tmp_path.glob(".cogtran-*")] == [".cogtran-mine"]
    assert (tmp_path / "a.tsv").read_bytes() == (tmp_path / "b.tsv").read_bytes() == text
    write(tmp_path, "again", files=["a.tsv", "b.tsv"])


def test_a_living_run_keeps_its_scratch_folder(tmp_path):
    with output_folder(tmp_path) as staging:
        (staging / "b.tsv").write_text("slow")
        write(tmp_path, "quick")
    assert (tmp_path / "b.tsv").read_text() == "slow"
