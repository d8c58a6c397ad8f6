"""The Export dialog: the tree that was last seen, or its steps, as a file."""

import base64
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.data.notes import Refusal
from dtree_core.explain.translator import Translator
from dtree_core.export import jobs, saved
from dtree_core.export.files import FORMATS, LAYOUTS, PRACTICE, export, formats_for
from dtree_core.export.pictures import PICTURES, step_picture
from dtree_core.export.step_limits import MAX_STEPS, deepest_that_fits, too_many_steps
from dtree_core.teaching.practice.limits import (
    MAX_BEST_SPLITS,
    check_practice,
    deepest_to_practise,
    n_best_splits,
)
from dtree_core.teaching.practice.page import practice_job
from dtree_core.training.fitted import Fitted
from dtree_core.training.timeline import Timeline
from dtree_core.ui.downloads import download, file_job, is_large_table
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import STRIDE
from dtree_core.ui.status import note_markdown, spinner
from dtree_core.ui.use.selected_model import describe_model, selected_options, selected_tree
from dtree_core.ui.widgets import control_row, segmented, select

DATABASES = {"sqlite": "SQLite", "postgres": "PostgreSQL", "mysql": "MySQL"}
STEP_FORMATS = ("replay", "slides", "worksheet")
MAX_SHOWN = 20_000  # characters in a preview
# A tree of more nodes has no preview, and its file is made by a worker.
MAX_PICTURED, MAX_WRITTEN = 60, 600
MAX_REGROWN = 20_000  # rows, for a preview of rpart's table, which may grow further trees
FEW_STEPS = 40
WHOLE = -1  # in place of a depth: the whole tree


@cached(keep=2)
def _exported(fitted: Fitted, format: str, tr: Translator, dialect: str | None) -> bytes:
    return export(fitted, format, tr, dialect=dialect)


def _n_nodes(fitted: Fitted) -> int:
    return len(fitted.tree.nodes.arrays.nodes)


def _show_picture(svg: bytes, tr: Translator) -> None:
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
    st.html(f'<img class="taken" alt="{tr("player.tree")}" src="{source}">')


def _step_on_screen(session: Session) -> tuple[Timeline, str] | None:
    """The timeline and the step that Grow or Prune is showing, unless it is the first or last."""
    if session.view == "grow":
        options = trees.grow_screen_options(session.member or session.options, session[STRIDE])
    elif session.view == "steps":
        options = trees.pruning_options(session.options)
    else:
        return None
    algorithm = options.resolve(session.data)
    frames = trees.frames(session.problem, algorithm, session.tr, session.view == "steps")
    address = frames.address(session.step)
    return None if address in (str(frames.first), str(frames.last)) else (frames.timeline, address)


def _export_picture(session: Session, fitted: Fitted, format: str, stem: str) -> None:
    tr, bar = session.tr, control_row()
    moments = {"step": tr("export_dialog.this_step"), "finished": tr("export_dialog.finished")}
    if on_screen := _step_on_screen(session):
        with bar:
            moment = segmented(tr("export_dialog.moment"), moments, default="step", key="moment")
    if not on_screen or moment != "step":
        _export_tree(tr, fitted, format, stem, bar)
        return
    timeline, address = on_screen
    job = partial(
        jobs.step_picture_file, session.data, timeline.training.algorithm, address, format, tr
    )
    is_large = len(timeline.nodes) > MAX_WRITTEN or is_large_table(session.table)
    with bar:
        download(
            tr("data.download"), file_job(job, is_large), f"{stem}-{address}.{format}", primary=True
        )
    if is_large:
        st.info(tr("export_dialog.no_preview"))
    else:
        _show_picture(step_picture(timeline, address, "svg", tr), tr)


def _export_tree(
    tr: Translator, fitted: Fitted, format: str, stem: str, bar: DeltaGenerator
) -> None:
    is_picture, dialect = format in PICTURES, None
    with bar:
        if format == "sql":
            label = tr("export_dialog.dialect")
            dialect = segmented(label, DATABASES, default="sqlite", key="dialect")
        job = partial(jobs.tree_file, fitted.without_training(), format, tr, dialect)
        is_large = _n_nodes(fitted) > (MAX_PICTURED if is_picture else MAX_WRITTEN)
        if format == "rpart" and len(fitted.tree.data) > MAX_REGROWN:
            is_large = True
        name = f"{stem}.{FORMATS[format]}"
        download(tr("data.download"), file_job(job, is_large), name, primary=True)
    if format in LAYOUTS:
        st.caption(tr(f"layout.{format}"))
    if is_large:
        st.info(tr("export_dialog.no_preview"))
    elif is_picture:
        _show_picture(_exported(fitted, "svg", tr, None), tr)
    else:
        text = _exported(fitted, format, tr, dialect).decode()
        shown = text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + "…"
        st.code(shown, format if format in ("python", "sql") else None, height=440)


