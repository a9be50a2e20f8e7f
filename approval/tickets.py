"""Making an approved action run at most once.

Approval issues a ticket, which is checkpointed, and starting the action uses it up. A ticket that is in the
checkpoint but not in this process belongs to an attempt that died, so the action's outcome is unknown.
"""

import uuid

_unused: set[str] = set()


def issue() -> str:
    ticket = uuid.uuid4().hex
    _unused.add(ticket)
    return ticket


def redeem(ticket: str) -> bool:
    try:
        _unused.remove(ticket)
    except KeyError:
        return False
    return True
