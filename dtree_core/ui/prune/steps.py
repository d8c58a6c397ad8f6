"""Prune, step by step, with charts that follow the step."""

from functools import partial

import numpy as np
import streamlit as st

from dtree_core.draw.charts.pruning import cost_lines, importance_chart, score_chart
from dtree_core.draw.charts.regions import has_map, region_map
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.summary import Metric, alpha_text
from dtree_core.inspection.importance import impurity_importance
from dtree_core.inspection.pruning_effects import PruningHistory, pruning_history
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import Algorithm, ForcedSplit
from dtree_core.trees.pruning.cost_complexity import CostComplexity
from dtree_core.trees.pruning.pessimistic import Pessimistic
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.steps import TreeStep
from dtree_core.ui.lessons import lesson_banner, lessons_menu
from dtree_core.ui.player import play
from dtree_core.ui.prune.preview import showing_the_grown_tree
from dtree_core.ui.session import Session
from dtree_core.ui.settings import choice, number
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import CHART
from dtree_core.ui.state.source import Problem
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import bound, chart, chosen, literal, refusals

MOST_STOPS = 200  # on the slider of α
MOST_TIED = 4  # columns that are offered for the root


@cached()
def _trail(problem: Problem, algorithm: Algorithm) -> PruningHistory:
    return pruning_history(trees.timeline(problem, algorithm))


def _method(session: Session) -> None:
    tr, options = session.tr, trees.pruning(session.options)
    st.selectbox(
        tr("settings.prune"),
        options.offered("prune", session.data),
        format_func=lambda method: tr(f"method.{method}"),
        label_visibility="collapsed",
        filter_mode=None,
        width=190,
        **bound("prune", options.method, lambda method: session.set(prune=method)),
    )
    if options.method in ("none", "pre"):
        return
    with st.popover(tr("settings.options"), key="options"):
        if options.method == "reduced-error":
            st.toggle(
                tr("settings.strict"),
                **bound("strict", bool(options.strict), lambda on: session.set(strict=on or None)),
            )
        elif options.method == "pessimistic":
            on = options.raising is not False
            st.toggle(
                tr("settings.raising"),
                **bound("raising", on, lambda on: session.set(raising=None if on else False)),
            )
        else:
            st.radio(
                tr("settings.rule"),
                ["min", "1se"],
                index=None,
                format_func=lambda rule: tr(f"rule.{rule}"),
                **bound(
                    "rule",
                    options.rule or "min" if options.ccp_alpha is None else None,
                    lambda rule: session.show_pruned(rule=rule, ccp_alpha=None),
                ),
            )
            choice(
                session,
                "cost",
                ["impurity", "errors"],
                "errors" if options.like == "rpart" else "impurity",
            )
            number(session, "folds", 10)


def _slider(session: Session, timeline: Timeline) -> None:
    """The method's one dial. The tree is pruned again, but not grown again."""
    training, pruner = timeline.training, timeline.training.algorithm.pruner
    dial = partial(st.select_slider, label_visibility="collapsed")
    if isinstance(pruner, Pessimistic):
        values = sorted({0.01, 0.02, 0.05, *np.arange(10, 51, 5) / 100, pruner.confidence})
        dial(
            session.tr("settings.confidence"),
            [float(value) for value in values],
            format_func=lambda value: f"CF = {numbers.rounded(value)}",
            **bound(
                "confidence",
                pruner.confidence,
                lambda value: session.show_pruned(confidence=value),
            ),
        )
    elif isinstance(pruner, CostComplexity) and len(path := training.alpha_path.stages) > 1:
        leaves = training.pruned.size()[0]
        now = next(i for i, stage in enumerate(path) if stage.leaves <= leaves)
        stops = {
            *np.linspace(0, len(path) - 1, MOST_STOPS).astype(int).tolist(),
            *range(len(path))[-40:],
            now,
        }
        dial(
            "α",
            sorted(stops),
            format_func=lambda i: f"α = {alpha_text(path, i)}",
            **bound(
                f"alpha-{hash(tuple(stage.alpha for stage in path))}",
                now,
                lambda i: session.show_pruned(ccp_alpha=float(alpha_text(path, i))),
            ),
        )


