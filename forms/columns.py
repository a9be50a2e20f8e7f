"""A table's columns, from a flag, a file or an edited plan."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..errors import InputError, Unreadable
from ..state import Column, ColumnType
from ..text.decoding import read_file
from ..text.safe import one_line, visible_json
from .delimited import split_rows

MAX_COLUMNS = 50
MAX_BYTES = 1_000_000
_SPELLINGS: dict[ColumnType, str] = {
    "text": "text string str freetext",
    "yes_no": "yesno yesorno yn boolean bool truefalse",
    "number": "number numeric integer int float decimal",
    "money": "money currency amount",
    "date": "date",
    "choice": "choice enum select dropdown oneof",
    "list": "list array",
}
_TYPES: dict[str, ColumnType] = {word: kind for kind, words in _SPELLINGS.items() for word in words.split()}
_FIELDS = {
    **dict.fromkeys(["name", "column", "columnname", "title", "label"], "name"),
    **dict.fromkeys(["question", "questions", "prompt"], "question"),
    **dict.fromkeys(["type", "kind", "format", "datatype", "answertype"], "type"),
    **dict.fromkeys(["options", "choices"], "options"),
}
_TYPED = re.compile(r"([^:]+?) ?\(([^():]+)(?::(.*?))?\) ?[:：](.*)")
_NAMED = re.compile(r"([^:：?？]{1,80})[:：](?!//|(?<=\d:)\d)(.*)")
_OPENS_A_QUESTION = re.compile(r"(wh(at|ich|o|en|ere|y)|how|is|are|do|does|did|can|has|have|must) \S+ ", re.I)
_FENCE = re.compile(r"^```\w*\s*?$", re.MULTILINE)  # around what a chat assistant wrote
_BULLET = re.compile(r"^([-*•]|\d{1,2}[.)]) ")


def read_columns(file: Path) -> list[Column]:
    if file.is_file() and file.stat().st_size > MAX_BYTES:
        raise Unreadable(f"it is over the limit of {MAX_BYTES // 10**6} MB for a list of columns", str(file))
    text = read_file(file)[1].text
    return _at(
        str(file), _from_json if file.suffix.lower() == ".json" else parse_columns, _FENCE.sub("", text)
    )


def parse_columns(text: str) -> list[Column]:
    """JSON, a CSV with a header, or a column a line."""
    text = _FENCE.sub("", text.removeprefix("\ufeff"))
    if re.match(r'\s*(\[\s*([{"\]]|$)|\{\s*(\n|"columns"))', text):
        return _from_json(text)
    if (columns := _from_csv(text)) is None:
        lines = enumerate((_BULLET.sub("", one_line(line)) for line in text.splitlines()), 1)
        columns = [_at(f"Line {at}", parse_column, line) for at, line in lines if line and line[0] != "#"]
    return checked(columns)


def parse_column(text: str) -> Column:
    """One of `NAME: QUESTION`, `NAME (money): QUESTION`, `NAME (choice: a | b): QUESTION` and `QUESTION`."""
    text = one_line(text)
    if text.startswith("{"):
        return _from_entry(_loaded(text))
    typed = _TYPED.fullmatch(text)
    # Other words in brackets belong to the name, as in "Term (months)", unless they are a misspelt type.
    if typed and (typed[3] is not None or get_close_matches(_key(typed[2]), _TYPES, cutoff=0.8)):
        return _column(typed[1], typed[4], typed[2], typed[3])
    if (named := _NAMED.fullmatch(text)) and not (
        _OPENS_A_QUESTION.match(named[1]) and named[2][:2].islower()
    ):
        return _column(named[1], named[2])
    return _column("", text)


def columns_text(columns: list[Column]) -> str:
    """A line each. What the short form cannot hold, such as a colon in a name, is written as JSON."""

    def reads_back(lines: list[str], wanted: list[Column]) -> bool:
        with suppress(InputError):
            return parse_columns("\n".join(lines)) == wanted
        return False

    columns = [each.but(queries=[]) for each in columns]  # These are the planner's, not for a person.
    long = [visible_json(each.model_dump_json(exclude_defaults=True)) for each in columns]
    lines = [
        short if reads_back([short := _line(each)], [each]) else long[at] for at, each in enumerate(columns)
    ]
    return "\n".join(lines if reads_back(lines, columns) else long)


def checked(columns: list[Column]) -> list[Column]:
    if not columns:
        raise InputError('There are no columns. Give one as "NAME: QUESTION".')
    if len(columns) > MAX_COLUMNS:
        raise InputError(f"There are {len(columns):,} columns, over the limit of {MAX_COLUMNS}.")
    columns = [
        _column(each.name, each.question, each.type, each.options).but(queries=each.queries)
        for each in columns
    ]
    names = [each.name.casefold() for each in columns]
    for each in columns:
        if names.count(each.name.casefold()) > 1:
            raise InputError(f'Two columns are named "{each.name}". Give each its own name.')
    return columns


def _line(column: Column) -> str:
    kind = ": ".join(filter(None, [column.type, " | ".join(column.options)]))
    if not kind and column.name == _name_for(column.question):
        return column.question
    return f"{column.name} ({kind}): {column.question}" if kind else f"{column.name}: {column.question}"


def _name_for(question: str) -> str:
    return question.rstrip("?？. ") or question


def _column(name: Any, question: Any, spelling: Any = None, options: Any = None) -> Column:
    name, question, spelling = map(_text, (name, question, spelling))
    if not question:
        raise InputError(f'The column "{name}" has no question.' if name else "A column has no question.")
    name = name or _name_for(question)
    if spelling and _key(spelling) not in _TYPES:
        known = ", ".join(_SPELLINGS)
        raise InputError(f'The column "{name}" has the unknown type "{spelling}". The types are {known}.')
    if not isinstance(options, list):
        listed = options if isinstance(options, str) else _text(options)
        options = listed.split(next((mark for mark in "|\n;," if mark in listed), "/"))
    options = list(dict.fromkeys(filter(None, map(_text, options))))
    kind = _TYPES[_key(spelling)] if spelling else "choice" if options else None
    if kind == "choice" and not options:
        raise InputError(f'The column "{name}" is a choice, so it needs options, such as "a | b".')
    if options and kind not in ("choice", "list"):
        raise InputError(f'The column "{name}" has options, so its type must be choice or list, not {kind}.')
    return Column(name=name, question=question, type=kind, options=options)


def _from_json(text: str) -> list[Column]:
    entries = _loaded(text)
    entries = entries.get("columns", [entries]) if isinstance(entries, dict) else entries
    if not isinstance(entries, list):
        raise InputError('The JSON must be a list such as [{"name": "Term", "question": "How long?"}].')
    return checked([_at(f"Entry {at}", _from_entry, entry) for at, entry in enumerate(entries, 1)])


def _from_csv(text: str) -> list[Column] | None:
    """None if the text is no CSV."""
    if text.lstrip().startswith("{"):
        return None
    try:
        table = split_rows(text)
    except Unreadable as error:
        if re.search(r'(^|[,;\t|]) ?"?question"?([,;\t|]|\s*$)', text, re.IGNORECASE | re.MULTILINE):
            raise InputError(f"In the CSV, {error.reason}.") from None
        return None
    rows = [(at, row) for at, row in enumerate(table.rows, 1) if any(map(str.strip, row))]
    top = next((at for at, row in rows if any(_is_header(cell) for cell in row)), 0)
    if not top:
        is_grid = table.separator not in ("", "|") and all(len(row) > 1 for _, row in rows)
        if is_grid and not any(_NAMED.match(row[0]) for _, row in rows):
            raise InputError('This looks like a CSV, so it needs a header such as "name,question,type".')
        return None
    header = table.rows[top - 1]
    width = max(at for at, cell in enumerate(header, 1) if cell.strip())

    def entry(row: list[str]) -> Column:
        if any(map(str.strip, row[width:])):
            raise InputError(
                f'It has more cells than the header. Put text with "{table.separator}" in quotes.'
            )
        return _from_fields(zip(header, row, strict=False))

    return [_at(f"Row {at}", entry, row) for at, row in rows if at > top and row != header]


def _is_header(cell: str) -> bool:
    return _FIELDS.get(one_line(cell).casefold()) == "question"


def _from_entry(entry: Any) -> Column:
    return _from_fields(entry.items()) if isinstance(entry, Mapping) else parse_column(_text(entry))


def _from_fields(pairs: Iterable[tuple[str, Any]]) -> Column:
    """Fields of the user's own, such as notes, are passed over. A misspelt one of ours is not."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if field := _FIELDS.get(_key(key)):
            if field in fields:
                raise InputError(f'The field "{one_line(key)}" gives the {field} a second time.')
            fields[field] = value
        elif near := get_close_matches(_key(key), sorted(set(_FIELDS.values())), cutoff=0.75):
            raise InputError(f'The field "{one_line(key)}" is unknown. Did you mean "{near[0]}"?')
    return _column(*map(fields.get, ("name", "question", "type", "options")))


def _loaded(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The JSON is not valid: {error}.") from None


def _text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise InputError(f"Text was expected, not {one_line(json.dumps(value), 40)}.")
    return "" if value is None else one_line(" ".join(str(value).split()))


def _key(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _at(place: str, read: Callable[[Any], Any], source: Any) -> Any:
    try:
        return read(source)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
