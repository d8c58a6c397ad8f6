"""The page on which a student follows a live room, and the parts that the teacher's page shares."""

from functools import cache
from pathlib import Path

from dtree_core.draw.player import CSS, SCRIPT
from dtree_core.draw.style import render
from dtree_core.explain.translator import LANGUAGES, Translator


def _source(name: str) -> str:
    return (Path(__file__).parent / name).read_text("utf-8")


ROOM_SOCKET, POLL_CSS = _source("socket.js"), _source("poll.css")


@cache
def follower_words(tr: Translator) -> dict[str, str]:
    """For follower.js, which holds no text."""
    words = ("following", "looking", "back", "waiting", "offline", "closed", "full", "own")
    return {word: tr(f"follow.{word}") for word in words}


@cache
def follower_page(tr: Translator) -> str:
    """It holds nothing of any room: all that comes over the WebSocket."""
    css = CSS + POLL_CSS + _source("follower.css")
    script = SCRIPT + ROOM_SOCKET + _source("follower.js")
    return render("room.html", tr=tr, words=follower_words(tr), css=css, script=script)


@cache
def no_room_page() -> str:
    languages = [Translator(lang) for lang in LANGUAGES]
    css = _source("follower.css")
    return render("room.html", tr=languages[0], languages=languages, css=css, script="")
