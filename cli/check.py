"""`chapterverse check`: audit the citations of any Markdown, or re-check a saved answer."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import InputError
from ..settings import Endpoint, Settings
from ..text.safe import one_line, plain, visible_json
from ..threads import saving
from . import flags, output

if TYPE_CHECKING:
    from ..check.audit import Search
    from ..check.findings import Audit
    from ..corpus.corpus import Corpus
    from ..corpus.folder import Folder

Files = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="Markdown, text, or an answer saved as .json. '-' reads stdin."),
]
Fix = Annotated[
    bool, typer.Option("--fix", help="Correct the line numbers of text found in exactly one place.")
]
AllowUncited = Annotated[bool, typer.Option("--allow-uncited", help="Exit with 0 when nothing is cited.")]
Report = Annotated[
    Path | None, typer.Option("-o", "--output", metavar="FILE", help="Also save as .html or .json.")
]
_LEADS = 3


def command(
    files: Files,
    docs: flags.Docs = None,
    fix: Fix = False,
    allow_uncited: AllowUncited = False,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
    report: Report = None,
    as_json: flags.Json = False,
) -> None:
    """Check the citations in a file against the documents."""
    from ..check.audit import audit
    from ..corpus.folder import Folder

    settings = Settings.load()
    folder = Folder(flags.required_docs(docs, settings.docs))
    endpoint = settings.endpoint(model, base_url, timeout)
    _check_usage(files, report, fix, folder.root)
    chat = None
    if endpoint:
        from ..models.chat import Chat

        chat = Chat.at(endpoint)
        output.say(f"The claims and their cited text go to {endpoint.host} ({endpoint.model}).")

    @cache
    def corpus() -> "Corpus":
        from ..runtime.folders import open_corpus

        return open_corpus(folder.root, settings, notify=output.say)

    search = searcher(corpus)
    audits: dict[str, Audit] = {}
    for file in dict.fromkeys(files):
        try:
            audits[str(file)] = result = audit(
                output.read_stdin() if str(file) == "-" else file, folder, chat, search, fix
            )
        except InputError as error:
            if len(files) == 1:
                raise
            output.say(f"chapterverse: {error}")
            continue
        if result.notice:
            output.say(result.notice)
        chat = None if result.failure else chat
    lines = (f"{line}\n" for name, result in audits.items() for line in _lines(name, result))
    try:
        output.pipe(_json(audits) if as_json else "".join(lines))
        for line in _summary(audits, as_json):
            output.say(line)
    finally:
        if report:
            _save(audits, report, folder, endpoint)
    raise typer.Exit(2 if len(audits) < len(set(files)) else _status(list(audits.values()), allow_uncited))


def searcher(corpus: "Callable[[], Corpus]") -> "Search":
    """Fresh hits for the model's review. The index is opened only if a claim needs them."""
    return lambda claim: [hit.passage for hit in corpus().search(claim, _LEADS).hits]


def as_data(audits: "dict[str, Audit]") -> dict[str, Any]:
    """The JSON of audits, by the names of their files."""
    from ..answer.result import FORMAT

    always = {"text", "line", "support", "review", "issues", "citations"}
    claims = [
        {"file": name}
        | {field: value for field, value in claim.model_dump(mode="json").items() if value or field in always}
        | {"citations": [each.model_dump(mode="json", exclude_defaults=True) for each in claim.citations]}
        for name, result in audits.items()
        for claim in result.claims
    ]
    fixed = [{"file": name, **dict(each)} for name, result in audits.items() for each in result.fixed]
    failure = next((result.failure for result in audits.values() if result.failure), None)
    extras = {"fixed": fixed, "stopped": failure}
    return {"format": FORMAT, "claims": claims} | {name: value for name, value in extras.items() if value}


def _check_usage(files: list[Path], report: Path | None, fix: bool, docs: Path) -> None:
    if fix and Path("-") in files:
        raise InputError("--fix needs a file to rewrite, not stdin.")
    if report and report.suffix.lower() not in (".html", ".json"):
        raise InputError(f"Cannot tell the format of {report}: end its name with .html or .json.")
    if report and report.resolve() in [file.resolve() for file in files]:
        raise InputError(
            f"The report would overwrite {report}, which is being checked; give it another name."
        )
    if report:
        saving.check_writable(report, docs)


def _json(audits: "dict[str, Audit]") -> str:
    return visible_json(json.dumps(as_data(audits), ensure_ascii=False, indent=2)) + "\n"


def _lines(name: str, result: "Audit") -> Iterator[str]:
    for each in result.fixed:
        yield one_line(f"{name}:{each.line}: fixed {each.old} → {each.new}")
    for claim in result.claims:
        for issue in claim.issues:
            yield one_line(f"{name}:{claim.line}: {issue.reason} [{issue.kind}]")
        for citation in claim.citations:
            yield from (f"    {line}" for line in plain(citation.diff).splitlines())
    if not result.claims:
        yield one_line(f"{name}: no citations found, so nothing was checked.")


def _summary(audits: "dict[str, Audit]", as_json: bool) -> Iterator[str]:
    from ..report.wording import cost
    from ..state import Usage

    results = list(audits.values())
    claims = [claim for result in results for claim in result.claims]
    if as_json:
        yield from (f"{name}: no citations found." for name, result in audits.items() if not result.claims)
    if states := Counter(each.state for claim in claims for each in claim.citations if each.state):
        yield f"Citations: {', '.join(f'{count} {state}' for state, count in states.items())}."
    reviews = Counter(claim.review for claim in claims)
    if claims:
        judged = f", {reviews['passed']} judged supported by the model" if reviews["passed"] else ""
        unjudged = f", {reviews['rules_only']} checked by rules only" if reviews["rules_only"] else ""
        yield f"{len(claims)} claim{'s' * (len(claims) > 1)}: {reviews['failed']} failed{judged}{unjudged}."
    if fixable := sum(result.fixable for result in results):
        yield f"--fix would correct {fixable} citation{'s' * (fixable > 1)}."
    usage = reduce(Usage.plus, [result.usage for result in results], Usage())
    if usage.model_calls:
        yield cost(usage)
    yield from (f"The model review did not finish: {result.failure}" for result in results if result.failure)


def _save(audits: "dict[str, Audit]", report: Path, folder: "Folder", endpoint: "Endpoint | None") -> None:
    from ..answer.result import Citation, CitedClaim, Result
    from ..state import Usage

    if report.suffix.lower() == ".json":
        saving.write(_json(audits), report)
        return
    claims = [
        CitedClaim(
            **claim.model_dump(include={"text", "support", "review", "issues", "searches", "calls"}),
            citations=[Citation(**dict(each.passage)) for each in claim.citations],
            section=name if len(audits) > 1 else "",
        )
        for name, result in audits.items()
        for claim in result.claims
    ]
    result = Result(
        status="done",
        question=", ".join(audits),
        docs=str(folder.root),
        claims=claims,
        model=endpoint.model if endpoint else None,
        usage=reduce(Usage.plus, [each.usage for each in audits.values()], Usage()),
    )
    saving.save(result, report)


def _status(results: "list[Audit]", allow_uncited: bool) -> int:
    if any(result.failure for result in results):
        return 4
    claims = [claim for result in results for claim in result.claims]
    return int(any(claim.review == "failed" for claim in claims) or not (claims or allow_uncited))
