"""The Settings popover. A setting appears only where it has an effect."""

from functools import partial

import numpy as np
import streamlit as st

from dtree_core.data.notes import Note
from dtree_core.explain import numbers
from dtree_core.trees.options import DECLARED, PRUNING
from dtree_core.ui.bindings import bind
from dtree_core.ui.session import Session
from dtree_core.ui.state.choices import STRIDE, UNSET
from dtree_core.ui.status import escape_markdown
from dtree_core.ui.widgets import count_opening, select, translated

MAX_TYPED_WEIGHTS = 8


def _set(session: Session, name: str, default: object, value: object) -> None:
    session.set(**{name: None if value == default else value})


def option_select(session: Session, name: str, default: str, default_means: str = "") -> None:
    """A select box for an option, if it offers more than one value for this table.

    `default_means` names the catalogue entry for the default, if that depends on the convention.
    """
    tr, values = session.tr, session.options.offered(name, session.data)
    if len(values) > 1:
        keys = {x: default_means if default_means and x == default else x for x in values}
        titles = {value: tr(f"{name}.{key}") for value, key in keys.items()}
        value = getattr(session.options, name) or str(default)
        binding = bind(f"{name}-{default_means}", value, partial(_set, session, name, default))
        select(tr(f"settings.{name}"), titles, **binding)


def option_toggle(session: Session, name: str, default: bool) -> None:
    value = getattr(session.options, name)
    binding = bind(name, default if value is None else value, partial(_set, session, name, default))
    st.toggle(session.tr(f"settings.{name}"), **binding)


def option_number(session: Session, name: str, default: float | None = None) -> None:
    """A number input for an option. Left empty, it shows the default."""
    tr, option = session.tr, DECLARED[name]
    assert option.range
    least, most = option.range
    st.number_input(
        tr(f"settings.{name}"),
        min_value=least,
        max_value=most if most < np.inf else None,
        value=None,
        step=option.step,
        format=None if isinstance(least, int) else "%g",
        placeholder=tr("settings.no_limit") if default is None else numbers.rounded(default),
        **bind(name, getattr(session.options, name), partial(_set, session, name, None)),
    )


def _features(session: Session) -> None:
    def change(places: list[int]) -> None:
        session.set_source(columns=tuple(sorted(places)))

    names = session.table.names
    used = [names.index(column.name) for column in session.data.features]
    st.multiselect(
        session.tr("settings.columns"),
        session.problem.possible_features,
        format_func=names.__getitem__,
        placeholder="",
        select_all=False,
        **bind(f"columns-{hash(names)}", used, change),
    )


def _weight_column(session: Session) -> None:
    def change(place: int) -> None:
        session.set_source(weight=None if place == UNSET else place)

    tr, names, data, weight = session.tr, session.table.names, session.data, session.source.weight
    if data.count_column:
        return
    numeric = [names.index(c.name) for c in data.features if c.numeric and (c.values >= 0).all()]
    places = numeric if len(data.features) > 1 else []
    places += [names.index(name) for name, why in data.off.items() if why == "declared"]
    if weight is not None:
        places.append(weight)
    if places:
        titles = {UNSET: tr("class_weight.equal")} | {place: names[place] for place in places}
        binding = bind(f"weight-{hash(names)}", UNSET if weight is None else weight, change)
        select(tr("settings.weight"), titles, **binding)


def _class_weights(session: Session) -> None:
    classes, weights = session.data.classes, session.algorithm.class_weight
    kinds = {"equal": None, "balanced": "balanced", "typed": (1.0,) * len(classes)}
    kind = "typed" if isinstance(weights, tuple) else weights or "equal"
    if len(classes) > MAX_TYPED_WEIGHTS and kind != "typed":
        del kinds["typed"]
    binding = bind("class_weight", kind, lambda name: session.set(class_weight=kinds[name]))
    select(session.tr("settings.class_weight"), translated("class_weight", kinds), **binding)
    if isinstance(weights, tuple):

        def change(place: int, weight: float) -> None:
            session.set(class_weight=(*weights[:place], weight, *weights[place + 1 :]))

        for place, label in enumerate(classes):
            st.number_input(
                escape_markdown(session.tr("settings.weight_of", label=label)),
                min_value=min(0.01, weights[place]),
                step=1.0,
                format="%g",
                **bind(f"class_weight-{place}", weights[place], partial(change, place)),
            )


