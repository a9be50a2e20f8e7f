"""The pieces that several prompts share. Fixed text goes first, so that providers' caches hit."""

from functools import cache
from importlib.resources import files

from langchain_core.messages import SystemMessage

from ..corpus.corpus import Corpus
from ..models.exhibits import Exhibits
from ..models.meter import text_tokens
from ..review.cases import case_line, case_of
from ..state import Brief, Claim, Evidence
from ..text.language import code_of, name_of

OUTLINE_CHARACTERS, SHORTEST_OUTLINE = 260, 100


def instructions(*names: str) -> SystemMessage:
    return SystemMessage("".join(map(_read, names)).strip())


@cache
def _read(name: str) -> str:
    return (files(__package__ or "") / "prompts" / f"{name}.md").read_text(encoding="utf-8")


def language_rule(brief: Brief) -> str:
    if brief.language is None or (not brief.options.language and name_of(brief.language) == brief.language):
        return "Write in the question's language."
    return f"Write in {name_of(brief.language) if code_of(brief.language) else brief.language}."


def outline(corpus: Corpus, room: int) -> str:
    """What a planner is told of the folder."""
    return f"Documents:\n{corpus.outline(min(OUTLINE_CHARACTERS, max(room, SHORTEST_OUTLINE)))}"


def outline_head(corpus: Corpus) -> str:
    """Just the count of files, and their language."""
    return f"Documents: {corpus.outline(SHORTEST_OUTLINE).splitlines()[0]}"


def shortened(lines: list[str], tokens: int) -> list[str]:
    """Cut every line alike when they do not fit together. Only the prompt loses; the claims stay whole."""
    spare = (tokens - len(lines)) / max(1, text_tokens("".join(lines)))
    return lines if spare >= 1 else [line[: max(20, int(len(line) * spare * 0.95))] for line in lines]


def claim_line(name: str, claim: Claim, evidence: dict[str, Evidence], exhibits: Exhibits) -> str:
    return case_line(name, case_of(claim, [], evidence), exhibits)
