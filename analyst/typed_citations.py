"""Removing the citations that a model types into its text. Only code's own can be trusted."""

import re
from collections.abc import Collection

# Named one by one, because "proxy.example.net:3128" has the same shape.
_SUFFIXES = "md|mdx|markdown|rst|txt|text|pdf|docx|html?|ipynb|csv|tsv"
_SUFFIXES += "|json|toml|ya?ml|ini|cfg|py|[jt]sx?|go|rs|java|c|h|cpp"
_LINES = r"\d+(?:[-–]L?\d+)?"
_PATH = rf"(?<![A-Za-z0-9_./\\-])[A-Za-z0-9_./\\-]*[^\s`(\[（]\.(?i:{_SUFFIXES})"
_POINTER = re.compile(rf"`?(?P<path>{_PATH})`?(?::|#L|,? lines? ){_LINES}`?")
_ONE = rf"(?:`?{_PATH}`?(?::|#L|,? lines? ){_LINES}(?:, ?{_LINES})*`?|e\d+)"
# "(a.md:12)", "[see a.md, lines 3-4; b.md#L3]", "[e1, e2]"
_BRACKETED = re.compile(rf"\s*[(\[（](?:\w+[:：]? )?{_ONE}(?:[,;，；] ?{_ONE})*[)\]）]")


def without_citations(text: str, known: str, cited: Collection[str] = ()) -> str:
    """What `known` has too, such as a line of a traceback in the source, is content, and stays."""

    def bracketed(found: re.Match[str]) -> str:
        return found[0] if found[0].strip(" ()[]（）") in known and _POINTER.search(found[0]) else ""

    def in_a_sentence(found: re.Match[str]) -> str:
        if found[0].strip("`") in known:
            return found[0]
        return found["path"] if any(f"/{path}".endswith(f"/{found['path']}") for path in cited) else "…"

    return _POINTER.sub(in_a_sentence, _BRACKETED.sub(bracketed, text)).strip() or "…"
