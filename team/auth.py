"""Aegra's auth hook: who a request is from, and what they may do.

Aegra itself limits every thread and run to the identity that made it.
"""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from langgraph_sdk import Auth

from .addresses import is_loopback
from .users import LOCAL, owner_of

USERS = "CHAPTERVERSE_USERS"  # `serve` puts the file's path here

auth = Auth()


@auth.authenticate
async def identify(headers: dict[str, str]) -> Auth.types.MinimalUserDict:
    if users := os.environ.get(USERS):
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and (name := owner_of(token.strip(), Path(users))):
            return {"identity": name}
        raise Auth.exceptions.HTTPException(401, "The token is missing or unknown.")
    # Listening on loopback is not enough: a web page can post to it, and a proxy can relay outside requests.
    relayed = headers.keys() & {"origin", "forwarded", "x-forwarded-for"}
    if relayed or not is_loopback(urlsplit(f"//{headers.get('host', '')}").hostname):
        raise Auth.exceptions.HTTPException(401, "This server has no users, and answers only its machine.")
    return {"identity": LOCAL}


@auth.on
async def authorize(ctx: Auth.types.AuthContext, value: dict[str, Any]) -> bool:
    """Users may use threads and read assistants. The graph needs no store, cron or other assistant."""
    if ctx.resource == "assistants":
        return ctx.action in ("read", "search")
    # A run's `config` reaches LangGraph's internals. Options travel in its `context`.
    config = value.get("config") or {}
    return ctx.resource == "threads" and not any(config.values())