def _export_saved_tree(tr: Translator, fitted: Fitted, stem: str, bar: DeltaGenerator) -> None:
    with_table = fitted.table is not None and bar.checkbox(tr("saved.with_table"), key="with-table")
    table = fitted.table if with_table else None
    sent = replace(fitted.without_training(), table=table, alpha=saved.chosen_alpha(fitted))
    is_large = _n_nodes(fitted) > MAX_WRITTEN or (table is not None and is_large_table(table))
    with bar:
        make = file_job(partial(jobs.saved_tree_file, sent, with_table), is_large)
        download(tr("data.download"), make, f"{stem}.json", primary=True)
    st.markdown(tr("saved.about_table" if with_table else "saved.about"))


def _limit_depth(session: Session, timeline: Timeline) -> Timeline:
    """The tree's timeline or, if some format cannot hold it, one regrown to a chosen depth."""
    if timeline.last < min(MAX_STEPS.values()):
        return timeline
    most = min(deepest_that_fits(timeline.tree, max(MAX_STEPS.values())), timeline.tree.depth - 1)
    return _select_depth(session, timeline, most)


def _select_depth(session: Session, timeline: Timeline, most: int) -> Timeline:
    """Offer the whole tree and each depth up to `most`, and return the selected one's timeline."""
    tr, algorithm = session.tr, timeline.training.algorithm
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
    algorithm = timeline.training.algorithm

    def offer(
        label: str, ending: str, format: str, rows: bool = True, blanks: bool = False
    ) -> None:
        job = partial(jobs.steps_file, session.data, algorithm, format, tr, rows, blanks)
        make = file_job(job, timeline.last > FEW_STEPS or is_large_table(session.table))
        download(tr(f"download.{label}"), make, f"{stem}-{ending}", width=220)

    with st.container(horizontal=True, width=460):
        if kind == "replay":
            offer("with_rows", "replay.html", "replay")
            offer("without_rows", "replay-no-rows.html", "replay", rows=False)
        elif kind == "slides":
            offer("get_slides", "slides.html", "slides")
        else:
            offer("solution", "solution.html", "worksheet")
            offer("blanks", "blanks.html", "worksheet", blanks=True)
            offer("solution_markdown", "solution.md", "markdown")
            offer("blanks_markdown", "blanks.md", "markdown", blanks=True)


def _export_practice(session: Session, stem: str) -> None:
    tr, options = session.tr, selected_options(session)
    st.markdown(tr("download.practice"))
    timeline = trees.timeline(session.problem, options.resolve(session.data))
    if n_best_splits(timeline) > MAX_BEST_SPLITS and (most := deepest_to_practise(timeline)):
        timeline = _select_depth(session, timeline, most)
    check_practice(timeline)
    is_large = n_best_splits(timeline) > FEW_STEPS or is_large_table(session.table)

    def offer(label: str, ending: str, rows: bool) -> None:
        job = partial(practice_job, session.data, timeline.training.algorithm, tr, rows)
        download(tr(f"download.{label}"), file_job(job, is_large), f"{stem}-{ending}", width=220)

    with st.container(horizontal=True, width=460):
        offer("with_rows", "practice.html", rows=True)
        offer("without_rows", "practice-no-rows.html", rows=False)


def export_dialog(session: Session, stem: str) -> None:
    tr = session.tr
    formats, preview = st.columns([1, 2.8], gap="medium")
    try:
        with preview, spinner("app.growing"):
            fitted = selected_tree(session)
        formats.caption(describe_model(fitted, tr))
        steps = [*STEP_FORMATS, PRACTICE] if fitted.training else []
        format = formats.radio(
            tr("export_dialog.format"),
            [*formats_for(fitted), *steps, "saved"],
            format_func=lambda name: tr(f"format.{name}"),
            label_visibility="collapsed",
            key=f"format-{session.lang}",
        )
        with preview:
            if format in STEP_FORMATS:
                _export_steps(session, format, stem)
            elif format == PRACTICE:
                _export_practice(session, stem)
            elif format in PICTURES:
                _export_picture(session, fitted, format, stem)
            elif format == "saved":
                _export_saved_tree(tr, fitted, stem, control_row())
            else:
                _export_tree(tr, fitted, format, stem, control_row())
    except Refusal as refusal:
        preview.info(note_markdown(refusal.note))
