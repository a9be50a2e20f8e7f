"""A result as one HTML file that needs no network: the answer or the grid, beside its evidence."""

import difflib
from pathlib import Path

import regex

from ..answer.result import CitedClaim, Result
from ..state import Passage
from ..text.safe import plain
from .evidence import PictureUrl, Sources, verdicts
from .grid.page import page_of, widths_rule
from .grid.view import View
from .labels import labels
from .layout import arrange, claims_in
from .reading import from_markdown
from .viewer import viewer

_PACKAGE = "chapterverse.report"
_WORD = regex.compile(r"\p{Han}|[^\W\p{Han}]+|.", regex.DOTALL)


def render_html(
    result: Result, live: bool = False, picture_url: PictureUrl | None = None, since: Result | None = None
) -> str:
    """The report. With `live` it is the same page, for an iframe of the local page's own origin.

    The policy is in a meta tag, and allows framing. A header must not forbid its inline style and script.

    A live grid's buttons only post `{chapterverse: "accept" | "correct" | "again" | "undo", id, row, column,
    value, note}` to the parent. `row` and `column` are the claim's. `value` is text: yes or no, 1250.5, USD
    1250, 2025-03-31, an option, "a; b", or nothing if the document is silent. `note` is a correction's note,
    or the hint for asking again. A live page posts `{chapterverse: "chosen", hash}` when its address
    changes. Reloaded with that hash, it keeps its chosen cell, order, filters and scroll position.

    A marked cell looks unsaved until the parent posts `{chapterverse: "settled", ids, page}`. `page` is this
    page rendered `since` the result that the frame shows, which leaves out the rows that have not changed.
    The frame takes the rest in where it stands. With no `page`, those cells go back to what they were.

    With `picture_url(citation) -> str`, a PDF's pages are left out, and each is loaded from that address of
    the same origin when it is shown. `citation` is one of a claim's own. Answer with
    `pictures.page_picture(folder: Folder, citation) -> bytes | None` as `pictures.PICTURE_TYPE`, and with
    404 for None: the page then shows the text.
    """
    words = labels(result.language)
    sources = Sources(result.docs, words, picture_url, context=not result.table)
    folder = Path(result.docs).name if result.docs else ""  # Its full path is no business of a reader's.
    facts = [folder and f"{folder}/", result.date, result.model, result.thread[:8]]
    shared = {"result": result, "facts": facts, "language": result.language, "from_markdown": from_markdown}
    if result.table:
        view = View(result)
        assets = ["report/grid/grid.css", "report/grid/grid.js", *["report/grid/live.js"] * live]
        environment = viewer(_PACKAGE, words, sources, assets, live, "" if since else widths_rule(view))
        page = page_of(view, environment, since)
        return environment.get_template("grid/grid.html.jinja").render(shared | page)
    blocks = arrange(result)
    ordered = list(claims_in(blocks))
    numbers = {id(claim): number for number, claim in enumerate(ordered, 1)}
    environment = viewer(_PACKAGE, words, sources, ["report/report.css", "report/report.js"], live)
    environment.globals.update(
        verdicts=lambda claim: verdicts(claim, words),
        difference=_difference,
        number=lambda claim: numbers[id(claim)],
        by_id={claim.id: claim for claim in ordered if claim.id},
        figure=_figure,
        top_heading=min((block.number for block in blocks if block.kind == "heading"), default=1),
    )
    return environment.get_template("report.html.jinja").render(shared, blocks=blocks, claims=ordered)


def _figure(claim: CitedClaim, merged: Passage) -> int:
    """Which of the claim's citations a place in its text starts with."""
    return [(each.path, each.start) for each in claim.citations].index((merged.path, merged.start))


def _difference(before: str, after: str) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
    """Both texts in pieces, each with whether the revision changed it."""
    old, new = _WORD.findall(plain(before)), _WORD.findall(plain(after))
    steps = difflib.SequenceMatcher(str.isspace, old, new, autojunk=False).get_opcodes()
    return (
        [("".join(old[start:end]), step != "equal") for step, start, end, _, _ in steps if start < end],
        [("".join(new[start:end]), step != "equal") for step, _, _, start, end in steps if start < end],
    )
