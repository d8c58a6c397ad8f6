"""The controls for one column: its type, the order of its values, its bins, or switching it off."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from dtree_core.data.dataset import Column
from dtree_core.data.preprocessing.preprocessors import MAX_BINS
from dtree_core.ui.bindings import bind, bind_choice
from dtree_core.ui.session import Session
from dtree_core.ui.state.choices import COLUMN
from dtree_core.ui.state.source import USES, ColumnUse, labels_by_appearance, labels_in_order
from dtree_core.ui.widgets import select, translated

MAX_ORDERED = 100  # values that can be put in order
DEFAULT_BINS = "4"


def _change(session: Session, place: int, column: Column | None, kind: str) -> None:
    names = session.table.names
    on = {names.index(feature.name) for feature in session.data.features} - {place}
    if kind == "off":
        session.set_source(columns=tuple(sorted(on)))
        return
    bins = DEFAULT_BINS if kind in ("width", "frequency") else ""
    if kind == "edges":
        known = column.known_values if column and column.numeric else np.zeros(0)
        bins = f"{np.median(known) if len(known) else 0:.6g}"
    columns = session.source.columns if column else tuple(sorted({*on, place}))
    use = ColumnUse(place, kind, bins)
    session.change_source(lambda source: replace(source, columns=columns).with_use(use))


def _details(session: Session, use: ColumnUse, column: Column, key: str) -> None:
    """The further control that a kind needs: the number of bins, their edges, or an order."""

    def change(**fields: Any) -> None:
        session.change_source(lambda source: source.with_use(use._replace(**fields)))

    tr = session.tr
    if use.kind in ("width", "frequency"):
        binding = bind(f"bins-{key}", int(float(use.bins)), lambda n: change(bins=str(n)))
        st.number_input(tr("column.bins"), 2, MAX_BINS, width=140, **binding)
    elif use.kind == "edges":
        binding = bind(f"edges-{key}", use.bins, lambda text: change(bins=text or ","))
        st.text_input(tr("column.edges"), **binding)
    elif use.kind == "ordinal" and column.labels:
        labels = labels_by_appearance(column)[:MAX_ORDERED]

        def reorder(order: list[str]) -> None:
            # A sample's values go by their positions, which are the same in any language.
            change(order=tuple(map(labels.index, order) if session.source.sample else order))

        binding = bind(f"order-{key}", labels_in_order(use.order, labels), reorder)
        hint = tr("column.order_hint")
        st.multiselect(tr("column.order"), labels, placeholder=hint, select_all=False, **binding)


def column_controls(session: Session) -> None:
    tr, names, places = session.tr, session.table.names, session.problem.possible_features
    place = session[COLUMN] if session[COLUMN] in places else places[0]
    column = next((each for each in session.data.features if each.name == names[place]), None)
    use = next((use for use in session.source.uses if use.column == place), None)
    if not column:
        kind = "off"
    elif use:
        kind = use.kind
    else:
        kind = "numeric" if column.numeric else "categorical"
    key = f"{hash(names)}-{place}"
    with st.container(horizontal=True):
        titles = {place: names[place] for place in places}
        binding = bind_choice(COLUMN, places)
        select(tr("column.which"), titles, searchable=True, width=220, **binding)
        binding = bind(f"use-{key}", kind, partial(_change, session, place, column))
        select(tr("column.use"), translated("use", [*USES, "off"]), width=240, **binding)
        if use and column:
            _details(session, use, column, key)
