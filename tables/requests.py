"""Turning the graph's `columns` or `questionnaire` input into a table."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..corpus.names import exact_glob
from ..errors import InputError
from ..forms.columns import checked, parse_column, parse_columns
from ..forms.filling import losses
from ..forms.questionnaire import MAX_QUESTIONS, read_questionnaire
from ..models.replies import explain
from ..state import ANSWER, Column, Form, FormQuestion, FormSource, Table
from ..text.safe import exact, one_line

LONGEST_TITLE = 120


def columns_from(given: Any) -> list[Column]:
    """Text as `--columns` takes it, or a list of lines and objects."""
    if isinstance(given, str):
        return parse_columns(given)
    if not isinstance(given, list):
        raise InputError('The columns must be a list such as ["Term: How long does it run?"].')
    plain = [one.model_dump(exclude={"queries"}) if isinstance(one, Column) else one for one in given]
    return checked([parse_column(one if isinstance(one, str) else exact(one)) for one in plain])


def with_known(columns: list[Column], known: list[Column]) -> list[Column]:
    """A column that was asked before gets the type and the queries that it had, so that its cells serve."""
    same = {column.question: column for column in known}
    return [
        old.but(name=new.name)
        if (old := same.get(new.question))
        and (new.type, new.options) in ((None, []), (old.type, old.options))
        else new
        for new in columns
    ]


def merged(known: list[Column], columns: list[Column]) -> list[Column]:
    return list({column.name.casefold(): column for column in [*known, *columns]}.values())


def table_of(given: Any, known: list[Column]) -> Table:
    """From a questionnaire, or from columns, which are added to those that the thread has."""
    if isinstance(given, Form | dict):
        return _of_form(given)
    columns = with_known(columns_from(given), known) if given else []
    return Table(columns=checked(merged(known, columns)))


def read_form(source: FormSource, suffixes: Iterable[str] = ()) -> Form:
    """Its notices name what a copy with each of these suffixes would lose."""
    file = Path(source.file)
    read = read_questionnaire(file, source.sheet, source.question_column, source.answer_column)
    return Form(
        questions=[FormQuestion.model_validate(asdict(one)) for one in read.questions],
        found=read.found,
        notices=[*read.notices, *(loss for suffix in suffixes for loss in losses(read, suffix))],
        source=source.but(file=str(file.absolute())),
    )


def _of_form(given: Any) -> Table:
    try:
        form = Form.model_validate(given)
    except ValidationError as error:
        raise InputError(
            f"The questionnaire is neither a path nor its questions ({explain(error)})."
        ) from None
    if blank := [one.row for one in form.questions if not one.text.strip()]:
        raise InputError(f"Question {blank[0]} is empty.")
    if not 0 < len({one.row for one in form.questions}) == len(form.questions) <= MAX_QUESTIONS:
        raise InputError(f"A questionnaire needs 1 to {MAX_QUESTIONS:,} questions, each with its own row.")
    return Table(form=form, columns=[Column(name=ANSWER, question=ANSWER, type="text")])


def globs_within(source: FormSource, folder: Path) -> list[str]:
    """A questionnaire among the documents would be the best hit for each of its own questions."""
    files, root = [Path(name).resolve() for name in [source.file, *source.copies]], folder.resolve()
    return [exact_glob(file.relative_to(root).as_posix()) for file in files if file.is_relative_to(root)]


def title_of(table: Table) -> str:
    """It stands for the question, as in the list of threads."""
    if table.form:
        name = Path(table.form.source.file).name if table.form.source else "a questionnaire"
        return one_line(f"Fill {name}", LONGEST_TITLE)
    return one_line(f"Table: {', '.join(column.name for column in table.columns)}", LONGEST_TITLE)


def wording_of(table: Table) -> str:
    """Text in the language that the cells should be in."""
    asked = [one.text for one in table.form.questions] if table.form else [c.question for c in table.columns]
    return " ".join(asked[:20])