def _tied_root(session: Session, timeline: Timeline) -> None:
    """A book may break a tie at the root another way, and then prune quite another tree."""
    ties, root = timeline.root_ties[:MOST_TIED], timeline.tree.root.split
    if session.lesson or not (ties and root):
        st.container()  # keeps the place, so that the player under it is not made anew
        return
    names = Names(timeline.tree, session.tr)
    titles = {tie.split.column: literal(names.title(tie.split)) for tie in ties}

    def take(column: int) -> None:
        session.set(force=None if column == ties[0].split.column else (ForcedSplit((), column),))

    with st.container(horizontal=True, vertical_alignment="center", key="tied-root"):
        st.markdown(session.tr("tied_root.about"), width="content")
        st.segmented_control(
            session.tr("tied_root.label"),
            titles,
            format_func=titles.__getitem__,
            required=True,
            label_visibility="collapsed",
            **bound(
                f"tied-root-{hash(tuple(titles.items()))}",
                root.column if root.column in titles else None,
                take,
            ),
        )


def _effects(session: Session, timeline: Timeline, run: PruningHistory, step: TreeStep) -> None:
    tr, training, grown = session.tr, timeline.training, timeline.tree
    pruned = timeline.after_step(step.number) if step.number > timeline.n_growth_steps else None
    leaves, depth = (pruned or PrunedTree(grown)).size()
    now = int(np.abs(run.leaves - leaves).argmin())
    axes = {"leaves": run.leaves, "depth": run.depth, "alpha": run.alphas}
    names = [name for name, values in axes.items() if values is not None]
    names += (
        ["lines"] * (run.alphas is not None)
        + ["importance"] * (grown.algorithm.splits != "oblique")
        + ["regions"] * has_map(grown.data)
    )
    shown = session[CHART] if session[CHART] in names else names[0]
    st.segmented_control(
        tr("chart.which"),
        names,
        format_func=lambda name: tr(f"chart.{name}"),
        required=True,
        label_visibility="collapsed",
        **chosen(CHART, names),
    )
    if shown in axes:
        xs, metric = np.asarray(axes[shown]), Metric.of(grown.data, training.algorithm, tr)
        cursor = {"leaves": leaves, "depth": depth}.get(shown, xs[now])
        chart(
            score_chart(
                xs,
                tr(f"chart.{shown}"),
                run.losses,
                run.curve,
                cursor if leaves <= run.leaves.max() else None,  # the tree may not be on it yet
                tr,
                metric,
                training.chosen_stage,
            ),
            "scores",
        )
    elif shown == "lines":
        chart(cost_lines(training.alpha_path.stages, now, tr), "lines")
    elif shown == "importance":
        columns = [column.name for column in grown.data.features]
        chart(
            importance_chart(
                columns,
                impurity_importance(grown),
                impurity_importance(pruned.tree() if pruned else grown),
                tr,
            ),
            "importance",
        )
    else:
        with st.container(horizontal=True, height="stretch", key="pair"):
            for key, tree in (("before", grown), ("now", pruned.tree() if pruned else grown)):
                chart(region_map(tree, lambda node: True, title=tr(f"chart.{key}")), key)


def show(session: Session) -> None:
    row = toolbar(session, stepped=False)
    with row:
        _method(session)
        dial = st.container()
        lessons_menu(session)
    with refusals(), showing_the_grown_tree(session, "app.pruning") as report:
        algorithm = trees.pruning(session.options).resolve(session.data)
        frames = trees.frames(session.problem, algorithm, session.tr, True, report=report)
        timeline, run = frames.timeline, _trail(session.problem, algorithm)
    with dial:
        _slider(session, timeline)
    lesson_banner(session)
    _tied_root(session, timeline)
    play(frames, partial(_effects, session, timeline, run))
