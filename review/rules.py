"""The rules that check one claim without a model. They report only what they are sure of."""

import json
import re
from collections.abc import Sequence

import regex

from ..state import Absence, Evidence, Issue, Passage, Support, ToolResult
from ..text.language import detect
from ..text.notation import as_read, standing
from .figures import wrong_figures
from .names import wrong_names
from .quotes import Haystack, Quotation, quotations, rendered
from .reversals import reversed_sentence
from .struck import in_force, revived

_NOT_SAID = regex.compile(
    r"(?r)(?:\b(?:not|never|nowhere|no \w+)|n['’]t) (?:say|state|mention|contain|promise)s?(?: \w+){0,2} $"
    r"|\b(?:searching|search(?:ed|es)? for|rather than|instead of) $",
    regex.IGNORECASE,
)


def check_claim(
    text: str, support: Support | None, evidence: Sequence[Evidence], context: str = ""
) -> list[Issue]:
    """What is surely wrong with a claim's quotes, figures and identifiers.

    `context` is text, such as the question, whose names and figures the claim may repeat.
    """
    if not evidence or support in ("not_found", "quoted"):
        return []
    missing = missing_quotes(text, evidence, context)
    issues = [Issue(kind="quote", reason=f"The cited text does not say {shown(q.text)}.") for q in missing]
    if support == "inferred":
        return issues
    return issues + check_terms(without(text, missing), evidence, context)


def missing_quotes(text: str, evidence: Sequence[Evidence], context: str = "") -> list[Quotation]:
    """The claim's quotations that its evidence does not hold."""
    quoted = [each for each in quotations(text) if each.literal and not _NOT_SAID.match(text, 0, each.start)]
    if not quoted:
        return []
    cited = [in_force(_cited(each), text) for each in evidence]
    haystack = Haystack("\n".join([*cited, *map(_around, evidence), context]).split("\n"))
    missing = [each for each in quoted if not haystack.holds(each.text)]
    if missing and (language := detect(text)) and detect("\n".join(cited)) not in (None, language):
        return [each for each in missing if detect(each.text) != language]  # the rest may be translations
    return missing


def check_terms(text: str, evidence: Sequence[Evidence], context: str = "") -> list[Issue]:
    """The rules on what a claim says in its own words."""
    claim = re.sub(r"(?<=\])\([^()\s]*\)|https?://[^\s`]+", " ", as_read(text))
    cited = "\n\n".join(as_read(in_force(_cited(each), claim)) for each in evidence)
    around = "\n".join(as_read(in_force(_around(each), claim)) for each in evidence)
    issues = [
        Issue(kind=kind, reason=reason)
        for kind, rule in (("number", wrong_figures), ("identifier", wrong_names))
        for reason in rule(claim, cited, around, context)
    ]
    if not issues and (struck := revived(claim, "\n\n".join(map(_cited, evidence)))):
        return [Issue(kind="contradicted", reason=f"The cited text has {shown(struck)} struck out.")]
    if issues or len(evidence) != 1:
        return list(dict.fromkeys(issues))
    if sentence := reversed_sentence(without(claim, quotations(claim)), cited):
        return [
            Issue(kind="contradicted", reason=f"The cited text says the opposite: {shown(sentence, 200)}")
        ]
    return []


def without(text: str, quoted: Sequence[Quotation]) -> str:
    """`text` less these quotations, so that one fault is not reported twice."""
    for each in reversed(quoted):
        text = f"{text[: each.start]} {text[each.end :]}"
    return text


def shown(quote: str, limit: int = 70) -> str:
    quote = " ".join(rendered(quote).split())
    return f"“{quote if len(quote) <= limit else quote[: limit - 1].rstrip() + '…'}”"


def source_text(evidence: Evidence) -> str:
    return as_read(standing(f"{_cited(evidence)}\n\n{_around(evidence)}"))


def _cited(evidence: Evidence) -> str:
    match evidence:
        case Absence():
            return ""
        case ToolResult() if "\\" in evidence.quote:
            try:  # JSON hides accents and line breaks in escapes
                return json.dumps(json.loads(evidence.quote), ensure_ascii=False).replace("\\n", "\n")
            except ValueError:
                return evidence.quote
        case _:
            return evidence.quote


def _around(evidence: Evidence) -> str:
    match evidence:
        case Passage():
            about = [evidence.heading, evidence.header, evidence.path, evidence.date, evidence.clause or ""]
            return "\n".join(about)
        case ToolResult():
            return f"{evidence.tool} {json.dumps(evidence.args, ensure_ascii=False, default=str)}"
        case Absence():
            return f"{evidence.query} {evidence.within}"
