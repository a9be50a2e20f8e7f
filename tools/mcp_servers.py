"""The tools of the operator's MCP servers, as LangChain tools.

The sessions live on one background event loop, so any thread or loop may call a tool.
"""

import asyncio
import json
import logging
import math
import os
import re
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import IO, Any, TextIO, cast

import anyio
import httpx2
from anyio.abc import TaskGroup, TaskStatus
from anyio.from_thread import BlockingPortal, start_blocking_portal
from langchain_core.tools import BaseTool, ToolException
from mcp import Client, StdioServerParameters, stdio_client, types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError

from ..errors import InputError
from .mcp_config import ServerConfig, read_servers

LONGEST_NAME = 64  # what providers accept
LOG_TAIL = 2_000  # bytes

# Without a handler, each stray line that a server prints would put a traceback on the terminal.
for _logger in ("mcp", "client"):
    logging.getLogger(_logger).addHandler(logging.NullHandler())


@contextmanager
def connect(config: Path) -> Iterator[list[BaseTool]]:
    """Start the file's servers side by side, and stop them at the end."""
    configs = read_servers(config)
    with ExitStack() as stack:
        logs = {name: stack.enter_context(tempfile.TemporaryFile("a+")) for name in configs}
        portal = stack.enter_context(start_blocking_portal())
        sessions = portal.start_task(_sessions)[1]
        stack.callback(portal.call, portal.stop, True)  # cancels the sessions, which ends their processes
        servers = [Server(name, configs[name], logs[name], portal, sessions) for name in configs]
        starting = [portal.start_task_soon(server.list_tools) for server in servers]
        yield _named([(one, tool) for one, s in zip(servers, starting, strict=True) for tool in s.result()])


async def _sessions(task_status: TaskStatus[TaskGroup]) -> None:
    async with anyio.create_task_group() as group:
        task_status.started(group)
        await anyio.sleep_forever()


