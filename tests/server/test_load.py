"""Many visitors at once. How fast they are served is for benchmarks/classroom.py."""

import asyncio
import io
import re
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from streamlit.proto.WidgetStates_pb2 import WidgetState

from dtree_core.server.caches import SharedCache
from dtree_core.server.sizes import size_in_bytes
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.source import Problem, Source
from dtree_core.ui.state.trees import grown_tree
from dtree_core.ui.state.workspace import FIRST_OPTIONS
from tests.browser.server import serve
from tests.browser.waiting import wait_until
from tests.server.students import Pace, Record, Student, attend
from tests.server.wire import Tab, post


@pytest.fixture(scope="module")
def hold_file(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "hold"


@pytest.fixture(scope="module")
def server(hold_file):
    with serve(sys.executable, "-m", "tests.server.slow_server", hold_file) as server:
        yield server
        assert "Traceback" not in server.output


@pytest.fixture
def hold(hold_file):
    """Once this is called, the slow table's trees go on growing until the test is over."""
    yield hold_file.touch
    hold_file.unlink(missing_ok=True)


@pytest.fixture(scope="module")
def slow_table():
    """Noise, which grows the largest tree."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 999, (20_000, 6)), columns=["slow", *"bcdef"])
    return frame.assign(y=rng.choice(["p", "q"], len(frame))).to_csv(index=False).encode()


@pytest.mark.long
def test_a_class_sees_only_its_own_data_and_the_right_frames(server):
    record = asyncio.run(attend(server, 8, Pace(2, (0.05, 0.1), 1)))
    assert set(record.seconds) == {
        "request",
        "position",
        "setting",
        "screen",
        "upload",
        "menu",
        "download",
    }
    assert record.wrong_frames() == []


async def logged(server, word, since, times=1):
    async with asyncio.timeout(60):
        while server.output[since:].count(word) < times:
            await asyncio.sleep(0.02)


@pytest.mark.long
def test_growing_holds_nobody_up_and_ends_when_its_visitor_leaves(server, slow_table, hold):
    async def lesson():
        since = len(server.output)
        async with Tab(server, page="data") as analyst:
            await analyst.upload("slow.csv", slow_table)
            hold()
            analyst.point_at("")
            await analyst.send()
            await logged(server, "Growing", since)
            async with Student(server, 0, Record()) as student:
                await student.hand_in()  # which grows a tree of its own
        await logged(server, "Ended", since)
        return server.output[since:].split()

    assert asyncio.run(lesson()) == ["Growing", "Cancelled", "Ended"]


def test_a_search_holds_nobody_up_and_ends_when_it_is_stopped(server, slow_table, hold):
    async def lesson():
        async with Tab(server, "view=search&algorithm=cart", "data") as analyst:
            await analyst.upload("slow.csv", slow_table)
            await analyst.turn_to("prune")
            since = len(server.output)
            hold()
            await analyst.send(analyst.click("Start the search"))
            while not any(button.label == "Stop" for button in analyst.all("button")):
                await analyst.until("delta")
            await logged(server, "Growing", since)
            async with Student(server, 0, Record()) as student:
                await student.hand_in()
            await analyst.run(analyst.click("Stop"))
            # Each core has a fold of its own.
            n = server.output[since:].count("Growing")
            await logged(server, "Ended", since, n)
            return n, Counter(re.findall("[A-Z][a-z]+", server.output[since:]))

    n, said = asyncio.run(lesson())
    assert said == {"Growing": n, "Cancelled": n, "Ended": n}


@pytest.mark.long
def test_a_download_arrives_whoever_else_is_busy(server, slow_table, hold):
    async def lesson():
        async with Tab(server, page="data") as analyst, Tab(server, "data=iris") as student:
            await student.open_file_menu()
            await analyst.upload("slow.csv", slow_table)
            hold()
            analyst.point_at("")
            await analyst.send()
            async with Tab(server) as third:
                for _ in range(3):
                    await third.run()
            files = await asyncio.gather(*(student.download(".csv") for _ in range(10)))
            url = student.download_url(".csv")
            await student.open_file_menu(False)
            return files, post(url).status_code

    files, status_once_closed = asyncio.run(lesson())
    assert len(set(files)) == 1 and len(pd.read_csv(io.BytesIO(files[0]))) == 150
    assert status_once_closed == 404


def test_a_thing_is_made_once_for_all_who_want_it():
    store, made, asked = SharedCache(1 << 20), [], []

    def make():
        made.append(threading.current_thread())
        wait_until(lambda: len(asked) == 8, "the other seven to ask", 20)
        return object()

    with ThreadPoolExecutor(8) as pool:
        results = set(pool.map(lambda n: asked.append(n) or store.get("key", make), range(8)))
    assert len(results) == len(made) == 1


def test_a_failed_maker_leaves_the_thing_to_the_next():
    store = SharedCache(1 << 20)
    with pytest.raises(ZeroDivisionError):
        store.get("key", lambda: 1 / 0)
    assert store.get("key", lambda: 1) == 1


def test_the_store_drops_the_least_lately_used_but_never_remakes_what_is_in_use():
    store, made = SharedCache(350_000), []

    def get(key):
        return store.get(key, lambda: made.append(key) or np.zeros(100_000, np.uint8))

    held = get("a")
    for key in "bcbdefb":
        get(key)
        assert store.size <= store.most_bytes
    assert get("a") is held
    assert "".join(made) == "abcdefb"


def test_a_view_weighs_what_it_keeps_alive():
    assert 80_000 < size_in_bytes({"tally": np.zeros(10_000)[:2]}) < 81_000


def test_a_served_table_is_shared_and_an_upload_is_not():
    def studies(is_public):
        problems = [
            Problem.of(Source(file=Blob(b"a,b\nx,p\ny,q\n", is_public)), "en") for _ in "ab"
        ]
        return {grown_tree(each, FIRST_OPTIONS.resolve(each.data)) for each in problems}

    assert (len(studies(True)), len(studies(False))) == (1, 2)


def test_a_widget_that_has_gone_changes_nothing_when_a_slow_browser_sends_it(server):
    async def lesson():
        async with Tab(server, "data=play_tennis", "prune") as tab:
            dial, language = tab.widget("slider", "alpha"), tab.widget("button_group", "lang")
            await tab.run(WidgetState(id=language.id, string_array_value={"data": ["中文"]}))
            before = tab.query
            await tab.run(WidgetState(id=dial.id, string_array_value={"data": dial.options[:1]}))
            return before, tab.query

    before, after = asyncio.run(lesson())
    assert "lang=zh" in before
    assert after == before
