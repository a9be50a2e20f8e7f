"""The words of the sentences in which code answers from a table's cells."""

from ..state import Record, Value
from .labels import labels


class CountWords(Record):
    """The defaults are the English ones."""

    code: str = "en"
    found: str = "{count:,} of {total:,} documents match {tests}"
    both: str = " and "
    truths: tuple[str, str] = ("no", "yes")
    has: str = "“{column}” includes {value}"
    is_silent: str = "“{column}” is not given"
    silent: str = "Not said in {count:,}: {names}."
    unsure: str = "Not counted, because a cell is unread, in doubt or not comparable, in {count:,}: {names}."
    measures: dict[str, str] = {
        "sum": "“{column}” adds up to {value} (documents counted: {count:,}).",
        "average": "“{column}” averages {value} (documents counted: {count:,}).",
        "min": "The lowest “{column}” is {value}, in {names} (documents compared: {count:,}).",
        "max": "The highest “{column}” is {value}, in {names} (documents compared: {count:,}).",
    }

    def condition(self, column: str, test: str, value: Value, text: str) -> str:
        text = self.truths[value] if isinstance(value, bool) else text
        sign = {"!=": "≠", "<=": "≤", ">=": "≥"}.get(test, test)
        template = {"has": self.has, "silent": self.is_silent}.get(test, "“{column}” {sign} {value}")
        return template.format(column=column, sign=sign, value=text)

    def matching(self, count: int, total: int, tests: list[str], names: str) -> str:
        words = labels(self.code)
        found = self.found.format(count=count, total=total, tests=self.both.join(tests)).strip()
        return found + (names and words.colon + names) + words.stop

    def listing(self, names: list[str], most: int) -> str:
        words = labels(self.code)
        more = [words.more.format(count=len(names) - most)] * (len(names) > most)
        return words.comma.join([*names[:most], *more])


_FRENCH = CountWords(
    code="fr",
    found="{count} documents sur {total} vérifient {tests}",
    both=" et ",
    truths=("non", "oui"),
    has="“{column}” contient {value}",
    is_silent="“{column}” n’est pas indiqué",
    silent="Non indiqué dans {count} : {names}.",
    unsure="Non comptés, car une cellule est non lue, douteuse ou non comparable, dans {count} : {names}.",
    measures={
        "sum": "Le total de “{column}” est {value} (documents comptés : {count}).",
        "average": "La moyenne de “{column}” est {value} (documents comptés : {count}).",
        "min": "Le minimum de “{column}” est {value}, dans {names} (documents comparés : {count}).",
        "max": "Le maximum de “{column}” est {value}, dans {names} (documents comparés : {count}).",
    },
)
_CHINESE = CountWords(
    code="zh",
    found="{total} 份文档中有 {count} 份符合{tests}",
    both="且",
    truths=("否", "是"),
    has="“{column}”包含{value}",
    is_silent="“{column}”未说明",
    silent="{count} 份未说明：{names}。",
    unsure="{count} 份因单元格未读、存疑或无法比较而未计入：{names}。",
    measures={
        "sum": "“{column}”合计为 {value}（计入 {count} 份文档）。",
        "average": "“{column}”平均为 {value}（计入 {count} 份文档）。",
        "min": "“{column}”的最小值为 {value}，见 {names}（比较了 {count} 份文档）。",
        "max": "“{column}”的最大值为 {value}，见 {names}（比较了 {count} 份文档）。",
    },
)


def count_words(language: str | None) -> CountWords:
    return {"fr": _FRENCH, "zh": _CHINESE}.get(labels(language).code, CountWords())
