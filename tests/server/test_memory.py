import asyncio
import tracemalloc

import numpy as np
import psutil
import pytest
from streamlit.proto.WidgetStates_pb2 import WidgetState

from dtree_core.data.notes import Refusal
from dtree_core.server import memory, visitors
from dtree_core.server.caches import Call
from dtree_core.server.sizes import size_in_bytes
from dtree_core.server.visitors import Visitor, working_for
from dtree_core.training.timeline import Timeline
from dtree_core.trees.options import Options
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.source import Source
from tests.browser.server import serve
from tests.server.heavy_work import PatientTab, noisy_table, upload_large_table

MB = 2**20


def cache_array(cache, name, megabytes):
    return cache.get(Call(cache_array, (name,), keep=9), lambda: np.zeros(megabytes * MB, np.uint8))


def test_the_default_bound_is_half_the_machines_memory(monkeypatch):
    monkeypatch.delenv("DTREE_MEMORY", raising=False)
    assert memory.bound.__wrapped__() == psutil.virtual_memory().total // 2


def test_a_visitor_loses_what_can_be_made_again_before_being_refused(monkeypatch):
    monkeypatch.setattr(memory, "visitor_bound", lambda: 100 * MB)
    visitor = Visitor(work=Blob(bytes(30 * MB)))
    cache_array(visitor.cache, "idle", 40)
    on_screen = cache_array(visitor.cache, "on screen", 20)
    with working_for(visitor):
        memory.make_room(5 * MB)
        assert visitor.size() // MB == 90
        memory.make_room(45 * MB)
        assert visitor.size() // MB == 50
        with pytest.raises(Refusal) as raised:
            memory.make_room(55 * MB)
    assert raised.value.note.args == {"needed": 106, "most": 100}
    assert cache_array(visitor.cache, "on screen", 20) is on_screen


def test_a_full_server_drops_own_caches_and_then_the_shared_one_before_it_refuses(monkeypatch):
    other, shared = Visitor(), memory.SharedCache(500 * MB)
    monkeypatch.setattr(visitors, "everyone", {"other": other})
    monkeypatch.setattr(memory, "shared_cache", lambda: shared)
    monkeypatch.setattr(memory, "bound", lambda: 100 * MB)  # of which large work has 85
    monkeypatch.setattr(memory, "used", lambda: 20 * MB + other.size() + shared.size)
    monkeypatch.setattr(memory, "FREEING_SECONDS", 0)
    monkeypatch.setattr(memory, "PROMISE_SECONDS", 0)
    cache_array(other.cache, "own", 30)
    cache_array(shared, "shared", 30)
    for wanted, left in [(1, (30, 30)), (30, (0, 30)), (60, (0, 0))]:
        memory.check_server(wanted * MB)
        assert (other.size() // MB, shared.size // MB) == left
    with pytest.raises(Refusal, match=r"memory\.server"):
        memory.check_server(70 * MB)


def test_a_trees_estimated_size_is_near_what_it_takes():
    _, data = Source(file=Blob(noisy_table(3_000, 3, regression=True))).read("en")
    algorithm = Options(algorithm="cart").resolve(data)
    Timeline.of(data, algorithm)  # loads the code
    tracemalloc.start()
    timeline = Timeline.of(data, algorithm)
    taken, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.7 < size_in_bytes(timeline) / taken < 1.5


@pytest.mark.long
def test_work_that_would_not_fit_is_refused_and_loses_nothing():
    async def lesson(server):
        async with PatientTab(server, "view=forest&trees=2", "data") as tab:
            table = noisy_table(20_000, 3, regression=True)
            await tab.upload("marks.csv", table)
            await tab.turn_to("beyond")
            trees = tab.widget("number_input", "many-trees")
            await tab.run(WidgetState(id=trees.id, double_value=500))
            assert "one visitor may use 333 MB" in tab.alerts and "fewer trees" in tab.alerts
            assert "MB of memory" in await upload_large_table(server)
            await tab.run(WidgetState(id=trees.id, double_value=3))
            assert not tab.alerts and tab.widget("bidi_component", "slides")
            assert await tab.store_files() == [table]

    with serve(DTREE_MEMORY="1000") as server:
        asyncio.run(lesson(server))
        assert "Traceback" not in server.output


def test_the_small_trees_that_a_class_shares_outlast_a_large_request(monkeypatch):
    shared = memory.SharedCache(500 * MB)
    monkeypatch.setattr(memory, "shared_cache", lambda: shared)
    monkeypatch.setattr(memory, "FREEING_SECONDS", 0)
    cache_array(shared, "a lesson", 2)
    cache_array(shared, "a large table", 40)
    with pytest.raises(Refusal):
        memory.check_server(memory.bound())
    assert shared.size // MB == 2
