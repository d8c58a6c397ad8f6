"""The Drift view: whether the tree still holds for newer rows."""

import math
from heapq import nlargest

import streamlit as st

from dtree_core.data.dataset import Column, Dataset
from dtree_core.draw.player.finished_tree import drift_window
from dtree_core.draw.player.messages import Window
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.inspection import drift
from dtree_core.trees.splits import columns_of
from dtree_core.trees.tree import Tree
from dtree_core.ui.bindings import bind_choice
from dtree_core.ui.player.component import picture_id, still
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import DRIFT_LIMIT, SHIFT, SHIFTED
from dtree_core.ui.status import escape_markdown, progress
from dtree_core.ui.use.selected_model import SelectedModel
from dtree_core.ui.widgets import html_table, select_name

MAX_SPLITS = 40  # in the table of gains
_shifted = cached()(drift.shifted)
_disagreement = cached()(drift.shadow_tree_disagreement)
_gains_on = cached(keep=2)(drift.node_gains)
_shares = cached()(drift.node_shares)


@cached()
def _window(
    tree: Tree, features: tuple[Column, ...], train: Dataset | None, tr: Translator
) -> Window:
    return drift_window(picture_id(tree, tr), tree, _shares(tree, features, train), tr)


def _newer_rows(selected: SelectedModel) -> tuple[tuple[Column, ...], Dataset | None]:
    """The new rows if there are any, or else the training rows, shifted."""
    tr, fitted = selected.session.tr, selected.fitted
    if new := selected.new:
        return new.features, new.labelled
    data, split = fitted.roles["training"], fitted.tree.root.split
    names = data.feature_names
    first = fitted.tree.data.sources[columns_of(split)[0]][0] if split else 0
    with st.container(horizontal=True):
        column = select_name(tr("drift.column"), names, SHIFTED, first)
        label = "drift.numbers" if data.features[column].numeric else "drift.categories"
        amount = st.slider(tr(label), 0, 100, step=10, format="%d%%", **bind_choice(SHIFT))
    shifted = _shifted(data, column, amount / 100)
    return shifted.features, shifted


def _shadow_tree(selected: SelectedModel, new: Dataset) -> None:
    """Report how often a shadow tree, grown on the new rows, disagrees with the tree."""
    tr, tree = selected.session.tr, selected.fitted.tree
    verdict = st.container()
    percent = bind_choice(DRIFT_LIMIT, range(5, 51), round(100 * drift.DRIFT_LIMIT))
    limit = st.slider(tr("drift.limit"), 5, 50, step=5, format="%d%%", **percent) / 100
    with progress("drift.working") as report:
        shadow = _disagreement(tree, selected.fitted.roles.get("training"), new, progress=report)
    if math.isnan(shadow.rate):
        verdict.info(tr("drift.too_few"))
        return
    key = "drift.rate" if new.classes else "drift.rate_numbers"
    text = tr(key, n=shadow.n, rate=numbers.percent(shadow.rate))
    limit_text = numbers.percent(limit, 0)
    if shadow.alert(limit):
        key = "drift.unsure" if math.isnan(shadow.chance) else "drift.alert"
        verdict.error(text + tr(key, limit=limit_text))
    elif shadow.rate > limit:
        text += tr("drift.noise", limit=limit_text)
        if shadow.chance >= 0:
            text += tr("drift.chance", chance=numbers.percent(shadow.chance, 0))
        verdict.info(text)
    else:
        verdict.success(text + tr("drift.calm", limit=limit_text))


def _gains(tree: Tree, train: Dataset | None, new: Dataset, tr: Translator) -> None:
    """A table of the largest nodes' gains, on the training rows and on the new ones."""
    inner = (node for node in tree.root.walk() if node.split)
    largest = nlargest(MAX_SPLITS, inner, key=lambda node: node.size)
    least = largest[-1].size if largest else 0.0
    now = _gains_on(tree, new, least)
    then = _gains_on(tree, train, least) if train else {}
    names, rows = Names(tree, tr), []
    write = numbers.fixed if tree.data.classes else numbers.amount
    for node in largest:
        assert node.split
        gains = [write(each[node]) if node in each else "–" for each in (then, now)]
        rows.append([names.node(node), names.split(node.split), *gains])
    header = [tr(f"drift.{name}") for name in ("node", "split", "gain_then", "gain_now")]
    with st.container(key="gains"):
        html_table(header, rows, height=200)


def show(selected: SelectedModel) -> None:
    tr, fitted = selected.session.tr, selected.fitted
    if not (selected.new or fitted.roles):
        st.info(tr("evaluate.no_rows"))
        return
    picture, findings = st.columns([1.25, 1], gap="medium")
    with findings:
        features, new = _newer_rows(selected)
        train = fitted.roles.get("training")
        shares = _shares(fitted.tree, features, train)
        changed = sum(share.real for share in shares.values())
        st.markdown(tr("drift.changed" if changed else "drift.unchanged", n=changed))
        notes = selected.new.notes if selected.new else []
        for text in dict.fromkeys(tr.note(note) for note in notes if note.key == "note.unseen"):
            st.markdown(escape_markdown(text))
    with picture:
        still(_window(fitted.tree, features, train, tr))
    with findings:  # last, since shadow trees can take long
        if new:
            _shadow_tree(selected, new)
            _gains(fitted.tree, train, new, tr)
        elif not selected.warn_of_unknown_labels():
            st.info(escape_markdown(tr("drift.no_labels", target=fitted.template.target.name)))
