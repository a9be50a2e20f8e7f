"""Reaching a team server: its URL, the user's token, and each failure as one line."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
from langgraph_sdk.client import SyncLangGraphClient

from ..errors import InputError
from ..settings import Settings
from .addresses import is_loopback

TOKEN = "CHAPTERVERSE_TOKEN"
TIMEOUT = httpx.Timeout(60, connect=10)  # a server pings a quiet stream every few seconds


class Connection:
    """The URL comes only from a flag, so no `.env` can choose where the token goes."""

    def __init__(self, url: str, settings: Settings) -> None:
        self.url, self._token = _checked(url), settings.get(TOKEN)
        if self._token and not (self._token.isascii() and self._token.isprintable()):
            raise InputError(f"{TOKEN} holds characters that no token has; copy it again.")
        parts = urlsplit(self.url)
        is_local = is_loopback(parts.hostname)
        self.announcement = f"Running on {self.url}."
        if parts.scheme == "http" and not is_local:
            self.announcement += " It is not https: the token and the answers can be read on the way."
        headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
        # Not `get_sync_client`, which would send a LangSmith key too, and retry a dead server for seconds.
        self.client = SyncLangGraphClient(
            httpx.Client(base_url=self.url, headers=headers, timeout=TIMEOUT, trust_env=not is_local)
        )

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except httpx.HTTPStatusError as error:
            raise InputError(self._refusal(error)) from None
        except httpx.HTTPError as error:
            raise InputError(f"Cannot reach {self.url}: {str(error) or type(error).__name__}.") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise InputError(f"{self.url} does not answer as a Chapterverse server does.") from None

    def _refusal(self, error: httpx.HTTPStatusError) -> str:
        status = error.response.status_code
        if status == 401 and self._token:
            return f"{self.url} refused the token in {TOKEN}: {error}"
        if status == 401:
            return f"{self.url} needs a token: set {TOKEN}."
        return f"{self.url} answered {status}: {str(error)[:200]}"


def _checked(url: str) -> str:
    if "@" in url or "?" in url:
        raise InputError(f"The URL in --server may hold no secret: put the token in {TOKEN}.")
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.port != 0 and httpx.URL(url).host:
            return url.rstrip("/")
    except (ValueError, httpx.InvalidURL):
        pass
    raise InputError(f"--server is {url!r}; write it like http://127.0.0.1:2026.")
