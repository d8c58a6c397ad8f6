"""A real JupyterLab on loopback, with its own folders, and with no checks for news or updates."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
START_SECONDS = 60
FLAGS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--ServerApp.jpserver_extensions=jupyter_lsp=False",
]
NO_NEWS = {"fetchNews": "false", "checkForUpdates": False}


@contextmanager
def jupyter_lab(folder):
    """Serve a folder. Yields a function that gives the address of a notebook in it."""
    home, token = folder / ".jupyter", secrets.token_hex()
    settings = home / "settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text(json.dumps(NO_NEWS))
    env = os.environ | {"PYTHONPATH": str(ROOT), "JUPYTER_TOKEN": token}
    env["JUPYTERLAB_SETTINGS_DIR"] = str(home / "settings")
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        env[name] = str(home / name)
    log = home / "log"
    with log.open("w") as output:
        command = [sys.executable, "-m", "jupyterlab", *FLAGS]
        server = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + START_SECONDS
        while "is running at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        (about,) = (home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json")
        port = json.loads(about.read_text())["port"]
        yield lambda name: f"http://127.0.0.1:{port}/lab/tree/{name}?token={token}"
    finally:
        server.terminate()
        server.wait()


def run_all(page, address):
    """Open a notebook, run every cell, and save it."""
    page.goto(address)
    panel = "window.jupyterapp?.shell.currentWidget"
    page.wait_for_function(f"{panel}?.sessionContext?.session?.kernel?.status === 'idle'")
    for command in ("notebook:run-all-cells", "docmanager:save"):
        page.evaluate("name => jupyterapp.commands.execute(name).then(() => null)", command)
