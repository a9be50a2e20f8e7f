"""Reading a revision: Markdown that replaces claims by name, each in its place."""

import re
from collections.abc import Sequence

from ..answer.marks import ADVICE
from ..models.replies import BadReply
from ..state import Claim, Spot
from .backing import marks_of
from .drafts import ITEMS, Sentence, unwrapped_reply
from .reports import ClaimMaker

_NAME = re.compile(r"(?m)^(?:[-*] )?\**([cC]\d+)\**(?: \[[^\[\]\n]*\])?(?:[:：]\**[ \t]*| (?![=+.]))")
_PROBLEM = re.compile(r"(?m)^ *problem: .*")  # copied from the prompt


def revised(
    markdown: str, claims: dict[str, Claim], flagged: Sequence[Claim], maker: ClaimMaker
) -> list[Claim]:
    """The claims that a revision's reply replaces, adds or, by leaving their text empty, removes."""
    _, *parts = _NAME.split(_PROBLEM.sub("", unwrapped_reply(markdown)))
    named = zip(map(str.lower, parts[::2]), parts[1::2], strict=True)
    replies = {name: text for name, text in named if name in claims}
    if not replies:
        raise BadReply(
            f"it mends no claim; start a line with {next(n for n, c in claims.items() if c in flagged)}:"
        )
    grounds = [one.id.partition("+")[0] for one in claims.values() if one.evidence and one not in flagged]
    changed = [
        one for name, text in replies.items() for one in _replacing(claims[name], text, maker, grounds)
    ]
    if len(replies) == len(claims) and not any(claim.text for claim in changed):
        raise BadReply("it removes the whole answer; say what the documents do not say, with {?}")
    return changed


def _replacing(old: Claim, markdown: str, maker: ClaimMaker, grounds: list[str]) -> list[Claim]:
    """`grounds` are the claims that it rests on if it becomes advice."""
    sentences = maker.read(markdown)
    refuted = [*old.refuted, *(issue.reason for issue in old.issues if issue.kind == "number")]
    claims = []
    for at, (one, mark) in enumerate(zip(sentences, marks_of(sentences), strict=True)):
        spot = _spot_in_place(old, one, sentences[0].spot.block, at)
        rests_on = old.rests_on or (grounds if mark == ADVICE else [])
        claim = maker.filled(old.but(spot=spot, refuted=refuted, rests_on=rests_on), one, mark)
        claims.append(claim.but(id=f"{old.id}+{claim.digest()[:4]}") if at else claim)
    if not old.evidence and not old.rests_on:  # so its unmarked words can only rest on the marked ones
        marked = [old.id.partition("+")[0]] * any(one.mark for one in sentences)
        claims = [
            c if c.evidence or s.mark else c.but(support="stated", rests_on=marked)
            for c, s in zip(claims, sentences, strict=True)
        ]
    return claims or [old.but(text="", runs=[], review=None, issues=[])]


def _spot_in_place(old: Claim, new: Sentence, first_block: str, at: int) -> Spot | None:
    """The first block of a replacement stands where the old claim stood, and the others follow it."""
    if old.spot is None:
        return None
    order = [*old.spot.order, at] if at else old.spot.order
    is_code = "code" in (new.spot.kind, old.spot.kind)
    if old.spot.cell or (new.spot.block == first_block and not is_code and new.spot.kind != "cell"):
        return old.spot.but(order=order, title=old.spot.title and not new.mark)
    block = f"{old.spot.block}+{old.digest()[:4]}-{new.spot.block}"
    depth = max(new.spot.depth + old.spot.depth - (new.spot.kind in ITEMS), new.spot.depth)
    return new.spot.but(draft=old.spot.draft, block=block, order=order, depth=depth, title=new.is_title)
