"""A questionnaire's answers, written into a copy of its file."""

from contextlib import suppress
from pathlib import Path

from ..answer.claims import UNREAD
from ..answer.result import CitedClaim, Result
from ..errors import InputError
from ..forms.filling import Filled, filled_copy
from ..forms.questionnaire import read_questionnaire
from ..report.citing import places
from ..report.labels import Labels, labels
from ..report.wording import reasons
from ..state import FormSource
from ..text.safe import one_line


def refuse_to_overwrite(source: FormSource, path: Path) -> None:
    with suppress(OSError):  # One of them is not there.
        if path.samefile(source.file):
            raise InputError(
                f"Will not overwrite {path}: it is the questionnaire. Give the copy another name."
            )


def copy_of(result: Result, suffix: str) -> bytes:
    """The file is read again, so that what was typed into it meanwhile stays."""
    assert result.table and result.table.source, "only a questionnaire has a source"
    source = result.table.source
    if not Path(source.file).is_file():
        raise InputError(
            f"{source.file} is gone; put it back to save a filled copy, or save as .html or .md."
        )
    now = read_questionnaire(Path(source.file), source.sheet, source.question_column, source.answer_column)
    asked, words = {row.name: row.question for row in result.table.rows}, labels(result.language)
    if changed := [one.row for one in now.questions if not one.answer and asked.get(one.row) != one.text]:
        raise InputError(
            f"{source.file} has changed at question {changed[0]} since it was read; fill it again."
        )
    return filled_copy(now, {claim.row: _filled(claim, words) for claim in result.claims}, suffix)


def _filled(claim: CitedClaim, words: Labels) -> Filled:
    """Only an answer that stood up goes into the answer's cell. A person writes the others."""
    if claim.person == "corrected":
        answer = "" if claim.value is None else str(claim.value)
        return Filled(
            answer, claim.text * (claim.text != words.by_a_person), words.by_a_person, "", "", False
        )
    unread = next((issue.reason for issue in claim.issues if issue.kind == UNREAD), None)
    is_left = claim.review == "failed" or claim.support in ("not_found", "conflicting")
    support = words.support[claim.support or "stated"]
    if claim.person:
        support, is_left = f"{support}{words.comma}{words.accepted_by_a_person}", claim.value is None
    elif unread:
        support = f"{words.not_answered}{words.colon}{unread}"
    elif claim.review == "failed":
        support = f"{words.review['failed']}{words.colon}{' '.join(reasons(claim, words))}"
    elif claim.review == "rules_only" and claim.support != "quoted":
        support += f"{words.comma}{words.review['rules_only']}"
    notes = [words.for_a_person + words.colon + support if is_left and not claim.person else support]
    if is_left and claim.citations:
        notes.append(words.drafted + words.colon + claim.text)
    if claim.missing:
        notes.append(words.left_open + words.colon + claim.missing)
    answer = "" if is_left else str(claim.value)
    return Filled(
        answer=answer,
        detail=claim.text if answer not in ("", claim.text) else "",
        support="\n".join(notes),
        quote="\n".join(one_line(" ".join(one.highlights) or one.quote) for one in claim.citations),
        source="\n".join(
            words.comma.join(one.text for one in file) for file in places(claim.citations, words)
        ),
        doubt=not claim.person and (is_left or claim.support != "stated" or bool(claim.missing)),
    )
