"""What an error from a model's server means, and what to do about it."""

import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Literal

import openai
from langchain_core.exceptions import ContextOverflowError

OVERFLOW = re.compile(
    r"context[ _](length|size|window)|maximum context|max_model_len"
    r"|ContextWindowExceeded|too many tokens|(prompt|input) is too long"
    r"|input token count.{0,40}exceeds|input tokens exceed",
    re.IGNORECASE,
)
NO_TOOLS = re.compile(
    r"not support (tool|function)|that support tool use|tool choice requires|tools param requires",
    re.IGNORECASE,
)
NO_LIMIT = re.compile(r"max_(completion_|output_)?tokens|in the completion")
OTHER_API = re.compile(r"v1/responses|responses (api|endpoint)|encrypted content is not supp", re.IGNORECASE)
UNKNOWN_MODEL = re.compile(
    r"(model|deployment).{0,80}(not.?(found|exist)|deprecated|decommissioned|retired|no longer)"
    r"|(unknown|invalid).model|not a valid model|no endpoints found|supported (api )?model names",
    re.IGNORECASE,
)
NO_ACCESS = re.compile(r"access to|permission|scope", re.IGNORECASE)
BAD_KEY = re.compile(
    r"(invalid|incorrect|valid) api.key|api.key.{0,20}(not valid|invalid|expired)", re.IGNORECASE
)
WAIT = re.compile(
    r"(?:retryDelay\W+|(?:try again|retry) (?:in|after) )((?:[\d.]+ ?(?:ms|[hms]))+)", re.IGNORECASE
)
SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
CHANGE_URL = "check --base-url or OPENAI_BASE_URL"
CHANGE_MODEL = "check --model or CHAPTERVERSE_MODEL"


@dataclass(frozen=True)
class Fault:
    remedy: Literal["retry", "pause", "shrink", "other_api", "drop_tools", "drop_limit", "new_key", "stop"]
    what: str  # completes "<the server> …"
    wait: float | None = None  # the seconds that the server asked for


class NoCompletion(Exception):
    """A reply with status 200 that holds no message. Gateways put the real status in its body."""

    def __init__(self, body: object) -> None:
        super().__init__(body)
        code = body.get("code") if isinstance(body, dict) else None
        self.body, self.status_code = body, code if code in range(400, 600) else None


def diagnose(
    error: Exception, had_tools: bool = False, had_limit: bool = False, has_other_api: bool = False
) -> Fault:
    status, said = getattr(error, "status_code", None), reason(error)
    if has_other_api and status in (400, 404, 422) and OTHER_API.search(said):
        return Fault("other_api", f"serves this model through another API ({said})")
    if had_limit and status in (400, 422) and NO_LIMIT.search(said):
        return Fault("drop_limit", f"takes no such limit ({said})")
    if had_tools and (isinstance(error, NotImplementedError) or NO_TOOLS.search(said)):
        return Fault("drop_tools", "takes no tools")
    if _never_connected(error):
        return Fault("stop", f"cannot be reached; start it, or {CHANGE_URL}")
    if isinstance(error, TimeoutError | openai.APITimeoutError):
        return Fault("retry", "did not answer in time; raise --timeout or CHAPTERVERSE_TIMEOUT")
    if isinstance(error, openai.APIConnectionError):
        return Fault("retry", "dropped the connection")
    whole = f"{error} {getattr(error, 'body', '')}"  # with its code and type
    if isinstance(error, ContextOverflowError) or _is_too_long(status, whole):
        return Fault("shrink", f"found the prompt too long ({said})")
    if isinstance(status, int):
        return _diagnose_status(status, f"({status}: {said})", whole, _wait(error, whole))
    return Fault("retry", f"sent no chat completion; {CHANGE_URL} ({said})")


def _is_too_long(status: object, whole: str) -> bool:
    if status == 429:  # No wait helps a request that is larger than a minute's allowance.
        return "Request too large" in whole
    return status == 413 or (status not in (401, 402, 403) and bool(OVERFLOW.search(whole)))


def _diagnose_status(status: int, said: str, whole: str, wait: float | None) -> Fault:
    if status == 402 or "insufficient_quota" in whole:
        return Fault("stop", f"says that the account behind OPENAI_API_KEY is out of credit {said}")
    if status == 429:
        return Fault("pause", f"is limiting requests {said}", wait)
    if status in (408, 409) or status >= 500 or "tool_use_failed" in whole:
        return Fault("retry", f"failed {said}", wait)
    if BAD_KEY.search(whole) or (status == 401 and not NO_ACCESS.search(said)):
        return Fault("new_key", f"refused the key; check OPENAI_API_KEY {said}")
    if status in (401, 403):
        return Fault("new_key", f"denies access; check what the account may use, and --model {said}")
    if UNKNOWN_MODEL.search(whole) or (status in (404, 410) and "model" in said.lower()):
        return Fault("stop", f"does not offer the model; {CHANGE_MODEL} {said}")
    if status in (404, 405):
        return Fault("stop", f"has no such model or path; {CHANGE_URL}, and CHAPTERVERSE_MODEL {said}")
    return Fault("stop", f"refused the request {said}")


def _never_connected(error: BaseException | None) -> bool:
    while error is not None and type(error).__name__ not in ("ConnectError", "ConnectTimeout"):
        error = error.__cause__
    return error is not None


def _wait(error: Exception, whole: str) -> float | None:
    """The seconds that the server asks for, in a header or else in the body."""
    headers = getattr(getattr(error, "response", None), "headers", {})
    with suppress(ValueError):
        return int(headers.get("retry-after-ms", "")) / 1000
    with suppress(ValueError):
        value = headers.get("retry-after", "")
        return float(value) if value[:1].isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
    asked = WAIT.search(whole)
    parts = re.findall(r"(\d+\.?\d*) ?(ms|[hms])", asked[1].lower() if asked else "")
    return sum(float(number) * SECONDS[unit] for number, unit in parts) or None


def reason(error: Exception) -> str:
    """The server's own words, on one line."""
    return " ".join((_unwrapped(getattr(error, "body", None)) or str(error)).split())


def _unwrapped(body: Any) -> str:
    """Errors come in lists, in one another, and as JSON inside a gateway's text."""
    match body:
        case {"metadata": {"raw": inner}} if inner:
            return _unwrapped(inner)
        case dict():
            inner = (body.get(name) for name in ("message", "error", "errors", "detail"))
            return next(filter(None, map(_unwrapped, inner)), json.dumps(body, ensure_ascii=False))
        case list():
            return "; ".join(map(_unwrapped, body))
        case str() if body.lstrip().startswith(("{", "[")):
            with suppress(ValueError, RecursionError):
                return _unwrapped(json.loads(body))
    return str(body or "")
