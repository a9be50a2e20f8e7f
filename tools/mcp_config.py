"""Reading the `mcpServers` JSON file that MCP clients have in common."""

import os
import re
from io import StringIO
from pathlib import Path
from typing import Any

import json5
from dotenv import dotenv_values
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..errors import InputError
from ..models.replies import explain
from ..text.decoding import read_file

VARIABLE = re.compile(r"\$\{(?:env:)?(?P<name>\w+|/)(?::-(?P<default>[^}]*))?\}")
ASKS_THE_EDITOR = re.compile(r"\$\{(input|command|config|workspaceFolder):(?!-)[^}]*\}")
EDITOR_FOLDERS = (".cursor", ".vscode")


class ServerConfig(BaseModel):
    """One entry. Fields that only other clients know are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    type: str = ""
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    envFile: str = ""
    cwd: str = ""
    url: str = ""
    headers: dict[str, str] = {}
    timeout: float = Field(default=60, gt=0, allow_inf_nan=False)  # seconds, to start and for each call


def read_servers(config: Path) -> dict[str, ServerConfig]:
    """The enabled servers by name, with variables filled in and `cwd` absolute."""
    text = read_file(config)[1].text
    try:
        data = json5.loads(text)  # Editors allow comments.
    except (ValueError, RecursionError) as error:
        raise InputError(f"{config} is not valid JSON ({' '.join(str(error).split())}).") from None
    entries = data.get("mcpServers", data.get("servers")) if isinstance(data, dict) else None
    if not isinstance(entries, dict):
        raise InputError(f'{config} has no "mcpServers" object.')
    servers, folder = {}, Path(os.path.abspath(config)).parent  # noqa: PTH100 (Path's keeps "..")
    if folder.name in EDITOR_FOLDERS:
        folder = folder.parent
    for name, entry in entries.items():
        if isinstance(entry, dict) and entry.get("disabled"):
            continue
        try:
            servers[name] = _server(entry, folder)
        except InputError as problem:
            raise InputError(f"The MCP server {name!r} in {config}: {problem}.") from None
    return servers


def _server(entry: Any, folder: Path) -> ServerConfig:
    if not isinstance(entry, dict):
        raise InputError("it must be a JSON object")
    known = {name: entry[name] for name in ServerConfig.model_fields if entry.get(name) is not None}
    try:
        server = ServerConfig.model_validate(_filled(known, folder))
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
    env = _read_env(folder / os.path.expanduser(server.envFile)) if server.envFile else {}  # noqa: PTH111
    return server.model_copy(update={"cwd": str(cwd), "env": env | server.env})


def _read_env(path: Path) -> dict[str, str]:
    try:
        values = dotenv_values(stream=StringIO(path.read_text(encoding="utf-8-sig")), interpolate=False)
    except (OSError, ValueError):
        raise InputError(f'its "envFile", {path}, cannot be read as UTF-8 text') from None
    return {name: value for name, value in values.items() if value is not None}


def _filled(value: Any, folder: Path) -> Any:
    if isinstance(value, dict):
        return {name: _filled(item, folder) for name, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, folder) for item in value]
    if not isinstance(value, str):
        return value
    if asked := ASKS_THE_EDITOR.search(value):
        raise InputError(f"only an editor can fill in {asked[0]!r}; write ${{NAME}} and set that variable")
    return VARIABLE.sub(lambda found: _variable(found["name"], found["default"], folder), value)


def _variable(name: str, default: str | None, folder: Path) -> str:
    # An editor's file in the home folder serves every project, and must not hand a server the whole home.
    if name.startswith("workspaceFolder") and folder == Path.home():
        raise InputError(f"${{{name}}} would be your home folder; write the project's path instead")
    editors = {
        "workspaceFolder": str(folder),
        "workspaceFolderBasename": folder.name,
        "userHome": str(Path.home()),
        "pathSeparator": os.sep,
        "/": os.sep,
    }
    value = editors.get(name) or os.environ.get(name) or default
    if value is None:
        raise InputError(f"it needs {name}, which is not set in the environment")
    return value
