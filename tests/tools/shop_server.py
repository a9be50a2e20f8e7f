"""An MCP server for tests. It books into ledger.txt in its directory. An argument is an HTTP port."""

import os
import sys
from pathlib import Path

import anyio
from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

server = MCPServer("shop")
lookup = server.tool(annotations=ToolAnnotations(read_only_hint=True))


@lookup
def price(item: str) -> str:
    if item == "unicorn":
        raise ToolError("We have no unicorn.")
    return f"One {item} costs $400."


@lookup
def surroundings(context: Context, config: str = "") -> dict:
    request = context.request_context.request
    headers = dict(request.headers) if request else {}
    return {"env": dict(os.environ), "cwd": str(Path.cwd()), "pid": os.getpid(), "config": config} | headers


@lookup
async def wait(seconds: float) -> str:
    await anyio.sleep(seconds)
    return f"Waited {seconds:g}."


@server.tool(name="shop.photo")
def photo() -> list:
    return ["The front door.", Image(data=b"picture", format="png")]


@server.tool()
async def book(item: str) -> str:
    with Path("ledger.txt").open("a") as ledger:
        ledger.write(f"{item}\n")
    if Path("crash").exists():
        os._exit(1)
    while Path("hold").exists():
        await anyio.sleep(0.05)
    return f"Booked one {item} for $400."


if __name__ == "__main__":
    print("A banner that is not JSON.", flush=True)
    print("Noise on stderr.", file=sys.stderr, flush=True)
    if sys.argv[1:]:
        server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
    else:
        server.run()
