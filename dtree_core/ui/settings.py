"""The Settings popover. A setting appears only where it has an effect."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from dtree_core.trees.options import PRUNING, RANGES
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import bound, literal

MOST_TYPED_WEIGHTS = 8
_STEPS = {"purity": 0.05, "confidence": 0.05, "overlap": 0.1}


def _set(me: Visit, name: str, default: object, value: object) -> None:
    me.set(**{name: None if value == default else value})


def choice(me: Visit, name: str, values: Sequence[str], default: str, own: str = "") -> None:
    """An option with a few values, if there is more than one. `own` is what its default means."""
    if len(values) > 1:
        st.selectbox(
            me.words(f"settings.{name}"),
            values,
            format_func=lambda value: me.words(
                f"{name}.{own if own and value == default else value}"
            ),
            filter_mode=None,
            **bound(
                f"{name}-{own}",
                getattr(me.options, name) or str(default),
                partial(_set, me, name, default),
            ),
        )


def number(me: Visit, name: str, default: float | None = None) -> None:
    """An option that may be left empty, for its default."""
    least, most = RANGES[name]
    whole = isinstance(least, int)
    st.number_input(
        me.words(f"settings.{name}"),
        min_value=least,
        max_value=most if most < np.inf else None,
        value=None,
        step=1 if whole else _STEPS.get(name, 0.01),
        format=None if whole else "%g",
        placeholder=me.words("settings.no_limit") if default is None else f"{default:g}",
        **bound(name, getattr(me.options, name), partial(_set, me, name, None)),
    )


def columns_in_use(me: Visit) -> None:
    names, data = me.table.names, me.data
    spare = [
        i for i, name in enumerate(names) if name != data.target.name and i != me.source.weight
    ]
    used = [names.index(column.name) for column in data.features]
    st.multiselect(
        me.words("settings.columns"),
        spare,
        format_func=names.__getitem__,
        placeholder="",
        select_all=False,
        **bound(
            f"columns-{hash(names)}",
            used,
            lambda on: me.use(replace(me.source, columns=tuple(sorted(on)))),
        ),
    )


def _weight_column(me: Visit) -> None:
    names, data = me.table.names, me.data
    numeric = [names.index(c.name) for c in data.features if c.numeric and (c.values >= 0).all()]
    places = numeric if len(data.features) > 1 else []
    places += [names.index(name) for name, why in data.off.items() if why == "declared"]
    places += [] if me.source.weight is None else [me.source.weight]
    if places:
        st.selectbox(
            me.words("settings.weight"),
            [-1, *places],
            format_func=lambda place: (
                names[place] if place >= 0 else me.words("class_weight.equal")
            ),
            filter_mode=None,
            **bound(
                f"weight-{hash(names)}",
                -1 if me.source.weight is None else me.source.weight,
                lambda place: me.use(replace(me.source, weight=None if place < 0 else place)),
            ),
        )


def _class_weights(me: Visit) -> None:
    classes, weights = me.data.classes, me.algorithm.class_weight
    kinds = {"equal": None, "balanced": "balanced", "typed": (1.0,) * len(classes)}
    kind = "typed" if isinstance(weights, tuple) else weights or "equal"
    st.selectbox(
        me.words("settings.class_weight"),
        list(kinds)[: 3 if len(classes) <= MOST_TYPED_WEIGHTS or kind == "typed" else 2],
        format_func=lambda name: me.words(f"class_weight.{name}"),
        filter_mode=None,
        **bound("class_weight", kind, lambda name: me.set(class_weight=kinds[name])),
    )
    if isinstance(weights, tuple):

        def change(place: int, weight: float) -> None:
            me.set(class_weight=(*weights[:place], weight, *weights[place + 1 :]))

        for place, label in enumerate(classes):
            st.number_input(
                literal(me.words("settings.weight_of", label=label)),
                min_value=min(0.01, weights[place]),
                step=1.0,
                format="%g",
                **bound(f"class_weight-{place}", weights[place], partial(change, place)),
            )


def _limits(me: Visit) -> None:
    like, limits = me.options.like, me.algorithm.limits
    names = ["min_samples_split", "min_samples_leaf", "max_leaf_nodes"]
    names.append({"sklearn": "min_impurity_decrease", "rpart": "cp"}.get(like or "", "min_gain"))
    names += ["purity"] * bool(me.data.classes)
    # One that a link has set stays in sight, so that it can be cleared.
    names += [name for name in vars(limits) if name in me.options.given() and name != "max_depth"]
    for name in dict.fromkeys(names):
        number(me, name, getattr(limits, name))


def _method(me: Visit, stepped: bool) -> None:
    data, base = me.data, me.options.base
    if not data.all_numeric:
        choice(me, "categories", me.options.offered("categories", data), base.categories)
    if any(column.numeric for column in data.features):
        choice(me, "splits", me.options.offered("splits", data), "crisp")
        if me.options.splits == "fuzzy":
            number(me, "overlap", base.overlap)
        else:
            number(me, "quantiles")
    if me.options.member:
        number(me, "member")
    if any(np.isnan(column.values).any() for column in data.features):
        choice(me, "gaps", ["keep", "drop", "fill"], "keep", base.rules.gaps)
    if data.classes:
        _class_weights(me)
    _weight_column(me)
    if stepped and not me.options.max_leaf_nodes and me.stride != "level":
        choice(me, "order", ["depth", "level"], "depth")


def _j48_pruning(me: Visit) -> None:
    modes = {"default": (None, None), "no_raising": (None, False), "unpruned": ("none", None)}
    mode = (
        "unpruned"
        if me.options.prune == "none"
        else "no_raising"
        if me.options.raising is False
        else "default"
    )
    st.selectbox(
        me.words("settings.j48"),
        modes,
        format_func=lambda name: me.words(f"j48.{name}"),
        filter_mode=None,
        **bound("j48", mode, lambda name: me.set(prune=modes[name][0], raising=modes[name][1])),
    )


def _more(me: Visit, stepped: bool) -> None:
    tabs = st.tabs(
        [me.words(f"settings.{name}_tab") for name in ("limits", "method", "columns")],
        key="more-tabs",
    )
    with tabs[0], st.container(horizontal=True, key="limits-grid"):
        _limits(me)
    with tabs[1], st.container(horizontal=True, key="method-grid"):
        _method(me, stepped)
    with tabs[2]:
        columns_in_use(me)
        st.caption(me.words("settings.map_hint"))


def settings(me: Visit, stepped: bool) -> None:
    options, data = me.options, me.data
    with st.container(horizontal=True, width=560):
        choice(me, "like", options.offered("like", data), "textbook")
        choice(me, "criterion", options.offered("criterion", data), options.base.criterion.name)
        number(me, "max_depth", options.base.limits.max_depth)
    if options.like == "weka" and stepped:
        _j48_pruning(me)
    with st.expander(me.words("settings.more"), key="more", on_change="rerun") as more:
        if more.open:
            _more(me, stepped)
    if options.given().keys() - {"algorithm", *PRUNING}:
        st.button(me.words("settings.reset"), on_click=me.reset)
