"""The marks with which a model backs a sentence: {3-5,9}, {~3}, {~}, {!3,9} and {?}."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ..state import Support

MARK = re.compile(
    r"\s?\{ ?(?=[~!?\d])((?:[~!?] ?)?(?:\d{1,6}(?: ?(?:[-–—,，、;]|and) ?[~!]?\d{1,6})*[~!]?)?),? ?\}"
)
_SIGNS: dict[Support, str] = {"not_found": "?", "conflicting": "!", "inferred": "~"}  # the weakest first
_LONGEST_RANGE = 500


class Mark(NamedTuple):
    support: Support
    numbers: tuple[int, ...] = ()

    @classmethod
    def read(cls, inside: str) -> "Mark":
        numbers: list[int] = []
        for first, last in re.findall(r"(\d+)(?: ?[-–—] ?[~!]?(\d+))?", inside):
            low, high = sorted((int(first), int(last or first)))
            numbers += range(low, min(high, low + _LONGEST_RANGE) + 1)
        return cls(_weakest(inside), tuple(numbers))

    def joined(self, other: "Mark") -> "Mark":
        signs = _SIGNS.get(self.support, "") + _SIGNS.get(other.support, "")
        return Mark(_weakest(signs), tuple(dict.fromkeys(self.numbers + other.numbers)))


ADVICE = Mark("inferred")  # No line says it, so to cite one would mislead.


def _weakest(signs: str) -> Support:
    found: list[Support] = [support for support, sign in _SIGNS.items() if sign in signs]
    return found[0] if found else "stated"


def written(support: Support | None, numbers: Sequence[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"{{{_SIGNS.get(support or 'stated', '')}{ranges}}}"
