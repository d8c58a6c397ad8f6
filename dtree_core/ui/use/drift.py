"""Does the tree still hold?"""

import math
from heapq import nlargest

import streamlit as st

from dtree_core.analysis import drift
from dtree_core.data.dataset import Column, Dataset
from dtree_core.draw.frames import Json
from dtree_core.draw.slides import drift_window
from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.words import Words
from dtree_core.trees.splits import columns_of
from dtree_core.trees.tree import Tree
from dtree_core.ui.player import picture_name, still
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import DRIFT_LIMIT, SHIFT, SHIFTED
from dtree_core.ui.use.subject import Subject
from dtree_core.ui.widgets import chosen, literal, progress

MOST_SPLITS = 40
_shifted, _shadow_of = cached()(drift.shifted), cached()(drift.shadow)
_gains_on, _shares = cached(keep=2)(drift.gains), cached()(drift.shares)


@cached()
def _window(
    tree: Tree, features: tuple[Column, ...], training: Dataset | None, words: Words
) -> Json:
    return drift_window(picture_name(tree, words), tree, _shares(tree, features, training), words)


def _newer(subject: Subject) -> tuple[tuple[Column, ...], Dataset | None]:
    """The new rows if there are any, or else the training rows, shifted."""
    words, fitted = subject.session.words, subject.fitted
    if new := subject.new:
        return new.features, new.labelled
    data, split = fitted.roles["training"], fitted.tree.root.split
    names = [column.name for column in data.features]
    first = fitted.tree.data.sources[columns_of(split)[0]][0] if split else 0
    with st.container(horizontal=True):
        places = range(len(names))
        column = st.selectbox(
            words("drift.column"),
            places,
            format_func=names.__getitem__,
            **chosen(SHIFTED, places, first),
        )
        label = "drift.numbers" if data.features[column].numeric else "drift.categories"
        amount = st.slider(words(label), 0, 100, step=10, format="%d%%", **chosen(SHIFT))
    shifted = _shifted(data, column, amount / 100)
    return shifted.features, shifted


def _shadow(subject: Subject, new: Dataset) -> None:
    words, tree = subject.session.words, subject.fitted.tree
    verdict = st.container()
    percent = chosen(DRIFT_LIMIT, range(5, 51), round(100 * drift.LIMIT))
    limit = st.slider(words("drift.limit"), 5, 50, step=5, format="%d%%", **percent) / 100
    with progress("drift.working") as report:
        shadow = _shadow_of(tree, subject.fitted.roles.get("training"), new, progress=report)
    if math.isnan(shadow.rate):
        verdict.info(words("drift.too_few"))
        return
    state = "alert" if shadow.alert(limit) else "noise" if shadow.rate > limit else "calm"
    text = words(
        "drift.rate" if new.classes else "drift.rate_numbers",
        n=shadow.n,
        rate=numbers.percent(shadow.rate),
    )
    unsure = state == "alert" and math.isnan(shadow.chance)
    text += words("drift.unsure" if unsure else f"drift.{state}", limit=numbers.percent(limit, 0))
    if state == "noise" and shadow.chance >= 0:
        text += words("drift.chance", chance=numbers.percent(shadow.chance, 0))
    {"alert": verdict.error, "noise": verdict.info, "calm": verdict.success}[state](text)


def _gains(subject: Subject, new: Dataset) -> None:
    words, tree, training = (
        subject.session.words,
        subject.fitted.tree,
        subject.fitted.roles.get("training"),
    )
    inner = (node for node in tree.root.walk() if node.split)
    names, largest = Names(tree, words), nlargest(MOST_SPLITS, inner, key=lambda node: node.size)
    least = largest[-1].size if largest else 0.0
    now, then = _gains_on(tree, new, least), _gains_on(tree, training, least) if training else {}
    rows = [
        [
            names.node(node),
            names.split(node.split),
            *(numbers.fixed(g[node]) if node in g else "–" for g in (then, now)),
        ]
        for node in largest
        if node.split
    ]
    header = [words(f"drift.{name}") for name in ("node", "split", "gain_then", "gain_now")]
    with st.container(key="gains"):
        st.html(render("grid.html", header=header, rows=rows, height=200))


def show(subject: Subject) -> None:
    words, fitted = subject.session.words, subject.fitted
    if not (subject.new or fitted.roles):
        st.info(words("good.no_rows"))
        return
    picture, findings = st.columns([1.25, 1], gap="medium")
    with findings:
        (features, new), training = _newer(subject), fitted.roles.get("training")
        shares = _shares(fitted.tree, features, training)
        changed = sum(share.real for share in shares.values())
        st.markdown(words("drift.changed" if changed else "drift.unchanged", n=changed))
        for text in dict.fromkeys(
            words.note(n)
            for n in (subject.new.notes if subject.new else ())
            if n.key == "note.unseen"
        ):
            st.markdown(literal(text))
    with picture:
        still(_window(fitted.tree, features, training, words))
    with findings:  # last, since shadow trees can take long
        if new:
            _shadow(subject, new)
            _gains(subject, new)
        elif not subject.warn_of_labels():
            st.info(literal(words("drift.no_labels", target=fitted.template.target.name)))
