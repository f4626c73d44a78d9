"""Serve the workbench to this computer's browser, and to no one else."""

import gc
import logging
import secrets
import socket
import sys
from dataclasses import asdict
from pathlib import Path
from threading import Lock
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from lingpy_cogtran.editor.follower import State
from lingpy_cogtran.editor.recording import split_typed
from lingpy_cogtran.editor.workbench import Conflict, Workbench
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.decisions.file import Change
from lingpy_cogtran.output.report.encoding import Json
from lingpy_cogtran.output.report.page import build_page

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 2_000_000
MAX_TYPED = 2_000  # letters in a word
WAIT = 1.0  # seconds for which a request for the status waits for the family
TURN = 0.0005  # seconds for which the work on the family may keep a request waiting, each time
ASKED = {"action", "set", "form", "morpheme", "word", "value", "model"}  # the cells that the page fills
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
CONFLICT = (
    "The decisions were changed in another tab or program, so this one was not made. Look, and try again."
)


def listen(port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        return socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise InputError(f"Port {port} cannot be used ({error}): choose another with --port.") from None


def create_server(bench: Workbench, output: Path, listener: socket.socket) -> tuple[BaseWSGIServer, str]:
    """The server, and the address that opens it."""
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    _add_guards(app, port, token)
    _add_routes(app, bench, output)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # or it prints each request, with the token
    gc.freeze()  # the collector's passes over torch's objects would hold up the answers
    sys.setswitchinterval(TURN)
    server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
    return server, f"http://{HOST}:{port}/?token={token}"


def _add_guards(app: Flask, port: int, token: str) -> None:
    @app.before_request
    def refuse_strangers() -> None:
        """Any web page that is open can send requests here. The token is no cookie, which all ports share."""
        host = request.headers.get("Host")
        if host not in (f"{HOST}:{port}", f"localhost:{port}"):
            abort(403, "The workbench answers only under its own address.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "The workbench answers only to its own page.")
        if not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            abort(403, "The token is missing or old. Open the address that cogtran.edit has printed.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    def refuse(message: object, status: int | None) -> Response:
        return Response(str(message), status, mimetype="text/plain")

    app.register_error_handler(HTTPException, lambda error: refuse(error.description, error.code))
    app.register_error_handler(InputError, lambda error: refuse(error, 400))
    app.register_error_handler(Conflict, lambda error: refuse(CONFLICT, 409))
    app.register_error_handler(OSError, lambda error: refuse(f"Nothing was saved: {error}.", 500))


def _add_routes(app: Flask, bench: Workbench, output: Path) -> None:
    writing = Lock()

    @app.get("/")
    def get_page() -> str:
        edition = bench.edition
        return build_page(edition.report, edition.data, live=True)

    @app.get("/report")
    def get_report() -> Response:
        return Response(bench.edition.data, mimetype="application/json")

    @app.get("/correspondences")
    def get_correspondences() -> Response:
        return Response(bench.edition.correspondences, mimetype="application/json")

    @app.get("/status")
    def get_status() -> Json:
        """The decisions are sent only to a tab that has not seen them."""
        seen = request.args.get("seen")
        bench.catch_up(WAIT if bench.get_state().version == seen else 0)
        state = bench.state
        status = {"busy": bench.follower.done is not state, "edition": bench.edition.version}
        status["error"] = bench.follower.error
        return status if state.version == seen else status | _describe(state, bench)

    @app.get("/words")
    def get_words() -> Json:
        state = bench.get_state()
        if state.version != request.args["seen"]:
            raise Conflict
        return {"words": bench.preview(state).list_words(request.args["set"])}

    @app.post("/sounds")
    def get_sounds() -> Json:
        match request.get_json():
            case {"text": str(text), "known": list(known)} if len(text) <= MAX_TYPED:
                return {"sounds": split_typed(text, set(map(str, known)))}
        abort(400, "This is not a word.")

    @app.post("/decide")
    def decide() -> Json:
        changes, seen, cogids = _read_decision(request.get_json())
        state = bench.decide(changes, seen)
        if changes[0].action == "split":  # the page does not know the new set's ID yet
            cogids.append(state.applied.decisions.made[-1].changes[0].value)
        previews = list(map(bench.preview(state).describe_set, dict.fromkeys(cogids)))
        return _describe(state, bench) | {"previews": previews}

    @app.post("/write")
    def write() -> Json:
        with writing:
            bench.write(output)
        return {"folder": str(output.resolve())}


def _read_decision(body: Any) -> tuple[list[Change], str, list[str]]:
    """The changes, the version of the decisions that the tab has seen, and the sets that it wants to show."""
    try:
        rows, seen, cogids = body["changes"], body["seen"], list(body.get("show", []))
        texts = [seen, *cogids, *(cell for row in rows for cell in row.values())]
        if rows and all(set(row) <= ASKED for row in rows) and all(isinstance(text, str) for text in texts):
            "".join(texts).encode()  # JSON can hold half a character, and a file cannot
            return [Change(**row) for row in rows], seen, cogids
    except TypeError, KeyError, AttributeError, UnicodeError:
        pass
    abort(400, "This is not a decision.")


def _describe(state: State, bench: Workbench) -> Json:
    applied = state.applied
    decisions = [
        {
            "number": decision.number,
            "changes": [{name: cell for name, cell in asdict(c).items() if cell} for c in decision.changes],
            "undone": decision.undone,
            "misfit": applied.misfits.get(decision.number),
        }
        for decision in applied.decisions.made
    ]
    return {
        "version": state.version,
        "decisions": decisions,
        "notes": list(applied.draft.set_notes.items()),
        "file": str(bench.journal.path),
    }
