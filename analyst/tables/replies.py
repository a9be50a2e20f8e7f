"""Reading the model's lines, such as "c1: yes | It renews each year {12}", as cells."""

import re
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from ...answer.marks import MARK, Mark
from ...models.replies import BadReply
from ...report.labels import labels
from ...state import Claim, Column, Issue, Run, Spot
from ...tables.values import form_of, read_value, value_text
from ..drafts import Sentence
from ..reports import ClaimMaker

_NAMED = re.compile(r"^[-*\s]*c(\d{1,3})[*\s]*(?:\([^()\n]*\))?[:：.)]\**", re.MULTILINE | re.IGNORECASE)
_BAR = re.compile("[|｜]")
_IDLE_BAR = re.compile(r" ?[|｜](?= ?(?:\{|$))")  # It stands before the marks, or at the end.
_OPTION = re.compile(r"^[^ {|｜]{0,20}(?: [^ {|｜]{1,20})? ?[|｜]")  # a word or two, and a bar
_WISH = re.compile(r"search:? (?P<query>[^|{}]+)|read:? \{?(?P<line>\d{1,6})[-\d, ]*\}?", re.IGNORECASE)
_NOT_SAID = ("?", "null", "unknown", "not found", "not stated", "not specified")
_NO_VALUE = (*_NOT_SAID, "", "-", "n/a", "none")  # A document may well say one of these itself.


class Wish(NamedTuple):
    """The model wants more text before it answers."""

    query: str
    line: int


def named_lines(text: str, count: int) -> list[str]:
    """What stands after "c1:", "c2:" and so on."""
    _, *parts = _NAMED.split(re.sub(r"(?m)^```\w*$", "", text))
    found = {int(number): _own_part(part) for number, part in zip(parts[::2], parts[1::2], strict=True)}
    if absent := [f"c{number}" for number in range(1, count + 1) if not found.get(number)]:
        raise BadReply(f"it has no line for {', '.join(absent)}")
    return [found[number] for number in range(1, count + 1)]


def _own_part(text: str) -> str:
    """Without a closing remark. An answer ends with its last marked line, or else with its paragraph."""
    lines = text.strip().splitlines()
    marked = [at for at, line in enumerate(lines) if MARK.search(line)]
    own = lines[: marked[-1] + 1] if marked else takewhile(str.strip, lines)
    return " ".join(" ".join(own).split())


def wish_in(line: str) -> Wish | None:
    found = _WISH.fullmatch(line)
    return Wish(found["query"] or "", int(found["line"] or 0)) if found else None


def read_cell(line: str, column: Column, is_prose: bool, maker: ClaimMaker) -> Claim:
    """With `is_prose`, the answer is its own value."""
    line = _IDLE_BAR.sub("", line)
    # A model that has just given options also puts one before an answer that needs none.
    written, reason = (line, _OPTION.sub("", line)) if is_prose else _at_the_bar(line, column)
    marks = [Mark.read(inside) for inside in MARK.findall(line)]
    backing = [mark for mark in marks if mark.support != "not_found"]
    word = written.strip("*. ").casefold()
    is_not_said = (
        word in _NOT_SAID and not column.options and all(one.support != "conflicting" for one in marks)
    )
    if is_not_said or (not backing and (marks or word in _NO_VALUE)):
        words = labels(maker.brief.language)
        return Claim(
            id="", text=words.silent if maker.of_one_file else words.nothing_found, support="not_found"
        )
    sentences = maker.read(reason)
    left_open = [one for one in sentences if one.mark and one.mark.support == "not_found"]
    text = " ".join(one.text for one in sentences if one not in left_open)
    # The value goes the way of any text, so that it brings no markup and no typed citation either.
    written = text if is_prose else " ".join(one.text for one in maker.read(_literal(MARK.sub("", written))))
    mark = Mark("stated")
    for one in backing:
        mark = mark.joined(one)
    sentence = Sentence([Run(text=text or written)], Spot(), mark)
    cell = maker.filled(Claim(id="", text="", support="stated"), sentence, mark)
    cell = cell.but(missing=" ".join(one.text for one in left_open).rstrip(".。"))
    if mark.support == "conflicting" and written.casefold() in _NO_VALUE:
        return cell
    try:
        return cell.but(value=read_value(written, column))
    except ValueError:
        reason = f"“{written[:60]}” is not of the column's form ({form_of(column)})."
        return (
            cell if mark.support == "conflicting" else cell.but(issues=[Issue(kind="value", reason=reason)])
        )


def _at_the_bar(line: str, column: Column) -> list[str]:
    """The value and its sentence. The value may hold a bar itself."""
    for bar in reversed([*_BAR.finditer(MARK.split(line)[0])]):
        with suppress(ValueError):
            read_value(line[: bar.start()], column)
            return [line[: bar.start()], line[bar.end() :]]
    return _BAR.split(line, maxsplit=1) if _BAR.search(line) else [line, line]


def _literal(value: str) -> str:
    """ "30." and "- 5" are values, not lists."""
    return re.sub(r"^(\d*)([-+.)#>])", r"\1\\\2", value.strip())


def cell_text(cell: Claim) -> str:
    """As the model wrote it, without its marks."""
    value = value_text(cell.value)
    text = cell.text if value in ("", cell.text) else f"{value} | {cell.text}"
    return f"{text} (Not found: {cell.missing})" if cell.missing else text
