"""How good is the tree, and on which rows?"""

from dataclasses import replace

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.draw.charts.evaluation import confusion_chart, curve_chart, residual_chart
from dtree_core.draw.panels.rows import cell
from dtree_core.draw.style import render
from dtree_core.evaluation.metrics import Evaluation, class_counts
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.training.refit import out_of_fold
from dtree_core.trees.tree import Tree
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import JUDGES, PERCENT, POSITIVE
from dtree_core.ui.use.selected_model import SelectedModel
from dtree_core.ui.widgets import chart, chosen, literal, progress, refusals

MOST_ROWS, MOST_COLUMNS = 50, 12
MANY_ROWS = 1_000  # in a fold; with fewer, all the folds are done too soon to show the first

_out_of_fold = cached()(out_of_fold)


@cached()
def _predicted(tree: Tree, data: Dataset) -> Floats:
    return tree.predict(data.features)


def _headline(evaluation: Evaluation, rows: str, tr: Translator) -> str:
    scores, classes, names = (
        evaluation.scores(),
        evaluation.data.classes,
        Names(evaluation.tree, tr),
    )
    if classes:
        facts = {name: numbers.percent(x) for name, x in scores.items()}
        return tr("evaluate.accuracy", rows=rows, label=classes[evaluation.commonest], **facts)
    r2 = "–" if np.isnan(scores["r2"]) else numbers.fixed(scores["r2"])
    rmse, baseline = names.mean(scores["rmse"]), names.mean(scores["baseline"])
    return tr("evaluate.error", rows=rows, rmse=rmse, r2=r2, baseline=baseline)


def _judged(selected: SelectedModel, headline: DeltaGenerator) -> tuple[Evaluation, str]:
    tr, tree, roles = selected.session.tr, selected.fitted.tree, selected.rows()
    names = [role for role in roles if role in ("new", "test")] + ["folds"] * ("training" in roles)
    names += [role for role in roles if role not in names]
    role = st.selectbox(
        tr("evaluate.rows"),
        names,
        format_func=lambda name: tr(f"evaluated_on.{name}"),
        filter_mode=None,
        width=260,
        **chosen(JUDGES, names),
    )
    if role != "folds":
        return Evaluation(tree, roles[role], _predicted(tree, roles[role])), role

    def show_first(held: Dataset, predicted: Floats) -> None:
        if len(held) >= MANY_ROWS:
            rows = tr("evaluated_on.first_fold_rows", n=len(held))
            headline.markdown(literal(_headline(Evaluation(tree, held, predicted), rows, tr)))

    with refusals(), progress("evaluate.working") as report:
        predicted = _out_of_fold(
            roles["training"], tree.algorithm, progress=report, show_first=show_first
        )
    return Evaluation(tree, roles["training"], predicted), role


def _cell_rows(selected: SelectedModel, evaluation: Evaluation, true: int, called: int) -> None:
    data, tr = evaluation.data, selected.session.tr
    at = np.flatnonzero((data.target.values == true) & (evaluation.labels == called))
    facts = {"true": data.classes[true], "called": data.classes[called]}
    st.markdown(
        literal(tr("evaluate.cell", n=len(at), **facts))
        + tr("evaluate.first", n=MOST_ROWS) * (len(at) > MOST_ROWS)
    )
    columns = [data.row_names, *data.features[:MOST_COLUMNS]]
    rows = [[cell(column, row) for column in columns] for row in at[:MOST_ROWS].tolist()]
    st.html(render("grid.html", header=[column.name for column in columns], rows=rows, height=140))


def _classes(selected: SelectedModel, evaluation: Evaluation) -> None:
    tr, classes = selected.session.tr, evaluation.data.classes
    with st.container(horizontal=True, key="three", height="stretch"):
        chart(confusion_chart(evaluation, tr), "confusion", lambda: None)
        for kind, curve in evaluation.curves().items():
            chart(curve_chart(kind, curve, evaluation, tr), kind)
    table, rows = st.columns([1, 1.6], gap="medium")
    with table:
        scores = evaluation.by_class()
        cells = (
            [name, *("–" if np.isnan(x[k]) else numbers.percent(x[k]) for x in scores.values())]
            for k, name in enumerate(classes)
        )
        st.html(
            render(
                "grid.html",
                header=[tr("evaluate.class"), *(tr(f"evaluate.{name}") for name in scores)],
                rows=cells,
                height=170,
            )
        )
    with rows:
        points = st.session_state.get("confusion", {}).get("selection", {}).get("points", [])
        if points and max(points[0]["x"], points[0]["y"]) < len(classes):
            _cell_rows(selected, evaluation, points[0]["y"], points[0]["x"])
        else:
            st.caption(tr("evaluate.click"))


def show(selected: SelectedModel) -> None:
    tr, tree = selected.session.tr, selected.fitted.tree
    if selected.warn_of_labels():
        return
    if not selected.rows():
        st.info(tr("evaluate.no_rows"))
        return
    classes = tree.data.classes
    controls, line = st.container(horizontal=True, vertical_alignment="bottom"), st.empty()
    with controls:
        evaluation, role = _judged(selected, line)
        if len(classes) > 1:
            places, rarest = range(len(classes)), int(class_counts(tree).argmin())
            positive = st.selectbox(
                tr("evaluate.positive"),
                places,
                format_func=classes.__getitem__,
                width=200,
                **chosen(POSITIVE, places, rarest),
            )
            stops = [0, *range(1, 10), *range(10, 100, 5)]
            percent = st.select_slider(
                tr("evaluate.threshold"),
                stops,
                format_func=lambda p: f"≥ {p}%" if p else tr("evaluate.likeliest"),
                **chosen(PERCENT, stops),
            )
            evaluation = replace(evaluation, positive=positive, threshold=percent / 100 or None)

    headline = _headline(evaluation, tr(f"evaluated_on.{role}_rows", n=len(evaluation.data)), tr)
    caveat = tr(f"caveat.{role}")
    if selected.new and role == "new" and (n := len(selected.new.table) - len(evaluation.data)):
        caveat += " " + literal(tr("evaluate.left_out", n=n, target=evaluation.data.target.name))
    if evaluation.threshold:
        level = numbers.percent(evaluation.threshold, 0)
        caveat += " " + literal(
            tr("evaluate.moved", label=classes[evaluation.positive], level=level)
        )
    line.markdown(f"**{literal(headline)}** {caveat}")
    if classes:
        _classes(selected, evaluation)
    else:
        with st.container(key="residuals", height="stretch"):
            chart(residual_chart(evaluation, tr), "residual")
