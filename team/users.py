"""The users file: one `name:digest` a line. It holds no token, so it can be copied to every server."""

import re
import secrets
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from ..errors import InputError, trying_to

NAME = re.compile(r"\w[\w.@+-]{0,99}")
DIGEST = re.compile(r"[0-9a-f]{64}")
LOCAL = "local"  # everyone, on a server without users
RESERVED = (LOCAL, "system")  # Aegra shares with everyone what "system" owns


def add_user(path: Path, name: str) -> str:
    """Returns the new token. A name may have several, so that one can replace another without a gap."""
    if problem := _problem_with(name):
        raise InputError(f"Cannot add the user: {problem}.")
    before = _read(path) if path.exists() else ""
    _parse(before, path)  # a mistyped path must not spoil some other file
    token = f"cv_{secrets.token_urlsafe(32)}"
    start = "\n" if before and not before.endswith("\n") else ""
    with trying_to(f"write {path}"), path.open("a", encoding="utf-8") as file:
        file.write(f"{start}{name}:{_digest(token)}\n")
    return token


def read_users(path: Path) -> dict[str, str]:
    """Names by the digests of their tokens."""
    return _parse(_read(path), path)


def owner_of(token: str, path: Path) -> str | None:
    """The file is read each time, so a deleted line takes effect at once."""
    return read_users(path).get(_digest(token))


def _digest(token: str) -> str:
    """Tokens are 256 random bits, so a quick hash with no salt is enough."""
    return sha256(token.encode(errors="replace")).hexdigest()


def _read(path: Path) -> str:
    with trying_to(f"read the users file {path}"):
        return path.read_text(encoding="utf-8-sig", errors="replace")


@lru_cache(maxsize=1)
def _parse(text: str, path: Path) -> dict[str, str]:
    users: dict[str, str] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if not (entry := line.partition("#")[0].strip()):
            continue
        name, _, digest = entry.partition(":")
        if not DIGEST.fullmatch(digest):
            raise InputError(f"{path}:{number}: this is not a user's name and the digest of a token.")
        if problem := _problem_with(name):
            raise InputError(f"{path}:{number}: {problem}.")
        if users.setdefault(digest, name) != name:
            raise InputError(f"{path}:{number}: {name} has the same token as {users[digest]}.")
    return users


def _problem_with(name: str) -> str | None:
    if name in RESERVED:
        return f"the name {name!r} is reserved"
    return None if NAME.fullmatch(name) else "a name is up to 100 letters, digits and . @ + - _"
