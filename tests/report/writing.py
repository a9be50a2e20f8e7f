"""Build a written answer by hand."""

from chapterverse.answer.result import Citation, CitedClaim, Result
from chapterverse.state import Spot


def cite(path, start, end=None, **more):
    return Citation(**{"path": path, "start": start, "end": end or start, "quote": "x", **more})


def say(text, *citations, **more):
    """A claim from a text or its runs. `more` sets the fields of the claim and of its spot."""
    spot = Spot(**{name: more.pop(name) for name in list(more) if name in Spot.model_fields})
    runs = [] if isinstance(text, str) else text
    fields = {"support": "stated", "review": "passed", "text": "".join(run.text for run in runs) or text}
    return CitedClaim(
        **fields | more, runs=runs, spot=spot, citations=[Citation(**dict(c)) for c in citations]
    )


def compose(*blocks, **more):
    """A result with one block for each list of claims."""
    claims = [
        claim.but(id=claim.id or f"c{n}-{m}", spot=claim.spot.but(block=f"b{n}", order=[n, m]))
        for n, block in enumerate(blocks)
        for m, claim in enumerate(block)
    ]
    titles = [claim for claim in claims if claim.spot.title and claim.review != "failed"]
    claims = [claim for claim in claims if claim not in titles]
    return Result(**{"status": "done", "model": "m", "claims": claims, "titles": titles, **more})
