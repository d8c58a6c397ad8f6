"""What to make of one column: its type, its order, its bins, or nothing."""

from dataclasses import replace

import numpy as np
import streamlit as st

from dtree_core.data.dataset import Column
from dtree_core.data.preprocessing.preprocessors import MOST_BINS
from dtree_core.ui.session import Session
from dtree_core.ui.state.choices import COLUMN
from dtree_core.ui.state.source import USES, Use, as_met, still_there
from dtree_core.ui.widgets import bound, chosen

MOST_ORDERED = 100
BINS = "4"


def _change(session: Session, place: int, column: Column | None, kind: str) -> None:
    names = session.table.names
    on = {names.index(feature.name) for feature in session.data.features} - {place}
    if kind == "off":
        session.read_as(columns=tuple(sorted(on)))
        return
    bins = BINS * (kind in ("width", "frequency"))
    if kind == "edges":
        known = column.known_values if column and column.numeric else np.zeros(0)
        bins = f"{np.median(known) if len(known) else 0:.6g}"
    columns = session.source.columns if column else tuple(sorted({*on, place}))
    session.reread(lambda source: replace(source, columns=columns).using(Use(place, kind, bins)))


def _details(session: Session, use: Use, column: Column, key: str) -> None:
    def say(changed: Use) -> None:
        session.reread(lambda source: source.using(changed))

    tr = session.tr
    if use.kind in ("width", "frequency"):
        st.number_input(
            tr("column.bins"),
            2,
            MOST_BINS,
            width=140,
            **bound(f"bins-{key}", int(float(use.bins)), lambda n: say(use._replace(bins=str(n)))),
        )
    elif use.kind == "edges":
        st.text_input(
            tr("column.edges"),
            **bound(f"edges-{key}", use.bins, lambda text: say(use._replace(bins=text or ","))),
        )
    elif use.kind == "ordinal" and column.labels:
        # A sample's values go by their places in the table, which are the same in any language.
        first = as_met(column)[:MOST_ORDERED]

        def order(labels: list[str]) -> None:
            say(
                use._replace(
                    order=tuple(map(first.index, labels) if session.source.sample else labels)
                )
            )

        st.multiselect(
            tr("column.order"),
            first,
            placeholder=tr("column.order_hint"),
            select_all=False,
            **bound(f"order-{key}", still_there(use.order, first), order),
        )


def column_controls(session: Session) -> None:
    tr, names, data = session.tr, session.table.names, session.data
    places = [
        i for i, name in enumerate(names) if name != data.target.name and i != session.source.weight
    ]
    place = session[COLUMN] if session[COLUMN] in places else places[0]
    column = next((column for column in data.features if column.name == names[place]), None)
    use = next((use for use in session.source.uses if use.column == place), None)
    kind = (
        "off" if not column else use.kind if use else "numeric" if column.numeric else "categorical"
    )
    key = f"{hash(names)}-{place}"
    with st.container(horizontal=True):
        st.selectbox(
            tr("column.which"),
            places,
            format_func=names.__getitem__,
            width=220,
            **chosen(COLUMN, places),
        )
        st.selectbox(
            tr("column.use"),
            [*USES, "off"],
            format_func=lambda kind: tr(f"use.{kind}"),
            filter_mode=None,
            width=240,
            **bound(f"use-{key}", kind, lambda kind: _change(session, place, column, kind)),
        )
        if use and column:
            _details(session, use, column, key)
