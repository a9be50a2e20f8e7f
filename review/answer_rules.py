"""Rules for our own answers, beyond those that hold for anyone's citations."""

from collections.abc import Sequence

from ..state import Absence, Claim, Evidence, Issue, Layout, Support
from ..text.language import code_of, detect, name_of

FEW_WORDS = 5
MISSING_CELL = Issue(kind="missing_cell", reason="The table asks for this cell, and no claim fills it.")


def check_support(support: Support, evidence: Sequence[Evidence]) -> list[Issue]:
    sources = [item for item in evidence if not isinstance(item, Absence)]
    if (support in ("stated", "conflicting") and not sources) or (support == "inferred" and not evidence):
        return [Issue(kind="no_evidence", reason=f"It is given as {support}, but cites no source.")]
    return []


def check_language(text: str, language: str | None) -> list[Issue]:
    wanted, written = code_of(language or ""), detect(text)
    # A few words in Latin letters can pass for several languages: "One hat costs $400."
    sure = not text.isascii() or len(text.split()) > FEW_WORDS or written == "en"
    if wanted and written and wanted != written and sure:
        return [
            Issue(kind="wrong_language", reason=f"It is in {name_of(written)}, not in {name_of(wanted)}.")
        ]
    return []


def missing_cells(claims: Sequence[Claim], layout: Layout) -> list[tuple[str, str]]:
    filled = dict.fromkeys((claim.row, claim.column) for claim in claims if claim.row and claim.column)
    rows = layout.rows or list(dict.fromkeys(row for row, _ in filled))
    columns = layout.columns or list(dict.fromkeys(column for _, column in filled))
    return [(row, column) for row in rows for column in columns if (row, column) not in filled]


def headline_support(claims: Sequence[Claim]) -> Support:
    """A headline is no stronger than the claims that it rests on."""
    supports = {claim.support for claim in claims}
    if "conflicting" in supports:
        return "conflicting"
    if supports == {"stated"}:
        return "stated"
    return "not_found" if supports <= {"not_found"} else "inferred"
