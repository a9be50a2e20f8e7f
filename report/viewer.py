"""The frame that every HTML report shares: its templates, style and script, and the policy that seals it."""

import base64
import hashlib
from importlib.resources import files
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..text.safe import exact, plain
from . import wording
from .evidence import Sources, Verdict
from .labels import Labels

_PACKAGE = "chapterverse.report"


def templates_in(package: str) -> Environment:
    return Environment(
        loader=ChoiceLoader([PackageLoader(package, "."), PackageLoader(_PACKAGE, ".")]),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def viewer(
    package: str, words: Labels, sources: Sources, assets: list[str], live: bool = False, style: str = ""
) -> Environment:
    """For templates that extend `page.html.jinja`. `assets` are the page's own styles and scripts."""
    texts = {
        name: files("chapterverse").joinpath(name).read_text(encoding="utf-8")
        for name in ["report/page.css", "report/pane.css", "report/pane.js", *assets]
    }
    style = "".join(text for name, text in texts.items() if name.endswith(".css")) + style
    script = "".join(text for name, text in texts.items() if name.endswith(".js"))
    images = "data: 'self'" if live else "data:"
    environment = templates_in(package)
    environment.globals.update(
        words=words,
        wording=wording,
        exact=exact,
        source_of=sources.of,
        Verdict=Verdict,
        live=live,
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; img-src {images}; style-src {_hash(style)}; script-src {_hash(script)}",
    )
    return environment


def _shown(value: Any) -> Any:
    """Every value in the templates passes through here, and is then escaped."""
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return plain(value) if is_text and not (value.isascii() and value.isprintable()) else value


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
