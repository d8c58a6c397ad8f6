"""A real nginx in front of some servers, with the configuration that the manual gives."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.browser.server import ROOT, Server, free_port, serve

TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def nginx(folder: Path, replicas: list[Server], host: str = "127.0.0.1") -> Iterator[Server]:
    if not (
        program := shutil.which("nginx", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
    ):
        raise FileNotFoundError("No nginx was found. `make test-programs` installs it.")
    port, site = free_port(), (ROOT / "docs/nginx.conf").read_text("utf-8")
    changes = {f":{8501 + i};": f":{replica.port};" for i, replica in enumerate(replicas)}
    for old, new in (changes | {"listen 8080;": f"listen {host}:{port};"}).items():
        assert old in site
        site = site.replace(old, new)
    paths = "".join(f"{kind}_temp_path {kind};" for kind in TEMPORARY)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        "http { log_format replica '$cookie_dtree_seat $upstream_addr';"
        f"access_log access.log replica; {paths}\n{site} }}"
    )
    with serve(
        program, "-e", "stderr", "-p", folder, "-c", "nginx.conf", host=host, port=port
    ) as server:
        yield server
