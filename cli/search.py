"""`chapterverse search`"""

import json
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..defaults import SEARCH_HITS
from ..errors import InputError
from ..settings import Settings
from ..text.safe import plain
from .flags import Docs, Exclude, Include, Json, required_docs
from .output import pipe, say

if TYPE_CHECKING:
    from ..corpus.corpus import Hit


def command(
    query: Annotated[str, Argument(metavar="QUERY", help="A question, or a few keywords.")],
    docs: Docs = None,
    k: Annotated[int, Option("-k", metavar="N", min=1, help="How many passages.")] = SEARCH_HITS,
    within: Annotated[
        str, Option("--in", metavar="PATH", help="Search only this file, folder or glob.")
    ] = "",
    include: Include = None,
    exclude: Exclude = None,
    as_json: Json = False,
) -> None:
    """Show the passages that best match a query. No chat model is used."""
    from ..runtime.folders import open_corpus

    if not query.strip():
        raise InputError("The query is empty.")
    settings = Settings.load()
    corpus = open_corpus(required_docs(docs, settings.docs), settings, include or (), exclude or (), say)
    hits = corpus.search(query, k, within).hits
    if corpus.survey.notice:
        say(corpus.survey.notice)
    if not any(hit.close for hit in hits):
        say("Nothing close found." + " These are the nearest passages." * bool(hits))
        if skipped := len(corpus.survey.skipped):
            say(f"{skipped:,} file{'s' * (skipped != 1)} could not be read; `chapterverse index` names them.")
    if as_json:
        pipe(json.dumps({"hits": [_as_json(hit) for hit in hits]}) + "\n")
    elif hits:
        pipe(plain("\n\n".join(map(_as_text, hits))) + "\n")


def _as_json(hit: "Hit") -> dict[str, Any]:
    from ..answer.result import Citation

    return {**Citation(**dict(hit.passage)).model_dump(), "score": hit.score}


def _as_text(hit: "Hit") -> str:
    from ..report.citing import place
    from ..report.labels import ENGLISH

    passage = hit.passage
    where = place(passage, ENGLISH, passage.path)
    label = "  ".join(filter(None, [where, "" if f"“{passage.heading}”" in where else passage.heading]))
    body = f"{passage.header}\n{passage.quote}" if passage.header else passage.quote
    return "\n".join([label, *(f"    {line}".rstrip() for line in body.split("\n"))])
