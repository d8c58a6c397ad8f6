"""Does the tree still hold?"""

import math

import streamlit as st

from dtree_core.analysis import drift
from dtree_core.data.dataset import Column, Dataset
from dtree_core.draw.slides import drift_window
from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.trees.splits import columns_of
from dtree_core.ui.player import still
from dtree_core.ui.use.subject import Subject
from dtree_core.ui.widgets import literal, progress

MOST_SPLITS = 40


def _newer(subject: Subject) -> tuple[tuple[Column, ...], Dataset | None, object]:
    """The new rows if there are any, or else the training rows, shifted."""
    words, fitted = subject.me.words, subject.fitted
    if new := subject.new:
        return new.features, new.labelled, None
    data, split = fitted.roles["training"], fitted.tree.root.split
    names = [column.name for column in data.features]
    first = fitted.tree.data.sources[columns_of(split)[0]][0] if split else 0
    with st.container(horizontal=True):
        column = st.selectbox(
            words("drift.column"),
            range(len(names)),
            first,
            names.__getitem__,
            key=f"shifted-{hash(tuple(names))}",
        )
        label = "drift.numbers" if data.features[column].numeric else "drift.categories"
        amount = st.slider(words(label), 0, 100, 0, 10, "%d%%", key="amount")
    shifted = drift.shifted(data, column, amount / 100)
    return shifted.features, shifted, (column, amount)


def _shadow(subject: Subject, new: Dataset, key: object) -> None:
    words, tree, training = (
        subject.me.words,
        subject.fitted.tree,
        subject.fitted.roles.get("training"),
    )
    verdict = st.container()
    limit = (
        st.slider(words("drift.limit"), 5, 50, round(100 * drift.LIMIT), 5, "%d%%", key="limit")
        / 100
    )
    with progress("drift.working") as report:
        shadow = subject.remember("shadow", key, lambda: drift.shadow(tree, training, new, report))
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


def _gains(subject: Subject, new: Dataset, key: object) -> None:
    words, tree, training = (
        subject.me.words,
        subject.fitted.tree,
        subject.fitted.roles.get("training"),
    )
    now = subject.remember("gains", key, lambda: drift.gains(tree, new))
    then = subject.remember(
        "gains-then", (), lambda: drift.gains(tree, training) if training else {}
    )
    names, inner = Names(tree, words), [node for node in tree.root.walk() if node.split]
    rows = [
        [
            names.node(node),
            names.split(node.split),
            *(numbers.fixed(g[node]) if node in g else "–" for g in (then, now)),
        ]
        for node in sorted(inner, key=lambda node: -node.size)[:MOST_SPLITS]
        if node.split
    ]
    header = [words(f"drift.{name}") for name in ("node", "split", "gain_then", "gain_now")]
    with st.container(key="gains"):
        st.html(render("grid.html", header=header, rows=rows, height=200))


def show(subject: Subject) -> None:
    words, fitted = subject.me.words, subject.fitted
    if not (subject.new or fitted.roles):
        st.info(words("good.no_rows"))
        return
    picture, findings = st.columns([1.25, 1], gap="medium")
    with findings:
        features, new, key = _newer(subject)
        shares = subject.remember(
            "shares", key, lambda: drift.shares(fitted.tree, features, fitted.roles.get("training"))
        )
        changed = sum(share.real for share in shares.values())
        st.markdown(words("drift.changed" if changed else "drift.unchanged", n=changed))
        for text in dict.fromkeys(
            words.note(n)
            for n in (subject.new.notes if subject.new else ())
            if n.key == "note.unseen"
        ):
            st.markdown(literal(text))
    with picture:
        name = f"{id(fitted)}-{subject.me.lang}"
        still(
            subject.remember("drifted", key, lambda: drift_window(name, fitted.tree, shares, words))
        )
    with findings:  # last, since shadow trees can take long
        if new:
            _shadow(subject, new, key)
            _gains(subject, new, key)
        elif not subject.warn_of_labels():
            st.info(literal(words("drift.no_labels", target=fitted.template.target.name)))
