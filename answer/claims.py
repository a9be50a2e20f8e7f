"""How claims stand to one another: their order, their place in a table, and what rests on what."""

from ..state import HEADLINE, Claim, State
from .result import CitedClaim


def in_reading_order(state: State) -> list[Claim]:
    """The headline, then as composed, then in the plan's order, whichever branch finished first."""
    composed = {name: rank for rank, name in enumerate([HEADLINE, *state["layout"].order])}
    planned = {todo["id"]: rank for rank, todo in enumerate(state["todos"])}
    reported = {claim.id: rank for rank, claim in enumerate(state["claims"])}

    def rank(claim: Claim) -> tuple[int, int, int]:
        origin = claim.id.partition("+")[0]
        return composed.get(origin, len(composed)), planned.get(claim.todo, len(planned)), reported[origin]

    return sorted(state["claims"], key=rank)


def basis_of(claim: Claim, claims: list[Claim]) -> list[Claim]:
    """The claims that a headline rests on, with any that revision split off from them."""
    return [other for other in claims if other.id.partition("+")[0] in claim.rests_on]


def place(claim: Claim | CitedClaim) -> str:
    return " / ".join(filter(None, [claim.row, claim.column]))
