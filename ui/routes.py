"""The addresses that the page calls. Each hands a request to the desk, and its answer back."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route, Router

from ..answer.grid import ENDED
from ..corpus.folder import Folder
from ..errors import InputError, ThreadError
from ..forms.columns import read_columns
from ..forms.workbook import Workbook
from ..models.replies import explain
from ..report import pictures
from ..report.html import render_html
from ..state import Passage
from ..threads.saving import SUFFIXES, file_of
from . import uploads
from .desk import READ_ONLY, Desk
from .folders import named
from .requests import Check, Marks, Place, Resume, Start, Upload
from .screens import reworded, version_of
from .sentences import for_the_page, sentence_of

MAX_JSON_BYTES = 1_000_000
FRAMED = {"Content-Security-Policy": "frame-ancestors 'self'"}  # The viewer brings the rest of its policy.
Handler = Callable[..., Any]


def routes_of(desk: Desk) -> Router:
    def post(path: str, kind: Any, act: Handler) -> Route:
        return _route("POST", path, lambda body, **at: act(*at.values(), kind.model_validate_json(body)))

    def reading(place: Place) -> Any:
        return desk.folders.reading(place.folder, place.again, place.by_meaning).shown()

    def upload(body: bytes, name: str = "") -> Any:
        file = desk.uploads.add(name, body)
        return {"upload": file.parent.name, "name": file.name}

    def columns(given: Upload) -> Any:
        file = desk.uploads.file(given.upload)
        try:
            return [column.model_dump(exclude={"queries"}) for column in read_columns(file)]
        finally:
            desk.uploads.remove(file)

    return Router(
        [
            _route("GET", "/setup", lambda: _setup(desk)),
            post("/folders", Place, lambda place: desk.folders.listing(place.folder)),
            post("/reading", Place, reading),
            _route("POST", "/uploads", upload, "name", limit=uploads.MAX_BYTES),
            post("/columns", Upload, columns),
            post("/form", Upload, lambda given: _form(desk, given)),
            post("/checks", Check, desk.start_check),
            _route("GET", "/threads", desk.entries),
            post("/threads", Start, desk.start),
            _route("GET", "/threads/{name}", desk.screen),
            _route("DELETE", "/threads/{name}", desk.delete),
            post("/threads/{name}/resume", Resume, desk.resume),
            post("/threads/{name}/marks", Marks, lambda name, given: _marked(desk, name, given)),
            _route("POST", "/threads/{name}/stop", lambda body, name: desk.stop(name)),
            _route("GET", "/threads/{name}/view", lambda name: _view(desk, name), as_text=True),
            _route("GET", "/threads/{name}/picture", lambda name, of="": _picture(desk, name, of), "of"),
            _route("GET", "/threads/{name}/file/{kind}", lambda name, kind: _file(desk, name, f".{kind}")),
        ]
    )


def _route(
    method: str, path: str, handle: Handler, *query: str, limit: int = MAX_JSON_BYTES, as_text: bool = False
) -> Route:
    async def endpoint(request: Request) -> Response:
        given = request.path_params | {name: request.query_params.get(name, "") for name in query}
        try:
            body = [await _body(request, limit)] if method == "POST" else []
            answer = await run_in_threadpool(handle, *body, **given)
            return answer if isinstance(answer, Response) else JSONResponse(answer)
        except ValidationError as error:
            status, problem = 400, f"The request was not understood ({explain(error)})."
        except Exception as error:  # Whatever went wrong, the page has a sentence to show.
            is_unknown = isinstance(error, ThreadError) and error.remedy == "list"
            status, problem = (
                404 if is_unknown else 400 if isinstance(error, InputError) else 500,
                sentence_of(error),
            )
        return (
            PlainTextResponse(problem, status, FRAMED)
            if as_text
            else JSONResponse({"problem": problem}, status)
        )

    return Route(path, endpoint, methods=[method])


async def _body(request: Request, limit: int) -> bytes:
    body, refusal = bytearray(), InputError(f"That is over the limit of {limit // 10**6} MB.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise refusal
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise refusal
    return bytes(body)


def _setup(desk: Desk) -> dict[str, Any]:
    return {
        "roots": [named(root) for root in desk.folders.roots],
        "model": desk.endpoint and {"name": desk.endpoint.model, "host": desk.endpoint.host},
        "dotenv": str(desk.settings.dotenv_path),
        "upload_bytes": uploads.MAX_BYTES,
    }


def _form(desk: Desk, given: Upload) -> dict[str, Any]:
    """How a questionnaire would be read. A problem is part of the answer, since the fields may mend it."""
    file, sheets = desk.uploads.file(given.upload), []
    with suppress(Exception):  # It is a CSV file, or reading it will say what is wrong.
        sheets = [tab.name for tab in Workbook(file.read_bytes()).tabs]
    try:
        form = desk.uploads.form(given)
    except InputError as error:
        return {"sheets": sheets, "problem": sentence_of(error), "ambiguous": " --" in f" {error}"}
    return {"sheets": sheets, "found": form.found, "notices": list(map(for_the_page, form.notices))}


def _picture_url(citation: Passage) -> str:
    return f"picture?{urlencode({'of': citation.digest()})}"


def _marked(desk: Desk, name: str, given: Marks) -> dict[str, Any]:
    """The viewer takes `page` in if it shows the version `since`."""
    refused, change = desk.mark(name, given.marks)
    if not change:
        return {"refused": refused}
    before, after = map(reworded, change)
    page = render_html(after, True, _picture_url, since=before)
    return {"refused": refused, "page": page, "since": version_of(before), "version": version_of(after)}


def _view(desk: Desk, name: str) -> Response:
    if desk.check(name):
        return HTMLResponse(_of_check(desk, name, ".html"), headers=FRAMED)
    result = reworded(desk.result(name))
    if result.docs and result.status in ENDED:
        return HTMLResponse(render_html(result, True, _picture_url), headers=FRAMED)
    return HTMLResponse(render_html(result), headers=FRAMED)  # It has no buttons for marks.


def _picture(desk: Desk, name: str, digest: str) -> Response:
    """Only of a place that the thread cites, so no address names a file."""
    result = desk.result(name)
    cited = (one for claim in result.claims for one in claim.citations)
    citation = next((one for one in cited if one.digest() == digest), None)
    picture = pictures.page_picture(Folder(Path(result.docs)), citation) if citation and result.docs else None
    return Response(picture, media_type=pictures.PICTURE_TYPE) if picture else Response(status_code=404)


def _file(desk: Desk, name: str, suffix: str) -> Response:
    if suffix not in SUFFIXES:
        raise InputError(f"There is no format “{suffix}”.")
    if check := desk.check(name):
        content, stem = _of_check(desk, name, suffix), f"{check.file.stem} (checked)"
    else:
        result = desk.result(name)
        source = result.table and result.table.source
        words = " ".join(re.findall(r"\w+", result.question))[:60].strip()
        content, stem = file_of(result, suffix), f"{Path(source.file).stem} (filled)" if source else words
    disposition = "attachment; filename*=UTF-8''" + quote((stem or "answer") + suffix, safe="")
    return Response(
        content, headers={"Content-Disposition": disposition}, media_type="application/octet-stream"
    )


def _of_check(desk: Desk, name: str, suffix: str) -> bytes:
    check = desk.check(name)
    if not (check and desk.folders.allows(check.folder)):  # Its page holds more than the cited lines.
        raise InputError(READ_ONLY)
    if not check.outcome(suffix).exists():
        raise InputError("A check can be saved once it has ended, as a web page or as JSON.")
    return check.outcome(suffix).read_bytes()
