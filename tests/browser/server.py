"""A server of our own on a free loopback port, away from the checkout and the user's settings."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
DTREE = (sys.executable, "-m", "dtree_core.cli", "serve", "--no-browser")
STREAMLIT = (sys.executable, "-m", "streamlit", "run")
START_SECONDS = 60


class Server(NamedTuple):
    port: int
    log: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def output(self) -> str:
        return self.log.read_text("utf-8", "replace")


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serve(*command: str | Path, **variables: str) -> Iterator[Server]:
    """Run a command, by default the app. It has had no request yet when this yields."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        server = Server(port, Path(home, "server.log"))
        env = {
            k: v for k, v in os.environ.items() if not k.startswith(("STREAMLIT_", "PYTHONPATH"))
        }
        env |= {"HOME": home, "USERPROFILE": home, "PYTHONUNBUFFERED": "1"}
        env |= {} if command else {"PYTHONPATH": str(ROOT)}  # this checkout, whichever is installed
        env |= {"STREAMLIT_SERVER_PORT": str(port), **variables}
        with server.log.open("w") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = subprocess.Popen(command or DTREE, cwd=home, env=env, **streams)
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{server.output}")
                time.sleep(0.05)
            yield server
        finally:
            process.kill()
            process.wait()
