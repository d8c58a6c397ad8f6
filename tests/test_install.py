"""Every way of starting the app, outside the checkout and with no network."""

import os
import re
import socket
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.browser.chromium import launch
from tests.browser.server import ROOT, STREAMLIT, serve
from tests.browser.visitor import Visitor


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def install(source, folder):
    """Install into a new environment that borrows our dependencies, and return its `dtree`."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    # A folder named in a .pth file has its own .pth files ignored, so the checkout stays unseen.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = Path(paths["scripts"], "python")
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]
    run(python, "-m", "pip", "install", "--ignore-installed", *offline, source, cwd=folder)
    home = run(python, "-c", "from dtree_core.data.paths import HOME; print(HOME)", cwd=folder)
    assert Path(home).is_relative_to(folder.resolve())
    return python.with_name("dtree")


def listeners(port):
    """The addresses that listen on a port, from the system's own list."""
    if sys.platform != "linux":
        return set(re.findall(rf"(\S+)[.:]{port}\s.*LISTEN", run("netstat", "-an")))
    table = "".join(path.read_text() for path in Path("/proc/net").glob("tcp*"))
    return {
        socket.inet_ntoa(int(host, 16).to_bytes(4, sys.byteorder)) if len(host) == 8 else host
        for host in re.findall(rf"(\w+):{port:04X} \S+ 0A ", table)
    }


def check_start(command, folder):
    # Streamlit asks for an e-mail address only on a desktop, where it also opens a browser.
    for opener in ("open", "xdg-open"):
        (folder / opener).write_text("#!/bin/sh\n")
        (folder / opener).chmod(0o755)
    desktop = {"DISPLAY": ":0", "BROWSER": "open", "PATH": f"{folder}{os.pathsep}{os.defpath}"}
    with serve(*command, **desktop) as server:
        assert listeners(server.port) == {"127.0.0.1"}
        with launch() as browser, Visitor(browser, server) as visitor:
            frames = []
            visitor.page.on(
                "websocket", lambda s: s.on("framereceived", lambda f: frames.append(f))
            )
            visitor.open("/?data=iris&algorithm=cart&step=3").at(3)
            expect(visitor.scores("gini").nth(2)).to_have_text("0.333")  # 100/150 × 1/2
        messages = map(ForwardMsg.FromString, frames)
        config = next(m.new_session.config for m in messages if m.HasField("new_session"))
        assert not config.gather_usage_stats
        assert not re.search("e-?mail|usage statistics", server.output, re.IGNORECASE)


def test_the_wheel_installs_only_dtree_core(wheel):
    with ZipFile(wheel) as archive:
        tops = {name.partition("/")[0] for name in archive.namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"dtree_core"}


def test_dtree_from_a_wheel_starts_privately_with_its_samples(wheel, tmp_path):
    check_start([install(wheel, tmp_path / "env")], tmp_path)


def test_dtree_from_a_git_url_starts_privately_with_its_samples(tmp_path):
    check_start([install(f"git+{ROOT.as_uri()}", tmp_path / "env")], tmp_path)


def test_streamlit_run_from_another_folder_starts_privately(tmp_path):
    check_start([*STREAMLIT, ROOT / "app.py"], tmp_path)
