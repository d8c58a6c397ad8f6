"""Starting the app's server, and saying where it is."""

import errno
import os
import socket

import click

from dtree_core.data.notes import Refusal
from dtree_core.data.paths import HOME
from dtree_core.explain.translator import Translator
from dtree_core.server.address import EVERY, hosts, local, url

FIRST_PORT, PORTS = 8501, 100
PORT_SETTING = "STREAMLIT_SERVER_PORT"


def serve(table: str | None, port: int, host: str, no_browser: bool, tr: Translator) -> None:
    """Run app.py in Streamlit's server until it is stopped."""
    from dtree_core.server.privacy import install_guards

    install_guards()
    from streamlit.web.cli import main as streamlit

    from dtree_core.server.internals import disable_nagle

    disable_nagle()
    announce(host, port, tr)
    # The other settings are in .streamlit/config.toml, which Streamlit finds next to app.py.
    flags = {
        "server.address": host,
        "server.port": port,
        "server.headless": no_browser,
        "browser.serverAddress": f"[{local(host)}]" if ":" in local(host) else local(host),
        "browser.gatherUsageStats": False,
        "logger.hideWelcomeMessage": True,
    }
    arguments = [f"--{name}={value}" for name, value in flags.items()]
    streamlit(["run", str(HOME / "app.py"), *arguments, *(["--", table] if table else [])])


def free_port(host: str, port: int | None) -> int:
    """The port that was asked for, if it is free. With none asked for, the first free one."""
    port = port or int(os.environ.get(PORT_SETTING, 0))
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


def announce(host: str, port: int, tr: Translator) -> None:
    """Print the app's address, with a QR code if other devices can reach it."""
    if not (shared := [url(each, port) for each in hosts(host)]):
        key = "serve.no_network" if host in EVERY else "serve.private"
        click.echo(tr(key, url=url(local(host), port)))
        return
    import segno

    # Black on white, whatever the terminal's colours. Each line of text holds two of the code.
    rows = [*segno.make_qr(shared[0]).matrix_iter(border=2)]
    for top, bottom in zip(rows[::2], [*rows[1::2], rows[0]], strict=True):
        line = "".join(" ▄▀█"[2 * a + b] for a, b in zip(top, bottom, strict=True))
        click.secho(line, fg="black", bg="bright_white")
    click.echo(tr("serve.shared", url=shared[0]))
    if len(shared) > 1:
        click.echo(tr("serve.others", urls=shared[1:]))
