"""Stop ends the work, and a double click acts once."""

import re
from contextlib import suppress

import psutil
from playwright.sync_api import expect

from tests.browser.visitor import TENNIS
from tests.browser.waiting import wait_until
from tests.server.heavy_work import noisy_table


def click_twice(visitor, button):
    box = button.bounding_box()
    for _ in range(2):
        visitor.page.mouse.click(box["x"] + 20, box["y"] + box["height"] / 2)
        visitor.page.wait_for_timeout(200)


def workers(server):
    found = []
    for child in psutil.Process(server.pid).children():
        with suppress(psutil.NoSuchProcess):
            if child.nice() > psutil.Process().nice() and child.status() != psutil.STATUS_ZOMBIE:
                found.append(child)
    return found


def test_a_double_click_forces_a_split_once(visit):
    visitor = visit(f"{TENNIS}&step=2")
    visitor.settle()
    click_twice(visitor, visitor.button("Split here instead"))
    visitor.settle()
    visitor.wait_for_link("force=2")
    click_twice(visitor, visitor.button("Back"))
    visitor.at(3)


def test_a_double_click_starts_the_search_once(visit):
    visitor = visit("/prune?data=penguins&view=search")
    visitor.settle()
    click_twice(visitor, visitor.button("Start the search"))
    expect(visitor.button("Use the best")).to_be_visible(timeout=60_000)
    expect(visitor.page.locator(".st-key-searcher button:visible")).to_have_count(1)


def test_stop_ends_an_export_and_the_next_one_arrives(visit, server):
    visitor = visit("/?data=titanic&algorithm=cart&max_depth=6")
    visitor.export("Replay")
    visitor.settle()
    visitor.page.get_by_role("dialog").locator(".get").first.click()
    bar = visitor.page.get_by_role("progressbar", name="Making the file")
    expect(bar).to_have_attribute("value", re.compile(r"0\.\d"), timeout=60_000)
    busy = max(workers(server), key=lambda worker: worker.cpu_percent(0.2))
    visitor.button("Stop").click()
    wait_until(lambda: not busy.is_running(), "the worker to end")
    expect(bar).to_be_hidden()
    visitor.page.get_by_role("dialog").get_by_text("SVG picture").click()
    assert b"<svg" in visitor.download("Download")


def test_stop_ends_the_reading_of_a_file_and_keeps_the_table(visit, server):
    visitor = visit("/data?data=play_tennis")
    visitor.settle()
    for idle in workers(server):
        idle.kill()
    visitor.upload({"name": "a.csv", "mimeType": "text/csv", "buffer": noisy_table(20_000, 10)})
    wait_until(lambda: workers(server), "a worker to start")
    (reader,) = workers(server)
    reader.suspend()  # so that it is still at work, however fast the computer
    visitor.button("Stop").click()
    expect(visitor.page.get_by_text("Stopped. Nothing has changed.")).to_be_visible()
    expect(visitor.page.locator(".sheet tbody tr")).to_have_count(14)
    wait_until(lambda: not reader.is_running(), "the worker to end")


def test_stop_ends_a_forest_until_it_is_started_again(visit):
    visitor = visit("/data")
    visitor.upload({"name": "a.csv", "mimeType": "text/csv", "buffer": noisy_table(6_000, 20)})
    visitor.wait_for_link("data=own")
    visitor.settle().kept()
    table = visitor.link["table"]
    visitor.page.goto(f"{visitor.server.url}/beyond?data=own&table={table}&view=forest&trees=500")
    for _ in range(2):
        visitor.button("Stop").click()
        expect(visitor.page.get_by_text("You stopped this.")).to_be_visible()
        visitor.button("Start again").press("Enter")
