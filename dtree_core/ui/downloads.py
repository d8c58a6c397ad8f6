"""A download button. Its file is made only when it is pressed, with progress and a Stop button."""

from functools import partial
from typing import Literal

from dtree_core.data.table import Table
from dtree_core.server.downloads import REFUSED, offer
from dtree_core.server.visitors import Make
from dtree_core.server.workers import in_worker
from dtree_core.ui.session import current_session
from dtree_core.ui.widgets import script_component

Width = int | Literal["stretch", "content"]
MANY_CELLS = 100_000


def is_large_table(table: Table) -> bool:
    return len(table) * len(table.fields) > MANY_CELLS


def file_job(make: Make, is_large: bool) -> Make:
    """A large file is made by a worker, and a small one sooner than a worker could start."""
    return partial(in_worker, make) if is_large else make


def download(
    label: str,
    make: Make,
    name: str,
    key: str = "",
    primary: bool = False,
    width: Width = "content",
) -> None:
    """`name` is the file's. `key` tells two buttons for the same file apart."""
    tr, key = current_session().tr, f"download-{key}{name}"
    data = {"label": label, "name": name, "primary": primary, "refused": REFUSED}
    data |= {word: tr(f"downloading.{word}") for word in ("working", "stop", "failed")}
    data["url"] = offer(key, make, tr)
    button = script_component("dtree_download", "download.js", "download.css")
    button(key=key.replace("__", "-"), data=data, width=width)  # Streamlit reserves "__"
