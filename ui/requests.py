"""What the page may send."""

from typing import Any

from ..state import Record
from ..threads.marking import Mark


class Place(Record):
    folder: str
    again: bool = False
    by_meaning: bool = False


class Upload(Record):
    """An uploaded file, and for a questionnaire where its questions are."""

    upload: str
    sheet: str | None = None
    question_column: str | None = None
    answer_column: str | None = None


class Start(Record):
    """One of a question, columns and a questionnaire; in a folder, or after a thread."""

    folder: str = ""
    follows: str | None = None
    question: str = ""
    columns: list[dict[str, Any]] | None = None
    form: Upload | None = None


class Check(Record):
    folder: str
    upload: str
    uncited: bool = False


class Resume(Record):
    decision: Any = None
    pending: str | None = None  # the plan or action that the person was looking at


class Marks(Record):
    marks: list[Mark]  # in the order in which they were made
