"""The player's script and style. The app and the replay each add a few lines that mount it."""

from pathlib import Path


def _source(*names: str) -> str:
    return "\n".join((Path(__file__).parent / name).read_text("utf-8") for name in names)


CSS = _source("player.css")
SCRIPT = _source("camera.js", "stage.js", "keys.js", "player.js")
