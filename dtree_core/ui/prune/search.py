"""Grid and random search over two options, as a heat map."""

from functools import partial

import streamlit as st

from dtree_core.draw.charts.pruning import heat_map
from dtree_core.evaluation.grid_search import GridSearch
from dtree_core.evaluation.tuning import SEARCHED
from dtree_core.explain import numbers
from dtree_core.explain.summary import Metric
from dtree_core.trees.options import TEST_OPTIONS, Options
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import RANDOM_SEARCH, SEARCH_AXES
from dtree_core.ui.state.source import Problem
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import bound, chart, chosen, progress, refusals


@cached(private=True)
def _search(problem: Problem, options: Options, names: tuple[str, str], random: bool) -> GridSearch:
    """It fills in as it runs, so each visitor has their own."""
    return GridSearch(
        trees.training_rows(problem, options), options.without(*TEST_OPTIONS), names, random
    )


def _searched(session: Session) -> tuple[str, str]:
    x, y = (session[axis] for axis in SEARCH_AXES)
    return x, y if y != x else next(name for name in SEARCHED if name != x)


def _axes(session: Session) -> None:
    def pick(axis: int, name: str) -> None:
        x, y = _searched(session)
        names = (y, x) if name in (x, y) else (name, y) if axis == 0 else (x, name)
        session[SEARCH_AXES[0]], session[SEARCH_AXES[1]] = names

    for axis, name in enumerate(_searched(session)):
        st.selectbox(
            session.tr(f"search.axis_{axis}"),
            SEARCHED,
            format_func=lambda option: session.tr(f"settings.{option}"),
            label_visibility="collapsed",
            filter_mode=None,
            width=190,
            **bound(f"axis-{axis}", name, partial(pick, axis)),
        )
    st.segmented_control(
        session.tr("search.kind"),
        [False, True],
        format_func=lambda random: session.tr("search.random" if random else "search.grid"),
        required=True,
        label_visibility="collapsed",
        **chosen(RANDOM_SEARCH),
    )


def _apply(session: Session, values: dict[str, float]) -> None:
    session.show_pruned(prune="cost-complexity" if "ccp_alpha" in values else "none", **values)


def show(session: Session) -> None:
    tr, metric = session.tr, Metric.of(session.data, session.algorithm, session.tr)
    with toolbar(session, stepped=False):
        _axes(session)
    with refusals(), progress("app.growing"):
        options = trees.tuning(session.options, *_searched(session))
        data = trees.training_rows(session.problem, options)
        search = _search(session.problem, options, _searched(session), session[RANDOM_SEARCH])

    def start() -> None:
        st.session_state["searching"] = search
        session.clicks += 1

    # Any click ends this run of the script, and so the search. What it has found is kept.
    running = st.session_state.pop("searching", None) is search and search.done < 1
    with st.container(horizontal=True, vertical_alignment="center", key="searcher"):
        if running:
            st.button(tr("search.stop"))
        elif search.done < 1:
            label = tr("search.resume" if search.done else "search.start")
            st.button(label, type="primary", on_click=start)
        if search.done and not running:
            cell = search.best()
            best = {
                name: values[i]
                for name, values, i in zip(search.names, search.values, cell, strict=True)
            }
            st.button(tr("search.apply"), type="primary", on_click=_apply, args=(session, best))
            found = [
                f"{tr(f'settings.{name}')} = {numbers.rounded(value)}"
                for name, value in best.items()
            ]
            st.markdown(
                tr(
                    "search.best",
                    best=found,
                    measure=metric.name,
                    score=metric.text(search.losses[cell]),
                )
            )
        elif not running:
            st.markdown(tr("search.about", n=int(search.wanted.sum()), rows=len(data)))
        bar = st.empty()
    with st.container(key="wide", height="stretch"):
        place = st.empty()
    with place:
        chart(heat_map(search, tr, metric), "heat")
    if running:
        with refusals():
            for line, _ in enumerate(search.run(lambda _: bar.progress(search.done))):
                with place:
                    chart(heat_map(search, tr, metric), f"heat-{line}")
        st.rerun()