class Server:
    """One session. If it ends, the next call opens another; a call itself is never sent twice."""

    def __init__(
        self, name: str, config: ServerConfig, log: IO[str], portal: BlockingPortal, sessions: TaskGroup
    ) -> None:
        self.name, self.portal = name, portal
        self._config, self._log, self._sessions = config, log, sessions
        self._session: asyncio.Future[Client] | None = None
        self._lost = asyncio.Event()

    async def list_tools(self) -> list[types.Tool]:
        try:
            client = await self._client()
            if client.server_capabilities.tools is None:
                return []
            with anyio.fail_after(self._config.timeout):
                pages = [await client.list_tools()]
                while cursor := pages[-1].next_cursor:
                    pages.append(await client.list_tools(cursor=cursor))
        except Exception as error:
            raise InputError(self._did_not_start(error)) from None
        return [tool for page in pages for tool in page.tools]

    async def call(self, tool: str, arguments: dict[str, Any]) -> str:
        """TimeoutError and ConnectionError mean that the call may have been carried out."""
        try:
            client, lost = await self._client(), self._lost
        except Exception as error:
            raise ToolException(self._did_not_start(error)) from None
        try:
            with anyio.fail_after(self._config.timeout):
                result = await client.call_tool(tool, arguments)
        except TimeoutError as error:
            raise TimeoutError(f"The MCP server {self.name!r}: {self._why(error)}.") from None
        except ConnectionClosedError:
            lost.set()
            raise ConnectionError(f"The MCP server {self.name!r} closed the connection.") from None
        except MCPError as error:
            if isinstance(error, SessionNotFoundError):  # it was restarted
                lost.set()
            raise ToolException(error.message) from None
        if result.is_error:
            raise ToolException(_text(result))
        return _text(result)

    async def _client(self) -> Client:
        if self._session is None or self._lost.is_set():
            self._session, self._lost = asyncio.get_running_loop().create_future(), asyncio.Event()
            self._sessions.start_soon(self._hold, self._session, self._lost)
        return await asyncio.shield(self._session)

    async def _hold(self, session: asyncio.Future[Client], lost: asyncio.Event) -> None:
        """The SDK needs a session to be opened and closed by the same task."""
        try:
            with anyio.fail_after(self._config.timeout) as starting:
                async with self._open() as client:
                    starting.deadline = math.inf
                    session.set_result(client)
                    await lost.wait()
        except Exception as error:
            if not session.done():
                session.set_exception(error)
                session.exception()  # its waiter may have given up, which asyncio would log
        finally:
            session.cancel()  # frees whoever still waits for it to start
            lost.set()

    @asynccontextmanager
    async def _open(self) -> AsyncIterator[Client]:
        config = self._config
        async with AsyncExitStack() as stack:
            if config.command:
                # The SDK passes on only a few harmless variables, such as PATH and HOME, besides `env`.
                process = StdioServerParameters(
                    **config.model_dump(include={"command", "args", "env", "cwd"})
                )
                transport = stdio_client(process, cast(TextIO, self._log))
            elif config.type == "sse":
                transport = sse_client(config.url, config.headers)
            else:
                http = httpx2.AsyncClient(headers=config.headers, timeout=None)
                await stack.enter_async_context(http)
                transport = streamable_http_client(config.url, http_client=http)
            # Results are not validated, or an action that did run could be reported as failed.
            yield await stack.enter_async_context(Client(transport, validate_tool_results=False))

    def _did_not_start(self, error: BaseException) -> str:
        with open(self._log.fileno(), "rb", closefd=False) as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - LOG_TAIL))
            lines = log.read().decode(errors="replace").strip().splitlines()
        last = next((line for line in reversed(lines) if "error" in line.lower()), lines[-1] if lines else "")
        said = f" It said: {last.strip()[:200]}" if last else ""
        return f"The MCP server {self.name!r} did not start: {self._why(error)}.{said}"

    def _why(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError):
            return f'no answer in {self._config.timeout:g} s (its "timeout")'
        if isinstance(error, OSError) and self._config.command:
            return f"cannot run {self._config.command!r} ({error.strerror})"
        if isinstance(error, httpx2.HTTPStatusError):  # its text holds the URL, which may hold a key
            return f"HTTP {error.response.status_code}"
        return " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__


class ServerTool(BaseTool):
    """Not a StructuredTool, which would take an argument called `config` for its own."""

    server: Server
    remote_name: str

    def _run(self, /, **arguments: Any) -> str:
        return self.server.portal.call(self.server.call, self.remote_name, arguments)

    async def _arun(self, /, **arguments: Any) -> str:
        calling = self.server.portal.start_task_soon(self.server.call, self.remote_name, arguments)
        return await asyncio.wrap_future(calling)


def _named(found: list[tuple[Server, types.Tool]]) -> list[BaseTool]:
    """A name that is taken twice gets its server's name in front."""
    uses = Counter(["write_todos", *(_legal(tool.name) for _, tool in found)])
    return [
        ServerTool(
            name=_legal(tool.name if uses[_legal(tool.name)] == 1 else f"{server.name}_{tool.name}"),
            description=tool.description or tool.title or tool.name,
            args_schema={"properties": {}, **tool.input_schema},
            metadata={"readOnlyHint": bool(tool.annotations and tool.annotations.read_only_hint)},
            handle_tool_error=True,
            server=server,
            remote_name=tool.name,
        )
        for server, tool in found
    ]


def _legal(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:LONGEST_NAME]


def _text(result: types.CallToolResult) -> str:
    if not result.content and result.structured_content is not None:
        return json.dumps(result.structured_content, ensure_ascii=False)
    return "\n".join(map(_block_text, result.content))


def _block_text(block: types.ContentBlock) -> str:
    match block:
        case (
            types.TextContent(text=text)
            | types.EmbeddedResource(resource=types.TextResourceContents(text=text))
        ):
            return text
        case types.ResourceLink():
            return f"{block.name}: {block.uri}"
    return f"({block.type}, not shown)"
