"""Prune, step by step, with charts that follow the step."""

from functools import partial

import numpy as np
import streamlit as st

from dtree_core.data.dataset import evenly_spaced
from dtree_core.draw.charts.pruning import cost_lines, importance_chart, score_chart
from dtree_core.draw.charts.regions import has_map, region_map
from dtree_core.evaluation.cp_table import cp_table
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.summary import Metric, alpha_text
from dtree_core.export.layouts.rpart import cp_table_lines
from dtree_core.inspection.importance import impurity_importance
from dtree_core.inspection.pruning_effects import PruningHistory, pruning_history
from dtree_core.training.single_tree import Training
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import Algorithm, ForcedSplit, Holdout
from dtree_core.trees.options import DECLARED, Options
from dtree_core.trees.pruning.cost_complexity import CostComplexity
from dtree_core.trees.pruning.pessimistic import Pessimistic
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.steps import TreeStep
from dtree_core.ui.bindings import bind, bind_choice
from dtree_core.ui.lessons import lesson_banner, lessons_menu
from dtree_core.ui.player.steps import play
from dtree_core.ui.prune.preview import progress_beside_tree
from dtree_core.ui.session import Session
from dtree_core.ui.settings import option_number, option_select, option_toggle
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import CHART
from dtree_core.ui.state.source import Problem
from dtree_core.ui.status import escape_markdown, spinner, stop_on_refusal
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import (
    chart,
    compact_select,
    compact_slider,
    control_row,
    menu,
    segmented,
    translated,
)

MAX_STOPS = 200  # evenly spaced, on the slider of α
LAST_STOPS = 40  # the smallest trees, which all have a stop too
MAX_TIED = 4  # columns that are offered for the root
# The options that have a slider in the toolbar, and so no control in the Options popover.
_ON_SLIDER = {Pessimistic: "confidence", CostComplexity: "ccp_alpha"}


@cached()
def _history(problem: Problem, algorithm: Algorithm) -> PruningHistory:
    return pruning_history(trees.timeline(problem, algorithm))


@cached()
def _cp_table_text(problem: Problem, algorithm: Algorithm) -> str:
    table = cp_table(trees.timeline(problem, algorithm).training.pruned.tree())
    return "\n".join(cp_table_lines(table.rows)) if table else ""


def _cp_table_menu(session: Session, options: Options) -> None:
    tr = session.tr
    if not (popover := menu(tr("cp_table.title"), "cp-table")):
        return
    with popover, stop_on_refusal(), spinner("evaluate.working"):
        algorithm = options.resolve(session.data).without_pruning()
        st.code(_cp_table_text(session.problem, algorithm), None)
        st.caption(tr("cp_table.about" if options.xval else "cp_table.needs_xval"))


def _method_select(session: Session, options: Options) -> None:
    methods = translated("method", options.offered("prune", session.data))
    binding = bind("prune", options.method, lambda method: session.set(prune=method))
    compact_select(session.tr("settings.prune"), methods, 190, **binding)


def _option_control(session: Session, options: Options, name: str) -> None:
    """A toggle, a select box or a number input, by the option's kind."""
    default = getattr(options.without(name).pruner(), name)
    if DECLARED[name].kind is bool:
        option_toggle(session, name, default)
    elif DECLARED[name].choices:
        option_select(session, name, default)
    else:
        option_number(session, name, default)


def _options_popover(session: Session, options: Options) -> None:
    """A control for each field of the pruner that is declared as an option of its method."""
    pruner = options.pruner()
    names = [
        name
        for name, option in DECLARED.items()
        if pruner.name in option.methods
        and name in vars(pruner)  # which leaves out the validation rows: they have their own view
        and name != _ON_SLIDER.get(type(pruner))
    ]
    if not names:
        return
    with st.popover(session.tr("settings.options"), key="options"):
        if isinstance(pruner, CostComplexity):
            _alpha_rule(session, pruner)
            _option_control(session, options, "cost")
            if not options.xval:
                option_number(session, "folds", Holdout.folds)
        else:
            for name in names:
                _option_control(session, options, name)


def _alpha_rule(session: Session, pruner: CostComplexity) -> None:
    """How cross-validation chooses α. No rule is selected while the slider sets α."""
    rules = translated("rule", DECLARED["rule"].choices)
    rule = pruner.rule if pruner.ccp_alpha is None else None
    binding = bind("rule", rule, lambda rule: session.show_pruned(rule=rule, ccp_alpha=None))
    st.radio(session.tr("settings.rule"), rules, None, rules.__getitem__, **binding)


def _confidence_slider(session: Session, confidence: float) -> None:
    values = sorted({0.01, 0.02, 0.05, *(n / 100 for n in range(10, 51, 5)), confidence})
    stops = {value: f"CF = {numbers.rounded(value)}" for value in values}
    binding = bind("confidence", confidence, lambda value: session.show_pruned(confidence=value))
    compact_slider(session.tr("settings.confidence"), stops, **binding)


