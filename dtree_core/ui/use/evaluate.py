"""The Evaluate view: the tree's scores, confusion matrix and curves, on the chosen rows."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.draw.charts.evaluation import confusion_chart, curve_chart, residual_chart
from dtree_core.draw.panels.rows import cell
from dtree_core.evaluation.metrics import Evaluation, class_counts
from dtree_core.explain import numbers
from dtree_core.explain.cross_validation import correct_text, decimal_text, folds_text
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.training.fitted import Fitted
from dtree_core.training.out_of_fold import cross_validation
from dtree_core.trees.algorithm import Holdout
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.pruning.cost_complexity import cross_validates
from dtree_core.trees.tree import Tree
from dtree_core.ui.bindings import bind_choice
from dtree_core.ui.settings import option_number
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import EVALUATED_ON, POSITIVE, THRESHOLD_PERCENT
from dtree_core.ui.status import computing, escape_markdown
from dtree_core.ui.use.selected_model import SelectedModel
from dtree_core.ui.widgets import chart, html_table, select, select_name, translated

MAX_ROWS, MAX_COLUMNS = 50, 12  # listed for a cell of the confusion matrix
MANY_ROWS = 1_000  # in a fold; with fewer, all the folds are done too soon to show the first


@cached()
def _cross_validation(
    fitted: Fitted, *, progress: Progress, show_first: Callable[[Dataset, Floats], None]
) -> Evaluation:
    return cross_validation(fitted.tree, fitted.without_test_rows(), progress, show_first)


@cached()
def _predicted(tree: Tree, data: Dataset) -> Floats:
    return tree.predict(data.features)


def _headline(evaluation: Evaluation, rows: str, tr: Translator) -> str:
    scores, names = evaluation.scores(), Names(evaluation.tree, tr)
    if classes := evaluation.data.classes:
        facts = {name: numbers.percent(x) for name, x in scores.items()}
        return tr("evaluate.accuracy", rows=rows, label=classes[evaluation.commonest], **facts)
    r2 = decimal_text(scores["r2"])
    rmse, baseline = names.mean(scores["rmse"]), names.mean(scores["baseline"])
    return tr("evaluate.error", rows=rows, rmse=rmse, r2=r2, baseline=baseline)


def _evaluate(selected: SelectedModel, headline: DeltaGenerator) -> tuple[Evaluation, str]:
    """Draw the choice of rows, and return the evaluation on them with their role."""
    tr, tree, roles = selected.session.tr, selected.fitted.tree, selected.rows()
    names = [role for role in roles if role in ("new", "test")]
    if "training" in roles:
        names.append("folds")
    names += [role for role in roles if role not in names]
    titles = translated("evaluated_on", names)
    role = select(tr("evaluate.rows"), titles, width=260, **bind_choice(EVALUATED_ON, names))
    if role != "folds":
        return Evaluation(tree, roles[role], _predicted(tree, roles[role])), role

    def show_first(held: Dataset, predicted: Floats) -> None:
        if len(held) >= MANY_ROWS:
            rows = tr("evaluated_on.first_fold_rows", n=len(held))
            text = _headline(Evaluation(tree, held, predicted), rows, tr)
            headline.markdown(escape_markdown(text))

    holdout = tree.algorithm.holdout
    if selected.fitted.training and not holdout.xval:  # a saved tree keeps its own settings
        with st.container(width=130):
            option_number(selected.session, "folds", Holdout.folds)
    with computing("evaluate.working") as report:
        return _cross_validation(selected.fitted, progress=report, show_first=show_first), role


def _cell_rows(tr: Translator, evaluation: Evaluation, true: int, predicted: int) -> None:
    """List the rows in one cell of the confusion matrix."""
    data = evaluation.data
    at = np.flatnonzero((data.target.values == true) & (evaluation.labels == predicted))
    text = tr("evaluate.cell", n=len(at), true=data.classes[true], called=data.classes[predicted])
    more = tr("evaluate.first", n=MAX_ROWS) if len(at) > MAX_ROWS else ""
    st.markdown(escape_markdown(text) + more)
    columns = [data.row_names, *data.features[:MAX_COLUMNS]]
    rows = [[cell(column, row) for column in columns] for row in at[:MAX_ROWS].tolist()]
    html_table([column.name for column in columns], rows, height=140)


def _classification_charts(tr: Translator, evaluation: Evaluation) -> None:
    classes = evaluation.data.classes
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
        header = [tr("evaluate.class"), *(tr(f"evaluate.{name}") for name in scores)]
        html_table(header, cells, height=170)
    with rows:
        points = st.session_state.get("confusion", {}).get("selection", {}).get("points", [])
        if points and max(points[0]["x"], points[0]["y"]) < len(classes):
            _cell_rows(tr, evaluation, points[0]["y"], points[0]["x"])
        else:
            st.caption(tr("evaluate.click"))


def show(selected: SelectedModel) -> None:
    tr, tree = selected.session.tr, selected.fitted.tree
    if selected.warn_of_unknown_labels():
        return
    if not selected.rows():
        st.info(tr("evaluate.no_rows"))
        return
    classes = tree.data.classes
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    line = st.empty()
    with controls:
        evaluation, role = _evaluate(selected, line)
        if len(classes) > 1:
            rarest = int(class_counts(tree).argmin())
            positive = select_name(tr("evaluate.positive"), classes, POSITIVE, rarest, width=200)
            stops = {0: tr("evaluate.likeliest")}
            stops |= {p: f"≥ {p}%" for p in (*range(1, 10), *range(10, 100, 5))}
            label, binding = tr("evaluate.threshold"), bind_choice(THRESHOLD_PERCENT, stops)
            percent = st.select_slider(label, list(stops), format_func=stops.__getitem__, **binding)
            evaluation = replace(evaluation, positive=positive, threshold=percent / 100 or None)

    headline = _headline(evaluation, tr(f"evaluated_on.{role}_rows", n=len(evaluation.data)), tr)
    caveat = tr(f"caveat.{role}")
    if role == "folds" and (whose := folds_text(evaluation, tr)):
        counted = [correct_text(evaluation, tr)] if classes and not evaluation.folds else []
        chosen_again = [caveat] if cross_validates(tree.algorithm.pruner) else []
        caveat = " ".join([*map(escape_markdown, [*counted, whose]), *chosen_again])
    if selected.new and role == "new" and (n := len(selected.new.table) - len(evaluation.data)):
        target = evaluation.data.target.name
        caveat += " " + escape_markdown(tr("evaluate.left_out", n=n, target=target))
    if evaluation.threshold:
        label, level = classes[evaluation.positive], numbers.percent(evaluation.threshold, 0)
        caveat += " " + escape_markdown(tr("evaluate.moved", label=label, level=level))
    line.markdown(f"**{escape_markdown(headline)}** {caveat}")
    if classes:
        _classification_charts(tr, evaluation)
    else:
        with st.container(key="residuals", height="stretch"):
            chart(residual_chart(evaluation, tr), "residual")
