"""Fuzzy and oblique trees. Each is Grow's tree with another kind of split."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from dtree_core.data.notes import Refusal
from dtree_core.data.synthetic import toy
from dtree_core.draw.charts.fuzzy_sets import sets_chart
from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.tree_diff import node_place
from dtree_core.inspection.causes import limited_to_depth
from dtree_core.training.refit import refit
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.fuzzy import dragged_to, fuzzy_splits
from dtree_core.trees.option_parsing import read_sets, write_sets
from dtree_core.trees.options import Options
from dtree_core.trees.splits import ByMembership, line_of
from dtree_core.trees.tree import Tree
from dtree_core.ui.beyond import side_by_side
from dtree_core.ui.bindings import bind, bind_choice
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import FUZZY_COLUMN, OVERLAP, SETS, UNSET
from dtree_core.ui.state.source import Problem, Source
from dtree_core.ui.state.workspace import WorkspaceTable
from dtree_core.ui.status import stop_on_refusal
from dtree_core.ui.toolbar import table_picker
from dtree_core.ui.widgets import chart, control_row, select


@cached()
def _root_alone(problem: Problem, algorithm: Algorithm) -> Tree:
    """A tree of depth 0. The editor needs its prepared rows sooner than a large tree can grow."""
    return refit(problem.data, limited_to_depth(algorithm, 0))


@cached()
def _sets(problem: Problem, algorithm: Algorithm) -> dict[int, ByMembership]:
    return fuzzy_splits(_root_alone(problem, algorithm).data, algorithm)


@cached()
def _on_the_map(problem: Problem, algorithm: Algorithm, columns: tuple[int, ...]) -> Tree:
    return refit(*side_by_side.with_only_columns(problem.data, columns, algorithm))


def _options(session: Session) -> Options:
    """Grow's options with this view's kind of split. Editing the sets here leaves Grow alone."""
    options = trees.growth_options(session.options)
    if options.like not in (None, "textbook"):
        options = Options(algorithm="cart")
    options = options.without("force", "member", "max_features").with_value("splits", session.view)
    if session.view != "fuzzy":
        return options.without("overlap", "sets")
    if session[OVERLAP] != UNSET:
        options = replace(options, overlap=session[OVERLAP], sets=None)
    with suppress(Refusal):  # the columns may have changed
        if session[SETS] and read_sets(session[SETS], session.problem.prepared):
            options = replace(options, sets=session[SETS])
    return options


def _editor(session: Session, algorithm: Algorithm, across: int) -> None:
    """Controls for one column's fuzzy sets. By default it is the map's `across` column."""
    tr, tree = session.tr, _root_alone(session.problem, algorithm)
    sets = _sets(session.problem, algorithm)
    titles = {column: tree.data.features[column].name for column in sets}
    default = next((c for c in sets if tree.data.sources[c][0] == across), None)
    binding = bind_choice(FUZZY_COLUMN, sets, default)
    column = select(tr("beyond.column"), titles, searchable=True, **binding)
    corners = sets[column].corners

    def set_corners(new: tuple[float, ...]) -> None:
        session[SETS] = write_sets((dict(algorithm.sets) | {column: new}).items(), tree.data)

    def type_in(text: str) -> None:
        try:
            [(_, new)] = read_sets(f"#{column + 1}={text}", tree.data)
        except ValueError:  # a refusal is one too
            raise Refusal("beyond.bad_corners", value=text) from None
        set_corners(new)

    def set_overlap(overlap: float) -> None:
        session[OVERLAP] = overlap
        session[SETS] = ""

    def dragged() -> None:
        for box in st.session_state[key]["selection"]["box"]:
            set_corners(dragged_to(tree.data.features[column], corners, box["x"]))

    key = f"sets-{hash((column, corners))}"
    with st.container(key="sets", height="stretch"):
        chart(sets_chart(Names(tree, tr), sets[column]), key, dragged, "box")
    st.caption(tr("beyond.drag"))
    typed = ", ".join(map(numbers.value, corners)).replace("−", "-")
    st.text_input(tr("beyond.corners"), **bind(f"corners-{column}", typed, type_in))
    binding = bind("overlap-of-all", algorithm.overlap, set_overlap)
    st.slider(tr("settings.overlap"), 0.0, 1.0, step=0.1, format="%.1f", **binding)


def _first_line(names: Names) -> str:
    """A sentence about the oblique split nearest to the root, or "" if there is none."""
    oblique = [node for node in names.tree.root.walk() if line_of(node.split)]
    node = min(oblique, key=lambda node: node.depth, default=None)
    if not (node and node.split):
        return ""
    split = names.condition(node.split, 0, None)
    return names.tr("beyond.first_line", place=node_place(names, node), split=split)


def _about_lines(session: Session, algorithm: Algorithm, columns: list[int]) -> str:
    """An oblique split competes with fewer columns in the map's tree, and may win only there."""
    tr = session.tr
    if text := _first_line(Names(side_by_side.grown(session, algorithm), tr)):
        return text
    text = _first_line(Names(_on_the_map(session.problem, algorithm, tuple(columns)), tr))
    return tr("beyond.only_on_map", line=text) if text else tr("beyond.no_line")


def _step_through(session: Session, options: Options) -> None:
    """Open Grow with these options."""
    unset = dict.fromkeys(trees.growth_options(session.options).given())
    session.set(**unset | options.given())
    session.go("grow")


def show(session: Session) -> None:
    tr, kind = session.tr, session.view
    with (row := control_row("toolbar")):
        table_picker(session)
    options = _options(session)
    algorithm = options.resolve(session.data)
    plain = replace(algorithm, splits="crisp", overlap=Algorithm.overlap, sets=())
    with stop_on_refusal():
        features = side_by_side.grown(session, plain).data.features
    if sum(c.numeric and not c.levels for c in features) < (1 if kind == "fuzzy" else 2):
        st.info(tr(f"beyond.needs_{kind}"))
        table = WorkspaceTable.of_sample("iris")
        if kind == "oblique":
            source = Source.of_table(toy("diagonal", noise=0))
            table = WorkspaceTable.of_file(tr("toy.diagonal"), source)
        label = tr("beyond.sample", title=table.title(session.lang))
        st.button(label, type="primary", on_click=session.open, args=(table,))
        return
    with row:
        columns = side_by_side.select_axes(session, plain, numeric=True)
        st.space("stretch")
        open_on_grow = partial(_step_through, session, options)
        st.button(tr("beyond.grow"), type="primary", on_click=open_on_grow)
    if kind == "oblique":
        line = st.empty()
        line.html(render("one_line.html", text="…"))

        def describe_line() -> None:
            line.html(render("one_line.html", text=_about_lines(session, algorithm, columns)))

        side_by_side.show(session, columns, plain, algorithm, after_maps=describe_line)
        return
    editor, maps = st.columns([1, 2.5], gap="medium")
    with editor:
        _editor(session, algorithm, columns[0])
    with maps:
        side_by_side.show(session, columns, plain, algorithm)
