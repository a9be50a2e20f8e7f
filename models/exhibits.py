"""Evidence as a model sees it: in numbered tags that the text inside cannot imitate."""

import json
import re

from ..state import Absence, Evidence, Passage

EXHIBIT = re.compile(r"<e(\d+)\b.*?</e\1>\n?", re.DOTALL)
TAG_LOOKALIKE = re.compile(r"<(?=\s*/?\s*e\d)", re.IGNORECASE)


def as_data(text: str) -> str:
    """Text from a document, a tool or a file name, made unable to open or close a tag."""
    return TAG_LOOKALIKE.sub("‹", text)


def call_text(tool: str, args: object) -> str:
    return f"{tool}({json.dumps(args, ensure_ascii=False, separators=(',', ':'), default=str)})"


def exhibit(number: int, evidence: Evidence) -> str:
    if isinstance(evidence, Passage):
        lines = [line.rstrip() for line in f"{evidence.header}\n{evidence.quote}".split("\n")]
        text = "\n".join(filter(None, lines))
        opening = text.partition("\n")[0].strip("# ")
        headings = [heading for heading in evidence.heading.split(" > ")[-2:] if heading != opening]
        source = " | ".join(filter(None, [evidence.path, *headings]))
    elif isinstance(evidence, Absence):
        source = " in ".join(filter(None, [f"{evidence.tool} {evidence.query!r}", evidence.within]))
        text = "No passage has all these words." if evidence.tool == "search" else "No match."
    else:
        source = call_text(evidence.tool, evidence.args) + (" failed" if evidence.error else "")
        text = evidence.quote
    return f"<e{number} {as_data(' '.join(source.split()))}>\n{as_data(text)}\n</e{number}>\n"
