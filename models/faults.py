"""What an error from a model's server means, and what to do about it."""

import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Literal

import openai
from langchain_core.exceptions import ContextOverflowError

OVERFLOW = re.compile(
    r"context[ _](length|size|window)|maximum context|max_model_len"
    r"|too many tokens|(prompt|input) is too long",
    re.IGNORECASE,
)
NO_TOOLS = re.compile(r"not support (tool|function)|tool choice requires|tools param requires", re.IGNORECASE)
NO_LIMIT = re.compile(r"max_(completion_)?tokens|in the completion")
UNKNOWN_MODEL = re.compile(r"model.{0,80}not (found|exist)|(unknown|invalid) model", re.IGNORECASE)
CHANGE_URL = "check --base-url or OPENAI_BASE_URL"


@dataclass(frozen=True)
class Fault:
    remedy: Literal["retry", "shrink", "drop_tools", "drop_limit", "new_key", "stop"]
    what: str  # completes "<the server> …"
    wait: float | None = None  # the seconds that the server asked for


TOO_LONG = Fault("shrink", "found the prompt too long")


def diagnose(error: Exception, had_tools: bool = False, had_limit: bool = False) -> Fault:
    status, said = getattr(error, "status_code", None), _said(error)
    if had_limit and status in (400, 422) and NO_LIMIT.search(said):
        return Fault("drop_limit", f"takes no such limit ({said})")
    if had_tools and (isinstance(error, NotImplementedError) or NO_TOOLS.search(said)):
        return Fault("drop_tools", "takes no tools")
    if isinstance(error, ContextOverflowError):
        return TOO_LONG
    if _never_connected(error):
        return Fault("stop", f"cannot be reached; start it, or {CHANGE_URL}")
    if isinstance(error, TimeoutError | openai.APITimeoutError):
        return Fault("retry", "did not answer in time; raise --timeout or CHAPTERVERSE_TIMEOUT")
    if isinstance(error, openai.APIConnectionError):
        return Fault("retry", "dropped the connection")
    if isinstance(status, int):
        return _diagnose_status(status, said, error)
    if OVERFLOW.search(said):  # gateways send errors with status 200
        return TOO_LONG
    return Fault("retry", f"sent no chat completion; {CHANGE_URL} ({said})")


def _diagnose_status(status: int, said: str, error: Exception) -> Fault:
    whole = f"{error} {getattr(error, 'body', '')}"  # with its code and type
    if status in (401, 403):  # not quoted: providers repeat part of the key
        return Fault("new_key", f"refused the key ({status}); check OPENAI_API_KEY")
    if status == 402 or "insufficient_quota" in whole:
        return Fault("stop", f"says that the account behind OPENAI_API_KEY is out of credit ({status})")
    if status == 429:
        return Fault("retry", f"is limiting requests (429: {said})", _retry_after(error))
    if status == 413 or OVERFLOW.search(whole):
        return TOO_LONG
    if status in (408, 409) or status >= 500:
        return Fault("retry", f"failed ({status}: {said})", _retry_after(error))
    if UNKNOWN_MODEL.search(whole):
        return Fault("stop", f"does not know the model; check --model or CHAPTERVERSE_MODEL ({said})")
    if status in (404, 405):
        return Fault("stop", f"has no such model or path ({status}); {CHANGE_URL}, and CHAPTERVERSE_MODEL")
    return Fault("stop", f"refused the request ({status}: {said})")


def _never_connected(error: BaseException | None) -> bool:
    while error is not None and type(error).__name__ not in ("ConnectError", "ConnectTimeout"):
        error = error.__cause__
    return error is not None


def _retry_after(error: Exception) -> float | None:
    value = getattr(getattr(error, "response", None), "headers", {}).get("retry-after", "")
    try:
        seconds = (
            float(value) if value[:1].isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
        )
    except ValueError:
        return None
    return max(0.0, seconds)


def _said(error: Exception) -> str:
    """The server's own words, on one line."""
    body = getattr(error, "body", None)
    said = body.get("message") or body if isinstance(body, dict) else body or error
    return " ".join(str(said).split())
