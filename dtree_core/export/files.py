"""Exports a tree in any format."""

from dtree_core.data.notes import Refusal
from dtree_core.explain.names import Names
from dtree_core.explain.rules import export_text, rule_lines
from dtree_core.explain.simplified_rules import simplified_lines
from dtree_core.explain.translator import Translator
from dtree_core.export.dialects import DIALECTS
from dtree_core.export.dot import dot
from dtree_core.export.pictures import PICTURES, picture, step_picture
from dtree_core.export.printing import markdown, page
from dtree_core.export.python import python_source
from dtree_core.export.replay import replay
from dtree_core.export.slides import slides
from dtree_core.export.sql import sql_source
from dtree_core.export.step_limits import too_many_steps
from dtree_core.export.worksheet import Worksheet
from dtree_core.training.fitted import Fitted
from dtree_core.training.timeline import Timeline
from dtree_core.trees.cancellation import Progress, no_progress

# Each format's file ending.
FORMATS = {ending: ending for ending in (*PICTURES, "dot")}
FORMATS |= {"rules": "txt", "simplified-rules": "txt", "text": "txt", "python": "py", "sql": "sql"}
# The formats that show steps, each with the limit that it keeps to.
STEPPED = {
    "replay": "replay",
    "slides": "slides",
    "worksheet": "worksheet",
    "markdown": "worksheet",
}
WORKSHEETS = ["worksheet", "markdown"]
PRACTICE = "practice"  # made by `teaching.practice`, which builds on this package


def export_steps(
    timeline: Timeline,
    format: str,
    tr: Translator,
    rows: bool = True,
    blanks: bool = False,
    progress: Progress = no_progress,
) -> bytes:
    if note := too_many_steps(timeline, STEPPED[format]):
        raise Refusal(note.key, **note.args)
    if format == "replay":
        return replay(timeline, tr, rows, progress).encode()
    if format == "slides":
        return slides(timeline, tr, rows, progress).encode()
    sheet = Worksheet(timeline, tr, blanks, rows)
    return (page(sheet) if format == "worksheet" else markdown(sheet)).encode()


def check_options(
    fitted: Fitted, format: str, blanks: bool, dialect: str | None, step: int | None
) -> None:
    """Refuse an unknown format, an ensemble, and an option that the format has no use for."""
    known = [*FORMATS, *STEPPED, PRACTICE]
    if format not in known:
        raise Refusal("option.choice", name="format", value=format, known=known)
    if fitted.ensemble:
        raise Refusal("no_view.one_tree")
    if blanks and format not in WORKSHEETS:
        raise Refusal("exported.no_effect", option="blanks", format=format, known=WORKSHEETS)
    if dialect and dialect not in DIALECTS:
        raise Refusal("option.choice", name="dialect", value=dialect, known=list(DIALECTS))
    if dialect and format != "sql":
        raise Refusal("exported.no_effect", option="dialect", format=format, known=["sql"])
    if step is not None and format not in PICTURES:
        raise Refusal("exported.no_effect", option="step", format=format, known=PICTURES)


def timeline_of(fitted: Fitted, format: str) -> Timeline:
    """A tree's steps, for a format that needs them."""
    if not fitted.training:
        raise Refusal("exported.no_steps", format=format)
    return Timeline(fitted.training.grown, fitted.training.algorithm)


def export(
    fitted: Fitted,
    format: str,
    tr: Translator,
    rows: bool = True,
    blanks: bool = False,
    dialect: str | None = None,
    step: int | None = None,
) -> bytes:
    """A file in any format but `PRACTICE`.

    `rows` quotes the table's rows; `blanks` leaves out the answers.
    """
    check_options(fitted, format, blanks, dialect, step)
    if format in STEPPED or step is not None:
        timeline = timeline_of(fitted, format)
        if step is not None:
            return step_picture(timeline, str(step), format, tr)
        return export_steps(timeline, format, tr, rows, blanks)
    names = Names(fitted.tree, tr)
    texts = {
        "dot": lambda: dot(names),
        "rules": lambda: "\n".join([*rule_lines(names), ""]),
        "simplified-rules": lambda: "\n".join([*simplified_lines(names, with_steps=True), ""]),
        "text": lambda: "\n".join([*export_text(names), ""]),
        "python": lambda: python_source(fitted.tree),
        "sql": lambda: sql_source(fitted.tree, DIALECTS[dialect or "sqlite"]),
    }
    return texts[format]().encode() if format in texts else picture(names, format)
