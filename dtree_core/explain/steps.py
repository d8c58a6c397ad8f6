"""Explains each step of a tree in one sentence, with remarks and its arithmetic."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from dtree_core.explain import (
    numbers,
    penalty,  # noqa: F401 (it registers its verdict)
)
from dtree_core.explain.missing_values import rule_notes
from dtree_core.explain.names import MAX_NAMED, Names
from dtree_core.explain.pruning import VerdictContext, explain_verdict
from dtree_core.explain.rules import conditions as merged_conditions
from dtree_core.explain.scores import ScoreFormatter
from dtree_core.explain.splits import SplitExplainer
from dtree_core.explain.summary import (
    describe_algorithm,
    outcome_lines,
    preparation_lines,
    size_text,
    task_text,
)
from dtree_core.explain.translator import Translator
from dtree_core.explain.workings import SplitWorkings, Working, node_workings
from dtree_core.training.single_tree import Training
from dtree_core.trees.nodes import Node
from dtree_core.trees.reasons import LeafReason
from dtree_core.trees.scoreboard import Candidate
from dtree_core.trees.splits import ByThreshold
from dtree_core.trees.steps import StepKind, TreeStep

FEW_PARTS = 100  # among more thresholds, a score is told apart from its neighbours' only


@dataclass(frozen=True)
class Explanation:
    where: str  # the node, and the step's place in it
    headline: str
    remarks: list[str] = field(default_factory=list)
    workings: list[Working] = field(default_factory=list)
    scores: ScoreFormatter | None = None  # if the node has a scoreboard
    candidate: Candidate | None = None  # the split that the step is about


class StepExplainer:
    """Explains one training's steps, in one language. With `quotes`, it may quote a cell."""

    def __init__(self, training: Training, tr: Translator, quotes: bool = True) -> None:
        self.training, self.tr, self.quotes = training, tr, quotes
        self.tree, self.boards = training.grown.tree, training.grown.boards
        self.names = Names(self.tree, tr)
        self.criterion = self.tree.algorithm.criterion
        self._scores = lru_cache(maxsize=8)(self._formatter)

    def _formatter(self, node: Node) -> ScoreFormatter:
        return ScoreFormatter(self.boards.at(node), self.criterion)

    def explain(self, step: TreeStep) -> Explanation:
        if step.kind is StepKind.OPEN:
            return self._open(step.node)
        if step.candidate is not None:
            return self._candidate(step.node, step.candidate, step.part)
        if step.kind is StepKind.SPLIT:
            return self._split(step.node)
        if step.kind is StepKind.LEAF:
            return self._leaf(step.node)
        return self._pruning(step) if step.verdict else self._whole(step)

    def question(self, step: TreeStep, explanation: Explanation) -> str:
        """What to ask the class while the scores are hidden."""
        if not (explanation.scores and explanation.candidate):
            return ""
        facts = {
            "measure": self.tr(f"term.{explanation.scores.deciding}"),
            "split": self.names.split(explanation.candidate.split),
        }
        return self.tr(f"question.{step.kind}", **facts)

    def _where(self, node: Node, *more: str) -> str:
        path = self.names.where(node, 2)
        n = len(self.boards.rows(node).indices) if self.boards.divides_rows else round(node.size)
        return " · ".join([path, self.names.weighed_rows(n, node.weight), *more])

    def _open(self, node: Node) -> Explanation:
        scores = self._scores(node)
        if self.tree.data.classes:
            headline = self.tr("open.mixed", mix=self.names.mix(node.tally))
        else:
            headline = self.tr("open.spread", mean=self.names.mean(node.mean))
        remarks = []
        if not node.parent:
            headline, remarks = task_text(self.names), [headline, *preparation_lines(self.names)]
        if node.parent and self.tree.algorithm.limits.max_leaf_nodes:
            remarks.append(self.tr("open.best_first"))
        key = "open.lowest" if scores.lowest_wins else "open.highest"
        remarks.append(
            self.tr(key, n=node.n_candidates, measure=self.tr(f"term.{scores.deciding}"))
        )
        return Explanation(
            self._where(node), headline, remarks, node_workings(self.names, node), scores
        )

    def _candidate(self, node: Node, place: int, part: int | None) -> Explanation:
        scores = self._scores(node)
        board = scores.board
        candidate, splits = board.candidates[place], board.alternatives(place)
        kind = "threshold" if isinstance(candidate.split, ByThreshold) else "subset"
        where = [self.tr("where.candidate", i=place + 1, n=len(board.columns))]
        if part is not None:
            candidate = splits[part]
            near = slice(None) if len(splits) <= FEW_PARTS else slice(max(part - 1, 0), part + 2)
            scores = ScoreFormatter(
                board, self.criterion, {m: v[near] for m, v in splits.measures.items()}
            )
            where.append(self.tr(f"where.{kind}", i=part + 1, n=len(splits)))
        elif len(splits) > 1:
            key = "where.lowest" if scores.lowest_wins else "where.highest"
            measure = scores.cut_measure(candidate.split.column)
            best = self.tr(key, measure=self.tr(f"term.{measure}"))
            where.append(self.tr(f"where.best_{kind}", n=len(splits), best=best))
        explainer, whole = SplitExplainer(self.names, scores), part is None
        headline = explainer.headline(candidate, whole)
        remarks = explainer.remarks(candidate, splits, whole, self.quotes)
        workings = SplitWorkings(self.names, scores, candidate).all()
        return Explanation(
            self._where(node, *where), headline, remarks, workings, scores, candidate
        )

    def _split(self, node: Node) -> Explanation:
        scores = self._scores(node)
        explainer = SplitExplainer(self.names, scores)
        winner = explainer.chosen()
        headline, remarks = explainer.choice(winner)
        workings = SplitWorkings(self.names, scores, winner).all()
        return Explanation(self._where(node), headline, remarks, workings, scores, winner)

    def _leaf(self, node: Node) -> Explanation:
        algorithm, classes, source = (
            self.tree.algorithm,
            self.tree.data.classes,
            node.prediction_node,
        )
        purity = numbers.percent(algorithm.limits.purity or 1, 0)
        limits = vars(algorithm.limits) | {"purity": purity}
        limits["significance"] = numbers.value(algorithm.limits.significance or 1)
        prediction, why = self.names.prediction(node), self.tr(f"leaf.{node.reason}", **limits)
        key = "leaf.headline" if classes else "leaf.headline_mean"
        headline = self.tr(key, prediction=prediction, why=why)
        remarks = [] if node.parent else [task_text(self.names), *preparation_lines(self.names)]
        if node.counts_as > 1:
            remarks.append(self.tr("leaf.other_values", n=node.counts_as))
        if not classes:
            remarks.append(self.tr("leaf.mean" if source is node else "leaf.parent_mean"))
        elif np.count_nonzero(source.tally) > 1:
            key = "leaf.majority" if source is node else "leaf.parent_majority"
            remarks.append(self.tr(key, mix=self.names.mix(source.tally)))
            shares = self.tree.value(node)
            if np.count_nonzero(shares >= shares.max() - algorithm.convention.tolerance) > 1:
                key = "leaf.sorted_tie" if algorithm.convention.sorted_classes else "leaf.class_tie"
                remarks.append(self.tr(key, label=prediction))
        if node.parent:
            conditions = merged_conditions(self.names, node, MAX_NAMED)
            facts = {"target": self.tree.data.target.name, "prediction": prediction}
            remarks.append(self.tr("leaf.rule", conditions=conditions, **facts))
            remarks += rule_notes(self.names, node, MAX_NAMED)
        scores = self._scores(node) if node.n_candidates else None
        workings = node_workings(self.names, node) if node.weight else []
        if scores and node.reason is LeafReason.NOT_SIGNIFICANT:
            remarks = [*self._not_significant(scores), *remarks]
            workings = []
        return Explanation(self._where(node), headline, remarks, workings, scores)

    def _not_significant(self, scores: ScoreFormatter) -> list[str]:
        """The best split's test, and why a feature with a lower p-value does not take its place."""
        best, level = scores.board.ties[0], self.tree.algorithm.limits.significance or 1
        lowest = min(scores.board.candidates, key=lambda own: own.measures["p_value"])

        def remark(key: str, candidate: Candidate) -> str:
            facts = {"score": scores(candidate), "p": scores(candidate, "p_value")}
            return self.tr(key, split=self.names.split(candidate.split), **facts)

        remarks = [remark("leaf.highest_chi_square", best)]
        if lowest.allowed and lowest.measures["p_value"] <= level:
            remarks.append(remark("leaf.lower_p_value", lowest))
        return remarks

    def _pruning(self, step: TreeStep) -> Explanation:
        assert step.pruner and step.verdict
        context = VerdictContext(self.names, self.training, step)
        headline, remarks, lines = explain_verdict(step.verdict, context)
        working = Working(step.pruner.name, lines[-1].label, lines[-1].result, lines)
        where = self._where(step.node, self.tr(f"method.{step.pruner.name}"))
        return Explanation(where, headline, remarks, [working])

    def _whole(self, step: TreeStep) -> Explanation:
        """The step when the tree is grown, or the one when it is finished."""
        pruned = step.number > self.training.grown.builder.n_steps
        tree = self.training.pruned.tree() if pruned else self.tree
        key = "done.pruned" if pruned else "done.headline"
        headline = self.tr(key, size=size_text(tree, self.tr), was=self.tree.n_leaves)
        remarks = outcome_lines(Names(tree, self.tr), self.training, step.kind is StepKind.DONE)
        return Explanation(describe_algorithm(tree, self.tr), headline, remarks)
