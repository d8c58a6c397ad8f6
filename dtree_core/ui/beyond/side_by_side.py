"""A learner beside a plain tree: scores on the same folds, and decision regions."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dtree_core.data.dataset import Dataset
from dtree_core.draw.charts.regions import prediction_map
from dtree_core.draw.style import render
from dtree_core.evaluation.cross_validation import FoldLosses
from dtree_core.explain import numbers
from dtree_core.explain.summary import Metric, size_text
from dtree_core.inspection.importance import impurity_importance
from dtree_core.training.ensemble import compare_on_same_folds, fit_predictor
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.ensembles import EnsembleSettings
from dtree_core.trees.tree import Tree
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import MAP_AXES
from dtree_core.ui.state.source import Problem
from dtree_core.ui.widgets import busy, chart, chosen, literal, progress, refusals

FOLDS = 5


def grown(session: Session, algorithm: Algorithm) -> Tree:
    with busy("app.growing"):
        return trees.whole_tree(session.problem, algorithm)


def axes(session: Session, plain: Algorithm, numeric: bool) -> list[int]:
    """The maps' columns. To begin with, those that the plain tree leans on most."""
    features, tree = session.data.features, grown(session, plain)
    weight = np.bincount([raw for raw, _ in tree.data.sources], impurity_importance(tree))
    usable = [
        i
        for i in np.argsort(-weight, kind="stable").tolist()
        if not np.isnan(features[i].values).all()
    ]
    usable.sort(key=lambda i: numeric and not features[i].numeric)
    if len(usable) <= 2:
        return sorted(usable)
    names, columns = [column.name for column in features], list[int]()
    for name, choice in zip(("across", "up"), MAP_AXES, strict=True):
        others = [i for i in usable if i not in columns]
        columns.append(
            st.selectbox(
                session.tr(f"beyond.{name}"),
                others,
                format_func=names.__getitem__,
                label_visibility="collapsed",
                width=160,
                **chosen(choice, others),
            )
        )
    return columns


def narrowed(
    data: Dataset, columns: Sequence[int], algorithm: Algorithm
) -> tuple[Dataset, Algorithm]:
    """To the map's columns."""
    flat = replace(
        data,
        features=tuple(data.features[i] for i in columns),
        preprocessors=tuple(data.preprocessors[i] for i in columns if data.preprocessors),
    )
    own = {raw: place for place, raw in enumerate(columns) if not any(data.preprocessors)}
    sets = tuple((own[column], corners) for column, corners in algorithm.sets if column in own)
    return flat, replace(algorithm, sets=sets)


@cached(keep=2)
def _map(
    problem: Problem,
    columns: tuple[int, ...],
    algorithm: Algorithm,
    settings: EnsembleSettings | None,
) -> go.Figure:
    flat, own = narrowed(problem.data, columns, algorithm)
    return prediction_map(flat, fit_predictor(flat, own, settings)[1])


@cached()
def _scores(
    problem: Problem,
    ways: tuple[tuple[Algorithm, EnsembleSettings | None], ...],
    *,
    report: Progress,
) -> FoldLosses:
    return compare_on_same_folds(problem.data, ways, report)


def _size(session: Session, algorithm: Algorithm) -> str:
    own = size_text(trees.whole_tree(session.problem, algorithm), session.tr)
    n = len(session.data.features)
    return session.tr("beyond.size_of_all", n=n, size=own) if n > 2 else own


def show(
    session: Session,
    columns: list[int],
    plain: Algorithm,
    other: Algorithm,
    settings: EnsembleSettings | None = None,
    after_maps: Callable[[], None] = lambda: None,
) -> None:
    tr, data = session.tr, session.data
    ways = [
        (replace(a, holdout=replace(a.holdout, folds=FOLDS)), p)
        for a, p in ((plain, None), (other, settings))
    ]
    titles = [tr("beyond.plain"), tr(f"beyond.{session.view}", n=settings and settings.trees)]
    lines = []
    for side, (box, title, way) in enumerate(
        zip(st.columns(2, gap="medium"), titles, ways, strict=True)
    ):
        with box, refusals():
            with busy("app.growing"):
                title = f"**{title}**" + (
                    "" if way[1] else f" · {_size(session, (plain, other)[side])}"
                )
                figure = columns and _map(session.problem, tuple(columns), *way)
            lines.append(st.empty())
            lines[-1].markdown(f"{title}  \n…")
            titles[side] = title
            with st.container(key=f"map-{side}", height="stretch"):
                if figure:
                    chart(figure, f"field-{side}")
    after_maps()
    with refusals(), progress("beyond.working") as report:
        curve = _scores(session.problem, tuple(ways), report=report)
    metric = Metric.of(data, plain, tr)
    for line, title, loss in zip(lines, titles, curve.mean, strict=True):
        scored = tr("beyond.score", measure=metric.name, score=metric.text(loss))
        line.markdown(f"{title}  \n{literal(scored)}")
    spread = float(metric.score(curve.by_fold).std(0, ddof=1).mean())
    shown = numbers.percent(spread, 0) if metric.classes else numbers.rounded(spread, 2)
    notes = [tr("beyond.folds", n=len(curve.by_fold), spread=shown)]
    notes += [tr("beyond.two")] * (len(data.features) > 2)
    st.html(render("key.html", classes=data.classes, most=8, notes=notes))
