"""How good is the tree, and on which rows?"""

from dataclasses import replace

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.analysis.quality import Judgement, class_counts, out_of_fold
from dtree_core.data.dataset import Dataset, Floats
from dtree_core.draw.judging import confusion_chart, curve_chart, residual_chart
from dtree_core.draw.rows import cell
from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.words import Words
from dtree_core.trees.tree import Tree
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import JUDGES, PERCENT, POSITIVE
from dtree_core.ui.use.subject import Subject
from dtree_core.ui.widgets import chart, chosen, literal, progress, refusals

MOST_ROWS, MOST_COLUMNS = 50, 12
MANY_ROWS = 1_000  # in a fold; with fewer, all the folds are done too soon to show the first

_out_of_fold = cached()(out_of_fold)


@cached()
def _predicted(tree: Tree, data: Dataset) -> Floats:
    return tree.predict(data.features)


def _headline(judged: Judgement, rows: str, words: Words) -> str:
    scores, classes, names = judged.scores(), judged.data.classes, Names(judged.tree, words)
    if classes:
        facts = {name: numbers.percent(x) for name, x in scores.items()}
        return words("good.accuracy", rows=rows, label=classes[judged.commonest], **facts)
    r2 = "–" if np.isnan(scores["r2"]) else numbers.fixed(scores["r2"])
    rmse, baseline = names.mean(scores["rmse"]), names.mean(scores["baseline"])
    return words("good.error", rows=rows, rmse=rmse, r2=r2, baseline=baseline)


def _judged(subject: Subject, headline: DeltaGenerator) -> tuple[Judgement, str]:
    words, tree, roles = subject.session.words, subject.fitted.tree, subject.rows()
    names = [role for role in roles if role in ("new", "test")] + ["folds"] * ("training" in roles)
    names += [role for role in roles if role not in names]
    role = st.selectbox(
        words("good.rows"),
        names,
        format_func=lambda name: words(f"judges.{name}"),
        filter_mode=None,
        width=260,
        **chosen(JUDGES, names),
    )
    if role != "folds":
        return Judgement(tree, roles[role], _predicted(tree, roles[role])), role

    def show_first(held: Dataset, predicted: Floats) -> None:
        if len(held) >= MANY_ROWS:
            rows = words("judges.first_fold_rows", n=len(held))
            headline.markdown(literal(_headline(Judgement(tree, held, predicted), rows, words)))

    with refusals(), progress("good.working") as report:
        predicted = _out_of_fold(
            roles["training"], tree.algorithm, progress=report, show_first=show_first
        )
    return Judgement(tree, roles["training"], predicted), role


def _cell_rows(subject: Subject, judged: Judgement, true: int, called: int) -> None:
    data, words = judged.data, subject.session.words
    at = np.flatnonzero((data.target.values == true) & (judged.labels == called))
    facts = {"true": data.classes[true], "called": data.classes[called]}
    st.markdown(
        literal(words("good.cell", n=len(at), **facts))
        + words("good.first", n=MOST_ROWS) * (len(at) > MOST_ROWS)
    )
    columns = [data.row_names, *data.features[:MOST_COLUMNS]]
    rows = [[cell(column, row) for column in columns] for row in at[:MOST_ROWS].tolist()]
    st.html(render("grid.html", header=[column.name for column in columns], rows=rows, height=140))


def _classes(subject: Subject, judged: Judgement) -> None:
    words, classes = subject.session.words, judged.data.classes
    with st.container(horizontal=True, key="three", height="stretch"):
        chart(confusion_chart(judged, words), "confusion", lambda: None)
        for kind, curve in judged.curves().items():
            chart(curve_chart(kind, curve, judged, words), kind)
    table, rows = st.columns([1, 1.6], gap="medium")
    with table:
        scores = judged.by_class()
        cells = (
            [name, *("–" if np.isnan(x[k]) else numbers.percent(x[k]) for x in scores.values())]
            for k, name in enumerate(classes)
        )
        st.html(
            render(
                "grid.html",
                header=[words("good.class"), *(words(f"good.{name}") for name in scores)],
                rows=cells,
                height=170,
            )
        )
    with rows:
        points = st.session_state.get("confusion", {}).get("selection", {}).get("points", [])
        if points and max(points[0]["x"], points[0]["y"]) < len(classes):
            _cell_rows(subject, judged, points[0]["y"], points[0]["x"])
        else:
            st.caption(words("good.click"))


def show(subject: Subject) -> None:
    words, tree = subject.session.words, subject.fitted.tree
    if subject.warn_of_labels():
        return
    if not subject.rows():
        st.info(words("good.no_rows"))
        return
    classes = tree.data.classes
    controls, line = st.container(horizontal=True, vertical_alignment="bottom"), st.empty()
    with controls:
        judged, role = _judged(subject, line)
        if len(classes) > 1:
            places, rarest = range(len(classes)), int(class_counts(tree).argmin())
            positive = st.selectbox(
                words("good.positive"),
                places,
                format_func=classes.__getitem__,
                width=200,
                **chosen(POSITIVE, places, rarest),
            )
            stops = [0, *range(1, 10), *range(10, 100, 5)]
            percent = st.select_slider(
                words("good.threshold"),
                stops,
                format_func=lambda p: f"≥ {p}%" if p else words("good.likeliest"),
                **chosen(PERCENT, stops),
            )
            judged = replace(judged, positive=positive, threshold=percent / 100 or None)

    headline = _headline(judged, words(f"judges.{role}_rows", n=len(judged.data)), words)
    caveat = words(f"caveat.{role}")
    if subject.new and role == "new" and (n := len(subject.new.table) - len(judged.data)):
        caveat += " " + literal(words("good.left_out", n=n, target=judged.data.target.name))
    if judged.threshold:
        level = numbers.percent(judged.threshold, 0)
        caveat += " " + literal(words("good.moved", label=classes[judged.positive], level=level))
    line.markdown(f"**{literal(headline)}** {caveat}")
    if classes:
        _classes(subject, judged)
    else:
        with st.container(key="residuals", height="stretch"):
            chart(residual_chart(judged, words), "residual")
