"""`dtree serve --host`: the address that it shows, and what visitors cannot reach."""

import socket
import sys
from types import SimpleNamespace

import psutil
import pytest
import requests
import segno
from click.testing import CliRunner
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from dtree_core.cli import main
from dtree_core.explain.translator import Translator
from dtree_core.server import start
from dtree_core.server.address import urls
from tests.browser.server import serve
from tests.browser.test_data_screen import type_in_first_row
from tests.browser.visitor import Visitor

HOST = "127.0.0.2"
# The command, refusing and reporting any attempt of its own to reach something.
WATCHED = """
import socket
from dtree_core.cli import main

def refuse(*args, **_):
    print("Calling out:", args)
    raise OSError

socket.getaddrinfo = socket.socket.connect = socket.socket.sendto = refuse
main()
"""
LESSON = """link = "/?data=gone.csv"
en = { title = "T", text = "T", question = "Q", answer = "A" }"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teachers-own")
    (folder / "club.csv").write_text("Sky,Played\n" + "clear,yes\nwet,no\n" * 3)
    (folder / "marks.csv").write_text("Secret,Mark\na,1\nb,2\n")
    (folder / "broken.toml").write_text(LESSON)
    return folder


@pytest.fixture(scope="module")
def shared(folder):
    options = ("--no-browser", "--host", HOST, "--lessons", folder)
    with serve(
        sys.executable, "-c", WATCHED, "serve", folder / "club.csv", *options, host=HOST
    ) as server:
        (folder / "club.csv").unlink()  # it has been read, once and for all
        yield server


def adapters(monkeypatch, down=(), **addresses):
    own = {k: [SimpleNamespace(family=socket.AF_INET, address=v)] for k, v in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: own)
    states = {name: SimpleNamespace(isup=name not in down) for name in own}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(socket, "socket", None)  # nothing may be asked of the network


def test_the_wildcard_shows_the_rooms_network_first(monkeypatch, capsys):
    own = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.9", "en1": "169.254.3.4"}
    adapters(monkeypatch, ["eth0"], **own, wlan0="192.168.1.23")
    start.announce("0.0.0.0", 8501, Translator())
    *_, first, others = capsys.readouterr().out.splitlines()
    assert "http://192.168.1.23:8501," in first
    assert others.endswith("try http://169.254.3.4:8501, http://172.17.0.1:8501.")


def test_the_wildcard_says_when_there_is_no_network(monkeypatch, capsys):
    adapters(monkeypatch, lo="127.0.0.1")
    start.announce("0.0.0.0", 8501, Translator("zh"))
    assert "http://127.0.0.1:8501，但本机没有连接网络" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("listening", "opened", "shown"),
    [
        ("127.0.0.1", "http://localhost:8501/prune", []),
        ("127.0.0.1", "https://trees.example/prune", ["https://trees.example"]),
        ("0.0.0.0", "http://127.0.0.1:8501/", ["http://10.0.0.9:8501", "http://10.1.0.9:8501"]),
        ("0.0.0.0", "http://10.1.0.9:8501/", ["http://10.1.0.9:8501", "http://10.0.0.9:8501"]),
        ("fd00::5", "", ["http://[fd00::5]:8501"]),
    ],
)
def test_the_app_offers_an_address_that_others_can_use(monkeypatch, listening, opened, shown):
    adapters(monkeypatch, eth0="10.0.0.9", wlan0="10.1.0.9")
    assert urls(listening, 8501, opened) == shown


def test_a_taken_port_is_refused_in_a_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(main, ["serve", "--port", str(port := taken.getsockname()[1])])
    assert result.exit_code == 2
    assert f"Port {port} is taken" in result.stderr


def test_another_computers_address_is_refused_in_a_sentence(monkeypatch):
    def bind(*_):
        raise OSError("Cannot assign requested address")

    monkeypatch.setattr(socket.socket, "bind", bind)
    result = CliRunner().invoke(main, ["serve", "--host", "127.0.0.3"])
    assert result.exit_code == 2
    assert "127.0.0.3 is not an address of this computer" in result.stderr


def test_the_terminal_shows_the_address_and_its_code(shared):
    target, *lines = shared.output.partition("DTree Lab is at ")[0].splitlines()
    assert target.startswith("The target is the last column")
    drawn = [[int(c in half) for c in line] for line in lines for half in ("▀█", "▄█")]
    assert drawn[:-1] == [list(row) for row in segno.make_qr(shared.url).matrix_iter(border=2)]
    assert f"{shared.url}, for anyone" in shared.output


def test_the_app_projects_the_code_and_keeps_edits_of_the_served_table_apart(browser, shared):
    with Visitor(browser, shared) as visitor, Visitor(browser, shared) as other:
        visitor.open("/data").choose("Column to predict", "Sky")
        expect(visitor.page.locator("th.target")).to_have_text("Sky")
        visitor.page.get_by_text("Edit", exact=True).click()
        type_in_first_row(visitor, "hail")
        expect(visitor.button("Back to the original")).to_be_visible()
        expect(other.open("/data").page.locator("th.target")).to_have_text("Played")
        expect(other.page.locator(".table-view")).not_to_contain_text("hail")
        other.button("Share").click()
        poster = other.page.locator(".join")
        expect(poster).to_have_text(shared.url)
        expect(poster).to_be_in_viewport(ratio=1)
        code = segno.make_qr(shared.url).svg_data_uri(light="white")
        expect(poster.locator("img")).to_have_attribute("src", code)
        other.page.set_viewport_size({"width": 390, "height": 844})
        expect(other.page.locator(".st-key-join")).to_be_hidden()


def test_a_link_holds_the_step_of_the_served_table(browser, shared):
    with Visitor(browser, shared) as visitor, Visitor(browser, shared) as other:
        visitor.open("/?target=Sky").press("ArrowRight")
        visitor.wait_for_link("step=1")
        assert visitor.link["data"] == "served"
        other.open(visitor.page.url.removeprefix(shared.url)).at(1)
        expect(other(".headline")).to_contain_text("Played separates")
        other.settle()
        expect(other.page.get_by_test_id("stToast")).to_have_count(0)


def test_no_link_reaches_a_file_or_names_a_folder(browser, shared, folder):
    def heard(query):
        messages = []
        with Visitor(browser, shared) as visitor:
            visitor.page.on(
                "websocket", lambda s: s.on("framereceived", lambda m: messages.append(m))
            )
            visitor.open(f"/?{query}").settle()
        return b"".join(messages)

    for query in (f"data={folder}/marks.csv", f"lesson={folder}/marks"):
        said = heard(query)
        assert b"Played" in said
        assert b"Secret" not in said
    said = heard("lesson=broken")
    assert b"gone" in said
    assert b"teachers" not in said


@pytest.mark.parametrize(
    "path", ["app/static/app.py", "app.py", "media/app.py", "datasets/iris.csv"]
)
def test_no_file_is_served(shared, path):
    with requests.Session() as http:
        http.trust_env = False
        answer = http.get(f"{shared.url}/{path}")
    assert answer.status_code >= 400 or "<html" in answer.text
    assert "navigate" not in answer.text


def test_another_site_is_turned_away_without_asking_the_internet(shared):
    stream = f"ws://{HOST}:{shared.port}/_stcore/stream"
    with pytest.raises(InvalidStatus, match="403"):
        connect(stream, origin="http://other.example", proxy=None)
    assert "Calling out" not in shared.output
