"""The Export dialog: the tree that was last seen, or its steps, as a file."""

import base64
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.data.notes import Refusal
from dtree_core.explain.translator import Translator
from dtree_core.export import saved
from dtree_core.export.files import FORMATS, export, export_steps
from dtree_core.export.step_limits import MAX_STEPS, deepest_that_fits, too_many_steps
from dtree_core.training.fitted import Fitted
from dtree_core.training.timeline import Timeline
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.status import note_markdown, spinner
from dtree_core.ui.use.selected_model import describe_model, selected_options, selected_tree
from dtree_core.ui.widgets import control_row, download, segmented, select

DATABASES = {"sqlite": "SQLite", "postgres": "PostgreSQL", "mysql": "MySQL"}
STEP_FORMATS = ("replay", "worksheet")
MAX_SHOWN = 20_000  # characters in a preview
MAX_PICTURED = 30  # leaves: with more, the preview is a sliver
WHOLE = -1  # in place of a depth: the whole tree


@cached(keep=2)
def _exported(fitted: Fitted, format: str, tr: Translator, dialect: str | None) -> bytes:
    return export(fitted, format, tr, dialect=dialect)


def _export_tree(
    tr: Translator, fitted: Fitted, format: str, stem: str, bar: DeltaGenerator
) -> None:
    dialect = None
    if format == "sql":
        with bar:
            label = tr("export_dialog.dialect")
            dialect = segmented(label, DATABASES, default="sqlite", key="dialect")
    with spinner("export_dialog.working"):
        content = _exported(fitted, format, tr, dialect)
    with bar:
        download(tr("data.download"), lambda: content, f"{stem}.{FORMATS[format]}", type="primary")
    if format not in ("svg", "png", "pdf"):
        text = content.decode()
        shown = text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + "…"
        st.code(shown, format if format in ("python", "sql") else None, height=440)
    elif len(fitted.tree.leaves()) <= MAX_PICTURED:
        picture = base64.b64encode(_exported(fitted, "svg", tr, None)).decode()
        source = f"data:image/svg+xml;base64,{picture}"
        st.html(f'<img class="taken" alt="{tr("player.tree")}" src="{source}">')
    else:
        st.info(tr("export_dialog.no_preview"))


def _export_saved_tree(tr: Translator, fitted: Fitted, stem: str, bar: DeltaGenerator) -> None:
    with_table = fitted.table is not None and bar.checkbox(tr("saved.with_table"), key="with-table")
    with bar:
        content = partial(saved.dumps, fitted, with_table)
        download(tr("data.download"), content, f"{stem}.json", type="primary")
    st.markdown(tr("saved.about_table" if with_table else "saved.about"))


def _limit_depth(session: Session, timeline: Timeline) -> Timeline:
    """The tree's timeline or, if some format cannot hold it, one regrown to a chosen depth."""
    if timeline.last < min(MAX_STEPS.values()):
        return timeline
    tr, algorithm = session.tr, timeline.training.algorithm
    most = min(deepest_that_fits(timeline.tree, max(MAX_STEPS.values())), timeline.tree.depth - 1)
    depths = {WHOLE: tr("download.whole")}
    depths |= {n: tr("download.regrown", depth=n) for n in range(1, most + 1)}
    depth = select(tr("download.depth"), depths, width=300, key=f"depth-{most}-{session.lang}")
    if depth == WHOLE:
        return timeline
    with spinner("app.growing"):
        limits = replace(algorithm.limits, max_depth=depth)
        return trees.timeline(session.problem, replace(algorithm, limits=limits))


def _export_steps(session: Session, kind: str, stem: str) -> None:
    tr, options = session.tr, selected_options(session)
    st.markdown(tr(f"download.{kind}"))
    timeline = _limit_depth(session, trees.timeline(session.problem, options.resolve(session.data)))
    if note := too_many_steps(timeline, kind):
        raise Refusal(note.key, **note.args)

    def offer(label: str, ending: str, format: str, **how: bool) -> None:
        content = partial(export_steps, timeline, format, tr, **how)
        download(tr(f"download.{label}"), content, f"{stem}-{ending}", width=220)

    with st.container(horizontal=True, width=460):
        if kind == "replay":
            offer("with_rows", "replay.html", "replay")
            offer("without_rows", "replay-no-rows.html", "replay", rows=False)
        else:
            offer("solution", "solution.html", "worksheet")
            offer("blanks", "blanks.html", "worksheet", blanks=True)
            offer("solution_markdown", "solution.md", "markdown")
            offer("blanks_markdown", "blanks.md", "markdown", blanks=True)


def export_dialog(session: Session, stem: str) -> None:
    tr = session.tr
    formats, preview = st.columns([1, 2.8], gap="medium")
    try:
        with preview, spinner("app.growing"):
            fitted = selected_tree(session)
        formats.caption(describe_model(fitted, tr))
        format = formats.radio(
            tr("export_dialog.format"),
            [*FORMATS, *(STEP_FORMATS if fitted.training else ()), "saved"],
            format_func=lambda name: tr(f"format.{name}"),
            label_visibility="collapsed",
            key=f"format-{session.lang}",
        )
        with preview:
            if format in STEP_FORMATS:
                _export_steps(session, format, stem)
            elif format == "saved":
                _export_saved_tree(tr, fitted, stem, control_row())
            else:
                _export_tree(tr, fitted, format, stem, control_row())
    except Refusal as refusal:
        preview.info(note_markdown(refusal.note))
