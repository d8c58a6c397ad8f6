"""A model next to a plain tree: their decision regions, and their scores on the same folds."""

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
from dtree_core.ui.bindings import bind_choice
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import MAP_AXES
from dtree_core.ui.state.source import Problem
from dtree_core.ui.status import computing, escape_markdown, spinner, stop_on_refusal
from dtree_core.ui.widgets import chart, compact_select

FOLDS = 5
Learner = tuple[Algorithm, EnsembleSettings | None]


def grown(session: Session, algorithm: Algorithm) -> Tree:
    with spinner("app.growing"):
        return trees.whole_tree(session.problem, algorithm)


def select_axes(session: Session, plain: Algorithm, numeric: bool) -> list[int]:
    """Select the maps' two columns. By default they are the plain tree's most important ones."""
    features, tree = session.data.features, grown(session, plain)
    importance = np.bincount([raw for raw, _ in tree.data.sources], impurity_importance(tree))
    ranked = np.argsort(-importance, kind="stable").tolist()
    usable = [i for i in ranked if len(features[i].known_values)]
    if numeric:
        usable.sort(key=lambda i: not features[i].numeric)
    if len(usable) <= 2:
        return sorted(usable)
    columns: list[int] = []
    for axis, choice in MAP_AXES.items():
        titles = {i: features[i].name for i in usable if i not in columns}
        label, binding = session.tr(f"beyond.{axis}"), bind_choice(choice, titles)
        columns.append(compact_select(label, titles, 160, searchable=True, **binding))
    return columns


def with_only_columns(
    data: Dataset, columns: Sequence[int], algorithm: Algorithm
) -> tuple[Dataset, Algorithm]:
    """Keep only some columns of the data, and renumber the algorithm's fuzzy sets to match."""
    flat = replace(
        data,
        features=tuple(data.features[i] for i in columns),
        preprocessors=tuple(data.preprocessors[i] for i in columns if data.preprocessors),
    )
    places = {} if any(data.preprocessors) else {raw: i for i, raw in enumerate(columns)}
    sets = tuple((places[raw], corners) for raw, corners in algorithm.sets if raw in places)
    return flat, replace(algorithm, sets=sets)


@cached(keep=2)
def _map(problem: Problem, columns: tuple[int, ...], learner: Learner) -> go.Figure:
    algorithm, settings = learner
    data, algorithm = with_only_columns(problem.data, columns, algorithm)
    return prediction_map(data, fit_predictor(data, algorithm, settings)[1])


@cached()
def _scores(problem: Problem, learners: tuple[Learner, ...], *, report: Progress) -> FoldLosses:
    return compare_on_same_folds(problem.data, learners, report)


def _size(session: Session, algorithm: Algorithm) -> str:
    size = size_text(trees.whole_tree(session.problem, algorithm), session.tr)
    n = len(session.data.features)
    return session.tr("beyond.size_of_all", n=n, size=size) if n > 2 else size


def _with_folds(algorithm: Algorithm) -> Algorithm:
    return replace(algorithm, holdout=replace(algorithm.holdout, folds=FOLDS))


def show(
    session: Session,
    columns: list[int],
    plain: Algorithm,
    other: Algorithm,
    settings: EnsembleSettings | None = None,
    after_maps: Callable[[], None] = lambda: None,
) -> None:
    """Draw both maps, call `after_maps`, and then fill in the scores, which take longest."""
    tr, data = session.tr, session.data
    learners = ((_with_folds(plain), None), (_with_folds(other), settings))
    names = [
        tr("beyond.plain", algorithm=tr(f"algorithm.{plain.name}")),
        tr(f"beyond.{session.view}", n=settings and settings.trees),
    ]
    titles, lines = [f"**{name}**" for name in names], []
    for side, box in enumerate(st.columns(2, gap="medium")):
        with box, stop_on_refusal():
            with spinner("app.growing"):
                if side == 0 or not settings:  # a single tree has a size
                    titles[side] += f" · {_size(session, other if side else plain)}"
                figure = _map(session.problem, tuple(columns), learners[side]) if columns else None
            lines.append(st.empty())
            lines[side].markdown(f"{titles[side]}  \n…")
            with st.container(key=f"map-{side}", height="stretch"):
                if figure:
                    chart(figure, f"field-{side}")
    after_maps()
    with computing("beyond.working") as report:
        curve = _scores(session.problem, learners, report=report)
    metric = Metric.of(data, plain, tr)
    for line, title, loss in zip(lines, titles, curve.mean, strict=True):
        scored = tr("beyond.score", measure=metric.name, score=metric.text(loss))
        line.markdown(f"{title}  \n{escape_markdown(scored)}")
    spread = float(metric.score(curve.by_fold).std(0, ddof=1).mean())
    shown = numbers.percent(spread, 0) if metric.classes else numbers.rounded(spread, 2)
    notes = [tr("beyond.folds", n=len(curve.by_fold), spread=shown)]
    if len(data.features) > 2:
        notes.append(tr("beyond.two"))
    st.html(render("map_legend.html", classes=data.classes, most=8, notes=notes))
