"""Who may talk to the server. As in Jupyter: a secret token, a cookie won with it, and Host and Origin checks."""

import hmac
import os
import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path

from aiohttp import web

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guard:
    """The token is new at each start. The cookie's secret is kept, so an open page outlives a restart."""

    def __init__(self, home: Path, port: int) -> None:
        self.token, self.cookie = secrets.token_urlsafe(24), f"sidestep-{port}"
        self.hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
        file = home / "cookie-secret"
        if not (file.is_file() and file.stat().st_size):
            with open(file, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as secret:
                secret.write(secrets.token_hex(32))
        self._cookie_value = hmac.new(file.read_bytes(), self.cookie.encode(), "sha256").hexdigest()

    @web.middleware
    async def check(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        host = request.headers.get("Host", "").lower()
        # The Host check defeats DNS rebinding; the others, pages of other sites or other ports of this computer.
        is_ours = host in self.hosts and request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        has_token = _same(request.query.get("token", ""), self.token)
        has_cookie = _same(request.cookies.get(self.cookie, ""), self._cookie_value)
        from_elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if not is_ours or not (has_token or (has_cookie and not from_elsewhere)):
            raise web.HTTPForbidden(text="403: open the full address that Sidestep printed, with its token.")
        response = await handler(request)
        if not response.prepared:
            response.headers.update(_HEADERS)
            if has_token:
                response.set_cookie(self.cookie, self._cookie_value, httponly=True, samesite="Strict")
        return response


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
