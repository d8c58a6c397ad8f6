"""Fuzzy and oblique trees. Each is Grow's tree with another kind of split."""

from dataclasses import replace

import streamlit as st

from dtree_core.analysis.quality import regrow
from dtree_core.data.samples import samples
from dtree_core.data.toys import toy
from dtree_core.draw.sets import sets_chart
from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.partings import place
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.fuzzy import dragged_to, fuzzy_splits
from dtree_core.trees.options import Options
from dtree_core.trees.spelling import read_sets, write_sets
from dtree_core.trees.splits import line_of
from dtree_core.ui.beyond import beside
from dtree_core.ui.shell import page
from dtree_core.ui.source import Source, Upload
from dtree_core.ui.toolbar import table_picker
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import bound, chart, refusals, show_refusal


def _editor(me: Visit, options: Options, algorithm: Algorithm, across: int) -> None:
    words, tree = me.words, beside.grown(me, algorithm)
    sets = me.remember("sets", algorithm, lambda: fuzzy_splits(tree.data, algorithm))
    names = [column.name for column in tree.data.features]
    column = st.selectbox(
        words("beyond.column"),
        sets,
        next((i for i, c in enumerate(sets) if tree.data.sources[c][0] == across), 0),
        names.__getitem__,
        key=f"sets-of-{hash((*names, *sets))}",
    )
    corners = sets[column].corners

    def change(**settings: object) -> None:
        if me.options.like != options.like:  # a program's convention has no fuzzy splits
            me.options = options
        me.set(splits="fuzzy", **settings)

    def put(new: tuple[float, ...]) -> None:
        change(sets=write_sets((dict(algorithm.sets) | {column: new}).items()))

    def dragged() -> None:
        for box in st.session_state[key]["selection"]["box"]:
            put(dragged_to(tree.data.features[column], corners, box["x"]))

    key = f"sets-{hash((column, corners))}"
    with st.container(key="sets", height="stretch"):
        chart(sets_chart(Names(tree, words), sets[column]), key, dragged, "box")
    st.caption(words("beyond.drag"))
    typed = ", ".join(map(numbers.value, corners)).replace("−", "-")
    st.text_input(
        words("beyond.corners"),
        **bound(
            f"corners-{column}",
            typed,
            lambda text: put(read_sets(f"{names[column]}={text}", tree.data)[0][1]),
        ),
    )
    st.slider(
        words("settings.overlap"),
        0.0,
        1.0,
        step=0.1,
        format="%.1f",
        **bound(
            "overlap-of-all",
            algorithm.overlap,
            lambda x: change(overlap=x, sets=None),
        ),
    )


def _first_line(names: Names) -> str:
    lined = [node for node in names.tree.root.walk() if line_of(node.split)]
    if not (node := min(lined, key=lambda node: node.depth, default=None)) or not node.split:
        return ""
    split = names.condition(node.split, 0, None)
    return names.words("beyond.first_line", place=place(names, node), split=split)


def _about_lines(me: Visit, algorithm: Algorithm, columns: list[int]) -> str:
    """A line has fewer rivals in the map's tree, and may win there alone."""
    if said := _first_line(Names(beside.grown(me, algorithm), me.words)):
        return said
    narrow = me.remember(
        "narrow",
        (algorithm, *columns),
        lambda: regrow(*beside.narrowed(me.data, columns, algorithm)),
    )
    said = _first_line(Names(narrow, me.words))
    return me.words("beyond.only_on_map", line=said) if said else me.words("beyond.no_line")


def show(me: Visit) -> None:
    words, kind = me.words, me.view
    row = st.container(horizontal=True, vertical_alignment="center", key="toolbar")
    with row:
        table_picker(me)
        show_refusal(toast=True)
    own = me.growing if me.growing.like in (None, "textbook") else Options(algorithm="cart")
    options = replace(own, splits=kind, force=None, member=None, max_features=None)
    options = options if kind == "fuzzy" else replace(options, overlap=None, sets=None)
    algorithm = options.resolve(me.data)
    plain = replace(algorithm, splits="crisp", overlap=Algorithm.overlap, sets=())
    with refusals():
        features = beside.grown(me, plain).data.features
    if sum(c.numeric and not c.levels for c in features) < (1 if kind == "fuzzy" else 2):
        st.info(words(f"beyond.needs_{kind}"))
        title, source = samples()["iris"].title[me.lang], Source("iris")
        if kind == "oblique":
            title = words("toy.diagonal")
            source = Source(Upload(title, toy("diagonal", noise=0)))
        st.button(
            words("beyond.sample", title=title), type="primary", on_click=me.use, args=(source,)
        )
        return
    with row:
        columns = beside.axes(me, plain, numeric=True)
        st.space("stretch")
        if st.button(words("beyond.grow"), type="primary"):
            me.options = options
            me.set(splits=kind)
            st.switch_page(page("grow"))
    if kind == "oblique":
        st.html(render("line.html", text=_about_lines(me, algorithm, columns)))
        beside.show(me, columns, plain, algorithm)
        return
    editor, maps = st.columns([1, 2.5], gap="medium")
    with editor:
        _editor(me, options, algorithm, columns[0])
    with maps:
        beside.show(me, columns, plain, algorithm)
