"""One step, one sentence: what happened and why."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from dtree_core.explain import numbers
from dtree_core.explain.missing_values import rule_notes
from dtree_core.explain.names import MOST_NAMED, Names
from dtree_core.explain.pruning import VerdictStory
from dtree_core.explain.rules import conditions as merged_conditions
from dtree_core.explain.scores import ScoreFormatter
from dtree_core.explain.splits import SplitExplainer
from dtree_core.explain.summary import describe, outcome, preparation, size
from dtree_core.explain.translator import Translator
from dtree_core.explain.workings import SplitWorkings, Working, node_workings
from dtree_core.training.single_tree import Training
from dtree_core.trees.nodes import Node
from dtree_core.trees.scoreboard import Candidate, Scoreboards
from dtree_core.trees.splits import ByThreshold
from dtree_core.trees.steps import StepKind, TreeStep

FEW_PARTS = 100  # among more thresholds, a score is told apart from its neighbours' only


@dataclass(frozen=True)
class Explanation:
    where: str
    headline: str
    remarks: list[str] = field(default_factory=list)
    workings: list[Working] = field(default_factory=list)
    scores: ScoreFormatter | None = None  # if the node has a scoreboard
    candidate: Candidate | None = None  # the split that the step is about


class StepExplainer:
    """Tells the steps of one tree, in one language. With `quotes`, a cell may be an example."""

    def __init__(
        self, training: Training, boards: Scoreboards, tr: Translator, quotes: bool = True
    ) -> None:
        self.training, self.tree = training, training.builder.tree
        self.boards, self.tr, self.quotes = boards, tr, quotes
        self.names = Names(self.tree, tr)
        self.criterion = self.tree.algorithm.criterion
        self._scores = lru_cache(maxsize=8)(
            lambda node: ScoreFormatter(boards.at(node), self.criterion)
        )

    def explain(self, step: TreeStep) -> Explanation:
        if step.candidate is not None:
            return self._candidate(step.node, step.candidate, step.part)
        if step.verdict:
            told = VerdictStory(self.names, self.training, step)
            return Explanation(
                self._where(step.node, told.title), told.headline, told.remarks, [told.working]
            )
        if step.kind in (StepKind.GROWN, StepKind.DONE):
            return self._whole(step)
        return {StepKind.OPEN: self._open, StepKind.SPLIT: self._split, StepKind.LEAF: self._leaf}[
            step.kind
        ](step.node)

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
        path = " › ".join(self.names.conditions(node, 2)) or self.tr("node.root")
        n = len(self.boards.rows(node).indices) if self.boards.divides_rows else round(node.size)
        return " · ".join([path, self.names.weighed_rows(n, node.weight), *more])

    def _open(self, node: Node) -> Explanation:
        scores = self._scores(node)
        if self.tree.data.classes:
            headline = self.tr("open.mixed", mix=self.names.mix(node.tally))
        else:
            headline = self.tr("open.spread", mean=self.names.mean(node.mean))
        remarks = [] if node.parent else preparation(self.names)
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
        candidate, options = board.candidates[place], board.alternatives(place)
        kind = "threshold" if isinstance(candidate.split, ByThreshold) else "subset"
        where = [self.tr("where.candidate", i=place + 1, n=len(board.columns))]
        if part is not None:
            candidate = options[part]
            near = slice(None) if len(options) <= FEW_PARTS else slice(max(part - 1, 0), part + 2)
            scores = ScoreFormatter(
                board, self.criterion, {m: v[near] for m, v in options.measures.items()}
            )
            where.append(self.tr(f"where.{kind}", i=part + 1, n=len(options)))
        elif len(options) > 1:
            best = self.tr(
                "where.lowest" if scores.lowest_wins else "where.highest",
                measure=self.tr(f"term.{scores.cut_by}"),
            )
            where.append(self.tr(f"where.best_{kind}", n=len(options), best=best))
        told, whole = SplitExplainer(self.names, scores), part is None
        return Explanation(
            self._where(node, *where),
            told.verdict(candidate, whole),
            told.remarks(candidate, options, whole, self.quotes),
            SplitWorkings(self.names, scores, candidate).all(),
            scores,
            candidate,
        )

    def _split(self, node: Node) -> Explanation:
        scores = self._scores(node)
        told = SplitExplainer(self.names, scores)
        winner = told.chosen()
        headline, remarks = told.choice(winner)
        workings = SplitWorkings(self.names, scores, winner).all()
        return Explanation(self._where(node), headline, remarks, workings, scores, winner)

    def _leaf(self, node: Node) -> Explanation:
        algorithm, classes, prediction_node = (
            self.tree.algorithm,
            self.tree.data.classes,
            node.prediction_node,
        )
        limits = vars(algorithm.limits) | {
            "purity": numbers.percent(algorithm.limits.purity or 1, 0)
        }
        headline = self.tr(
            "leaf.headline" if classes else "leaf.headline_mean",
            prediction=self.names.prediction(node),
            why=self.tr(f"leaf.{node.reason}", **limits),
        )
        remarks = [] if node.parent else preparation(self.names)
        if node.counts_as > 1:
            remarks.append(self.tr("leaf.other_values", n=node.counts_as))
        if not classes:
            remarks.append(self.tr("leaf.mean" if prediction_node is node else "leaf.parent_mean"))
        elif np.count_nonzero(prediction_node.tally) > 1:
            key = "leaf.majority" if prediction_node is node else "leaf.parent_majority"
            remarks.append(self.tr(key, mix=self.names.mix(prediction_node.tally)))
            shares = self.tree.value(node)
            if np.count_nonzero(shares >= shares.max() - algorithm.convention.tolerance) > 1:
                key = "leaf.sorted_tie" if algorithm.convention.sorted_classes else "leaf.class_tie"
                remarks.append(self.tr(key, label=self.names.prediction(node)))
        if node.parent:
            conditions = merged_conditions(self.names, node, MOST_NAMED)
            facts = {
                "target": self.tree.data.target.name,
                "prediction": self.names.prediction(node),
            }
            remarks.append(self.tr("leaf.rule", conditions=conditions, **facts))
            remarks += rule_notes(self.names, node, MOST_NAMED)
        scores = self._scores(node) if node.n_candidates else None
        workings = node_workings(self.names, node) if node.weight else []
        return Explanation(self._where(node), headline, remarks, workings, scores)

    def _whole(self, step: TreeStep) -> Explanation:
        """The tree when it is grown, and when it is finished."""
        pruned = step.number > self.training.builder.n_steps
        tree = self.training.pruned.tree() if pruned else self.tree
        key = "done.pruned" if pruned else "done.headline"
        headline = self.tr(key, size=size(tree, self.tr), was=self.tree.n_leaves)
        remarks = outcome(Names(tree, self.tr), self.training, step.kind is StepKind.DONE)
        return Explanation(describe(tree, self.tr), headline, remarks)
