"""The table on the Data screen, a page at a time: read-only, or in an editable grid."""

from dataclasses import dataclass, replace
from functools import partial
from secrets import token_hex

import pandas as pd
import streamlit as st

from dtree_core.data.editing import Edits
from dtree_core.data.notes import Note
from dtree_core.data.table import Table
from dtree_core.draw.panels.table import table_html
from dtree_core.explain.translator import Translator
from dtree_core.ui.bindings import bind
from dtree_core.ui.session import Session
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import PAGE
from dtree_core.ui.state.source import Problem, Source
from dtree_core.ui.state.workspace import WorkspaceTable

MAX_CELLS, MAX_ROWS = 6000, 200


def page_size(table: Table) -> int:
    return min(MAX_ROWS, MAX_CELLS // len(table.names))


def pager(session: Session) -> int:
    """Draw the page selector if one is needed, and return the index of the page's first row."""
    if len(session.table) <= (size := page_size(session.table)):
        return 0
    starts = range(0, len(session.table), size)
    page = min(session[PAGE], len(starts))
    label = session.tr("data.page", n=len(starts))
    st.caption(label, width="content")
    binding = bind(f"page-{len(starts)}", page, partial(session.__setitem__, PAGE))
    st.number_input(label, 1, len(starts), label_visibility="collapsed", width=130, **binding)
    return starts[page - 1]


@cached()
def _page_html(problem: Problem, start: int, tr: Translator) -> str:
    return table_html(problem.table, problem.data, start, start + page_size(problem.table), tr)


def view(session: Session, start: int) -> None:
    st.html(_page_html(session.problem, start, session.tr))


@dataclass
class _EditorPage:
    """The page that an editor opened with. Streamlit reports all changes relative to it."""

    key: str
    start: int
    lang: str
    source: Source  # as it was then, made editable
    table: Table
    latest: Source  # what the changes have led to


def _editor_page(session: Session, start: int) -> _EditorPage:
    last: _EditorPage | None = st.session_state.get("editing")
    now = (start, session.lang, session.source)
    if not last or last.key not in st.session_state or (last.start, last.lang, last.latest) != now:
        source = session.source.editable(session.table, session.data)
        table = source.cells(session.lang) if session.source.sample else session.table
        key = f"grid-{token_hex(4)}"
        last = _EditorPage(key, start, session.lang, source, table, latest=session.source)
        st.session_state["editing"] = last
    return last


def _edits(opened: _EditorPage) -> Edits:
    """Convert the editor's changes to `Edits`, which go by the lines of the file."""
    changes, source = st.session_state[opened.key], opened.source
    lines = opened.table.lines[opened.start :].tolist()
    rows = {lines[i]: cells for i, cells in changes["edited_rows"].items()}
    first_added = int(source.original(opened.lang).lines[-1]) + 1 + source.edits.added
    rows |= dict(enumerate(changes["added_rows"], first_added))
    return Edits(
        tuple((line, int(j), text or "") for line, row in rows.items() for j, text in row.items()),
        tuple(lines[i] for i in changes["deleted_rows"]),
        len(changes["added_rows"]),
    )


def _apply_edits(session: Session, opened: _EditorPage) -> None:
    """Apply the editor's changes. A sample or the served table is edited in a copy."""
    source = replace(opened.source, edits=opened.source.edits.then(_edits(opened)))
    opened.latest = source
    table = session.workspace.table
    if table.source.is_public:
        name = session.tr("data.edited", title=table.title(session.lang))
        session.open(WorkspaceTable(token_hex(4), source, name, choices={PAGE.key: session[PAGE]}))
    else:
        deletes = len(source.edits.deleted) > len(table.source.edits.deleted)
        undo = Note("undo.rows") if deletes else None
        session.change_source(lambda old: replace(old, edits=source.edits, off=source.off), undo)


def editor(session: Session, start: int) -> None:
    opened = _editor_page(session, start)
    base = opened.table
    rows = base.rows(start, start + page_size(base))
    columns = {str(j): st.column_config.TextColumn(name) for j, name in enumerate(base.names)}
    st.data_editor(
        pd.DataFrame(rows, columns=list(columns), dtype=object),
        column_config=columns,
        num_rows="dynamic",
        height=min(440, 35 * (len(rows) + 5)),
        placeholder="",
        key=opened.key,
        on_change=partial(_apply_edits, session, opened),
    )
