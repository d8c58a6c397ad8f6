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
from dtree_core.export.step_limits import MOST_STEPS, deepest_that_fits, too_many_steps
from dtree_core.training.fitted import Fitted
from dtree_core.training.timeline import Timeline
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.use.selected_model import about, chosen_options, chosen_tree
from dtree_core.ui.widgets import busy, download, literal

DATABASES = {"sqlite": "SQLite", "postgres": "PostgreSQL", "mysql": "MySQL"}
OF_STEPS = ("replay", "worksheet")
MOST_SHOWN = 20_000  # characters
MOST_PICTURED = 30  # leaves: with more, the preview is a sliver
WHOLE = -1


@cached(keep=2)
def _exported(fitted: Fitted, format: str, tr: Translator, dialect: str | None) -> bytes:
    return export(fitted, format, tr, dialect=dialect)


def _tree(tr: Translator, fitted: Fitted, format: str, stem: str, bar: DeltaGenerator) -> None:
    dialect = None
    if format == "sql":
        dialect = bar.segmented_control(
            tr("export_dialog.dialect"),
            DATABASES,
            default="sqlite",
            format_func=DATABASES.__getitem__,
            required=True,
            label_visibility="collapsed",
            key="dialect",
        )
    with busy("export_dialog.working"):
        content = _exported(fitted, format, tr, dialect)
    with bar:
        name = f"{stem}.{FORMATS[format]}"
        download(tr("data.download"), partial(bytes, content), name, type="primary")
    if format not in ("svg", "png", "pdf"):
        text = content.decode()
        shown = text[:MOST_SHOWN] + "…" * (len(text) > MOST_SHOWN)
        st.code(shown, format if format in ("python", "sql") else None, height=440)
    elif len(fitted.tree.leaves()) <= MOST_PICTURED:
        picture = base64.b64encode(_exported(fitted, "svg", tr, None)).decode()
        source = f"data:image/svg+xml;base64,{picture}"
        st.html(f'<img class="taken" alt="{tr("player.tree")}" src="{source}">')
    else:
        st.info(tr("export_dialog.no_preview"))


def _saved(tr: Translator, fitted: Fitted, stem: str, bar: DeltaGenerator) -> None:
    with_table = fitted.table is not None and bar.checkbox(tr("saved.with_table"), key="with-table")
    with bar:
        content = partial(saved.dumps, fitted, with_table)
        download(tr("data.download"), content, f"{stem}.json", type="primary")
    st.markdown(tr("saved.about_table" if with_table else "saved.about"))


def _to_depth(session: Session, timeline: Timeline) -> Timeline:
    """The tree on screen or, if that is too long for some file, one grown to a depth of choice."""
    if timeline.last < min(MOST_STEPS.values()):
        return timeline
    tr, algorithm = session.tr, timeline.training.algorithm
    depths = [leaf.depth for leaf in timeline.leaves]
    most = min(deepest_that_fits(timeline.tree, max(MOST_STEPS.values())), max(depths) - 1)
    depth = st.selectbox(
        tr("download.depth"),
        [WHOLE, *range(1, most + 1)],
        format_func=lambda n: tr(f"download.{'whole' if n == WHOLE else 'regrown'}", depth=n),
        filter_mode=None,
        width=300,
        key=f"depth-{most}-{session.lang}",
    )
    if depth == WHOLE:
        return timeline
    with busy("app.growing"):
        limits = replace(algorithm.limits, max_depth=depth)
        return trees.timeline(session.problem, replace(algorithm, limits=limits))


def _steps(session: Session, kind: str, stem: str) -> None:
    tr, options = session.tr, chosen_options(session)
    st.markdown(tr(f"download.{kind}"))
    timeline = _to_depth(session, trees.timeline(session.problem, options.resolve(session.data)))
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
        with preview, busy("app.growing"):
            fitted = chosen_tree(session)
        formats.caption(about(fitted, tr))
        format = formats.radio(
            tr("export_dialog.format"),
            [*FORMATS, *(OF_STEPS if fitted.training else ()), "saved"],
            format_func=lambda name: tr(f"format.{name}"),
            label_visibility="collapsed",
            key=f"format-{session.lang}",
        )
        with preview:
            if format in OF_STEPS:
                _steps(session, format, stem)
                return
            bar = st.container(horizontal=True, vertical_alignment="center")
            if format == "saved":
                _saved(tr, fitted, stem, bar)
            else:
                _tree(tr, fitted, format, stem, bar)
    except Refusal as refusal:
        preview.info(literal(tr.note(refusal.note)))
