"""The simulated agency as an MCP server, which mcp.json starts."""

from agency import BOOKINGS, LOOKUPS
from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("simulated-travel")
for lookup in LOOKUPS:
    server.add_tool(lookup, annotations=ToolAnnotations(read_only_hint=True))
for booking in BOOKINGS:
    server.add_tool(booking)  # not declared read-only, so each call waits for approval

if __name__ == "__main__":
    server.run()
