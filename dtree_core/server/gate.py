"""Checks on every request, before Streamlit sees it: its host name, and the size of an upload."""

import asyncio

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from dtree_core.data.notes import Refusal
from dtree_core.explain.translator import LANGUAGES, Translator
from dtree_core.server import address, memory, workers

UPLOAD_COPIES = 2  # of a file, while it is received


def gate(app: ASGIApp) -> ASGIApp:
    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else await _refusal(HTTPConnection(scope))
        if refusal and scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await (refusal or app)(scope, receive, send)

    return checked


async def _refusal(request: HTTPConnection) -> Response | None:
    if not address.answers_to(st.get_option("server.address"), request.headers.get("host", "")):
        text = "\n\n".join(Translator(lang)("serve.unknown_host") for lang in LANGUAGES)
        return PlainTextResponse(text, 403)
    if request.scope.get("method") != "PUT":  # only uploads are
        return None
    if not (length := request.headers.get("content-length", "")).isdecimal():
        return Response(status_code=411)
    try:
        await asyncio.to_thread(_prepare_for_upload, int(length))
    except Refusal:
        return Response(status_code=507)
    return None


def _prepare_for_upload(n_bytes: int) -> None:
    if n_bytes > workers.LARGE_FILE:
        memory.check_server(UPLOAD_COPIES * n_bytes)
        workers.start_one()
    else:
        memory.check_small_work()
