"""The web application: Streamlit's own, with our downloads, rooms and checks on each request."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import PurePosixPath
from typing import Any

import click
import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Route, WebSocketRoute

from dtree_core.server import address, downloads, garbage
from dtree_core.server.gate import gate
from dtree_core.server.rooms import routes as rooms
from dtree_core.server.sweeping import sweep_sessions


def app_arguments(warm_up: Callable[[], None]) -> dict[str, Any]:
    """For `st.App`. `warm_up` runs in a thread once the server has started."""

    @asynccontextmanager
    async def lifespan(app: st.App) -> AsyncIterator[None]:
        garbage.hand_back_freed_memory()
        garbage.collect_only_young()
        threading.Thread(target=warm_up, daemon=True).start()
        if not st.get_option("server.headless"):
            threading.Thread(target=_open_browser, daemon=True).start()
        sweeping = asyncio.create_task(sweep_sessions())
        yield
        sweeping.cancel()

    routes = [
        Route(full_path(downloads.ROUTE), downloads.serve_download, methods=["GET", "POST"]),
        Route(full_path(rooms.PAGE), rooms.serve_page),
        WebSocketRoute(full_path(rooms.SOCKET), rooms.serve_socket),
    ]
    return {"lifespan": lifespan, "routes": routes, "middleware": [Middleware(gate)]}


def full_path(route: str) -> str:
    return str(PurePosixPath("/", st.get_option("server.baseUrlPath"), route))


def _open_browser() -> None:
    host = address.local(st.get_option("server.address"))
    click.launch(address.url(host, st.get_option("server.port")))
