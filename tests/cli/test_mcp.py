"""`chapterverse mcp`, through the official client."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters
from player import Player, verdicts
from scripted import Raw

from chapterverse.cli.mcp_server import build_server
from chapterverse.corpus.folder import Folder
from chapterverse.settings import Settings
from chapterverse.state import Options
from chapterverse.store.setup import Flags

CARRY = "How many unused days of leave may I carry over?"


def calls(folder, *asked):
    """Make the calls at once, to a server in this process."""

    async def session():
        async with Client(build_server(folder, Settings.load(), Flags(), Options())) as client:
            return await asyncio.gather(*(client.call_tool(name, arguments) for name, arguments in asked))

    return asyncio.run(session())


def test_a_real_process_searches_answers_and_checks_with_no_key(docs):
    arguments = ["-m", "chapterverse.main", "mcp", "--docs", str(docs)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    stray, progress = [], []

    async def note(message):
        if isinstance(message, Exception):
            stray.append(message)

    async def follow(_done, _total, message):
        progress.append(message)

    async def session():
        async with Client(server, message_handler=note) as client:
            tools = (await client.list_tools()).tools
            assert {tool.name: list(tool.input_schema["properties"]) for tool in tools} == {
                "search": ["query", "k"],
                "ask": ["question"],
                "table": ["columns"],
                "fill": ["questions"],
                "check": ["text", "uncited"],
            }
            assert all(tool.annotations.read_only_hint for tool in tools)

            [hit] = (await client.call_tool("search", {"query": CARRY, "k": 1})).structured_content["hits"]
            assert hit["path"] == "people/leave.md" and "5 unused days" in hit["quote"]

            cited = f"({hit['path']}:{hit['start']}-{hit['end']})"
            text = f"You may carry 5 unused days {cited}.\n\nYou may carry 77 unused days {cited}."
            checked = (await client.call_tool("check", {"text": text})).structured_content
            assert [claim["review"] for claim in checked["claims"]] == ["rules_only", "failed"]

            answer = await client.call_tool("ask", {"question": CARRY}, progress_callback=follow)
            result = answer.structured_content
            assert (result["status"], result["claims"][0]["support"]) == ("done", "quoted")
            assert answer.content[0].text == result["markdown"] and "5 unused days" in result["markdown"]

            (docs / "pets.md").write_text("The zebra is fed at noon.\n")
            found = await client.call_tool("search", {"query": "zebra"})
            assert found.structured_content["hits"][0]["path"] == "pets.md"

    asyncio.run(session())
    assert progress and not stray


def test_with_a_model_ask_never_pauses_and_starts_no_tool_server(endpoint, docs, tmp_path, monkeypatch):
    (tmp_path / "mcp.json").write_text('{"mcpServers": {"shop": {"command": "./would-fail"}}}')
    monkeypatch.setenv("CHAPTERVERSE_MCP_CONFIG", str(tmp_path / "mcp.json"))
    endpoint.script = Player(review=lambda request: verdicts(request, contradicted="forbidden"))
    check = ("check", {"text": "Leave is forbidden (people/leave.md:1-8)."})
    *answers, checked = calls(Folder(docs), *[("ask", {"question": CARRY})] * 3, check)
    assert [answer.structured_content["claims"][0]["review"] for answer in answers] == ["passed"] * 3
    assert len({answer.structured_content["thread"] for answer in answers}) == 3
    assert checked.structured_content["claims"][0]["issues"][0]["kind"] == "contradicted"


def test_nothing_outside_the_folder_or_excluded_from_it_is_read(docs, tmp_path):
    secret = tmp_path / "secret.md"
    for path in (secret, docs / ".hidden.md", docs / "private.md"):
        path.write_text("The code is swordfish.\n")
    (docs / "link.md").symlink_to(secret)
    paths = ["../secret.md", str(secret), "link.md", ".hidden.md", "private.md"]
    cited = {"path": "secret.md", "start": 1, "end": 1, "quote": "The code is"}
    claim = {"text": "The code is known.", "support": "stated", "review": "passed", "citations": [cited]}
    saved = {"format": 1, "status": "done", "docs": str(tmp_path), "claims": [claim]}
    texts = [*(f"The code is known ([source]({path}#L1))." for path in paths), json.dumps(saved)]
    results = calls(
        Folder(docs, exclude=["private.md"]),
        *(("check", {"text": text}) for text in [*texts, str(secret)]),
        ("search", {"query": "The code is"}),
        ("ask", {"question": "What is the code?"}),
    )
    assert not any("swordfish" in result.model_dump_json() for result in results)
    assert {result.structured_content["claims"][0]["review"] for result in results[: len(texts)]} == {
        "failed"
    }


def test_bad_calls_and_a_failed_model_are_errors_that_say_why(endpoint, docs):
    endpoint.script = lambda _: Raw(401, {"error": {"message": "bad key"}})
    expected = {
        "The query is empty": ("search", {"query": " "}),
        "less than or equal to 50": ("search", {"query": "leave", "k": 51}),
        "The question is empty": ("ask", {"question": ""}),
        "nothing was checked": ("check", {"text": "Leave is generous."}),
        "401": ("ask", {"question": CARRY}),
    }
    for said, result in zip(expected, calls(Folder(docs), *expected.values()), strict=True):
        assert result.is_error and said in result.content[0].text


def test_a_missing_folder_is_refused_before_serving(cli):
    ran = cli("mcp", "--docs", "nowhere")
    assert (ran.status, ran.out) == (2, "") and "nowhere" in ran.err


def test_a_table_and_a_questionnaire(endpoint, docs):
    asked = ("table", {"columns": ["Days: How many days?"]}), ("fill", {"questions": [CARRY]})
    tabled, filled, refused = calls(Folder(docs), *asked, ("table", {"columns": []}))
    assert tabled.structured_content["coverage"] == {"total": 7, "done": 7, "left": []}
    [answer] = filled.structured_content["claims"]
    assert (answer["row"], answer["citations"][0]["path"]) == ("1", "people/leave.md")
    assert refused.is_error and "no columns" in refused.content[0].text
