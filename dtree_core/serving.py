"""Starting the app's server, and saying where it is."""

import errno
import gc
import os
import socket
import threading
import time
from importlib import import_module

import click

from dtree_core.data.home import HOME
from dtree_core.data.notes import Refusal
from dtree_core.explain.words import Words
from dtree_core.ui.address import EVERY, hosts, url

FIRST_PORT, PORTS = 8501, 100
YOUNG_OBJECTS = 50_000  # between searches for garbage; at 700, they take a tenth of a run
PORT_SETTING = "STREAMLIT_SERVER_PORT"
# The modules of `ui` that the first step waits for.
FIRST_SCREEN = ("shell", "toolbar", "lessons", "player")


def serve(table: str | None, port: int | None, host: str, no_browser: bool, words: Words) -> None:
    port = _free_port(host, port or int(os.environ.get(PORT_SETTING, 0)))
    if table:
        from dtree_core.ui.starting import served_table
        from dtree_core.ui.state.workspace import Workspace

        problem = Workspace.first(words.lang, served_table(table)).problem
        target = problem.data.target.name  # the table may be refused
        if problem.source.file and not problem.table.target:
            click.echo(words("note.last_column_served", column=target), err=True)

    from streamlit.web.cli import main as streamlit

    from dtree_core.ui.privacy import stay_offline

    stay_offline()
    _send_at_once()
    gc.set_threshold(YOUNG_OBJECTS)
    announce(host, port, words)
    threading.Thread(target=_warm_up, args=[words.lang], daemon=True).start()
    # The other settings are in .streamlit/config.toml, which Streamlit finds beside app.py.
    flags = {
        "server.address": host,
        "server.port": port,
        "server.headless": no_browser,
        "browser.serverAddress": "127.0.0.1"
        if host in EVERY
        else f"[{host}]"
        if ":" in host
        else host,
        "browser.gatherUsageStats": False,
        "logger.hideWelcomeMessage": True,
    }
    arguments = [f"--{name}={value}" for name, value in flags.items()]
    streamlit(["run", str(HOME / "app.py"), *arguments, *(["--", table] if table else [])])


def _free_port(host: str, port: int) -> int:
    """The one asked for, or else the first that is free. It is tried, but not listened on."""
    for each in [port] if port else range(FIRST_PORT, FIRST_PORT + PORTS):
        try:
            with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
                probe.bind((host, each))
                return each
        except (OSError, TypeError) as error:  # the second is a name that cannot be encoded
            if getattr(error, "errno", None) not in (errno.EADDRINUSE, errno.EACCES):
                raise Refusal("serve.no_host", host=host) from None
    raise Refusal("serve.no_port", port=port or FIRST_PORT)


def announce(host: str, port: int, words: Words) -> None:
    if not (shared := [url(each, port) for each in hosts(host)]):
        key = "serve.no_network" if host in EVERY else "serve.private"
        click.echo(words(key, url=url("127.0.0.1" if host in EVERY else host, port)))
        return
    import segno

    # Black on white, whatever the terminal's colours. Each line of text holds two of the code.
    rows = [*segno.make_qr(shared[0]).matrix_iter(border=2)]
    for top, bottom in zip(rows[::2], [*rows[1::2], rows[0]], strict=True):
        line = "".join(" ▄▀█"[2 * a + b] for a, b in zip(top, bottom, strict=True))
        click.secho(line, fg="black", bg="bright_white")
    click.echo(words("serve.shared", url=shared[0]))
    if shared[1:]:
        click.echo(words("serve.others", urls=shared[1:]))


def _send_at_once() -> None:
    """Streamlit's socket would hold back the end of each answer for 40 ms (Nagle's algorithm)."""
    from streamlit.web.server.starlette import starlette_server

    bind = starlette_server._bind_socket

    def bound(address: str, port: int, backlog: int) -> socket.socket:
        listener = bind(address, port, backlog)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        return listener

    starlette_server._bind_socket = bound


def _warm_up(lang: str) -> None:
    """While the browser is opening, import the app and render the first lesson."""
    from streamlit.runtime import Runtime

    while not Runtime.exists():  # with which the player registers itself
        time.sleep(0.01)
    for name in FIRST_SCREEN:
        import_module(f"dtree_core.ui.{name}")

    from dtree_core.draw.frames import Reach
    from dtree_core.ui.state.trees import frames
    from dtree_core.ui.state.workspace import FIRST_OPTIONS, Workspace

    problem = Workspace.first(lang).problem
    first = frames(problem, FIRST_OPTIONS.resolve(problem.data), Words(lang), False)
    first.window("0", "candidate", Reach.CALM)
    gc.freeze()  # modules stay for good, so no later search need look at them
