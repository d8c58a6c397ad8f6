"""One step, one sentence: what happened and why."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from dtree_core.analysis.learning import Learning
from dtree_core.explain import numbers
from dtree_core.explain.missing import rule_notes
from dtree_core.explain.names import MOST_NAMED, Names
from dtree_core.explain.rules import conditions as merged_conditions
from dtree_core.explain.scores import Scores
from dtree_core.explain.split_story import SplitStory
from dtree_core.explain.summary import describe, outcome, preparation, size
from dtree_core.explain.verdicts import VerdictStory
from dtree_core.explain.words import Words
from dtree_core.explain.workings import SplitWorkings, Working, node_workings
from dtree_core.trees.nodes import Node
from dtree_core.trees.scoreboard import Candidate, Scoreboards
from dtree_core.trees.splits import ByThreshold
from dtree_core.trees.steps import Kind, Step

FEW_PARTS = 100  # among more thresholds, a score is told apart from its neighbours' only


@dataclass(frozen=True)
class Story:
    where: str
    headline: str
    remarks: list[str] = field(default_factory=list)
    workings: list[Working] = field(default_factory=list)
    scores: Scores | None = None  # if the node has a scoreboard
    candidate: Candidate | None = None  # the split that the step is about


class Narrator:
    """Tells the steps of one tree, in one language. With `quotes`, a cell may be an example."""

    def __init__(
        self, learning: Learning, boards: Scoreboards, words: Words, quotes: bool = True
    ) -> None:
        self.learning, self.tree = learning, learning.growth.tree
        self.boards, self.words, self.quotes = boards, words, quotes
        self.names = Names(self.tree, words)
        self.criterion = self.tree.algorithm.criterion
        self._scores = lru_cache(maxsize=8)(lambda node: Scores(boards.at(node), self.criterion))

    def tell(self, step: Step) -> Story:
        if step.candidate is not None:
            return self._candidate(step.node, step.candidate, step.part)
        if step.verdict:
            told = VerdictStory(self.names, self.learning, step)
            return Story(
                self._where(step.node, told.title), told.headline, told.remarks, [told.working]
            )
        if step.kind in (Kind.GROWN, Kind.DONE):
            return self._whole(step)
        return {Kind.OPEN: self._open, Kind.SPLIT: self._split, Kind.LEAF: self._leaf}[step.kind](
            step.node
        )

    def question(self, step: Step, story: Story) -> str:
        """What to ask the class while the scores are hidden."""
        if not (story.scores and story.candidate):
            return ""
        facts = {
            "measure": self.words(f"term.{story.scores.deciding}"),
            "split": self.names.split(story.candidate.split),
        }
        return self.words(f"question.{step.kind}", **facts)

    def _where(self, node: Node, *more: str) -> str:
        path = " › ".join(self.names.conditions(node, 2)) or self.words("node.root")
        n = len(self.boards.rows(node).at) if self.boards.divides_rows else round(node.size)
        return " · ".join([path, self.names.weighed_rows(n, node.weight), *more])

    def _open(self, node: Node) -> Story:
        scores = self._scores(node)
        if self.tree.data.classes:
            headline = self.words("open.mixed", mix=self.names.mix(node.tally))
        else:
            headline = self.words("open.spread", mean=self.names.mean(node.mean))
        remarks = [] if node.parent else preparation(self.names)
        if node.parent and self.tree.algorithm.limits.max_leaf_nodes:
            remarks.append(self.words("open.best_first"))
        key = "open.lowest" if scores.lowest_wins else "open.highest"
        remarks.append(
            self.words(key, n=node.n_candidates, measure=self.words(f"term.{scores.deciding}"))
        )
        return Story(self._where(node), headline, remarks, node_workings(self.names, node), scores)

    def _candidate(self, node: Node, place: int, part: int | None) -> Story:
        scores = self._scores(node)
        board = scores.board
        candidate, options = board.candidates[place], board.alternatives(place)
        kind = "threshold" if isinstance(candidate.split, ByThreshold) else "subset"
        where = [self.words("where.candidate", i=place + 1, n=len(board.columns))]
        if part is not None:
            candidate = options[part]
            near = slice(None) if len(options) <= FEW_PARTS else slice(max(part - 1, 0), part + 2)
            scores = Scores(
                board, self.criterion, {m: v[near] for m, v in options.measures.items()}
            )
            where.append(self.words(f"where.{kind}", i=part + 1, n=len(options)))
        elif len(options) > 1:
            best = self.words(
                "where.lowest" if scores.lowest_wins else "where.highest",
                measure=self.words(f"term.{scores.cut_by}"),
            )
            where.append(self.words(f"where.best_{kind}", n=len(options), best=best))
        told, whole = SplitStory(self.names, scores), part is None
        return Story(
            self._where(node, *where),
            told.verdict(candidate, whole),
            told.remarks(candidate, options, whole, self.quotes),
            SplitWorkings(self.names, scores, candidate).all(),
            scores,
            candidate,
        )

    def _split(self, node: Node) -> Story:
        scores = self._scores(node)
        told = SplitStory(self.names, scores)
        winner = told.chosen()
        headline, remarks = told.choice(winner)
        workings = SplitWorkings(self.names, scores, winner).all()
        return Story(self._where(node), headline, remarks, workings, scores, winner)

    def _leaf(self, node: Node) -> Story:
        algorithm, classes, voters = self.tree.algorithm, self.tree.data.classes, node.voters
        limits = vars(algorithm.limits) | {
            "purity": numbers.percent(algorithm.limits.purity or 1, 0)
        }
        headline = self.words(
            "leaf.headline" if classes else "leaf.headline_mean",
            prediction=self.names.prediction(node),
            why=self.words(f"leaf.{node.reason}", **limits),
        )
        remarks = [] if node.parent else preparation(self.names)
        if node.counts_as > 1:
            remarks.append(self.words("leaf.other_values", n=node.counts_as))
        if not classes:
            remarks.append(self.words("leaf.mean" if voters is node else "leaf.parent_mean"))
        elif np.count_nonzero(voters.tally) > 1:
            key = "leaf.majority" if voters is node else "leaf.parent_majority"
            remarks.append(self.words(key, mix=self.names.mix(voters.tally)))
            shares = self.tree.value(node)
            if np.count_nonzero(shares >= shares.max() - algorithm.rules.tolerance) > 1:
                key = "leaf.sorted_tie" if algorithm.rules.sorted_classes else "leaf.class_tie"
                remarks.append(self.words(key, label=self.names.prediction(node)))
        if node.parent:
            conditions = merged_conditions(self.names, node, MOST_NAMED)
            facts = {
                "target": self.tree.data.target.name,
                "prediction": self.names.prediction(node),
            }
            remarks.append(self.words("leaf.rule", conditions=conditions, **facts))
            remarks += rule_notes(self.names, node, MOST_NAMED)
        scores = self._scores(node) if node.n_candidates else None
        workings = node_workings(self.names, node) if node.weight else []
        return Story(self._where(node), headline, remarks, workings, scores)

    def _whole(self, step: Step) -> Story:
        """The tree when it is grown, and when it is finished."""
        pruned = step.number > self.learning.growth.n_steps
        tree = self.learning.draft.tree() if pruned else self.tree
        key = "done.pruned" if pruned else "done.headline"
        headline = self.words(key, size=size(tree, self.words), was=self.tree.n_leaves)
        remarks = outcome(Names(tree, self.words), self.learning, step.kind is Kind.DONE)
        return Story(describe(tree, self.words), headline, remarks)
