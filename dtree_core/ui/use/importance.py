"""The Importance view: feature importances, and SHAP values for one row or for all."""

from collections.abc import Iterable, Sequence

import numpy as np
import streamlit as st

from dtree_core.data.dataset import Column, Floats, evenly_spaced
from dtree_core.data.notes import Refusal
from dtree_core.draw.charts.importance import MAX_BARS, bars, swarm, waterfall
from dtree_core.inspection.importance import SHUFFLES, impurity_importance, permutation_importance
from dtree_core.inspection.shap import shap_values
from dtree_core.trees.tree import Tree
from dtree_core.ui.bindings import bind_choice
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import EXPLAINED, IMPORTANCE_PART
from dtree_core.ui.status import escape_markdown, progress, stop_on_refusal
from dtree_core.ui.use.row_form import as_columns, row_form
from dtree_core.ui.use.selected_model import SelectedModel
from dtree_core.ui.widgets import chart, segmented, select_name

BUDGET = 30_000_000  # rows × nodes for the summary, which is a few seconds' work

_permutation_importance = cached()(permutation_importance)


@cached()
def _shap(
    tree: Tree, features: tuple[Column, ...], n_shown: int, output: int
) -> tuple[Sequence[Column], Floats]:
    """Some evenly spaced rows, and their SHAP values."""
    at = evenly_spaced(len(features[0].values), n_shown)
    some = tuple(column.take(at) for column in features)
    return some, shap_values(tree, some, [output])[0][..., 0]


def _importance(selected: SelectedModel) -> None:
    tr, tree = selected.session.tr, selected.fitted.tree
    top: Iterable[int] = tree.columns[:MAX_BARS]
    left, right = st.columns(2, gap="medium")
    with left, st.container(key="wide", height="stretch"):
        try:
            shares = impurity_importance(tree)
        except Refusal as refusal:
            st.info(tr.note(refusal.note))
        else:
            top = order = np.argsort(-shares, kind="stable")[:MAX_BARS]
            method = tr(f"method.{tree.algorithm.pruner.name}")
            st.markdown(tr("importance.impurity", method=method, n=tree.n_leaves))
            names = [tree.data.features[i].name for i in order]
            chart(bars(names, shares[order], None, tr("chart.importance_axis"), ".0%"), "impurity")
    with right, st.container(key="wide-2", height="stretch"):
        if not (roles := selected.rows()):
            st.info(tr("evaluate.no_rows"))
            return
        role, data = next(iter(roles.items()))
        with progress("importance.working"):
            rises = _permutation_importance(tree, data)
        # Columns that were made from the same one are shuffled as one.
        raw = list(dict.fromkeys(tree.data.sources[i][0] for i in top))
        names, rises = [data.features[i].name for i in raw], rises[raw]
        st.markdown(
            tr("importance.permutation", n=len(data), rows=tr(f"role.{role}"), times=SHUFFLES)
            + tr(f"caveat.{role}")
        )
        if data.classes:
            title, number_format = tr("importance.error_rise"), ".0%"
        else:
            title, number_format = tr("importance.mse_rise"), ",.4~r"
        chart(bars(names, rises.mean(1), rises.std(1), title, number_format), "permutation")


def _select_output(selected: SelectedModel, default: int) -> tuple[int, str]:
    """The class whose probability is explained, or the numeric target, with its title."""
    data, label = selected.fitted.tree.data, selected.session.tr("importance.class")
    if not data.classes:
        return 0, data.target.name
    output = select_name(label, data.classes, EXPLAINED, default, searchable=False)
    return output, f"P({data.classes[output]})"


def _one_row(selected: SelectedModel) -> None:
    tr, tree = selected.session.tr, selected.fitted.tree
    form, right = st.columns([1, 4.2])
    with form:
        above = st.container()
        row = as_columns(selected.fitted, row_form(selected))
    with above:
        predicted = int(tree.majority(tree.predict(row)[0])) if tree.data.classes else 0
        output, title = _select_output(selected, predicted)
    values, base = shap_values(tree, row, [output])
    with right, st.container(key="wide", height="stretch"):
        st.markdown(tr("importance.waterfall"))
        figure = waterfall(tree.prepared(row), values[0, :, 0], float(base[0]), title, tr)
        chart(figure, "waterfall")


def _all_rows(selected: SelectedModel) -> None:
    tr, tree, new = selected.session.tr, selected.fitted.tree, selected.new
    features = new.features if new else selected.fitted.roles.get("training", tree.data).features
    if not (n := len(features[0].values)):
        st.info(tr("evaluate.no_rows"))
        return
    side, figure = st.columns([1, 4.2])
    with side:
        output, title = _select_output(selected, 0)
    shown = min(n, max(BUDGET // (2 * len(tree.leaves())), 100))
    with progress("importance.working"):
        some, values = _shap(tree, features, shown, output)
    with figure, st.container(key="wide", height="stretch"):
        key = "importance.summary" if shown == n else "importance.summary_some"
        st.markdown(tr(key, n=n, shown=shown, rows=tr("role.new" if new else "role.training")))
        chart(swarm(tree.prepared(some), values, tr("importance.pull", output=title)), "swarm")


def show(selected: SelectedModel) -> None:
    session, tr = selected.session, selected.session.tr
    parts = {"importance": _importance, "row": _one_row, "all": _all_rows}
    titles = {part: tr(f"importance.part_{part}") for part in parts}
    segmented(escape_markdown(tr("importance.which")), titles, **bind_choice(IMPORTANCE_PART))
    with stop_on_refusal():
        parts[session[IMPORTANCE_PART]](selected)
