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
    host: str = "127.0.0.1"
    pid: int = 0

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}"

    @property
    def output(self) -> str:
        return self.log.read_text("utf-8", "replace")


def _listening(server: Server) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((server.host, server.port)) == 0


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def serve(
    *command: str | Path, host: str = "127.0.0.1", port: int = 0, **variables: str
) -> Iterator[Server]:
    """Run a command, by default the app. It has had no request yet when this yields."""
    port = port or free_port()
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        path = Path(home, "server.log")
        env = {
            k: v for k, v in os.environ.items() if not k.startswith(("STREAMLIT_", "PYTHONPATH"))
        }
        env |= {"HOME": home, "USERPROFILE": home, "PYTHONUNBUFFERED": "1"}
        if not command or command[0] == sys.executable:
            env["PYTHONPATH"] = str(ROOT)  # this checkout, whichever is installed
        env |= {"STREAMLIT_SERVER_PORT": str(port), **variables}
        with path.open("w") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = subprocess.Popen(command or DTREE, cwd=home, env=env, **streams)
        try:
            server, deadline = (
                Server(port, path, host, process.pid),
                time.monotonic() + START_SECONDS,
            )
            while not _listening(server):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{server.output}")
                time.sleep(0.02)
            yield server
        finally:
            process.kill()
            process.wait()
