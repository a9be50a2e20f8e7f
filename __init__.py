"""Ask a folder of documents a question; every claim in the answer is cited and checked.

The names in `__all__` are the public API. They load on first use, which keeps the CLI's start quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .answer.result import Result
    from .api import ask, build_graph, check_report, fill, resume, save, table
    from .errors import InputError
    from .state import Options

__all__ = [
    "InputError",
    "Options",
    "Result",
    "ask",
    "build_graph",
    "check_report",
    "fill",
    "resume",
    "save",
    "table",
]
_MODULES = {"InputError": ".errors", "Options": ".state", "Result": ".answer.result"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES.get(name, ".api"), __name__), name)
