"""Who may use the board: whoever has the secret in its address, or the cookie that it sets."""

import hashlib
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from flask import Request, Response

from fastsearch.system.store import Store

_COOKIE_SECONDS = 30 * 24 * 3600


def _secret() -> str:
    return secrets.token_hex(24)


@dataclass
class _Key:
    cookie: str = ""


@dataclass
class Access:
    """The `token` is new in each run. The `cookie` is not, so that an open page outlasts a run.

    Other accounts can read a browser's command line, so that gets a `token_for_once`.
    """

    cookie: str
    token: str = field(default_factory=_secret)
    token_for_once: str = field(default_factory=_secret)

    @staticmethod
    def kept_in(folder: Path) -> "Access":
        """No other account may be able to enter `folder`."""
        with Store(folder / "key.json", "fastsearch board key", _Key).edit() as key:
            key.cookie = key.cookie or _secret()
        return Access(key.cookie)

    @property
    def _cookie_name(self) -> str:
        """Browsers share a host's cookies between its ports, where other boards may be."""
        return f"fastsearch-{hashlib.sha256(self.cookie.encode()).hexdigest()[:8]}"

    def admits(self, request: Request) -> bool:
        cookie = request.cookies.get(self._cookie_name, "")
        return self._has_token(request) or _same(cookie, self.cookie)

    def set_cookie(self, request: Request, response: Response) -> None:
        if self._has_token(request):
            response.set_cookie(
                self._cookie_name, self.cookie, _COOKIE_SECONDS, httponly=True, samesite="Lax"
            )
        if request.args.get("token") == self.token_for_once:
            self.token_for_once = _secret()

    def _has_token(self, request: Request) -> bool:
        given = request.args.get("token", "")
        return _same(given, self.token) or _same(given, self.token_for_once)


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
