"""Who may use the board: whoever has the token in its address, or was given its key for that."""

import hashlib
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from flask import Request, Response

from fastsearch.system.store import Store

KEY_HEADER = "X-Fastsearch"
_COOKIE_SECONDS = 30 * 24 * 3600


def _secret() -> str:
    return secrets.token_hex(24)


@dataclass
class _Stored:
    key: str = ""


@dataclass
class Access:
    """The `token` is new in each run. The `key` is not, so that an open page outlasts a run.

    Other accounts can read a browser's command line, so that gets a `token_for_once`.

    A browser sends a cookie to every port of this computer, where another account may listen. So
    the cookie only fetches the empty page. Games need the key, which the page keeps in its local
    storage: each port has its own.
    """

    key: str
    token: str = field(default_factory=_secret)
    token_for_once: str = field(default_factory=_secret)

    @staticmethod
    def kept_in(folder: Path) -> "Access":
        """No other account may be able to enter `folder`."""
        with Store(folder / "key.json", "fastsearch board key", _Stored).edit() as stored:
            stored.key = stored.key or _secret()
        return Access(stored.key)

    def has_token(self, request: Request) -> bool:
        given = request.args.get("token", "")
        return _same(given, self.token) or _same(given, self.token_for_once)

    def may_load(self, request: Request) -> bool:
        name, value = self._cookie
        return self.has_token(request) or _same(request.cookies.get(name, ""), value)

    def may_act(self, request: Request) -> bool:
        return self.has_token(request) or _same(request.headers.get(KEY_HEADER, ""), self.key)

    def set_cookie(self, request: Request, response: Response) -> None:
        if self.has_token(request):
            response.set_cookie(*self._cookie, _COOKIE_SECONDS, httponly=True, samesite="Lax")
        if request.args.get("token") == self.token_for_once:
            self.token_for_once = _secret()

    @property
    def _cookie(self) -> tuple[str, str]:
        """Its name, which differs from that of a board on another port, and its value."""
        digest = hashlib.sha256(self.key.encode()).hexdigest()
        return f"fastsearch-{digest[:8]}", digest[8:]


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