def _limits(session: Session) -> None:
    like, limits = session.options.like, session.algorithm.limits
    names = ["min_samples_split", "min_samples_leaf", "max_leaf_nodes"]
    names.append({"sklearn": "min_impurity_decrease", "rpart": "cp"}.get(like or "", "min_gain"))
    if session.data.classes:
        names.append("purity")
    # A limit that a link has set is shown too, so that it can be cleared.
    given = session.options.without("max_depth", "significance").given()
    names += [name for name in vars(limits) if name in given]
    for name in dict.fromkeys(names):
        option_number(session, name, getattr(limits, name))


def _method(session: Session, stepped: bool) -> None:
    data, base = session.data, session.options.base
    if not data.all_numeric:
        option_select(session, "categories", base.categories)
    if any(column.numeric for column in data.features):
        option_select(session, "splits", "crisp")
        if session.options.splits == "fuzzy":
            option_number(session, "overlap", base.overlap)
        else:
            option_number(session, "quantiles")
    if session.options.member:
        option_number(session, "member")
    if any(np.isnan(column.values).any() for column in data.features):
        option_select(session, "gaps", "keep", base.convention.missing)
    if data.classes:
        _class_weights(session)
        option_select(session, "notation", data.notation)
    _weight_column(session)
    if stepped and not session.options.max_leaf_nodes and session[STRIDE] != "level":
        option_select(session, "order", "depth")


def _j48_pruning(session: Session) -> None:
    modes: dict[str, dict[str, object]] = {
        "default": {"prune": None, "raising": None},
        "no_raising": {"prune": None, "raising": False},
        "unpruned": {"prune": "none", "raising": None},
    }
    mode = "no_raising" if session.options.raising is False else "default"
    if session.options.prune == "none":
        mode = "unpruned"
    binding = bind("j48", mode, lambda name: session.set(**modes[name]))
    select(session.tr("settings.j48"), translated("j48", modes), **binding)


def _more(session: Session, stepped: bool) -> None:
    titles = [session.tr(f"settings.{name}_tab") for name in ("limits", "method", "columns")]
    limits, method, columns = st.tabs(titles, key="more-tabs")
    with limits, st.container(horizontal=True, key="limits-grid"):
        _limits(session)
    with method, st.container(horizontal=True, key="method-grid"):
        _method(session, stepped)
    with columns:
        _features(session)
        st.caption(session.tr("settings.map_hint"))


def settings_popover(session: Session, stepped: bool) -> None:
    """`stepped` adds the settings that matter only where growth is shown step by step."""
    tr, options = session.tr, session.options
    changed = options.without("algorithm", *PRUNING).given()

    def reset() -> None:
        workspace = session.workspace.with_options(**dict.fromkeys(changed))
        session.change_with_undo(Note("undo.reset"), workspace)

    label = tr("settings.changed", n=len(changed)) if changed else tr("settings.title")
    with st.popover(label, key="settings"):
        with st.container(horizontal=True, width=560):
            option_select(session, "like", "textbook")
            option_select(session, "criterion", options.base.criterion.name)
            option_number(session, "max_depth", options.base.limits.max_depth)
            if options.criterion == "chi-square":
                option_number(session, "significance")
        if options.like == "weka" and stepped:
            _j48_pruning(session)
        on_change = partial(count_opening, "more")
        more = st.expander(tr("settings.more"), key="more", on_change=on_change)
        if more.open:
            with more:
                _more(session, stepped)
        if changed:
            st.button(tr("settings.reset"), on_click=reset)
