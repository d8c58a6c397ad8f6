"""A lesson outlives its connection and its server, and a replay needs only a static host."""

import sys
from contextlib import ExitStack

from playwright.sync_api import expect

from dtree_core import fit
from tests.browser.server import free_port, serve
from tests.browser.visitor import TENNIS, Visitor

KEEP_SOCKETS = """window.WebSocket = class extends WebSocket {
  constructor(...args) { super(...args); window.socket = this; }
}"""


def connection_is(visitor, up):
    expect(visitor.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(int(up))


def step_calmly(visitor, *steps):
    for step in steps:
        visitor.press("ArrowRight")
        visitor.wait_for_link(f"step={step}")


def test_a_lesson_keeps_its_step_through_a_dropped_connection_and_a_restart(browser):
    with ExitStack() as first:
        server = first.enter_context(serve())
        visitor = Visitor(browser, server)  # its failed connections are no fault here
        visitor.context.add_init_script(KEEP_SOCKETS)
        visitor.open(f"{TENNIS}&step=4")
        step_calmly(visitor, 5, 6)
        with visitor.page.expect_websocket():
            visitor.page.evaluate("socket.close()")
        connection_is(visitor, True)
        visitor.at(6)
        step_calmly(visitor, 7)
    connection_is(visitor, False)
    step_calmly(visitor, 8)  # with the frames in hand
    old_session = visitor.page.evaluate("dtreeKeeper.state.session")
    with serve(port=server.port) as again:
        connection_is(visitor, True)
        visitor.page.wait_for_function("id => dtreeKeeper.state.session !== id", arg=old_session)
        visitor.settle()
        visitor.at(8)
        visitor.wait_for_link("step=8")
        visitor.switch("中文")
        expect(visitor(".controls")).to_contain_text("下一步")
        visitor.at(8)
        visitor.press("ArrowRight", 13)
        visitor.at(21)
        assert "Traceback" not in again.output
    visitor.context.close()


def test_a_replay_plays_from_a_folder_of_a_static_host(browser, tmp_path):
    (tmp_path / "week-3").mkdir()
    fit("play_tennis", algorithm="id3").export("replay", tmp_path / "week-3/index.html")
    port = free_port()
    command = (sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", tmp_path, str(port))
    with serve(*command, port=port) as host, Visitor(browser, host) as visitor:
        visitor.page.goto(f"{host.url}/week-3/")
        visitor.at(0)
        visitor.press("ArrowRight", 5)
        expect(visitor(".headline")).to_contain_text("Split on Outlook: its gain, 0.247")
        assert host.output.count("GET") == 1
