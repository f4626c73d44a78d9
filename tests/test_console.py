import io
import sys

from lingpy_cogtran.cli_util import command


def test_a_console_that_lacks_a_letter_shows_its_code(monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    assert command(lambda args: print("é ŋ", end=""))(None) == 0
    assert console.buffer.getvalue() == b"\xe9 \\u014b"
