"""A room's two addresses: the followers' page, and the WebSocket.

What draws and marks is imported late, so that the server listens sooner.
"""

import asyncio
import re
from contextlib import suppress
from secrets import token_hex
from urllib.parse import urlsplit

import msgspec
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.websockets import WebSocket, WebSocketDisconnect

from dtree_core.server.rooms.messages import Hello
from dtree_core.server.rooms.registry import rooms
from dtree_core.server.rooms.room import LONGEST_SECONDS

PAGE, SOCKET = "room/{code}", "room/{code}/socket"
VOTER_COOKIE, VOTER = "dtree_voter", re.compile("[0-9a-f]{32}")
HELLO_SECONDS = 10
HEADERS = {"Cache-Control": "no-store"}


def _voter(cookies: dict[str, str]) -> str:
    """The browser's random ID, or a new one."""
    known = cookies.get(VOTER_COOKIE, "")
    return known if VOTER.fullmatch(known) else token_hex(16)


async def serve_page(request: Request) -> Response:
    from dtree_core.draw.room import follower_page, no_room_page

    if not (room := rooms.with_code(request.path_params["code"])):
        return HTMLResponse(no_room_page(), 404, HEADERS)
    response = HTMLResponse(follower_page(room.tr), headers=HEADERS)
    response.set_cookie(VOTER_COOKIE, _voter(request.cookies), LONGEST_SECONDS, httponly=True)
    return response


async def serve_socket(socket: WebSocket) -> None:
    from dtree_core.server.rooms import connections

    origin = socket.headers.get("origin")
    if origin and urlsplit(origin).netloc != socket.headers.get("host"):  # another site's page
        await socket.close()
        return
    await socket.accept()
    with suppress(WebSocketDisconnect, TimeoutError, msgspec.DecodeError):
        text = await asyncio.wait_for(connections.receive_text(socket), HELLO_SECONDS)
        secret = msgspec.json.decode(text, type=Hello).secret
        room = rooms.with_code(socket.path_params["code"])
        if room and not secret:
            await connections.FollowerConnection(socket, room, _voter(socket.cookies)).serve()
        elif room and rooms.with_secret(secret) is room:
            await connections.TeacherConnection(socket, room).serve()
        else:
            await connections.send(socket, {"type": "closed"})
