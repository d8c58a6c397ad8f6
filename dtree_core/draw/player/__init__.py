"""The player's script and style. The app and the replay each add a few lines that mount it."""

from pathlib import Path


def _source(*names: str) -> str:
    return "\n".join((Path(__file__).parent / name).read_text("utf-8") for name in names)


TREE_CSS, SAVING, FITTING = _source("tree.css"), _source("saving.js"), _source("fitting.js")
CSS = _source("player.css", "tree.css", "stage.css", "panels.css", "projector.css", "phone.css")
SCRIPT = _source(
    "saving.js",
    "fitting.js",
    "layer.js",
    "camera.js",
    "stage.js",
    "keys.js",
    "tips.js",
    "player.js",
)
