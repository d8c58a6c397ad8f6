"""Serves the files that a screen offers. Each is made when it is asked for, and not kept."""

import asyncio
import threading
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse

from dtree_core.data.notes import Refusal
from dtree_core.explain.translator import Translator
from dtree_core.server import visitors
from dtree_core.server.visitors import Download, Make, Visitor
from dtree_core.trees import cancellation

ROUTE = "download/{token}/{name}"
REFUSED = 422  # the status of an answer whose text is a message for the visitor
CHUNK = 2**18  # bytes sent at a time, so that other visitors are served in between
POLL_SECONDS = 0.1
# "identity" stops the web server from compressing the file, which would hold everyone up.
HEADERS = {"Cache-Control": "no-store", "Content-Encoding": "identity"}

_threads = ThreadPoolExecutor(512)  # so many that no download waits for another


class _Stopped(Exception):
    """The browser has given up the download."""


def offer(key: str, make: Make, tr: Translator) -> str:
    """The address, relative to the page, at which the current visitor can fetch a file."""
    visitor = visitors.session_visitor()
    name = sha256(key.encode()).hexdigest()[:16]  # a file's own name must reach no log
    visitor.downloads[name] = Download(make, tr)
    visitor.offered.add(name)
    return ROUTE.format(token=visitor.token, name=name)


def withdraw_others(visitor: Visitor) -> None:
    """After a whole run, forget the files that it did not offer."""
    visitor.downloads = {
        name: x for name, x in visitor.downloads.items() if name in visitor.offered
    }


async def serve_download(request: Request) -> Response:
    """POST makes the file and returns it. GET returns how much of that is done."""
    visitor, name = visitors.everyone.get(request.path_params["token"]), request.path_params["name"]
    if not visitor or not (download := visitor.downloads.get(name)):
        return Response(status_code=404)
    if request.method != "POST":
        return JSONResponse(visitor.making.get(name, 0.0), headers=HEADERS)

    stop = threading.Event()
    making = asyncio.wrap_future(_threads.submit(_make, visitor, name, download, stop))
    while not making.done():
        await asyncio.wait([making], timeout=POLL_SECONDS)
        if await request.is_disconnected():
            stop.set()
    if isinstance(content := making.result(), str):
        return PlainTextResponse(content, REFUSED, HEADERS)
    headers = HEADERS | {"Content-Length": str(len(content))}
    return StreamingResponse(_chunks(content), 200, headers, "application/octet-stream")


def _make(visitor: Visitor, name: str, download: Download, stop: threading.Event) -> bytes | str:
    """The file, or else a message that says why there is none."""

    def check() -> None:
        if stop.is_set():
            raise _Stopped

    def report(done: float) -> None:
        visitor.making[name] = done

    try:
        with visitors.working_for(visitor), cancellation.checking(check):
            return download.make(report)
    except Refusal as refusal:
        return download.tr.note(refusal.note)
    except _Stopped:
        return ""
    finally:
        visitor.making.pop(name, None)


async def _chunks(content: bytes) -> AsyncIterator[bytes]:
    for start in range(0, len(content), CHUNK):
        yield content[start : start + CHUNK]
        await asyncio.sleep(0)
