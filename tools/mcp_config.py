"""Reading the `mcpServers` JSON file that MCP clients have in common."""

import json
import os
import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..errors import InputError
from ..models.replies import explain

VARIABLE = re.compile(r"\$\{(?:env:)?(?P<name>\w+)(?::-(?P<default>[^}]*))?\}")


class ServerConfig(BaseModel):
    """One entry. Fields that only other clients know are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    type: str = ""
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str = ""
    url: str = ""
    headers: dict[str, str] = {}
    timeout: float = Field(default=60, gt=0, allow_inf_nan=False)  # seconds, to start and for each call


def read_servers(config: Path) -> dict[str, ServerConfig]:
    """The enabled servers by name, with variables filled in and `cwd` absolute."""
    try:
        data = json.loads(config.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {config}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{config} is not valid JSON ({error}).") from None
    entries = data.get("mcpServers", data.get("servers")) if isinstance(data, dict) else None
    if not isinstance(entries, dict):
        raise InputError(f'{config} has no "mcpServers" object.')
    servers = {}
    for name, entry in entries.items():
        if isinstance(entry, dict) and entry.get("disabled"):
            continue
        try:
            servers[name] = _server(entry, config.absolute().parent)
        except InputError as problem:
            raise InputError(f"The MCP server {name!r} in {config}: {problem}.") from None
    return servers


def _server(entry: Any, folder: Path) -> ServerConfig:
    if not isinstance(entry, dict):
        raise InputError("it must be a JSON object")
    known = {name: entry[name] for name in ServerConfig.model_fields if entry.get(name) is not None}
    try:
        server = ServerConfig.model_validate(_filled(known))
    except ValidationError as error:
        raise InputError(explain(error)) from None
    if bool(server.command) == bool(server.url):
        raise InputError('it needs either a "command" or a "url"')
    if server.url and not server.url.lower().startswith(("http://", "https://")):
        raise InputError('its "url" must start with http:// or https://')
    if not all(value.isascii() and value.isprintable() for value in server.headers.values()):
        raise InputError("a header holds characters that HTTP does not allow")
    # Paths count from the file, so that a thread can be resumed from any directory.
    cwd = folder / os.path.expanduser(server.cwd)  # noqa: PTH111 (Path's raises on an unknown user)
    if not cwd.is_dir():
        raise InputError(f'its "cwd", {cwd}, is not a folder')
    return server.model_copy(update={"cwd": str(cwd)})


def _filled(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _filled(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_filled(item) for item in value]
    return VARIABLE.sub(_variable, value) if isinstance(value, str) else value


def _variable(found: re.Match[str]) -> str:
    value = os.environ.get(found["name"]) or found["default"]
    if value is None:
        raise InputError(f"it needs {found['name']}, which is not set in the environment")
    return value
