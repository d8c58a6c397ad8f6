"""Which columns matter: to the whole tree, to one row, and to every row?"""

from collections.abc import Iterable, Sequence

import numpy as np
import streamlit as st

from dtree_core.analysis.effects import importance
from dtree_core.analysis.quality import SHUFFLES, permutation_importance
from dtree_core.data.dataset import Column, Floats
from dtree_core.data.notes import Refusal
from dtree_core.draw.judging import MOST_BARS, bars, swarm, waterfall
from dtree_core.trees.shapley import shap_values
from dtree_core.trees.tree import Tree
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import EXPLAINED, WHY
from dtree_core.ui.use.row import as_columns, row_form
from dtree_core.ui.use.subject import Subject
from dtree_core.ui.widgets import chart, chosen, literal, progress, refusals

BUDGET = 30_000_000  # rows × nodes for the summary, which is a few seconds' work

_shuffled = cached()(permutation_importance)


@cached()
def _shap(
    tree: Tree, features: tuple[Column, ...], n_shown: int, output: int
) -> tuple[Sequence[Column], Floats]:
    """Some evenly spaced rows, and their SHAP values."""
    at = np.unique(np.linspace(0, len(features[0].values) - 1, n_shown).astype(np.intp))
    some = tuple(column.take(at) for column in features)
    return some, shap_values(tree, some, [output])[0][..., 0]


def _importance(subject: Subject) -> None:
    words, tree = subject.session.words, subject.fitted.tree
    top: Iterable[int] = tree.columns[:MOST_BARS]
    left, right = st.columns(2, gap="medium")
    with left, st.container(key="wide", height="stretch"):
        try:
            shares = importance(tree)
        except Refusal as refusal:
            st.info(words.note(refusal.note))
        else:
            top = order = np.argsort(-shares, kind="stable")[:MOST_BARS]
            method = words(f"method.{tree.algorithm.pruning.method}")
            st.markdown(words("why.impurity", method=method, n=tree.n_leaves))
            names = [tree.data.features[i].name for i in order]
            chart(
                bars(names, shares[order], None, words("chart.importance_axis"), ".0%"), "impurity"
            )
    with right, st.container(key="wide-2", height="stretch"):
        if not (roles := subject.rows()):
            st.info(words("good.no_rows"))
            return
        role, data = next(iter(roles.items()))
        with progress("why.working"):
            rises = _shuffled(tree, data)
        # Columns that were made from the same one are shuffled as one.
        raw = list(dict.fromkeys(tree.data.sources[i][0] for i in top))
        names, rises = [data.features[i].name for i in raw], rises[raw]
        st.markdown(
            words("why.permutation", n=len(data), rows=words(f"role.{role}"), times=SHUFFLES)
            + words(f"caveat.{role}")
        )
        title, shown = ("why.error_rise", ".0%") if data.classes else ("why.mse_rise", ",.4~r")
        chart(bars(names, rises.mean(1), rises.std(1), words(title), shown), "permutation")


def _output(subject: Subject, default: int) -> tuple[int, str]:
    data, words = subject.fitted.tree.data, subject.session.words
    if not data.classes:
        return 0, data.target.name
    places = range(len(data.classes))
    label = st.selectbox(
        words("why.class"),
        places,
        format_func=data.classes.__getitem__,
        filter_mode=None,
        **chosen(EXPLAINED, places, default),
    )
    return label, f"P({data.classes[label]})"


def _one_row(subject: Subject) -> None:
    words, tree = subject.session.words, subject.fitted.tree
    form, figure = st.columns([1, 4.2])
    with form:
        above = st.container()
        row = as_columns(subject.fitted, row_form(subject))
    with above:
        output, title = _output(
            subject, int(tree.majority(tree.predict(row)[0])) if tree.data.classes else 0
        )
    values, base = shap_values(tree, row, [output])
    with figure, st.container(key="wide", height="stretch"):
        st.markdown(words("why.waterfall"))
        chart(
            waterfall(tree.prepared(row), values[0, :, 0], float(base[0]), title, words),
            "waterfall",
        )


def _all_rows(subject: Subject) -> None:
    words, tree, new = subject.session.words, subject.fitted.tree, subject.new
    features = new.features if new else subject.fitted.roles.get("training", tree.data).features
    if not (n := len(features[0].values)):
        st.info(words("good.no_rows"))
        return
    side, figure = st.columns([1, 4.2])
    with side:
        output, title = _output(subject, 0)
    shown = min(n, max(BUDGET // (2 * len(tree.leaves())), 100))
    with progress("why.working"):
        some, values = _shap(tree, features, shown, output)
    with figure, st.container(key="wide", height="stretch"):
        rows = words("role.new" if new else "role.training")
        st.markdown(
            words("why.summary" if shown == n else "why.summary_some", n=n, shown=shown, rows=rows)
        )
        chart(swarm(tree.prepared(some), values, words("why.pull", output=title), words), "swarm")


def show(subject: Subject) -> None:
    session, parts = subject.session, {"importance": _importance, "row": _one_row, "all": _all_rows}
    st.segmented_control(
        literal(session.words("why.which")),
        parts,
        format_func=lambda part: session.words(f"why.part_{part}"),
        required=True,
        label_visibility="collapsed",
        **chosen(WHY),
    )
    with refusals():
        parts[session[WHY]](subject)
