"""What a real server sends to the followers of a live room, and what it takes from them."""

import asyncio
import json
import os
import signal

import psutil
import pytest

from tests.browser.waiting import wait_until
from tests.server.room_wire import RoomClient, open_room, room_message, serve_shared, votes_in
from tests.server.wire import Tab, http

TENNIS = "data=play_tennis&algorithm=id3"
SCORES = ("0.247", "0.029", "0.152", "0.048", "0.694", "0.940")  # at the root, from Quinlan


@pytest.fixture(scope="module")
def server():
    with serve_shared() as server:
        yield server


@pytest.fixture(autouse=True)
def no_traceback(server):
    yield
    assert "Traceback" not in server.output


def all_sent_to(follower):
    return json.dumps([message | {"at": 0} for message in follower.messages], ensure_ascii=False)


@pytest.mark.parametrize(("kind", "given"), [("split", "2"), ("number", "0.171")])
def test_a_follower_is_sent_no_score_and_no_frame_until_reveal(server, kind, given):
    async def lesson():
        async with open_room(server, TENNIS) as (_, teacher):
            await teacher.send("ask", kind=kind, picks={})
            await teacher.until(lambda: teacher.state.get("page"))
            async with RoomClient(server, teacher.path) as follower:
                await follower.send("frames", key="5", by="candidate", reach="calm")
                assert await follower.vote(given)
                await follower.until(lambda: follower.state["given"])
                await teacher.until(lambda: teacher.state["votes"] == "1 vote")
                assert {x["type"] for x in follower.messages} == {"state", "voted"}
                for sent in map(all_sent_to, (follower, teacher)):
                    assert not [x for x in (*SCORES, "✓", "✗", "Natural log") if x in sent]
                await teacher.send("reveal")
                await follower.until(lambda: "✗" in follower.state["mine"])
                assert "0.247" in follower.state["page"]
                assert not await follower.vote("0")

    asyncio.run(lesson())


def test_only_the_rooms_own_teacher_steers_it(server):
    async def lesson():
        async with (
            open_room(server, TENNIS) as (tab, teacher),
            open_room(server, TENNIS) as (_, neighbour),
            RoomClient(server, teacher.path, neighbour.secret) as wrong_room,
            RoomClient(server, teacher.path) as follower,
        ):
            frames = room_message(tab)["frames"]
            await wrong_room.until(lambda: wrong_room.of_type("closed"))
            await teacher.send("ask", kind="split", picks={})
            await follower.until(lambda: follower.state.get("page"))
            await neighbour.send("step", id=frames, key="9")
            await follower.send("step", id=frames, key="9")
            await follower.send("reveal")
            await follower.send("end")
            assert await follower.vote("1")
            await teacher.until(lambda: votes_in(teacher.state["chart"]) == [0, 1, 0, 0])
            n_steps = len(follower.of_type("step"))
            await teacher.send("end")
            await follower.until(lambda: len(follower.of_type("step")) > n_steps)
            assert follower.step == "0"
            with http() as session:
                page = session.get(server.url + teacher.path.removesuffix("/socket"))
                assert session.get(f"{server.url}/room/nowhere").status_code == 404
            assert page.ok
            assert teacher.secret not in page.text + all_sent_to(follower) + tab.query

    asyncio.run(lesson())


def test_followers_get_nothing_of_an_upload_until_the_teacher_agrees(server):
    async def lesson():
        async with (
            open_room(server, TENNIS) as (tab, teacher),
            RoomClient(server, teacher.path) as follower,
        ):
            await tab.turn_to("data")
            await tab.upload("Secret.csv", b"SecretSize,SecretKind\n" + b"big,p\nsmall,q\n" * 4)
            await tab.turn_to("")
            private = json.loads(tab.widget("bidi_component", "player").bytes)["id"]
            await teacher.send("step", id=private.partition("-")[0], key="1")
            await follower.send("frames", key="2", by="candidate", reach="calm")
            await follower.until(lambda: follower.of_type("frames"))
            assert "Secret" not in all_sent_to(follower)
            await tab.run(tab.click("agree-notice"))
            await follower.until(lambda: "SecretSize" in all_sent_to(follower))
            await tab.run(tab.click("Close the room"))
            await follower.until(lambda: follower.of_type("closed"))
        async with Tab(server, TENNIS) as other:
            assert room_message(other) is None

    asyncio.run(lesson())


def test_an_open_room_does_not_keep_the_server_from_stopping(server):
    """This ends the server, so it comes last."""

    def has_ended():
        return psutil.Process(server.pid).status() == psutil.STATUS_ZOMBIE

    async def lesson():
        async with (
            open_room(server, TENNIS) as (_, teacher),
            RoomClient(server, teacher.path) as follower,
        ):
            await follower.until(lambda: follower.step)
            os.kill(server.pid, signal.SIGTERM)
            await asyncio.to_thread(wait_until, has_ended, "the server to stop")

    asyncio.run(lesson())
