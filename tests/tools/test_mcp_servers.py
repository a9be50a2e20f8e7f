"""Real server processes, through the official SDK."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from chapterverse import InputError
from chapterverse.state import Call
from chapterverse.tools import user_tools as own
from chapterverse.tools.mcp_config import read_servers
from chapterverse.tools.mcp_servers import connect

SERVER = str(Path(__file__).with_name("shop_server.py"))
SHOP = {"command": sys.executable, "args": [SERVER]}


def config(folder, **servers):
    folder.mkdir(exist_ok=True)
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    return folder / "mcp.json"


def result_of(tool, **args):
    call = Call(id="1", name=tool.name, args=args, is_action=own.is_action(tool))
    return own.run(tool, call, "").evidence[0]


def test_a_stdio_servers_tools(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    monkeypatch.setenv("SHOP_TOKEN", "asked-for")
    shop = SHOP | {"env": {"TOKEN": "${SHOP_TOKEN}", "PORT": 80}}
    with connect(config(tmp_path / "elsewhere", shop=shop, off={"disabled": True})) as found:
        tools = {tool.name: tool for tool in found}
        assert [name for name, tool in tools.items() if own.is_action(tool)] == ["shop_photo", "book"]

        seen = json.loads(tools["surroundings"].invoke({"config": "mine"}))
        assert (seen["cwd"], seen["config"]) == (str(tmp_path / "elsewhere"), "mine")
        assert (seen["env"]["TOKEN"], seen["env"]["PORT"]) == ("asked-for", "80")
        assert "sk-private" not in str(seen)

        def price(number):
            asked = {"item": f"hat {number}"}
            return asyncio.run(tools["price"].ainvoke(asked)) if number % 2 else tools["price"].invoke(asked)

        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(price, range(16))) == [f"One hat {n} costs $400." for n in range(16)]

        refused = result_of(tools["price"], item="unicorn")
        assert refused.error and "We have no unicorn." in refused.quote
        assert result_of(tools["shop_photo"]).quote == "The front door.\n(image, not shown)"

        (tmp_path / "elsewhere" / "crash").touch()
        with pytest.raises(own.OutcomeUnknown, match="closed the connection"):
            result_of(tools["book"], item="hat")
        restarted = json.loads(tools["surroundings"].invoke({}))["pid"]
        assert (tmp_path / "elsewhere" / "ledger.txt").read_text() == "hat\n", "it is never sent again"
    with pytest.raises(ProcessLookupError):
        os.kill(restarted, 0)
    assert capfd.readouterr() == ("", "")


@pytest.fixture
def port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        number = free.getsockname()[1]
    with subprocess.Popen([sys.executable, SERVER, str(number)], stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", number)) == 0:
                        break
                time.sleep(0.05)
            yield number
        finally:
            server.kill()


def test_http_servers_with_headers_clashing_names_and_a_time_out(tmp_path, port):
    url = f"http://127.0.0.1:{port}/mcp"
    east, west = {"url": url, "headers": {"X-Token": "east"}}, {"type": "http", "url": url, "timeout": 2}
    with connect(config(tmp_path, east=east, west=west)) as found:
        tools = {tool.name: tool for tool in found}
        assert json.loads(tools["east_surroundings"].invoke({}))["x-token"] == "east"
        late = result_of(tools["west_wait"], seconds=60)
        assert late.error and "'west': no answer in 2 s" in late.quote
        assert result_of(tools["west_wait"], seconds=0).quote == "Waited 0."
    wrong = config(tmp_path, lost={"url": f"{url}/nowhere?key=private"})
    with pytest.raises(InputError, match="'lost' did not start") as refusal, connect(wrong):
        pass
    assert "private" not in str(refusal.value)


@pytest.mark.parametrize(
    ("server", "said"),
    [
        ({"command": "./no-such-program"}, "cannot run './no-such-program' (No such file or directory)."),
        ({"command": sys.executable, "args": ["-c", "import nope"]}, "No module named 'nope'"),
        ({"command": sys.executable, "args": ["-c", "open(0).read()"], "timeout": 0.3}, "no answer in 0.3 s"),
    ],
)
def test_a_server_that_does_not_start_gets_one_line(tmp_path, endpoint, cli, server, said):
    ran = cli("ask", "Anything?", "--mcp-config", config(tmp_path, shop=server))
    [line] = ran.err.splitlines()
    assert ran.status == 2 and "The MCP server 'shop' did not start" in line and said in line
    assert cli("threads", "--json").json["threads"] == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (None, "Cannot read"),
        ("", "not valid JSON"),
        ("[]", 'no "mcpServers"'),
        ('{"mcpServers": {"a": "run"}}', "must be a JSON object"),
        ('{"mcpServers": {"a": {}}}', 'either a "command" or a "url"'),
        ('{"mcpServers": {"a": {"command": "x", "args": "y"}}}', "args: Input should be a valid list"),
        ('{"mcpServers": {"a": {"command": "x", "cwd": "gone"}}}', "is not a folder"),
        ('{"mcpServers": {"a": {"command": "x", "timeout": 0}}}', "timeout: "),
        ('{"mcpServers": {"a": {"command": "${NOT_SET_ANYWHERE}"}}}', "needs NOT_SET_ANYWHERE"),
        ('{"servers": {"a": {"command": "x", "env": {"A": "${input:api-key}"}}}}', "editor.*input:api-key"),
        ('{"servers": {"a": {"command": "${config:python.path}"}}}', "editor.*config:python.path"),
        ('{"servers": {"a": {"command": "x", "envFile": "gone.env"}}}', "envFile.*gone.env"),
        ('{"mcpServers": {"a": {"url": "example.test"}}}', "must start with http"),
        ('{"mcpServers": {"a": {"url": "http://example.test", "headers": {"A": "b\\n"}}}}', "a header holds"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, said):
    if text is not None:
        (tmp_path / "mcp.json").write_text(text)
    with pytest.raises(InputError, match=said) as refusal:
        read_servers(tmp_path / "mcp.json")
    assert "mcp.json" in str(refusal.value) and "\n" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_other_clients_and_windows_save_them(tmp_path, encoding):
    entry = {"command": "${NOT_SET_ANYWHERE:-run}", "env": None, "autoApprove": ["${ignored}"]}
    (tmp_path / "mcp.json").write_text(json.dumps({"servers": {"a": entry}}), encoding)
    assert read_servers(Path("mcp.json"))["a"].command == "run"


@pytest.mark.parametrize("editor", [".vscode", ".cursor"])
def test_an_editors_file_works_from_any_directory(tmp_path, monkeypatch, editor):
    project = tmp_path / "project"
    (project / editor).mkdir(parents=True)
    (project / ".env").write_text("TOKEN=from-file\nMODE=from-file\n")
    (project / editor / "mcp.json").write_text(
        """{
          // The shop's tools.
          "inputs": [{"id": "unused", "type": "promptString"}],
          "servers": {"a": {
            "command": "${workspaceFolder}${/}run", /* It is built by make. */
            "args": ["${userHome}", "${workspaceFolderBasename}", "http://example.test//a",],
            "envFile": "${workspaceFolder}/.env",
            "env": {"MODE": "own"},
          }},
        }"""
    )
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    server = read_servers(Path("project", editor, "mcp.json"))["a"]
    assert (server.command, server.cwd) == (str(project / "run"), str(project))
    assert server.args == [str(tmp_path), "project", "http://example.test//a"]
    assert server.env == {"TOKEN": "from-file", "MODE": "own"}
    monkeypatch.setattr(Path, "home", lambda: project)
    with pytest.raises(InputError, match=r"workspaceFolder\} would be your home"):
        read_servers(project / editor / "mcp.json")
