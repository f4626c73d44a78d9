"""A workbench on made-up words, and a stand-in for its page."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlencode, urlsplit

from lingpy_cogtran.editor.server import create_server, listen
from lingpy_cogtran.editor.workbench import Workbench
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.options import Options
from lingpy_cogtran.simulation import EXAMPLE_PROTO
from tests.outputs import make_rows, write_rows


def write_words(folder, given=10):
    """Forty sets, of which the first have a proto-form."""
    rows = make_rows().items()
    kept = {
        (id, language): row for (id, language), row in rows if language != EXAMPLE_PROTO or int(id) <= given
    }
    return write_rows(folder / "words.tsv", kept)


def open_workbench(words):
    return Workbench(read_dataset(words), words.with_name("decisions.tsv"), {}, Options(effort="fast"))


@contextmanager
def serve(words):
    with closing(open_workbench(words)) as bench, listen(0) as listener:
        server, address = create_server(bench, words.with_name("output"), listener)
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        try:
            yield Tab(address, bench)
        finally:
            server.shutdown()


class Tab:
    def __init__(self, address, bench=None):
        self.address, self.bench = address, bench
        self.port, self.token = urlsplit(address).port, address.split("token=")[1]
        self.version = self.ask("GET", "status")[1]["version"]

    def ask(self, method, path, body=None, headers=None, **query):
        """The status, and the answer or the message."""
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(
                method,
                f"/{path}?{urlencode({'token': self.token, **query})}",
                None if body is None else json.dumps(body),
                {"Content-Type": "application/json", **(headers or {})},
            )
            response = connection.getresponse()
            return response.status, json.load(
                response
            ) if response.status == 200 else response.read().decode()

    def decide(self, *changes, **change):
        changes = changes or [change]
        body = {"changes": changes, "seen": self.version, "show": [c["set"] for c in changes if "set" in c]}
        status, answer = self.ask("POST", "decide", body)
        assert status == 200, answer
        self.version = answer["version"]
        return answer

    def get_words(self, cogid):
        return self.ask("GET", "words", set=cogid, seen=self.version)[1]["words"]
