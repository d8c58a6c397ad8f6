"""What to make of one column: its type, its order, its bins, or nothing."""

from dataclasses import replace

import numpy as np
import streamlit as st

from dtree_core.data.dataset import Column
from dtree_core.data.recipes import MOST_BINS
from dtree_core.ui.source import USES, Use, as_met, chosen
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import bound

MOST_ORDERED = 100
BINS = "4"


def _change(me: Visit, place: int, column: Column | None, kind: str) -> None:
    names = me.table.names
    on = {names.index(name) for name in (c.name for c in me.data.features)} - {place}
    if kind == "off":
        me.offered = replace(me.source, columns=tuple(sorted(on)))
        return
    bins = BINS * (kind in ("width", "frequency"))
    if kind == "edges":
        known = (
            column.values[~np.isnan(column.values)] if column and column.numeric else np.zeros(0)
        )
        bins = f"{np.median(known) if len(known) else 0:.6g}"
    source = me.source if column else replace(me.source, columns=tuple(sorted({*on, place})))
    me.offered = source.using(Use(place, kind, bins))


def _details(me: Visit, use: Use, column: Column, key: str) -> None:
    def say(changed: Use) -> None:
        me.offered = me.source.using(changed)

    words = me.words
    if use.kind in ("width", "frequency"):
        st.number_input(
            words("column.bins"),
            2,
            MOST_BINS,
            width=140,
            **bound(f"bins-{key}", int(use.bins), lambda n: say(use._replace(bins=str(n)))),
        )
    elif use.kind == "edges":
        st.text_input(
            words("column.edges"),
            **bound(f"edges-{key}", use.bins, lambda text: say(use._replace(bins=text or ","))),
        )
    elif use.kind == "ordinal" and column.labels:
        # A sample's values go by their places in the table, which are the same in any language.
        first = as_met(column)[:MOST_ORDERED]

        def order(labels: list[str]) -> None:
            say(use._replace(order=tuple(map(first.index, labels) if me.sample else labels)))

        st.multiselect(
            words("column.order"),
            first,
            placeholder=words("column.order_hint"),
            select_all=False,
            **bound(f"order-{key}", chosen(use.order, first), order),
        )


def column_controls(me: Visit) -> None:
    words, names, data = me.words, me.table.names, me.data
    places = [
        i for i, name in enumerate(names) if name != data.target.name and i != me.source.weight
    ]
    place = me.column if me.column in places else places[0]
    column = next((column for column in data.features if column.name == names[place]), None)
    use = next((use for use in me.source.uses if use.column == place), None)
    kind = (
        "off" if not column else use.kind if use else "numeric" if column.numeric else "categorical"
    )
    key = f"{hash(names)}-{place}"
    with st.container(horizontal=True):
        st.selectbox(
            words("column.which"),
            places,
            format_func=names.__getitem__,
            width=220,
            **bound(f"column-{hash(names)}", place, lambda place: setattr(me, "column", place)),
        )
        st.selectbox(
            words("column.use"),
            [*USES, "off"],
            format_func=lambda kind: words(f"use.{kind}"),
            filter_mode=None,
            width=240,
            **bound(f"use-{key}", kind, lambda kind: _change(me, place, column, kind)),
        )
        if use and column:
            _details(me, use, column, key)
