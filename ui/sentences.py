"""Sentences from the layers below, with the page's own way on where they name a flag or a command."""

import re

from ..errors import Crash, InputError

_FIELDS = {"sheet": "Sheet", "question-column": "Question column", "answer-column": "Answer column"}
_REWORDED = {
    r"(?<=by meaning too, )run `.*` once": "prepare it in the folder's list of files",
    r"narrow (?:it|the folder) with --include": "choose a smaller folder",
    r" that --include and --exclude allow": "",
    r", or name its place with --docs": "",
    r" \(--max-todos\)": "",
    r"longer than half of --context-tokens; shorten it, or raise that": "too long; shorten it",
    r"; a lower --context-tokens would spare this call": "",
    r"check --context-tokens and the model": "use a model with a larger one",
    r"--context-tokens": "the largest prompt",
    r"--(?:base-url|model|timeout) or (?=[A-Z]+_)": "the setting ",
    r"Name a folder of documents with --docs or CHAPTERVERSE_DOCS": "Choose a folder of documents",
    r'Give one as "NAME: QUESTION"': "Write a question for at least one",
    r"Thread [-0-9a-f]{36}\b": "This thread",
    **{rf"(?:with )?--{flag}(?= \")": field for flag, field in _FIELDS.items()},
    **{rf"with --{flag}": f"under “{field}”" for flag, field in _FIELDS.items()},
    **{rf"--{flag}": f"“{field}”" for flag, field in _FIELDS.items()},
    r"(?:[A-Z]:)?[\\/][^\n]*?[\\/]uploads[\\/][0-9a-f]{32}[\\/]": "",  # People know an upload by its name.
}


def for_the_page(sentence: str) -> str:
    for pattern, words in _REWORDED.items():
        sentence = re.sub(pattern, words, sentence)
    return sentence


def sentence_of(error: Exception) -> str:
    if isinstance(error, InputError | Crash):
        return for_the_page(str(error))
    return f"Something unexpected went wrong ({type(error).__name__}: {str(error)[:300]}). Try it again."
