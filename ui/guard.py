"""Who may talk to the local server: only a page that it served itself, to someone who has its link."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

NEEDS_LINK = "Open the link that Chapterverse printed when it started. The link is new at each start."
ELSEWHERE = "Chapterverse answers only its own page, at the address that it printed."
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # Every address holds the token.
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class Guard:
    """The token is in the page's query and starts every other path. A cookie would go to other ports too."""

    app: ASGIApp
    token: str
    port: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        refusal = self._refusal(Request(scope))
        await (PlainTextResponse(refusal, 403) if refusal else self.app)(scope, receive, with_headers)

    def _refusal(self, request: Request) -> str | None:
        host, path = request.headers.get("host", ""), request.scope["path"]
        if host not in (f"{name}:{self.port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")):
            return ELSEWHERE
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return ELSEWHERE
        given = request.query_params.get("token", "") if path == "/" else path[1:].partition("/")[0]
        return None if secrets.compare_digest(given.encode(), self.token.encode()) else NEEDS_LINK
