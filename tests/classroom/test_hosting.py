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


def connection_is(me, up):
    expect(me.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(int(up))


def step_calmly(me, *steps):
    for step in steps:
        me.press("ArrowRight")
        me.wait_for_link(f"step={step}")


def test_a_lesson_keeps_its_step_through_a_dropped_connection_and_a_restart(browser):
    with ExitStack() as first:
        server = first.enter_context(serve())
        me = Visitor(browser, server)  # its failed connections are no fault here
        me.context.add_init_script(KEEP_SOCKETS)
        me.open(f"{TENNIS}&step=4")
        step_calmly(me, 5, 6)
        with me.page.expect_websocket():
            me.page.evaluate("socket.close()")
        connection_is(me, True)
        me.at(6)
        step_calmly(me, 7)
    connection_is(me, False)
    step_calmly(me, 8)  # with the frames in hand
    old_session = me.page.evaluate("dtreeKeeper.state.session")
    with serve(port=server.port) as again:
        connection_is(me, True)
        me.page.wait_for_function("id => dtreeKeeper.state.session !== id", arg=old_session)
        me.settle()
        me.at(8)
        me.wait_for_link("step=8")
        me.switch("中文")
        expect(me(".controls")).to_contain_text("下一步")
        me.at(8)
        me.press("ArrowRight", 13)
        me.at(21)
        assert "Traceback" not in again.output
    me.context.close()


def test_a_replay_plays_from_a_folder_of_a_static_host(browser, tmp_path):
    (tmp_path / "week-3").mkdir()
    fit("play_tennis", algorithm="id3").export("replay", tmp_path / "week-3/index.html")
    port = free_port()
    command = (sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", tmp_path, str(port))
    with serve(*command, port=port) as host, Visitor(browser, host) as me:
        me.page.goto(f"{host.url}/week-3/")
        me.at(0)
        me.press("ArrowRight", 5)
        expect(me(".headline")).to_contain_text("Split on Outlook: its gain, 0.247")
        assert host.output.count("GET") == 1
