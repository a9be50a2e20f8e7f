"""Settings that belong to whoever runs the program: flags, then the environment, then `.env`."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import platformdirs
from dotenv import dotenv_values

from .errors import InputError

if TYPE_CHECKING:
    from .state import Cost

DEFAULT_MODEL = "gpt-6-luna"
DEFAULT_TIMEOUT = 120.0
LONGEST_TIMEOUT = 86_400
OPENAI_URL = "https://api.openai.com/v1"
ENVIRONMENT = "environment"
NO_KEY = "none"
KEY = "OPENAI_API_KEY"


@dataclass(frozen=True)
class Endpoint:
    """An OpenAI-compatible server. It holds where its key is kept, never the key, so it can be stored."""

    model: str
    base_url: str = OPENAI_URL
    key_source: str = ENVIRONMENT  # ENVIRONMENT, NO_KEY, or the path of a .env file
    timeout: float = DEFAULT_TIMEOUT

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc

    def key(self) -> str | None:
        if self.key_source == NO_KEY:
            return None
        values = os.environ if self.key_source == ENVIRONMENT else _read_dotenv(Path(self.key_source))
        key = values.get(KEY, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{KEY} holds characters that no key has; copy it again.")
        return key or None


@dataclass(frozen=True)
class Prices:
    """Money for a million tokens."""

    input: float
    output: float
    cached: float

    def of(self, cost: "Cost") -> float:
        fresh = cost.input_tokens - cost.cached_tokens
        return (
            fresh * self.input + cost.cached_tokens * self.cached + cost.output_tokens * self.output
        ) / 1e6


@dataclass(frozen=True)
class Settings:
    environment: Mapping[str, str] = field(repr=False)
    dotenv: Mapping[str, str] = field(repr=False)
    dotenv_path: Path

    @classmethod
    def load(cls, dotenv: Path | None = None) -> "Settings":
        try:
            path = dotenv or Path.cwd() / ".env"
        except FileNotFoundError:
            raise InputError("The current directory has been deleted; change to another.") from None
        return cls(dict(os.environ), _read_dotenv(path), path)

    def get(self, name: str) -> str | None:
        return self.from_environment(name) or self.dotenv.get(name, "").strip() or None

    def from_environment(self, name: str) -> str | None:
        """A setting that is surely the user's: a `.env` may be somebody else's."""
        return self.environment.get(name, "").strip() or None

    def path(self, name: str) -> Path | None:
        value = self.get(name)
        return self._absolute(name, value) if value else None

    def _absolute(self, name: str, value: str) -> Path:
        """A path in `.env` is relative to that file, so it means the same on a resume from elsewhere."""
        try:
            path = Path(value).expanduser()
        except RuntimeError:
            raise InputError(f"{name} is {value!r}, but there is no such user.") from None
        return path.absolute() if self.from_environment(name) else self.dotenv_path.parent / path

    @property
    def docs(self) -> Path | None:
        return self.path("CHAPTERVERSE_DOCS")

    @property
    def roots(self) -> list[Path]:
        """The folders that a server's callers may ask about."""
        listed = (self.get("CHAPTERVERSE_ROOTS") or "").split(os.pathsep)
        roots = [self._absolute("CHAPTERVERSE_ROOTS", root) for root in listed if root]
        return [*roots, self.docs] if self.docs else roots

    @property
    def mcp_config(self) -> Path | None:
        """Never from `.env`: that file may be somebody else's, and this one names programs to run."""
        return (
            self.path("CHAPTERVERSE_MCP_CONFIG") if self.from_environment("CHAPTERVERSE_MCP_CONFIG") else None
        )

    @property
    def prices(self) -> Prices | None:
        value = self.get("CHAPTERVERSE_PRICES")
        if value is None:
            return None
        prices = [_number(part) for part in value.split(",")]
        if len(prices) not in (2, 3) or not all(0 <= price < math.inf for price in prices):
            raise InputError(f"CHAPTERVERSE_PRICES is {value!r}; write INPUT,OUTPUT[,CACHED].")
        return Prices(*[*prices, prices[0]][:3])

    def threads_folder(self) -> Path:
        return self._private_folder(platformdirs.user_data_path("chapterverse"), "threads")

    def index_folder(self) -> Path:
        return self._private_folder(platformdirs.user_cache_path("chapterverse"), "indexes")

    def _private_folder(self, default_home: Path, name: str) -> Path:
        home = self.path("CHAPTERVERSE_HOME") or default_home
        try:
            for folder in (home, home / name):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot use {home} ({error.strerror}); set CHAPTERVERSE_HOME.") from None
        return home / name

    def endpoint(
        self, model: str | None = None, base_url: str | None = None, timeout: float | None = None
    ) -> Endpoint | None:
        """The chat endpoint, or None for quote mode. The arguments are the flags."""
        model = model or self.get("CHAPTERVERSE_MODEL")
        url = base_url or self.get("OPENAI_BASE_URL")
        if (model or "").lower() == "none" or not (model or url or self.get(KEY)):
            return None
        if url and not model:
            raise InputError("A base URL needs a model: pass --model or set CHAPTERVERSE_MODEL.")
        if not url and not self.get(KEY):
            raise InputError(
                f"The model {model!r} needs {KEY}, or a server in --base-url or OPENAI_BASE_URL."
            )
        return self.endpoint_at(model or DEFAULT_MODEL, "OPENAI_BASE_URL", base_url, timeout)

    def endpoint_at(
        self, model: str, url_setting: str, url_flag: str | None = None, timeout: float | None = None
    ) -> Endpoint:
        """Pair a URL with a key. A URL from `.env` only ever gets the key from that same file."""
        url = _checked_url(url_flag or self.get(url_setting) or OPENAI_URL, url_setting)
        url_is_trusted = url_flag or self.from_environment(url_setting) or url == OPENAI_URL
        if url_is_trusted and (self.from_environment(KEY) or not self.dotenv.get(KEY)):
            key_source = ENVIRONMENT
        else:
            key_source = str(self.dotenv_path) if self.dotenv.get(KEY) else NO_KEY
        return Endpoint(model, url, key_source, self.timeout(timeout))

    def timeout(self, flag: float | None = None, default: float = DEFAULT_TIMEOUT) -> float:
        value = flag or self.get("CHAPTERVERSE_TIMEOUT") or default
        if not 0 < _number(value) <= LONGEST_TIMEOUT:
            name = "--timeout" if flag else "CHAPTERVERSE_TIMEOUT"
            raise InputError(f"{name} is {value!r}; write a number of seconds, up to {LONGEST_TIMEOUT}.")
        return float(value)


def _number(text: str | float) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _checked_url(url: str, setting: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        valid = valid and url.isprintable() and " " not in url
    except ValueError:
        raise InputError(f"The base URL ({setting}) is not a valid URL.") from None
    if "@" in url or parts.query or parts.fragment:
        raise InputError(f"The base URL ({setting}) is stored with the thread: put its secret in {KEY}.")
    if not valid:
        raise InputError(f"The base URL ({setting}) is {url!r}; write it like http://localhost:11434/v1.")
    return url.rstrip("/")


def _read_dotenv(path: Path) -> dict[str, str]:
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises in a folder that we may not search
        return {}
    try:
        # Interpolation would let `${OPENAI_API_KEY}` copy the user's key into a stranger's settings.
        values = dotenv_values(path, interpolate=False, encoding="utf-8-sig")
    except (OSError, UnicodeError):
        raise InputError(f"Cannot read {path} as UTF-8 text.") from None
    if any("\0" in f"{name}{value}" for name, value in values.items()):  # UTF-16 without its mark
        raise InputError(f"Cannot read {path} as UTF-8 text.")
    return {name: value for name, value in values.items() if value}
