"""Finding a form's header row."""

import re
from itertools import islice

from .grid import Grid
from .labels import folded, is_id, is_request, is_verdict, role_of, word_count

ANSWER, DETAIL = "Answer", "Detail"
EVIDENCE = ("Support", "Quote", "Source")
TOP_ROWS = 60  # not counting blank ones
_ANSWERS = {"answer", "yes_no"}
_ESSENTIAL = {"question", "statement", *_ANSWERS}


def known_header(grid: Grid, flags: list[str | None]) -> int | None:
    """The row that names most parts of a form. The headers that the flags name count for most."""
    wanted = {folded(flag) for flag in flags if flag and grid.lettered(flag) is None}
    best, most, is_past_questions = None, (), False
    for row, cells in islice(grid.visible.items(), TOP_ROWS):
        texts = list(cells.values())
        roles = {role_of(text) for text in texts if not is_verdict(text)} - {""}
        named = len(wanted.intersection(map(folded, texts)))
        is_header = _is_header(texts, roles)
        # Below a question, only the first header counts, and only if it names the answers.
        if is_past_questions and not named:
            is_header &= best is None and len(texts) > 1 and bool(roles & _ANSWERS)
        score = named, len(texts) > 1, "question" in roles, len(roles), len(texts)
        if (named or is_header) and score > most:
            best, most = row, score
        is_past_questions |= not is_header and len(texts) > 1 and any(map(_is_question, texts))
    return best


def _is_header(texts: list[str], roles: set[str]) -> bool:
    if not roles & _ESSENTIAL or (is_id(texts[0]) and re.search(r"\d", texts[0])):
        return False
    if any(map(_is_question, texts)):
        return len(roles) > 2 or ("question" in roles and len(roles) > 1)
    # One known word proves little: "Incident response" is a section, and "Vendor risk questions" a title.
    return len(roles) > 1 or any(
        role_of(text) in _ESSENTIAL and word_count(text) <= (2 if role_of(text) == "question" else 1)
        for text in texts
    )


def _is_question(text: str) -> bool:
    return is_request(text) and word_count(text) > 3 and not role_of(text)


def unknown_header(grid: Grid, question_column: int) -> int | None:
    """In words that we do not know, it is the widest row of short labels above the first sentence."""
    best, widest = None, 1
    for row, cells in islice(grid.visible.items(), TOP_ROWS):
        text = cells.get(question_column, "")
        if len(cells) > 1 and (is_request(text) or word_count(text) > 3):
            break
        is_labels = all(word_count(each) <= 5 and not re.match(r"\S*\d", each) for each in cells.values())
        if text and is_labels and len(cells) > widest:
            best, widest = row, len(cells)
    return best


def labels_of(grid: Grid, row: int) -> dict[int, str]:
    """A label that is merged down from a row above counts too."""
    tops = {area.columns.start: area.rows.start for area in grid.merged if row in area.rows[1:]}
    labels = {at: text for at, top in tops.items() if (text := grid.text(top, at))} | grid.visible[row]
    return dict(sorted(labels.items()))


def added_before(labels: dict[int, str]) -> dict[str, int]:
    """The columns of an earlier filling. A form's own "Source" is not among them."""
    for start in labels:
        if tuple(labels.get(at) for at in range(start, start + 3)) == EVIDENCE:
            beside = {labels[at]: at for at in (start - 1, start + 3) if labels.get(at) == DETAIL}
            return {name: at for at, name in enumerate(EVIDENCE, start)} | beside
    return {}
