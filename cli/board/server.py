"""The web server: it answers its owner's own page, and nothing else."""

import mimetypes
import re
from collections.abc import Iterator, Sequence

import msgspec
from flask import Flask, Response, abort, render_template, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from fastsearch.core.drawing import STYLE
from fastsearch.core.errors import FastsearchError, quoted
from fastsearch.core.rules import Rules

from .access import KEY_HEADER, Access
from .games import MAX_BYTES, open_on_board
from .requests import PageRequest
from .study import Json

_MOST_REQUEST_BYTES = 100_000  # but for a file
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?", re.IGNORECASE)
_NOT_ADMITTED = "Open the address that fastsearch board printed, with its token. Then come back."
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def create_app(handlers: Sequence[object], access: Access, file: bytes = b"") -> Flask:
    """Each public method of the `handlers` answers a `PageRequest` at `/api/` and its name.

    `file` holds the games that the command line named, where there are several.
    """
    mimetypes.add_type("text/javascript", ".js")  # Windows's registry may say otherwise
    app = Flask(__name__, template_folder="static")
    actions = {
        name: getattr(handler, name)
        for handler in handlers
        for name in dir(handler)
        if not name.startswith("_")
    }

    @app.before_request
    def guard() -> None:
        # Another site can point its own name at this computer, and can send a form. It cannot
        # add a header of its own without the server's leave, which is never given. The port is
        # free, since a tunnel may have changed it.
        if not _OWN_HOST.fullmatch(request.host):
            abort(403, "this board answers only at 127.0.0.1 and localhost")
        is_action = request.path.startswith("/api/")
        if not (access.may_act(request) if is_action else access.may_load(request)):
            abort(401, _NOT_ADMITTED)
        own = f"http://{request.host}"
        is_own = KEY_HEADER in request.headers and request.origin in (None, own)
        if is_action and not is_own:
            abort(403, "only the board's own page may ask this")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        access.set_cookie(request, response)
        return response

    @app.get("/")
    def page() -> str:
        return render_template("index.html", key=access.key if access.has_token(request) else "")

    @app.get("/drawing.css")
    def drawing_style() -> Response:
        return Response(STYLE, mimetype="text/css")

    @app.post("/api/file")
    def named_file() -> Response:
        return Response(file, mimetype="application/octet-stream")

    @app.post("/api/open")
    def open_upload() -> Response:
        request.max_content_length = MAX_BYTES
        name, rules = request.args.get("name", "the file")[:100], request.args.get("rules", "four")
        number = request.args.get("number", type=int)
        return _reply(open_on_board(request.get_data(), name, Rules.parse(rules), number))

    @app.post("/api/<name>")
    def act(name: str) -> Response:
        request.max_content_length = _MOST_REQUEST_BYTES
        if name not in actions:
            abort(404, f"there is no action {quoted(name)}")
        answer = actions[name](msgspec.json.decode(request.get_data(), type=PageRequest))
        if isinstance(answer, Iterator):
            return Response(_lines(answer), mimetype="application/x-ndjson")
        return _reply(answer)

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        cause = error.description
        if isinstance(error, RequestEntityTooLarge):
            cause = f"too large: the limit is {request.max_content_length:,} bytes"
        if not request.path.startswith("/api/"):  # a person reads this one
            return Response(cause, error.code, mimetype="text/plain")
        return _reply({"error": cause}, error.code or 500)

    for kind in (FastsearchError, msgspec.DecodeError, UnicodeError, OSError):
        app.register_error_handler(kind, lambda error: _reply({"error": str(error)}, 400))
    return app


def _line(answer: Json) -> bytes:
    return msgspec.json.encode(answer) + b"\n"


def _reply(answer: Json, status: int = 200) -> Response:
    return Response(_line(answer), status, mimetype="application/json")


def _lines(answers: Iterator[Json]) -> Iterator[bytes]:
    try:
        yield from map(_line, answers)
    except (FastsearchError, OSError) as error:
        yield _line({"error": str(error)})
