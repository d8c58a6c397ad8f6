"""Rule post-pruning, as in Mitchell (3.7.1.2) and C4.5 (Quinlan, chapter 5).

Each leaf's rule drops one condition at a time, for as long as its pessimistic error does not rise.
The rules are put in order of that estimate, and a default class takes the rows that none covers.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Bools, Dataset
from dtree_core.data.notes import Refusal
from dtree_core.inspection.missing_values import met_when_missing
from dtree_core.inspection.rules import Condition, Interval, MergedPaths, only_missing
from dtree_core.trees.cancellation import checkpoint
from dtree_core.trees.conventions import TIE
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.error_estimates import Confidence, upper_bound
from dtree_core.trees.pruning.pessimistic import Pessimistic
from dtree_core.trees.rows import Rows
from dtree_core.trees.tree import Tree

MAX_LEAVES = 1000


class RuleTest(NamedTuple):
    """One condition of a rule: some categories, or one side of one threshold."""

    column: int
    condition: Condition
    or_missing: bool = False  # the tree sends a row with no value this way


class Coverage(NamedTuple):
    """The training rows that meet a rule's conditions."""

    weight: float
    errors: float
    estimate: float  # the upper confidence bound on its error rate


class Rule(NamedTuple):
    leaf: Node
    label: int
    tests: tuple[RuleTest, ...]
    coverage: Coverage


class DropTrial(NamedTuple):
    """One step: each of a rule's conditions is left out in turn."""

    rule: Rule
    without: list[Coverage]  # for each condition
    dropped: int | None  # the place of the one that goes, if any


@dataclass(frozen=True)
class RuleList:
    trials: list[DropTrial]
    rules: list[Rule]  # in the order in which they are applied
    default: int
    idle: list[int]  # the numbers of the rules whose training rows all go to earlier ones
    uncovered: float  # the weight of the training rows that no rule covers
    accuracy: float  # on the training rows
    confidence: float


def _tests(tree: Tree, paths: MergedPaths, leaf: Node) -> tuple[RuleTest, ...]:
    tests, merged = [], paths.to(leaf)
    met_by_missing = met_when_missing(tree, leaf.path()[1:] if merged.had_missing else [])
    for column, condition in merged.conditions.items():
        parts = [condition]
        if only_missing(condition):
            tests.append(RuleTest(column, frozenset()))
            continue
        if isinstance(condition, Interval) and condition.low and condition.high:
            parts = [Interval(low=condition.low), Interval(high=condition.high)]
        tests += [RuleTest(column, part, column in met_by_missing) for part in parts]
    return tuple(tests)


def meets(data: Dataset, test: RuleTest) -> Bools:
    values, condition = data.features[test.column].values, test.condition
    if not isinstance(condition, Interval):
        met = np.isin(values, list(condition))
    elif condition.low:
        met = values > condition.low.limit
    else:
        met = values <= (condition.high.limit if condition.high else np.inf)
    return met | np.isnan(values) if test.or_missing or only_missing(condition) else met


class _Simplifier:
    def __init__(self, tree: Tree, confidence: float) -> None:
        self._tree, self._confidence = tree, Confidence.of(confidence)
        self.weights = Rows.whole(len(tree.data)).weights(tree.data.weights)
        self._paths = MergedPaths(tree)

    def _coverage(self, weight: float, errors: float) -> Coverage:
        estimate = upper_bound(weight, errors, self._confidence) / weight if weight else 1.0
        return Coverage(weight, errors, estimate)

    def simplify(self, leaf: Node) -> list[DropTrial]:
        """A leaf's steps. The last has the rule that is left."""
        data, label, trials = self._tree.data, self._tree.label(leaf), list[DropTrial]()
        wrong = self.weights * (data.class_codes != label)
        tests = list(_tests(self._tree, self._paths, leaf))
        fails = [~meets(data, test) for test in tests]
        n_failed = np.sum(fails, axis=0, dtype=np.int16)
        while True:
            checkpoint()
            covered, near = np.flatnonzero(n_failed == 0), np.flatnonzero(n_failed == 1)
            own = self._coverage(self.weights[covered].sum(), wrong[covered].sum())
            rule = Rule(leaf, label, tuple(tests), own)
            if len(tests) < 2:  # with no condition, it would be a default class
                return [*trials, DropTrial(rule, [], None)]
            gained = [near[failing[near]] for failing in fails]
            without = [
                self._coverage(
                    own.weight + self.weights[rows].sum(), own.errors + wrong[rows].sum()
                )
                for rows in gained
            ]
            lowest = min(coverage.estimate for coverage in without)
            if lowest > own.estimate + TIE:
                return [*trials, DropTrial(rule, without, None)]
            place = next(i for i, each in enumerate(without) if each.estimate <= lowest + TIE)
            trials.append(DropTrial(rule, without, place))
            del tests[place]
            n_failed = n_failed - fails.pop(place)


def _check(tree: Tree) -> None:
    if not tree.data.classes:
        raise Refusal("simplify.needs_classes")
    if tree.algorithm.splits != "crisp":
        raise Refusal("simplify.needs_crisp")
    if not len(tree.data):
        raise Refusal("simplify.needs_rows")
    if tree.n_leaves > MAX_LEAVES:
        raise Refusal("simplify.too_large", n=tree.n_leaves, most=MAX_LEAVES)


def simplify_rules(tree: Tree) -> RuleList:
    _check(tree)
    pruner, data = tree.algorithm.pruner, tree.data
    confidence = (pruner if isinstance(pruner, Pessimistic) else Pessimistic()).confidence
    simplifier, trials = _Simplifier(tree, confidence), list[DropTrial]()
    distinct: dict[object, Rule] = {}
    for leaf in tree.leaves():
        if leaf.weight and leaf.parent:  # an empty branch gives no rule
            own = simplifier.simplify(leaf)
            if not own[0].rule.coverage.weight:  # it has only rows with missing values
                continue
            trials += own
            rule = own[-1].rule
            distinct.setdefault((rule.label, frozenset(map(_meaning, rule.tests))), rule)
    rules = sorted(distinct.values(), key=lambda rule: round(rule.coverage.estimate, 12))

    predicted, idle = np.full(len(data), -1), []
    for number, rule in enumerate(rules, 1):
        checkpoint()
        decided = np.all([predicted < 0, *(meets(data, test) for test in rule.tests)], axis=0)
        predicted[decided] = rule.label
        if not decided.any():
            idle.append(number)
    weights, is_left = simplifier.weights, predicted < 0
    left, overall = data.class_counts(weights * is_left), data.class_counts(weights)
    default = int(max(tree.class_order, key=lambda label: (left[label], overall[label])))
    predicted[is_left] = default
    accuracy = float(weights @ (predicted == data.class_codes)) / data.weight
    return RuleList(trials, rules, default, idle, float(left.sum()), accuracy, confidence)


def _meaning(test: RuleTest) -> object:
    """Equal for two tests that say the same, though they come from different nodes."""
    if isinstance(test.condition, Interval):
        return test.column, test.or_missing, *(split and split.limit for split in test.condition)
    return test
