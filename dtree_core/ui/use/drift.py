"""Does the tree still hold?"""

import math
from heapq import nlargest

import streamlit as st

from dtree_core.data.dataset import Column, Dataset
from dtree_core.draw.player.finished_tree import drift_window
from dtree_core.draw.player.messages import Window
from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.inspection import drift
from dtree_core.trees.splits import columns_of
from dtree_core.trees.tree import Tree
from dtree_core.ui.player import picture_name, still
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import DRIFT_LIMIT, SHIFT, SHIFTED
from dtree_core.ui.use.selected_model import SelectedModel
from dtree_core.ui.widgets import chosen, literal, progress

MOST_SPLITS = 40
_shifted, _shadow_of = cached()(drift.shifted), cached()(drift.shadow_tree_disagreement)
_gains_on, _shares = cached(keep=2)(drift.node_gains), cached()(drift.node_shares)


@cached()
def _window(
    tree: Tree, features: tuple[Column, ...], train: Dataset | None, tr: Translator
) -> Window:
    return drift_window(picture_name(tree, tr), tree, _shares(tree, features, train), tr)


def _newer(selected: SelectedModel) -> tuple[tuple[Column, ...], Dataset | None]:
    """The new rows if there are any, or else the training rows, shifted."""
    tr, fitted = selected.session.tr, selected.fitted
    if new := selected.new:
        return new.features, new.labelled
    data, split = fitted.roles["training"], fitted.tree.root.split
    names = [column.name for column in data.features]
    first = fitted.tree.data.sources[columns_of(split)[0]][0] if split else 0
    with st.container(horizontal=True):
        places = range(len(names))
        column = st.selectbox(
            tr("drift.column"),
            places,
            format_func=names.__getitem__,
            **chosen(SHIFTED, places, first),
        )
        label = "drift.numbers" if data.features[column].numeric else "drift.categories"
        amount = st.slider(tr(label), 0, 100, step=10, format="%d%%", **chosen(SHIFT))
    shifted = _shifted(data, column, amount / 100)
    return shifted.features, shifted


def _shadow(selected: SelectedModel, new: Dataset) -> None:
    tr, tree = selected.session.tr, selected.fitted.tree
    verdict = st.container()
    percent = chosen(DRIFT_LIMIT, range(5, 51), round(100 * drift.DRIFT_LIMIT))
    limit = st.slider(tr("drift.limit"), 5, 50, step=5, format="%d%%", **percent) / 100
    with progress("drift.working") as report:
        shadow = _shadow_of(tree, selected.fitted.roles.get("training"), new, progress=report)
    if math.isnan(shadow.rate):
        verdict.info(tr("drift.too_few"))
        return
    state = "alert" if shadow.alert(limit) else "noise" if shadow.rate > limit else "calm"
    text = tr(
        "drift.rate" if new.classes else "drift.rate_numbers",
        n=shadow.n,
        rate=numbers.percent(shadow.rate),
    )
    unsure = state == "alert" and math.isnan(shadow.chance)
    text += tr("drift.unsure" if unsure else f"drift.{state}", limit=numbers.percent(limit, 0))
    if state == "noise" and shadow.chance >= 0:
        text += tr("drift.chance", chance=numbers.percent(shadow.chance, 0))
    {"alert": verdict.error, "noise": verdict.info, "calm": verdict.success}[state](text)


def _gains(selected: SelectedModel, new: Dataset) -> None:
    tr, tree, train = (
        selected.session.tr,
        selected.fitted.tree,
        selected.fitted.roles.get("training"),
    )
    inner = (node for node in tree.root.walk() if node.split)
    names, largest = Names(tree, tr), nlargest(MOST_SPLITS, inner, key=lambda node: node.size)
    least = largest[-1].size if largest else 0.0
    now, then = _gains_on(tree, new, least), _gains_on(tree, train, least) if train else {}
    rows = [
        [
            names.node(node),
            names.split(node.split),
            *(numbers.fixed(g[node]) if node in g else "–" for g in (then, now)),
        ]
        for node in largest
        if node.split
    ]
    header = [tr(f"drift.{name}") for name in ("node", "split", "gain_then", "gain_now")]
    with st.container(key="gains"):
        st.html(render("grid.html", header=header, rows=rows, height=200))


def show(selected: SelectedModel) -> None:
    tr, fitted = selected.session.tr, selected.fitted
    if not (selected.new or fitted.roles):
        st.info(tr("evaluate.no_rows"))
        return
    picture, findings = st.columns([1.25, 1], gap="medium")
    with findings:
        (features, new), train = _newer(selected), fitted.roles.get("training")
        shares = _shares(fitted.tree, features, train)
        changed = sum(share.real for share in shares.values())
        st.markdown(tr("drift.changed" if changed else "drift.unchanged", n=changed))
        for text in dict.fromkeys(
            tr.note(n)
            for n in (selected.new.notes if selected.new else ())
            if n.key == "note.unseen"
        ):
            st.markdown(literal(text))
    with picture:
        still(_window(fitted.tree, features, train, tr))
    with findings:  # last, since shadow trees can take long
        if new:
            _shadow(selected, new)
            _gains(selected, new)
        elif not selected.warn_of_labels():
            st.info(literal(tr("drift.no_labels", target=fitted.template.target.name)))
