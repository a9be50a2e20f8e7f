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
UNKNOWN_MODEL = re.compile(r"model.{0,80}not (found|exist)|(unknown|invalid) model", re.IGNORECASE)
CHANGE_URL = "check --base-url or OPENAI_BASE_URL"


@dataclass(frozen=True)
class Fault:
    remedy: Literal["retry", "shrink", "drop_tools", "stop"]
    what: str  # completes "<the server> …"
    wait: float | None = None  # the seconds that the server asked for


def diagnose(error: Exception) -> Fault:
    if isinstance(error, ContextOverflowError):
        return Fault("shrink", "found the prompt too long")
    if isinstance(error, TimeoutError | openai.APITimeoutError):
        return Fault("retry", "did not answer in time; raise --timeout or CHAPTERVERSE_TIMEOUT")
    if isinstance(error, openai.APIConnectionError):
        if _never_connected(error):
            return Fault("stop", f"cannot be reached; start it, or {CHANGE_URL}")
        return Fault("retry", "dropped the connection")
    status = getattr(error, "status_code", None)
    if isinstance(status, int):
        return _diagnose_status(status, error)
    return Fault("retry", f"sent no chat completion ({_one_line(error)}); {CHANGE_URL}")


def _diagnose_status(status: int, error: Exception) -> Fault:
    body = getattr(error, "body", None)
    said = _one_line(body.get("message") or body if isinstance(body, dict) else body or error)
    if status in (401, 403):  # not quoted: providers repeat part of the key
        return Fault("stop", f"refused the key ({status}); check OPENAI_API_KEY")
    if status == 402 or "insufficient_quota" in str(error):
        return Fault("stop", f"says that the account behind OPENAI_API_KEY is out of credit ({status})")
    if status == 429:
        return Fault("retry", f"is limiting requests (429: {said})", _retry_after(error))
    if status == 413 or OVERFLOW.search(str(error)):
        return Fault("shrink", "found the prompt too long")
    if NO_TOOLS.search(str(error)):
        return Fault("drop_tools", f"takes no tools ({said})")
    if status in (408, 409) or status >= 500:
        return Fault("retry", f"failed ({status}: {said})", _retry_after(error))
    if UNKNOWN_MODEL.search(str(error)):
        return Fault("stop", f"does not know the model ({said}); check --model or CHAPTERVERSE_MODEL")
    if status in (404, 405):
        return Fault("stop", f"has no such model or path ({status}); {CHANGE_URL}, and CHAPTERVERSE_MODEL")
    return Fault("stop", f"refused the request ({status}: {said})")


def _never_connected(error: BaseException | None) -> bool:
    while error is not None and type(error).__name__ != "ConnectError":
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


def _one_line(said: object) -> str:
    return " ".join(str(said).split())
