"""The Settings popover. A setting appears only where it has an effect."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from dtree_core.data.notes import Note
from dtree_core.explain import numbers
from dtree_core.trees.options import DECLARED, PRUNING
from dtree_core.ui.session import Session
from dtree_core.ui.state.choices import STRIDE
from dtree_core.ui.widgets import bound, literal, note_opening

MOST_TYPED_WEIGHTS = 8


def _set(session: Session, name: str, default: object, value: object) -> None:
    session.set(**{name: None if value == default else value})


def choice(session: Session, name: str, values: Sequence[str], default: str, own: str = "") -> None:
    """An option with a few values, if there is more than one. `own` is what its default means."""
    if len(values) > 1:
        st.selectbox(
            session.tr(f"settings.{name}"),
            values,
            format_func=lambda value: session.tr(
                f"{name}.{own if own and value == default else value}"
            ),
            filter_mode=None,
            **bound(
                f"{name}-{own}",
                getattr(session.options, name) or str(default),
                partial(_set, session, name, default),
            ),
        )


def number(session: Session, name: str, default: float | None = None) -> None:
    """An option that may be left empty, for its default."""
    option = DECLARED[name]
    assert option.range
    least, most = option.range
    whole = isinstance(least, int)
    st.number_input(
        session.tr(f"settings.{name}"),
        min_value=least,
        max_value=most if most < np.inf else None,
        value=None,
        step=option.step,
        format=None if whole else "%g",
        placeholder=session.tr("settings.no_limit")
        if default is None
        else numbers.rounded(default),
        **bound(name, getattr(session.options, name), partial(_set, session, name, None)),
    )


def columns_in_use(session: Session) -> None:
    names, data = session.table.names, session.data
    spare = [
        i for i, name in enumerate(names) if name != data.target.name and i != session.source.weight
    ]
    used = [names.index(column.name) for column in data.features]
    st.multiselect(
        session.tr("settings.columns"),
        spare,
        format_func=names.__getitem__,
        placeholder="",
        select_all=False,
        **bound(
            f"columns-{hash(names)}",
            used,
            lambda on: session.read_as(columns=tuple(sorted(on))),
        ),
    )


def _weight_column(session: Session) -> None:
    names, data = session.table.names, session.data
    numeric = [names.index(c.name) for c in data.features if c.numeric and (c.values >= 0).all()]
    places = numeric if len(data.features) > 1 else []
    places += [names.index(name) for name, why in data.off.items() if why == "declared"]
    places += [] if session.source.weight is None else [session.source.weight]
    if places:
        st.selectbox(
            session.tr("settings.weight"),
            [-1, *places],
            format_func=lambda place: (
                names[place] if place >= 0 else session.tr("class_weight.equal")
            ),
            filter_mode=None,
            **bound(
                f"weight-{hash(names)}",
                -1 if session.source.weight is None else session.source.weight,
                lambda place: session.read_as(weight=None if place < 0 else place),
            ),
        )


def _class_weights(session: Session) -> None:
    classes, weights = session.data.classes, session.algorithm.class_weight
    kinds = {"equal": None, "balanced": "balanced", "typed": (1.0,) * len(classes)}
    kind = "typed" if isinstance(weights, tuple) else weights or "equal"
    st.selectbox(
        session.tr("settings.class_weight"),
        list(kinds)[: 3 if len(classes) <= MOST_TYPED_WEIGHTS or kind == "typed" else 2],
        format_func=lambda name: session.tr(f"class_weight.{name}"),
        filter_mode=None,
        **bound("class_weight", kind, lambda name: session.set(class_weight=kinds[name])),
    )
    if isinstance(weights, tuple):

        def change(place: int, weight: float) -> None:
            session.set(class_weight=(*weights[:place], weight, *weights[place + 1 :]))

        for place, label in enumerate(classes):
            st.number_input(
                literal(session.tr("settings.weight_of", label=label)),
                min_value=min(0.01, weights[place]),
                step=1.0,
                format="%g",
                **bound(f"class_weight-{place}", weights[place], partial(change, place)),
            )


def _limits(session: Session) -> None:
    like, limits = session.options.like, session.algorithm.limits
    names = ["min_samples_split", "min_samples_leaf", "max_leaf_nodes"]
    names.append({"sklearn": "min_impurity_decrease", "rpart": "cp"}.get(like or "", "min_gain"))
    names += ["purity"] * bool(session.data.classes)
    # One that a link has set stays in sight, so that it can be cleared.
    names += [
        name for name in vars(limits) if name in session.options.given() and name != "max_depth"
    ]
    for name in dict.fromkeys(names):
        number(session, name, getattr(limits, name))


def _method(session: Session, stepped: bool) -> None:
    data, base = session.data, session.options.base
    if not data.all_numeric:
        choice(session, "categories", session.options.offered("categories", data), base.categories)
    if any(column.numeric for column in data.features):
        choice(session, "splits", session.options.offered("splits", data), "crisp")
        if session.options.splits == "fuzzy":
            number(session, "overlap", base.overlap)
        else:
            number(session, "quantiles")
    if session.options.member:
        number(session, "member")
    if any(np.isnan(column.values).any() for column in data.features):
        choice(session, "gaps", ["keep", "drop", "fill"], "keep", base.convention.missing)
    if data.classes:
        _class_weights(session)
    _weight_column(session)
    if stepped and not session.options.max_leaf_nodes and session[STRIDE] != "level":
        choice(session, "order", ["depth", "level"], "depth")


def _j48_pruning(session: Session) -> None:
    modes = {"default": (None, None), "no_raising": (None, False), "unpruned": ("none", None)}
    mode = (
        "unpruned"
        if session.options.prune == "none"
        else "no_raising"
        if session.options.raising is False
        else "default"
    )
    st.selectbox(
        session.tr("settings.j48"),
        modes,
        format_func=lambda name: session.tr(f"j48.{name}"),
        filter_mode=None,
        **bound(
            "j48", mode, lambda name: session.set(prune=modes[name][0], raising=modes[name][1])
        ),
    )


def _more(session: Session, stepped: bool) -> None:
    tabs = st.tabs(
        [session.tr(f"settings.{name}_tab") for name in ("limits", "method", "columns")],
        key="more-tabs",
    )
    with tabs[0], st.container(horizontal=True, key="limits-grid"):
        _limits(session)
    with tabs[1], st.container(horizontal=True, key="method-grid"):
        _method(session, stepped)
    with tabs[2]:
        columns_in_use(session)
        st.caption(session.tr("settings.map_hint"))


def settings(session: Session, stepped: bool) -> None:
    options, data = session.options, session.data
    with st.container(horizontal=True, width=560):
        choice(session, "like", options.offered("like", data), "textbook")
        choice(
            session, "criterion", options.offered("criterion", data), options.base.criterion.name
        )
        number(session, "max_depth", options.base.limits.max_depth)
    if options.like == "weka" and stepped:
        _j48_pruning(session)
    with st.expander(
        session.tr("settings.more"), key="more", on_change=partial(note_opening, "more")
    ) as more:
        if more.open:
            _more(session, stepped)
    if changed := options.given().keys() - {"algorithm", *PRUNING}:

        def reset() -> None:
            session.undoably(
                Note("undo.reset"), session.workspace.with_options(**dict.fromkeys(changed))
            )

        st.button(session.tr("settings.reset"), on_click=reset)
