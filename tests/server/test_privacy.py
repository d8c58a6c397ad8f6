"""The promises in docs/reference/data.md, "Privacy"."""

import asyncio
import socket
import sys

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from dtree_core.server.address import answers_to
from tests.browser.server import serve
from tests.browser.waiting import wait_until
from tests.server.wire import Tab, http, post


@pytest.fixture(scope="module")
def question(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "question"


@pytest.fixture(scope="module")
def server(question):
    command = (sys.executable, "-m", "tests.server.watched_server", question)
    with serve(*command, STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1") as server:
        yield server
        assert "Traceback" not in server.output


@pytest.mark.parametrize("n_rows", [12, 40_000], ids=["read by the server", "read by a worker"])
def test_an_upload_reaches_no_file_and_is_freed_with_nobody_else_about(server, question, n_rows):
    def held():
        question.touch()
        wait_until(lambda: not question.exists(), "the server to count what it holds", 60)
        return int(server.output.rpartition("Held:")[2].split()[0])

    rows = (f"{i % 3},{'SecretClass' * 3}{'AB'[i % 3 == 0]}\n" for i in range(n_rows))
    content = f"x,y\n{''.join(rows)}".encode()

    async def visit():
        async with Tab(server, page="data") as tab:
            await tab.upload("marks.csv", content)
            assert await tab.store_files() == [content]
            for screen in ("prune", "use", "compare", "practise", ""):
                await tab.turn_to(screen)
            for format, ending in (
                ("SVG picture", ".svg"),
                ("Worksheet to print", "solution.html"),
            ):
                await tab.open_export(format)
                assert b"SecretClass" in await tab.download(ending)
            assert held() > 0
            return tab.download_url("solution.html")

    before = len(server.output)
    url = asyncio.run(visit())
    wait_until(lambda: held() == 0, "the upload to be freed", seconds=20)
    assert post(url).status_code == 404
    written = [x for x in server.output[before:].splitlines() if x.startswith("Writing")]
    assert written == []
    assert "Secret" not in server.output


@pytest.mark.parametrize(
    ("name", "is_answered"),
    [
        ("localhost", True),
        ("[::1]", True),
        (socket.gethostname(), True),
        ("trees.school.test", True),
        ("elsewhere.test", False),
        ("localhost.elsewhere.test", False),
    ],
)
def test_a_server_on_loopback_answers_only_to_its_own_names(server, name, is_answered):
    host = f"{name}:{server.port}"  # only a header: each connection is to our own server
    with http() as session:
        answer = session.get(server.url, headers={"Host": host})
    assert answer.ok == is_answered
    assert is_answered or "--allow-host" in answer.text

    with socket.create_connection((server.host, server.port)) as ours:
        try:
            with connect(f"ws://{host}/_stcore/stream", sock=ours, subprotocols=["streamlit"]):
                assert is_answered
        except InvalidStatus:
            assert not is_answered


def test_a_shared_server_answers_to_any_name():
    assert answers_to("0.0.0.0", "teachers-laptop.school.test:8501")
    assert not answers_to("::1", "teachers-laptop.school.test:8501")
    assert not answers_to("127.0.0.1", "")
