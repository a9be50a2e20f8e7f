"""Keeping the key out of what a server says."""

import re

SHORTEST_KEY = 12  # anything shorter is a placeholder, and may be an ordinary word
TELLING_PART = 10  # characters of a key in a row
BLANK = "[key]"
WORD = re.compile(r"[\w*•…+=-]+(?:\.+[\w*•…+=-]+)*(?:\.{3})?|\.{3}[\w-]+")
MASK = re.compile(r"[*•…]+|\.{2,}|[xX]{3,}")
KEY_SHAPE = re.compile(r"^sk-|\w[*•]{3}|[*•]{3}\w")


def without_key(text: str, key: str | None) -> str:
    return text.replace(key, BLANK) if key and len(key) >= SHORTEST_KEY else text


def without_key_parts(error: str, key: str | None) -> str:
    """Errors repeat a key with its middle masked or its end cut off, so such words go too."""
    secret = key if key and len(key) >= SHORTEST_KEY else ""
    parts = [secret[start : start + TELLING_PART] for start in range(len(secret) - TELLING_PART + 1)]

    def tells(word: str) -> bool:
        ends = [end for end in MASK.split(word) if len(end) >= 3 and end != word]
        masked = any(secret.startswith(end) or secret.endswith(end) for end in ends)
        return bool(masked or KEY_SHAPE.search(word) or any(part in word for part in parts))

    return WORD.sub(lambda word: BLANK if tells(word[0]) else word[0], without_key(error, key))
