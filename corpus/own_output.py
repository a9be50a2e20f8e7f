"""Recognising an answer that we saved. Left among the documents, it must not become its own evidence."""

import re

MARKDOWN_SIGNATURE = "<!-- Saved by Chapterverse -->"
SAVED_ANSWER = "an answer that Chapterverse saved"
_OPENING = re.compile(
    rb'\{\s*"format": \d+,\s*"(?:thread|claims)": '
    rb'|\s*<!doctype html>.*<meta name="generator" content="Chapterverse">',
    re.DOTALL,
)


def is_saved_answer(data: bytes) -> bool:
    return bool(_OPENING.match(data[:300])) or data[-50:].rstrip().endswith(MARKDOWN_SIGNATURE.encode())
