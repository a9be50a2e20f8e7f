"""What `serve` refuses before it starts, and who it lets in. None of this needs the extra."""

import asyncio
import importlib.util
import os
import socket
from types import SimpleNamespace

import pytest
from langgraph_sdk import Auth

from chapterverse import InputError
from chapterverse.team import server
from chapterverse.team.auth import authorize, identify
from chapterverse.team.users import add_user, owner_of

DIGEST = "0" * 64


@pytest.fixture(autouse=True)
def _without_services(monkeypatch):
    """`serve` writes to the environment. With no database named, it never gets as far as listening."""
    kept = {name: value for name, value in os.environ.items() if name not in server.SERVICES}
    monkeypatch.setattr(os, "environ", kept)


@pytest.fixture
def users(tmp_path):
    return tmp_path / "users"


def refusal(ran):
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1), ran
    return ran.err


def who(**headers):
    try:
        return asyncio.run(identify({name.replace("_", "-"): v for name, v in headers.items()}))["identity"]
    except Auth.exceptions.HTTPException as error:
        return error.status_code


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "example.test", "127.0.0.1.example.test"])
def test_listening_beyond_loopback_needs_users(cli, docs, host):
    assert "needs --users" in refusal(cli("serve", "--docs", docs, "--host", host))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "::1"])
def test_loopback_needs_none(cli, docs, host):
    assert "Set DATABASE_URL" in refusal(cli("serve", "--docs", docs, "--host", host))


def test_each_missing_thing_is_named(cli, docs, monkeypatch):
    assert "Name the documents" in refusal(cli("serve"))
    assert "no folder" in refusal(cli("serve", "--docs", docs / "gone"))
    monkeypatch.setenv("DATABASE_URL", "postgresql://127.0.0.1/unused")
    assert "Set REDIS_URL" in refusal(cli("serve", "--docs", docs))
    monkeypatch.setenv("REDIS_URL", "redis://127.0.0.1")
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert "chapterverse[team]" in refusal(cli("serve", "--docs", docs))


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="Cannot listen"):
        server._bound(*taken.getsockname())


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (None, "Cannot read"),
        ("# nobody yet\n", "has no users"),
        ("ann:hunter2", "users:1: this is not a user's name"),
        (f"\nsystem:{DIGEST}", "users:2: the name 'system' is reserved"),
        (f"ann:{DIGEST}\nbob:{DIGEST}", "bob has the same token as ann"),
    ],
)
def test_a_bad_users_file_is_refused(cli, docs, users, text, said):
    if text is not None:
        users.write_text(text)
    line = refusal(cli("serve", "--docs", docs, "--users", users))
    assert said in line and "hunter2" not in line


def test_a_new_users_token_is_printed_and_not_stored(cli, users):
    users.write_bytes(f"\ufeff# staff\r\nbob:{DIGEST}  # left no newline".encode())
    token = cli("serve", "--users", users, "--add-user", "ann@example.test").out.strip()
    assert owner_of(token, users) == "ann@example.test" and token not in users.read_text(encoding="utf-8")


def test_a_user_is_not_added_under_a_bad_name_or_to_another_file(cli, docs, users):
    assert "needs --users" in refusal(cli("serve", "--add-user", "ann"))
    for name in ("", "a b", "a:b", "a\nb", "system", "local"):
        assert "Cannot add" in refusal(cli("serve", "--users", users, "--add-user", name))
    page = docs / "people" / "leave.md"
    before = page.read_bytes()
    refusal(cli("serve", "--users", page, "--add-user", "ann"))
    assert page.read_bytes() == before and not users.exists()


def test_a_token_names_its_user_until_its_line_is_deleted(users, monkeypatch):
    monkeypatch.setenv("CHAPTERVERSE_USERS", str(users))
    ann, bob = add_user(users, "ann"), add_user(users, "bob")
    assert [who(authorization=f"Bearer {ann}"), who(authorization=f"bearer {bob}")] == ["ann", "bob"]
    first, second = users.read_text().splitlines()
    for wrong in ("", "Bearer ", ann, f"Basic {ann}", f"Bearer {ann[:-1]}", f"Bearer {first[4:]}"):
        assert who(authorization=wrong, host="127.0.0.1") == 401
    users.write_text(second)
    assert [who(authorization=f"Bearer {ann}"), who(authorization=f"Bearer {bob}")] == [401, "bob"]
    users.unlink()
    with pytest.raises(InputError):  # which Aegra answers with 401
        who(authorization=f"Bearer {bob}", host="127.0.0.1")


def test_without_users_web_pages_and_proxies_are_refused():
    assert {who(host=host) for host in ("127.0.0.1:2026", "localhost", "[::1]:2026")} == {"local"}
    assert who(host="example.test:2026") == who() == 401
    assert who(host="localhost", origin="null") == who(host="localhost", x_forwarded_for="192.0.2.1") == 401


@pytest.mark.parametrize(
    ("resource", "action", "value", "allowed"),
    [
        ("threads", "create_run", {"config": {"configurable": {}}, "context": {"plan": False}}, True),
        ("threads", "create_run", {"config": {"configurable": {"checkpoint_map": {}}}}, False),
        ("assistants", "read", {}, True),
        ("assistants", "update", {}, False),
        ("crons", "create", {}, False),
        ("store", "search", {}, False),
    ],
)
def test_only_threads_can_be_changed(resource, action, value, allowed):
    assert asyncio.run(authorize(SimpleNamespace(resource=resource, action=action), value)) is allowed
