"""`chapterverse check`: audit the citations of any report, or re-check a saved answer."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import cache, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from ..settings import Endpoint, Settings
from ..text.safe import one_line, plain, visible_json
from ..threads import saving
from . import flags, output

if TYPE_CHECKING:
    from ..check.findings import Audit, Finding, Unchecked, Uncited
    from ..corpus.corpus import Corpus

Files = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="A report in any format, or a saved answer. '-' reads stdin."),
]
Fix = Annotated[
    bool, typer.Option("--fix", help="Correct the line numbers of text found in exactly one place.")
]
SearchUncited = Annotated[
    bool, typer.Option("--uncited", help="Also search for the sentences that cite nothing.")
]
Strict = Annotated[
    bool, typer.Option("--strict", help="Exit with 1 if any citation or sentence is left unchecked.")
]
AllowUncited = Annotated[
    bool, typer.Option("--allow-uncited", help="Exit with 0 when nothing could be checked.")
]
Report = Annotated[
    Path | None, typer.Option("-o", "--output", metavar="FILE", help="Also save as .html or .json.")
]
_EXCERPT = 70  # characters of a claim, as one line of a report may hold a whole paragraph


def command(
    files: Files,
    docs: flags.Docs = None,
    fix: Fix = False,
    uncited: SearchUncited = False,
    strict: Strict = False,
    allow_uncited: AllowUncited = False,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
    report: Report = None,
    as_json: flags.Json = False,
) -> None:
    """Check the citations in a file against the documents."""
    from ..check.audit import audit
    from ..check.sources import searcher
    from ..corpus.folder import Folder

    settings = Settings.load()
    folder = Folder(flags.required_docs(docs, settings.docs))
    endpoint = settings.endpoint(model, base_url, timeout)
    _check_usage(files, report, fix, folder.root)
    chat = None
    if endpoint:
        from ..models.chat import Chat

        chat = Chat.at(endpoint)
        output.say(f"The claims, and passages of the documents, go to {endpoint.host} ({endpoint.model}).")

    @cache
    def corpus() -> "Corpus":
        from ..runtime.folders import open_corpus

        return open_corpus(folder.root, settings, notify=output.say)

    search = searcher(corpus)
    audits: dict[str, Audit] = {}
    for file in dict.fromkeys(files):
        try:
            audits[str(file)] = result = audit(
                output.read_stdin() if str(file) == "-" else file, folder, chat, search, fix, uncited
            )
        except InputError as error:
            if len(files) == 1:
                raise
            output.say(f"chapterverse: {error}")
            continue
        if result.notice:
            output.say(result.notice)
        if result.gap:
            output.say(f"Part of {file} was not read: {result.gap}.")
        chat = None if result.failure else chat
    lines = (f"{line}\n" for name, result in audits.items() for line in _lines(name, result))
    try:
        output.pipe(_json(audits) if as_json else "".join(lines))
        for line in _summary(audits, as_json):
            output.say(line)
    finally:
        if report:
            _save(audits, report, folder.root, endpoint)
    raise typer.Exit(
        2 if len(audits) < len(set(files)) else _status(list(audits.values()), allow_uncited, strict)
    )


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
    from ..check.outcome import as_data

    return visible_json(json.dumps(as_data(audits), ensure_ascii=False, indent=2)) + "\n"


def _lines(name: str, result: "Audit") -> Iterator[str]:
    from ..check.outcome import said_of

    def line(item: "Finding | Unchecked | Uncited", claim: str, said: str) -> tuple[int, str]:
        page = f"p. {item.page}, " if item.page else ""
        excerpt = f"{page}“{one_line(claim, _EXCERPT)}”: " if claim else ""
        return item.line, one_line(f"{name}:{item.line}: {excerpt}{said}")

    found = [
        (each.line, one_line(f"{name}:{each.line}: fixed {each.old} → {each.new}")) for each in result.fixed
    ]
    for claim in result.claims:
        named = claim.text if claim.cites or result.extracted else ""
        found += [line(claim, named, f"{issue.reason} [{issue.kind}]") for issue in claim.issues]
        found += [line(claim, named, f"{note} [note]") for note in claim.notes]
        found += [(claim.line, f"    {x}") for each in claim.citations for x in plain(each.diff).splitlines()]
    found += [line(one, one.claim, f"{one.text}: {one.reason} [unchecked]") for one in result.unchecked]
    found += [
        line(one, one.text, f"{said_of(one)} [{one.verdict}]")
        for one in result.uncited
        if one.verdict != "not_searched"
    ]
    yield from (text for _, text in sorted(found, key=lambda each: each[0]))
    if not found and not result.claims:
        yield one_line(f"{name}: no citations found, so nothing was checked.")


def _summary(audits: "dict[str, Audit]", as_json: bool) -> Iterator[str]:
    from ..check.outcome import summary
    from ..report.wording import cost
    from ..state import Usage

    results = list(audits.values())
    claims = [claim for result in results for claim in result.claims]
    if as_json:
        yield from (
            f"{name}: no citations found."
            for name, one in audits.items()
            if not (one.claims or one.unchecked)
        )
    if states := Counter(each.state for claim in claims for each in claim.citations if each.state):
        yield f"Citations: {', '.join(f'{count} {state}' for state, count in states.items())}."
    yield from summary(results)
    if fixable := sum(result.fixable for result in results):
        yield f"--fix would correct {fixable} citation{'s' * (fixable > 1)}."
    usage = reduce(Usage.plus, [result.usage for result in results], Usage())
    if usage.model_calls:
        yield cost(usage)
    yield from (f"The model review did not finish: {result.failure}" for result in results if result.failure)


def _save(audits: "dict[str, Audit]", report: Path, docs: Path, endpoint: "Endpoint | None") -> None:
    from ..check.marked import render_marked

    as_json = report.suffix.lower() == ".json"
    saving.write(
        _json(audits) if as_json else render_marked(audits, docs, endpoint and endpoint.model), report
    )


def _status(results: "list[Audit]", allow_uncited: bool, strict: bool) -> int:
    if any(result.failure for result in results):
        return 4
    reviews = {claim.review for result in results for claim in result.claims}
    verdicts = {one.verdict for result in results for one in result.uncited}
    is_partial = any(result.unchecked or result.gap for result in results) or bool(verdicts - {"backed"})
    is_empty = not (reviews or "backed" in verdicts or allow_uncited)
    return int("failed" in reviews or "contradicted" in verdicts or is_empty or (strict and is_partial))
