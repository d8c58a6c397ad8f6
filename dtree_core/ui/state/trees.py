"""The trees that several screens share, each a function of a problem and its settings."""

from dataclasses import replace

from dtree_core.data.dataset import Dataset
from dtree_core.draw.player.steps import StepFrames
from dtree_core.evaluation.holdout import without_test_rows
from dtree_core.evaluation.tuning import SweepResult, sweep
from dtree_core.explain.translator import Translator
from dtree_core.training.fitted import Fitted
from dtree_core.training.refit import refit
from dtree_core.training.single_tree import GrownTree
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.options import DECLARED, PRUNING, TEST_OPTIONS, Options
from dtree_core.trees.tree import Tree
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.source import Problem


def growth_options(options: Options) -> Options:
    """The options without pruning, except J48's own, which Grow shows and can change."""
    bare = options.without(*PRUNING)
    if options.like != "weka":
        return bare
    if options.prune == "none":
        return replace(bare, prune="none")
    return replace(bare, raising=options.raising, confidence=options.confidence)


def grow_screen_options(options: Options, stride: str) -> Options:
    """The options of the tree on Grow. Stepping by level needs the tree to grow that way."""
    if options.like == "weka" and options.method == "reduced-error":  # J48's -R
        options = options.pruned_by("reduced-error").without(*TEST_OPTIONS)
    else:
        options = growth_options(options)
    return options.with_value("order", "level") if stride == "level" else options


def pruning_options(options: Options) -> Options:
    """The options of the tree on Prune: a pruning method, and no other method's options."""
    usual = "cost-complexity" if options.method == "none" else options.method
    return options.pruned_by(options.prune or usual)


def asks_for_pruning(options: Options) -> bool:
    """Whether a method, or an option of one, is set. Test rows and folds are no such thing."""
    return bool(options.prune) or any(DECLARED[name].methods for name in options.given())


def tuning_options(options: Options, *names: str) -> Options:
    """The base options for trying different values of the options in `names`."""
    return options.pruned_by("cost-complexity").without(*names, "ccp_alpha", "rule", "order")


def training_rows(problem: Problem, options: Options) -> Dataset:
    """The rows that tuning cross-validates."""
    return without_test_rows(problem.data, options.resolve(problem.data).holdout)


@cached()
def _grown(problem: Problem, algorithm: Algorithm) -> GrownTree:
    grown = GrownTree(problem.data, algorithm)
    grown.steps()  # so that the cache counts the size of the whole tree
    return grown


def grown_tree(problem: Problem, algorithm: Algorithm) -> GrownTree:
    """The grown tree, which every pruning of the same rows shares."""
    return _grown(problem, algorithm.without_pruning())


@cached(keep=2)
def timeline(problem: Problem, algorithm: Algorithm, *, report: Progress = no_progress) -> Timeline:
    return Timeline(grown_tree(problem, algorithm), algorithm, report)


@cached(keep=2)
def frames(
    problem: Problem,
    algorithm: Algorithm,
    tr: Translator,
    pruning: bool,
    *,
    report: Progress = no_progress,
) -> StepFrames:
    return StepFrames(timeline(problem, algorithm, report=report), tr, pruning=pruning)


@cached()
def fitted(problem: Problem, options: Options, *, report: Progress = no_progress) -> Fitted:
    training = timeline(problem, options.resolve(problem.data), report=report).training
    return Fitted.of(training, options, problem.table, training.pruned.tree())


@cached(keep=2)
def whole_tree(problem: Problem, algorithm: Algorithm) -> Tree:
    """A finished tree, trained without recording its steps."""
    return refit(problem.data, algorithm)


@cached()
def limit_sweep(
    problem: Problem, options: Options, limit: str, *, report: Progress = no_progress
) -> SweepResult:
    """Cross-validate each value of one growth limit. `options` come from `tuning_options`."""
    return sweep(training_rows(problem, options), options.without(*TEST_OPTIONS), limit, report)


def index_or_best(result: SweepResult, value: float) -> int:
    """The index of a value among those that were tried, or else the index of the best."""
    return result.values.index(value) if value in result.values else result.curve.choose()
