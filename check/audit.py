"""Audit the citations of a file or a text: the rules first, then a model on what they leave."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import regex

from ..corpus.folder import Folder
from ..corpus.formats import reader_of
from ..corpus.own_output import is_saved_answer
from ..errors import InputError, Unreadable
from ..state import Evidence
from ..text.decoding import Decoded, guess_notice, read_file
from .findings import Audit, Finding, Reading
from .fixing import rewrite
from .saved import read_saved
from .written import read_written

if TYPE_CHECKING:  # the model's libraries take seconds to import
    from ..models.chat import Chat

Search = Callable[[str], list[Evidence]]
_LOOKS_SAVED = regex.compile(r'\s*\{\s*"')


def audit(
    source: Path | str,
    folder: Folder,
    chat: "Chat | None" = None,
    search: Search | None = None,
    fix: bool = False,
) -> Audit:
    """Check a file (a Path) or a text (a str): Markdown, plain text, or an answer saved as JSON.

    Without `chat`, no claim is better than `rules_only`. `search` finds the model fresh passages for
    inferred and not_found claims. `fix` first corrects the file's line numbers where that is certain.
    """
    file = source if isinstance(source, Path) else None
    if file and reader_of(file.name).extracts:
        raise InputError(f"Cannot check {file}: save the answer as .md or .json, and check that.")
    data, decoded = read_file(file) if file else (b"", Decoded(str(source).removeprefix("\ufeff"), "utf-8"))
    reading = _read(decoded.text, file, folder)
    fixed = []
    if fix and file and reading.edits:
        fixed = reading.fixes
        reading = _read(rewrite(file, data, decoded, reading.edits), file, folder)
    guesses = {str(file): decoded.guess}
    for path in sorted({each.path for claim in reading.claims for each in claim.citations}):
        with contextlib.suppress(Unreadable):
            guesses[path] = folder.document(path).guessed_encoding
    result = Audit(
        claims=reading.claims, fixed=fixed, fixable=len(reading.fixes), notice=guess_notice(guesses)
    )
    return _judged(result, chat, search) if chat else result


def _read(text: str, file: Path | None, folder: Folder) -> Reading:
    base = file.resolve().parent if file else None
    if not (_LOOKS_SAVED.match(text) or (file and file.suffix.lower() == ".json")):
        if text.lstrip().startswith("<") and is_saved_answer(text.encode(errors="replace")):
            raise InputError(f"Cannot check {file or 'the text'}: check the answer saved as .json instead.")
        return read_written(text, folder, file and file.resolve())
    try:
        return read_saved(text, folder, base)
    except InputError as error:
        raise InputError(f"Cannot check {file or 'the text'}: {error}.") from None


def _judged(result: Audit, chat: "Chat", search: Search | None) -> Audit:
    from ..review.verdicts import Case, review_all

    def case(number: int, claim: Finding) -> Case:
        evidence = claim.evidence
        hits = search(claim.text) if search and claim.support in ("inferred", "not_found") else []
        basis = [
            Case(str(n), other.text, other.support, [])
            for n, other in enumerate(result.claims)
            if other.id in claim.rests_on
        ]
        leads = [hit for hit in hits if hit not in evidence]
        place = " / ".join(filter(None, [claim.row, claim.column]))
        return Case(str(number), claim.text, claim.support, evidence, leads, place, basis)

    cases = [case(n, claim) for n, claim in enumerate(result.claims) if claim.judgeable and not claim.issues]
    reviewed = review_all(chat, cases)
    claims = [
        claim.but(review="passed").failing(reviewed.issues[str(n)]) if str(n) in reviewed.issues else claim
        for n, claim in enumerate(result.claims)
    ]
    return result.but(claims=claims, usage=reviewed.usage, failure=reviewed.failure)
