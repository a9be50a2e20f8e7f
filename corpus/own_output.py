"""Recognising an answer that we saved. Left among the documents, it must not become its own evidence."""

import html
import io
import re
import zipfile

from ..text.safe import one_line

SIGNATURE = "Saved by Chapterverse"  # a Word file or a workbook has it among its properties, as its comment
MARKDOWN_SIGNATURE = f"<!-- {SIGNATURE} -->"
QUESTION_NOTE = re.compile(r"^<!-- Question: (.*) -->", re.MULTILINE)
WORD_SUFFIX = ".docx"
SAVED_ANSWER = "an answer that Chapterverse saved"
_OPENING = re.compile(
    rb'\{\s*"format": \d+,\s*"(?:thread|claims)": '
    rb'|\s*<!doctype html>.*<meta name="generator" content="Chapterverse">',
    re.DOTALL,
)
# A CSV file has no other place for it than the name of its last column. Excel keeps that when it saves.
_CSV_HEADER = re.compile(rb'[^\r\n]{0,65000}(?:\(|; )%b\)"?[,;\t\r\n]' % SIGNATURE.encode())


def signed(markdown: str, question: str) -> str:
    """With the question too, since `check` must know which of the answer's figures were the asker's own."""
    asked = html.escape(one_line(question), quote=False).replace("--", "&#45;&#45;")
    return f"{markdown}\n<!-- Question: {asked} -->\n{MARKDOWN_SIGNATURE}\n"


def question_in(markdown: str) -> str | None:
    notes = QUESTION_NOTE.findall(markdown)
    return html.unescape(notes[-1]) if notes else None


def is_saved_answer(data: bytes) -> bool:
    if data.startswith(b"PK\x03\x04"):
        return _is_signed_office_file(data)
    if _CSV_HEADER.match(data):
        return True
    return bool(_OPENING.match(data[:300])) or data[-50:].rstrip().endswith(MARKDOWN_SIGNATURE.encode())


def _is_signed_office_file(data: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open("docProps/core.xml") as properties:
            return f">{SIGNATURE}<".encode() in properties.read(20_000)
    except Exception:  # A damaged archive fails in many ways, and its reader will say so.
        return False
