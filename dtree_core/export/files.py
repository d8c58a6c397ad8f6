"""Each format's bytes, and writing them without risk to a file that is already there."""

import os
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from dtree_core.analysis.fitted import Fitted
from dtree_core.analysis.timeline import Timeline
from dtree_core.data.notes import Refusal
from dtree_core.explain.names import Names
from dtree_core.explain.rules import export_text, rule_lines
from dtree_core.explain.words import Words
from dtree_core.export.dialects import DIALECTS
from dtree_core.export.extent import excess
from dtree_core.export.pictures import dot, picture
from dtree_core.export.printing import markdown, page
from dtree_core.export.python import python_source
from dtree_core.export.replay import replay
from dtree_core.export.sql import sql_source
from dtree_core.export.worksheet import Worksheet

# Each format's file ending.
FORMATS = {
    "svg": "svg",
    "png": "png",
    "pdf": "pdf",
    "dot": "dot",
    "rules": "txt",
    "text": "txt",
    "python": "py",
    "sql": "sql",
}
# The formats that show steps, each with the limit that it keeps to.
STEPPED = {"replay": "replay", "worksheet": "worksheet", "markdown": "worksheet"}


def export_steps(
    timeline: Timeline, format: str, words: Words, rows: bool = True, blanks: bool = False
) -> bytes:
    if note := excess(timeline, STEPPED[format]):
        raise Refusal(note.key, **note.args)
    if format == "replay":
        return replay(timeline, words, rows).encode()
    sheet = Worksheet(timeline, words, blanks, rows)
    return (page(sheet) if format == "worksheet" else markdown(sheet)).encode()


def export(
    fitted: Fitted,
    format: str,
    words: Words,
    rows: bool = True,
    blanks: bool = False,
    dialect: str | None = None,
) -> bytes:
    if format not in (known := [*FORMATS, *STEPPED]):
        raise Refusal("option.choice", name="format", value=format, known=known)
    if fitted.ensemble:
        raise Refusal("no_view.one_tree")
    if blanks and format not in (known := ["worksheet", "markdown"]):
        raise Refusal("home.no_effect", option="blanks", format=format, known=known)
    if dialect and dialect not in DIALECTS:
        raise Refusal("option.choice", name="dialect", value=dialect, known=list(DIALECTS))
    if dialect and format != "sql":
        raise Refusal("home.no_effect", option="dialect", format=format, known=["sql"])
    if format in STEPPED:
        if not (learning := fitted.learning):
            raise Refusal("home.no_steps", format=format)
        return export_steps(
            Timeline(learning.study, learning.algorithm), format, words, rows, blanks
        )
    names = Names(fitted.tree, words)
    texts = {
        "dot": lambda: dot(names),
        "rules": lambda: "\n".join([*rule_lines(names), ""]),
        "text": lambda: "\n".join([*export_text(names), ""]),
        "python": lambda: python_source(fitted.tree),
        "sql": lambda: sql_source(fitted.tree, DIALECTS[dialect or "sqlite"]),
    }
    return texts[format]().encode() if format in texts else picture(names, format)


def write(path: str | os.PathLike[str], content: bytes) -> None:
    """All or nothing: the new file is complete before it takes the old one's name."""
    target = Path(path).resolve()
    draft = target.parent / f".{uuid4().hex}.part"
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or device is not replaced
            Path(path).write_bytes(content)
            return
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise Refusal("export.unwritable", path=os.fspath(path), cause=error.strerror) from None
    finally:
        with suppress(OSError):
            draft.unlink()
