"""Code that a writer fits to the asker's case. Its values and names are the writer's own."""

import re

from markdown_it import MarkdownIt

_COMMAND = re.compile(r"^-+\w+ |^[^\W\d]\S* [^\d\s]|\w\([^)]")  # or a call; not a mere name or an amount
_RECORD = re.compile(r"[{<].*[:=]")  # such as JSON or a tag
_MARKDOWN = MarkdownIt("commonmark", {"html": False})


def is_example(code: str) -> bool:
    return bool(_COMMAND.search(code) or _RECORD.match(code))


def examples_in(markdown: str) -> list[str]:
    """Its snippets, and its inline commands and records."""
    blocks = _MARKDOWN.parse(markdown)
    inline = [one.content for block in blocks for one in block.children or [] if one.type == "code_inline"]
    return [*(block.content for block in blocks if block.type == "fence"), *filter(is_example, inline)]
