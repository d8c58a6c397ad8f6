"""What we rely on in Streamlit beyond its documentation.

test_privacy.py checks the sweep of sessions and uploads, and test_load.py the ending of stale runs.
"""

import re
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import streamlit
from packaging.requirements import Requirement
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.web.server import server_util
from streamlit.web.server.starlette import starlette_server

from dtree_core.server import internals
from tests.browser.server import ROOT, free_port

DOCUMENTED = {"streamlit.typing", "streamlit.delta_generator", "streamlit.web.cli"}


def test_one_module_imports_streamlits_private_names():
    files = [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("dtree_core/**/*.py")]
    pattern = r"(?:from|import) (streamlit\.[\w.]+|streamlit(?= import))"
    users = {f.name for f in files if set(re.findall(pattern, f.read_text("utf-8"))) - DOCUMENTED}
    assert users == {"internals.py"}


def test_the_next_minor_release_is_not_installed_untested():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    (pin,) = (x for x in map(Requirement, project["dependencies"]) if x.name == "streamlit")
    major, minor, _ = streamlit.__version__.split(".")
    assert streamlit.__version__ in pin.specifier
    assert f"{major}.{int(minor) + 1}.0" not in pin.specifier


def test_our_styles_and_scripts_name_only_what_streamlits_page_has():
    ours = [*ROOT.glob("dtree_core/ui/**/*.css"), *ROOT.glob("dtree_core/ui/**/*.js")]
    pattern = r"\bst[A-Z]\w+|data-test-[a-z-]+|(?<=var\(--st-)[a-z-]+"
    names = {name for file in ours for name in re.findall(pattern, file.read_text("utf-8"))}
    scripts = Path(streamlit.__file__).parent.glob("static/**/*.js")
    page = "".join(script.read_text("utf-8") for script in scripts)

    def is_there(name):
        return name in page or re.sub(r"-(.)", lambda m: m[1].upper(), name) in page

    assert len(names) > 20
    assert [name for name in names if not is_there(name)] == []


def test_checking_a_foreign_origin_looks_up_no_address(monkeypatch):
    for name in internals.ADDRESS_LOOKUPS:
        monkeypatch.setattr(net_util, name, getattr(net_util, name))  # to put it back afterwards
    internals.stay_offline()
    opened = []
    monkeypatch.setattr(socket, "socket", lambda *args, **kwargs: opened.append(args))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **kwargs: opened.append(args) or [])
    assert not server_util.is_url_from_allowed_origins("http://elsewhere.invalid")
    assert opened == []


def test_the_listening_socket_sends_at_once(monkeypatch):
    monkeypatch.setattr(starlette_server, "_bind_socket", starlette_server._bind_socket)
    internals.disable_nagle()
    listener, _ = starlette_server._bind_server_socket("127.0.0.1", "127.0.0.1", 0, 1)
    with listener:
        assert listener.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_guard_notices_that_its_name_has_gone(monkeypatch):
    assert internals.missing_privacy_names() == []
    monkeypatch.delattr(MultiPartParser, "spool_max_size")
    assert internals.missing_privacy_names() == ["spool_max_size"]


@pytest.mark.parametrize(
    "start",
    [
        "from dtree_core.cli import main; main(['serve', '--no-browser', '--port={port}'])",
        "from streamlit.web.cli import main; "
        "main(['run', 'app.py', '--server.headless=true', '--server.port={port}'])",
    ],
    ids=["dtree", "streamlit"],
)
def test_without_a_privacy_guard_the_server_says_so_and_does_not_start(start):
    code = "from streamlit import net_util; del net_util.get_external_ip; "
    command = [sys.executable, "-c", code + start.format(port=free_port())]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert ended.returncode
    assert "The server has not started" in ended.stderr and "get_external_ip" in ended.stderr
    assert "Traceback" not in ended.stderr
