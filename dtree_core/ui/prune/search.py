"""Grid and random search over two options, as a heat map."""

from functools import partial

import streamlit as st

from dtree_core.draw.charts.pruning import heat_map
from dtree_core.evaluation.grid_search import GridSearch
from dtree_core.evaluation.tuning import SEARCHED
from dtree_core.explain import numbers
from dtree_core.explain.summary import Metric
from dtree_core.trees.options import TEST_OPTIONS, Options
from dtree_core.ui.bindings import bind, bind_choice
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import RANDOM_SEARCH, SEARCH_AXES
from dtree_core.ui.state.source import Problem
from dtree_core.ui.status import computing, stop_on_refusal
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import chart, compact_select, control_row, segmented, translated


@cached(private=True)
def _search(problem: Problem, options: Options, names: tuple[str, str], random: bool) -> GridSearch:
    """A search is filled in as it runs, so each visitor has their own."""
    data = trees.training_rows(problem, options)
    return GridSearch(data, options.without(*TEST_OPTIONS), names, random)


def _searched(session: Session) -> tuple[str, str]:
    """The two options on the axes, which always differ."""
    x, y = (session[axis] for axis in SEARCH_AXES)
    return x, y if y != x else next(name for name in SEARCHED if name != x)


def _axes(session: Session) -> None:
    def pick(axis: int, name: str) -> None:
        names = list(_searched(session))
        if name in names:
            names.reverse()
        else:
            names[axis] = name
        session[SEARCH_AXES[0]], session[SEARCH_AXES[1]] = names

    tr = session.tr
    for axis, name in enumerate(_searched(session)):
        binding = bind(f"axis-{axis}", name, partial(pick, axis))
        compact_select(tr(f"search.axis_{axis}"), translated("settings", SEARCHED), 190, **binding)
    kinds = {False: tr("search.grid"), True: tr("search.random")}
    segmented(tr("search.kind"), kinds, **bind_choice(RANDOM_SEARCH))


def _best_result(session: Session, search: GridSearch, metric: Metric) -> None:
    """The best values so far, and a button that applies them."""
    tr, cell = session.tr, search.best()
    best = {name: search.values[axis][cell[axis]] for axis, name in enumerate(search.names)}
    method = "cost-complexity" if "ccp_alpha" in best else "none"
    apply = partial(session.show_pruned, prune=method, **best)
    st.button(tr("search.apply"), type="primary", on_click=apply)
    found = [f"{tr(f'settings.{name}')} = {numbers.rounded(x)}" for name, x in best.items()]
    score = metric.text(search.losses[cell])
    st.markdown(tr("search.best", best=found, measure=metric.name, score=score))


def show(session: Session) -> None:
    tr, metric = session.tr, Metric.of(session.data, session.algorithm, session.tr)
    with toolbar(session, stepped=False):
        _axes(session)
    with computing("app.growing"):
        options = trees.tuning_options(session.options, *_searched(session))
        data = trees.training_rows(session.problem, options)
        search = _search(session.problem, options, _searched(session), session[RANDOM_SEARCH])

    def start() -> None:
        st.session_state["searching"] = search
        session.clicks += 1

    # Any click ends this run of the script, and so the search. What it has found is kept.
    running = st.session_state.pop("searching", None) is search and search.done < 1
    with control_row("searcher"):
        if running:
            st.button(tr("search.stop"))
        elif search.done < 1:
            label = tr("search.resume" if search.done else "search.start")
            st.button(label, type="primary", on_click=start)
        if search.done and not running:
            _best_result(session, search, metric)
        elif not running:
            st.markdown(tr("search.about", n=int(search.wanted.sum()), rows=len(data)))
        bar = st.empty()
    with st.container(key="wide", height="stretch"):
        place = st.empty()
    with place:
        chart(heat_map(search, tr, metric), "heat")
    if running:
        with stop_on_refusal():
            for line, _ in enumerate(search.run(lambda _: bar.progress(search.done))):
                with place:
                    chart(heat_map(search, tr, metric), f"heat-{line}")
        st.rerun()
