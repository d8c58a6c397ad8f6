"""A class can be spread over several servers."""

from playwright.sync_api import expect

from tests.browser.server import serve
from tests.browser.visitor import TENNIS, Visitor
from tests.programs.proxy import nginx
from tests.server.room_wire import HOST


def a_seat_at_each_replica(browser, front, log):
    """The cookies of two visitors. Left to chance, both might get the same replica."""
    seats = {}
    while len(seats) < 2:
        with browser.new_context() as context:
            for _ in range(2):
                context.request.get(f"{front.url}/_stcore/health")
            replica = log.read_text().split()[-1]
            seats[replica] = [c for c in context.cookies() if c["name"] == "dtree_seat"]
    return list(seats.values())


def test_a_rooms_address_leads_everyone_to_the_teachers_replica(browser, tmp_path):
    with serve() as a, serve() as b, nginx(tmp_path, [a, b], HOST) as front:
        seats = a_seat_at_each_replica(browser, front, tmp_path / "access.log")
        for own, other in (seats, seats[::-1]):
            with (
                Visitor(browser, front) as teacher,
                Visitor(browser, front) as elsewhere,
                Visitor(browser, front) as newcomer,
            ):
                teacher.context.add_cookies(own)
                elsewhere.context.add_cookies(other)
                address = teacher.open(TENNIS).open_room()
                teacher.press("ArrowRight")
                for student in (elsewhere, newcomer):
                    student.page.goto(address)
                    student.at(1)
                teacher.page.reload()
                teacher.button("Ask the class").click()
                teacher.button("Which split?").click()
                for student in (elsewhere, newcomer):
                    student.button("Outlook").click()
                expect(teacher.page.locator(".n-votes")).to_have_text("2 votes")


def test_uploads_and_downloads_stay_with_their_replica_behind_nginx(browser, tmp_path):
    with serve() as a, serve() as b, nginx(tmp_path, [a, b]) as front:
        log = tmp_path / "access.log"
        seats = a_seat_at_each_replica(browser, front, log)
        for word, cookies in zip(("Apple", "Birch"), seats, strict=True):
            with Visitor(browser, front) as visitor:
                visitor.context.add_cookies(cookies)
                rows = f"{word}Size,{word}Kind\n" + f"big,{word}1\nsmall,{word}2\n" * 50_000
                visitor.open("/data").upload(
                    {"name": "t.csv", "mimeType": "text/csv", "buffer": rows.encode()}
                )
                expect(visitor.page.locator("th.target")).to_have_text(f"{word}Kind")
                visitor.page.locator(".st-key-file-menu button").first.click()
                assert visitor.download("table as CSV").decode("utf-8-sig").split() == rows.split()
        reached = {tuple(line.split()) for line in log.read_text().splitlines() if line[0] != "-"}
    assert len(reached) == len(dict(reached))
    assert set(dict(reached).values()) == {f"127.0.0.1:{server.port}" for server in (a, b)}
