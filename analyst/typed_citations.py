"""Removing the citations that a model types into its text. Only code's own can be trusted."""

import re
from collections.abc import Collection

from ..review.quotes import CODE_SPAN

# Named one by one, because "proxy.example.net:3128" has the same shape.
_DOCUMENTS = "md|mdx|markdown|rst|pdf|docx?|xlsx?|pptx|odt|ods|epub|eml"
_SUFFIXES = f"{_DOCUMENTS}|txt|text|html?|ipynb|csv|tsv|json|toml|ya?ml|ini|cfg|py|[jt]sx?|go|rs|java|c|h|cpp"
_NAME = r"(?<![A-Za-z0-9_./\\-])[A-Za-z0-9_./\\-]*[^\s`(\[（]\."
_LINES = r"\d+(?:[-–]L?\d+)?"
_AT = rf"(?::|#L|,? lines? |,? (?:pp?\.|pages?|slides?|§) ?){_LINES}"
_POINTER = re.compile(rf"`?(?P<path>{_NAME}(?i:{_SUFFIXES}))`?{_AT}`?")
_ONE = rf"(?:`?{_NAME}(?:(?i:{_SUFFIXES})`?{_AT}(?:, ?{_LINES})*|(?i:{_DOCUMENTS}))`?|e\d+)"
# "(a.md:12)", "[see a.md, lines 3-4; b.md#L3]", "(a.pdf)", "[e1, e2]"
_BRACKETED = re.compile(
    rf"\s?(?:(?<!\])\(|[\[（])(?:\w+[:：]? )?{_ONE}(?:[,;，；] ?{_ONE})*(?:[)）]|\](?!\())"
)
_NOTE = re.compile(r"\s?[\[【]\^?\d{1,3}(?:[,，–-] ?\d{1,3})*[\]】](?:\([^()\s]*\))?")


def without_citations(text: str, known: str, paths: Collection[str] = ()) -> str:
    """What `known` has too, such as a line of a traceback in the source, is content, and stays."""

    code = {at for span in CODE_SPAN.finditer(text) for at in range(*span.span())}

    def bracketed(found: re.Match[str]) -> str:
        return found[0] if found[0].strip(" ()[]（）`") in known and _POINTER.search(found[0]) else ""

    def in_a_sentence(found: re.Match[str]) -> str:
        if found[0].strip("`") in known:
            return found[0]
        return found["path"] if any(f"/{path}".endswith(f"/{found['path']}") for path in paths) else "…"

    def note(found: re.Match[str]) -> str:
        in_code = found.start() in code
        # "items[2]" is content if the evidence has it. The source's own note numbers lead nowhere here.
        word = re.search(r"[\w)\]]*\Z", text[max(found.start() - 30, 0) : found.start()])
        return found[0] if in_code or (word and word[0] and word[0] + found[0] in known) else ""

    return _POINTER.sub(in_a_sentence, _BRACKETED.sub(bracketed, _NOTE.sub(note, text))).strip()
