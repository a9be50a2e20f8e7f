"""Pictures within a document are not read. Those large enough to hold a table or a scan get a notice."""

from collections.abc import Sequence

_POINTS_PER_CM = 72 / 2.54
_LEAST_AREA = 40  # cm²; logos and signatures are smaller
_LEAST_SIDE = 3  # cm; banners are thinner
_LISTED = 10


def is_large(width: float, height: float) -> bool:
    """Sizes are in points."""
    width, height = width / _POINTS_PER_CM, height / _POINTS_PER_CM
    return width * height >= _LEAST_AREA and min(width, height) >= _LEAST_SIDE


def unread(places: Sequence[int | None], surface: str) -> str:
    """What was left out, given each picture's page or slide where the format has those."""
    if numbers := [number for number in dict.fromkeys(places) if number]:
        return f"any text in large pictures on {listed(numbers, surface)}"
    return f"any text in {len(places):,} large picture{'s' * (len(places) > 1)}"


def listed(numbers: Sequence[int], surface: str) -> str:
    more = f" and {len(numbers) - _LISTED} more" if numbers[_LISTED:] else ""
    return f"{surface}{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_LISTED]))}{more}"
