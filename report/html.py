"""A result as one HTML file that needs no network: the answer beside its evidence."""

import base64
import difflib
import hashlib
from importlib.resources import files
from pathlib import Path
from typing import Any

import regex
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..answer.result import CitedClaim, Result
from ..state import Passage
from ..text.safe import exact, plain
from . import wording
from .citing import place
from .excerpt import Excerpts
from .grid.page import page_of, widths_rule
from .grid.view import View
from .labels import labels
from .layout import arrange, claims_in

_PACKAGE = "chapterverse.report"
_WORD = regex.compile(r"\p{Han}|[^\W\p{Han}]+|.", regex.DOTALL)


def render_html(result: Result) -> str:
    if result.table:
        return _table(View(result))
    words = labels(result.language)
    blocks = arrange(result)
    ordered = list(claims_in(blocks))
    numbers = {id(claim): number for number, claim in enumerate(ordered, 1)}
    environment = templates_in(_PACKAGE)
    environment.globals.update(
        result=result,
        words=words,
        wording=wording,
        exact=exact,
        difference=_difference,
        excerpt=Excerpts(result.docs).of,
        number=lambda claim: numbers[id(claim)],
        by_id={claim.id: claim for claim in ordered if claim.id},
        place=lambda passage: place(passage, words, passage.path),
        figure=_figure,
        top_heading=min((block.number for block in blocks if block.kind == "heading"), default=1),
    )
    return environment.get_template("report.html.jinja").render(
        blocks=blocks, claims=ordered, **_frame(result, _asset("report.css"), _asset("report.js"))
    )


def _table(view: View) -> str:
    style = _asset("report.css") + _asset("grid/grid.css") + widths_rule(view)
    frame = _frame(view.result, style, _asset("grid/grid.js"))
    template = templates_in(_PACKAGE).get_template("grid/grid.html.jinja")
    return template.render(result=view.result, words=view.words, wording=wording, **frame, **page_of(view))


def _asset(name: str) -> str:
    return files(_PACKAGE).joinpath(name).read_text(encoding="utf-8")


def _frame(result: Result, style: str, script: str) -> dict[str, str]:
    return {
        "folder": Path(result.docs).name if result.docs else "",  # its full path is no business of a reader's
        "style": Markup(style),
        "script": Markup(script),
        "policy": f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)}",
    }


def templates_in(package: str) -> Environment:
    return Environment(
        loader=PackageLoader(package, "."),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _shown(value: Any) -> Any:
    """Every value in the templates passes through here, and is then escaped."""
    return plain(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _figure(claim: CitedClaim, merged: Passage) -> int:
    """Which of the claim's citations a place in its text starts with."""
    return [(each.path, each.start) for each in claim.citations].index((merged.path, merged.start))


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _difference(before: str, after: str) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
    """Both texts in pieces, each with whether the revision changed it."""
    old, new = _WORD.findall(plain(before)), _WORD.findall(plain(after))
    steps = difflib.SequenceMatcher(str.isspace, old, new, autojunk=False).get_opcodes()
    return (
        [("".join(old[start:end]), step != "equal") for step, start, end, _, _ in steps if start < end],
        [("".join(new[start:end]), step != "equal") for step, _, _, start, end in steps if start < end],
    )
