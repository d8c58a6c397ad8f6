"""The table on screen: as it was read, or in a grid to edit, a page at a time."""

from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st

from dtree_core.data.editing import splice
from dtree_core.data.notes import Refusal
from dtree_core.data.table import Table
from dtree_core.draw.table import table_html
from dtree_core.ui.source import Source, Upload
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import bound

MOST_CELLS, MOST_ROWS = 6000, 200


def page_size(table: Table) -> int:
    return min(MOST_ROWS, MOST_CELLS // len(table.names))


def pager(me: Visit) -> int:
    """The first row of the page to show."""
    if len(me.table) <= (size := page_size(me.table)):
        return 0
    starts = range(0, len(me.table), size)
    # Kept apart from the widget, which is lost when the screen or the number of pages changes.
    names, page = st.session_state.get("page", (None, 1))
    page = min(page, len(starts)) if names == me.table.names else 1

    def turn(page: int) -> None:
        st.session_state["page"] = me.table.names, page

    st.caption(me.words("data.page", n=len(starts)), width="content")
    st.number_input(
        me.words("data.page", n=len(starts)),
        1,
        len(starts),
        label_visibility="collapsed",
        width=130,
        **bound(f"page-{len(starts)}", page, turn),
    )
    return starts[page - 1]


def view(me: Visit, start: int) -> None:
    table, end = me.table, start + page_size(me.table)
    st.html(
        me.remember(
            "view", (start, me.lang), lambda: table_html(table, me.data, start, end, me.words)
        )
    )


@dataclass
class _Session:
    """The grid counts its changes from the page that it opened with."""

    base: Table
    start: int
    lang: str
    latest: object  # the table that those changes have led to
    number: int


def editor(me: Visit, start: int) -> None:
    last: _Session | None = st.session_state.get("editing")
    stale = not last or f"grid-{last.number}" not in st.session_state
    if (
        not last
        or stale
        or (last.start, last.lang, last.latest) != (start, me.lang, me.source.table)
    ):
        base = me.upload.parse(me.source.layout) if me.upload else me.table
        last = _Session(base, start, me.lang, me.source.table, last.number + 1 if last else 0)
    session = st.session_state["editing"] = last
    base, key = session.base, f"grid-{session.number}"
    rows = base.rows(start, start + page_size(base))
    places = [str(j) for j in range(len(base.names))]

    def edited() -> None:
        changes = st.session_state[key]
        cells = [
            dict(zip(places, row, strict=True)) | changes["edited_rows"].get(i, {})
            for i, row in enumerate(rows)
        ]
        kept = [row for i, row in enumerate(cells) if i not in changes["deleted_rows"]]
        typed = [[row.get(j) or "" for j in places] for row in [*kept, *changes["added_rows"]]]
        try:
            table = splice(base, start, start + len(rows), typed)
        except Refusal as refusal:
            me.refused = me.source, refusal.note
            return
        was: Source = me.source
        if isinstance(was.table, Upload) and was.table.original:
            session.latest = upload = replace(was.table, content=table)
        else:
            # A copy, so that these edits do not replace earlier ones of the same original.
            title = me.words("data.edited", title=me.title)
            session.latest = upload = Upload(title, table, replace(was))
        me.offered = replace(was.for_editing(me.table, me.data), table=upload)

    st.data_editor(
        pd.DataFrame(rows, columns=places, dtype=object),
        column_config={
            j: st.column_config.TextColumn(name) for j, name in zip(places, base.names, strict=True)
        },
        num_rows="dynamic",
        height=min(440, 35 * (len(rows) + 5)),
        placeholder="",
        key=key,
        on_change=edited,
    )