def _alpha_slider(session: Session, training: Training) -> None:
    path = training.alpha_path.stages
    if len(path) < 2:
        return

    def move(stage: int) -> None:
        session.show_pruned(ccp_alpha=float(alpha_text(path, stage)))

    leaves, _ = training.pruned.size()
    now = next(i for i, stage in enumerate(path) if stage.leaves <= leaves)
    spaced = evenly_spaced(len(path), MAX_STOPS).tolist()
    stages = sorted({*spaced, *range(len(path))[-LAST_STOPS:], now})
    binding = bind(f"alpha-{hash(tuple(stage.alpha for stage in path))}", now, move)
    compact_slider("α", {i: f"α = {alpha_text(path, i)}" for i in stages}, **binding)


def _tied_root(session: Session, timeline: Timeline) -> None:
    """Offer the columns that tie at the root. A book may take another, and so get another tree."""
    ties, root = timeline.root_ties[:MAX_TIED], timeline.tree.root.split
    if session.lesson or timeline.tree.root.imported or not (ties and root):
        st.container()  # a placeholder, so that the player below is not remounted
        return
    names = Names(timeline.tree, session.tr)
    titles = {tie.split.column: escape_markdown(names.title(tie.split)) for tie in ties}

    def force(column: int) -> None:
        session.set(force=None if column == ties[0].split.column else (ForcedSplit((), column),))

    with control_row("tied-root"):
        st.markdown(session.tr("tied_root.about"), width="content")
        column = root.column if root.column in titles else None
        binding = bind(f"tied-root-{hash(tuple(titles.items()))}", column, force)
        segmented(session.tr("tied_root.label"), titles, **binding)


def _charts(session: Session, timeline: Timeline, history: PruningHistory, step: TreeStep) -> None:
    """The chosen chart of what pruning has done up to a step."""
    tr, training, grown = session.tr, timeline.training, timeline.tree
    pruned = timeline.after_step(step.number) if step.number > timeline.n_growth_steps else None
    leaves, depth = (pruned or PrunedTree(grown)).size()
    now = int(np.abs(history.leaves - leaves).argmin())
    names = ["leaves", "depth"]
    if history.alphas is not None:
        names += ["alpha", "lines"]
    if grown.algorithm.splits != "oblique":
        names.append("importance")
    if has_map(grown.data):
        names.append("regions")
    shown = session[CHART] if session[CHART] in names else names[0]
    segmented(tr("chart.which"), translated("chart", names), **bind_choice(CHART, names))

    axes = {"leaves": history.leaves, "depth": history.depth, "alpha": history.alphas}
    if shown in axes:
        xs, metric = np.asarray(axes[shown]), Metric.of(grown.data, training.algorithm, tr)
        cursor = {"leaves": leaves, "depth": depth}.get(shown, xs[now])
        if leaves > history.leaves.max():  # the tree is not on the chart yet
            cursor = None
        title, best = tr(f"chart.{shown}"), training.chosen_stage
        figure = score_chart(xs, title, history.losses, history.curve, cursor, tr, metric, best)
        chart(figure, "scores")
    elif shown == "lines":
        chart(cost_lines(training.alpha_path.stages, now, tr), "lines")
    elif shown == "importance":
        columns = grown.data.feature_names
        after = impurity_importance(pruned.tree() if pruned else grown)
        chart(importance_chart(columns, impurity_importance(grown), after, tr), "importance")
    else:
        with st.container(horizontal=True, height="stretch", key="pair"):
            for key, tree in (("before", grown), ("now", pruned.tree() if pruned else grown)):
                chart(region_map(tree, lambda node: True, title=tr(f"chart.{key}")), key)


def show(session: Session) -> None:
    options = trees.pruning_options(session.options)
    with toolbar(session, stepped=False):
        _method_select(session, options)
        _options_popover(session, options)
        if options.like == "rpart":
            _cp_table_menu(session, options)
        slider = st.container()
        lessons_menu(session)
    with stop_on_refusal(), progress_beside_tree(session, "app.pruning") as report:
        algorithm = options.resolve(session.data)
        frames = trees.frames(session.problem, algorithm, session.tr, True, report=report)
        timeline, history = frames.timeline, _history(session.problem, algorithm)
    with slider:  # moving it prunes the tree again, but does not grow it again
        if isinstance(algorithm.pruner, Pessimistic):
            _confidence_slider(session, algorithm.pruner.confidence)
        elif isinstance(algorithm.pruner, CostComplexity):
            _alpha_slider(session, timeline.training)
    lesson_banner(session)
    _tied_root(session, timeline)
    play(frames, partial(_charts, session, timeline, history))
