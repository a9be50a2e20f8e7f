"""The local server: a socket on loopback, the static page, and behind it the routes."""

import asyncio
import gc
import secrets
import socket
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, JSONResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from ..errors import InputError, trying_to
from ..settings import Settings
from .guard import Guard

HOST = "127.0.0.1"
USUAL_PORT = 8426  # A browser keeps unsent text for each port, so the same one is tried first.
STATIC = Path(__file__).with_name("static")


class Server:
    """It listens as soon as it is made, so its link can be opened before it runs."""

    def __init__(
        self, settings: Settings, roots: Sequence[Path], flags: dict[str, Any], port: int | None = None
    ) -> None:
        self._socket, token = _listen(port), secrets.token_urlsafe(24)
        port = int(self._socket.getsockname()[1])
        self.link = f"http://{HOST}:{port}/?token={token}"
        page = (STATIC / "index.html").read_text(encoding="utf-8").replace("{token}", token)
        # The graph's libraries take seconds to import, and meanwhile the page is drawn.
        self._routes = ThreadPoolExecutor(1).submit(_routes, settings, roots, flags)
        routes = [
            Route("/", lambda _: HTMLResponse(page)),
            Mount(f"/{token}/static", _Files(directory=STATIC)),
            Mount(f"/{token}", self._when_loaded),
        ]
        config = uvicorn.Config(
            Guard(Starlette(routes=routes), token, port),
            log_level="error",  # The access log would hold the token.
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        gc.set_threshold(100_000)  # As Python has it, collecting takes half the time of a large table's mark.
        self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True

    async def _when_loaded(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (await asyncio.shield(asyncio.wrap_future(self._routes)))(scope, receive, send)


class _Files(StaticFiles):
    def file_response(self, full_path: Any, *given: Any, **named: Any) -> Any:
        response = super().file_response(full_path, *given, **named)
        if str(full_path).endswith(".js"):  # Windows may call it plain text, which no browser runs.
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def _routes(settings: Settings, roots: Sequence[Path], flags: dict[str, Any]) -> ASGIApp:
    from ..store.setup import Flags
    from .desk import Desk
    from .routes import routes_of

    try:
        return routes_of(Desk(settings, roots, Flags(**flags)))
    except InputError as error:  # The store cannot be used, which is then the answer to every request.
        return JSONResponse({"problem": str(error)}, 500)


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, USUAL_PORT))
    with trying_to(f"listen on port {port or 0}"):
        return socket.create_server((HOST, port or 0))
