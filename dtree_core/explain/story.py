"""One step, one sentence: what happened and why."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from dtree_core.analysis.scores import score, total_loss
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.scores import GAIN, Scores
from dtree_core.explain.words import Words
from dtree_core.explain.workings import SplitWorkings, Working, node_workings
from dtree_core.trees.algorithm import TIE
from dtree_core.trees.builder import Kind, Step
from dtree_core.trees.criteria import ERROR, SQUARED_ERROR
from dtree_core.trees.scoreboard import Candidate, Scoreboards
from dtree_core.trees.splits import ByThreshold
from dtree_core.trees.tree import Node, Tree

BARELY = 0.05  # a split that removes less of the impurity "barely helps"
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
    """Tells the steps of one tree, in one language."""

    def __init__(self, tree: Tree, boards: Scoreboards, words: Words) -> None:
        self.tree, self.boards, self.words = tree, boards, words
        self.names = Names(tree, words)
        self.criterion = tree.algorithm.criterion
        self._scores = lru_cache(maxsize=8)(lambda node: Scores(boards.at(node), self.criterion))

    def tell(self, step: Step) -> Story:
        match step.kind:
            case Kind.OPEN:
                return self._open(step.node)
            case Kind.CANDIDATE:
                assert step.candidate is not None
                return self._candidate(step.node, step.candidate, step.part)
            case Kind.SPLIT:
                return self._split(step.node)
            case Kind.LEAF:
                return self._leaf(step.node)
            case Kind.DONE:
                return self._done()

    def _where(self, node: Node, *more: str) -> str:
        path = " › ".join(self.names.conditions(node, 2)) or self.words("node.root")
        return " · ".join([path, self.names.rows(node.weight), *more])

    def _open(self, node: Node) -> Story:
        scores, rows = self._scores(node), self.names.rows(node.weight)
        if self.tree.data.classes:
            headline = self.words("open.mixed", rows=rows, mix=self.names.mix(node.tally))
        else:
            headline = self.words("open.spread", rows=rows, mean=self.names.mean(node.mean))
        plan = self.words(
            "open.lowest" if scores.lowest_wins else "open.highest",
            n=len(scores.board.columns),
            measure=self.words(f"term.{scores.deciding}"),
        )
        return Story(self._where(node), headline, [plan], node_workings(self.names, node), scores)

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
            measure = self.words(f"term.{scores.cut_by}")
            where.append(self.words(f"where.best_{kind}", n=len(options), measure=measure))
        remarks = []
        if unknown := scores.unknown(candidate):
            remarks.append(
                self.words(
                    "candidate.gaps",
                    column=self.names.column(candidate.split),
                    rows=self.names.rows(unknown),
                    known=numbers.count(node.weight - unknown),
                    all=numbers.count(node.weight),
                )
            )
        workings = SplitWorkings(self.names, scores, candidate).all()
        verdict = self._verdict(scores, candidate)
        return Story(self._where(node, *where), verdict, remarks, workings, scores, candidate)

    def _verdict(self, scores: Scores, candidate: Candidate) -> str:
        """How much good a candidate does."""
        impurity, node = self.criterion.impurity, scores.board.node
        whole = impurity.total(node.tally) if impurity is SQUARED_ERROR else impurity(node.tally)
        share = min(candidate.measures[GAIN[impurity]] / float(whole), 1.0)
        if not candidate.allowed:
            key = "small_branch"
        elif share < 1e-9:
            key = "no_fewer_errors" if impurity is ERROR else "useless"
        elif self.tree.data.classes and (np.count_nonzero(candidate.tally, axis=0) <= 1).all():
            key = "perfect_known" if scores.unknown(candidate) else "perfect"
        else:
            key = "barely" if share < BARELY else "helps"
        return self.words(
            f"candidate.{key}",
            split=self.names.split(candidate.split),
            share=numbers.percent(share, 0),
            impurity=self.words(f"removes.{impurity.name}"),
            least=self.tree.algorithm.limits.min_samples_leaf,
        )

    def _split(self, node: Node) -> Story:
        scores = self._scores(node)
        board = scores.board
        winner, *tied = board.ties
        facts = {
            "split": self.names.split(winner.split),
            "measure": self.words(f"term.{scores.deciding}"),
            "score": scores(winner),
        }
        remarks = self._average_gain(scores, winner)
        if tied:
            splits = self.names.some([self.names.split(c.split) for c in board.ties], 5)
            headline = self.words("split.tie", splits=splits, **facts)
            rivals = {candidate.split.column for candidate in tied}
            rules = ["first_column"] * bool(rivals - {winner.split.column})
            if winner.split.column in rivals:
                numeric = isinstance(winner.split, ByThreshold)
                rules.append("lowest_threshold" if numeric else "first_subset")
            remarks.insert(0, self.words("tie.rule", rules=[self.words(f"tie.{r}") for r in rules]))
        elif board.contest.allowed.sum() == 1:
            headline = self.words("split.only", **facts)
        elif board.contest.score[board.contest.allowed].max() > (
            board.contest.score[0, winner.split.column] + board.tolerance
        ):
            headline = self.words("split.highest_eligible", **facts)
        else:
            headline = self.words(
                "split.lowest" if scores.lowest_wins else "split.highest", **facts
            )
        if board.contest.gain[0, winner.split.column] <= board.tolerance:
            remarks.append(self.words("split.no_gain"))
        if unknown := scores.unknown(winner):
            sizes = [s for s in self.criterion.impurity.weight(winner.tally).tolist() if s]
            shares = [f"{numbers.count(size)}/{numbers.count(sum(sizes))}" for size in sizes]
            remarks.append(
                self.words(
                    "split.gaps", rows=self.names.rows(unknown), shares=self.names.some(shares)
                )
            )
        workings = SplitWorkings(self.names, scores, winner).all()
        return Story(self._where(node), headline, remarks, workings, scores, winner)

    def _average_gain(self, scores: Scores, winner: Candidate) -> list[str]:
        """C4.5's filter: the average, and who fell below it."""
        board = scores.board
        if board.contest.average is None:
            return []
        below = np.flatnonzero(board.contest.allowed[0] & ~board.contest.eligible[0]).tolist()
        if not below:
            return []
        return [
            self.words(
                "split.below_average",
                n=len(below),
                average=numbers.fixed(float(board.contest.average[0]), scores.digits["gain"]),
                columns=self.names.some([self.tree.data.features[c].name for c in below], 4),
            )
        ]

    def _leaf(self, node: Node) -> Story:
        limits = self.tree.algorithm.limits
        classes, voters = self.tree.data.classes, node.voters
        headline = self.words(
            "leaf.headline",
            prediction=self.names.prediction(node),
            why=self.words(f"leaf.{node.reason}", **vars(limits)),
        )
        remarks = []
        if not classes:
            remarks.append(self.words("leaf.mean" if voters is node else "leaf.parent_mean"))
        elif np.count_nonzero(voters.tally) > 1:
            key = "leaf.majority" if voters is node else "leaf.parent_majority"
            remarks.append(self.words(key, mix=self.names.mix(voters.tally)))
            if np.count_nonzero(voters.tally >= voters.tally.max() * (1 - TIE)) > 1:
                remarks.append(self.words("leaf.class_tie", label=self.names.prediction(node)))
        if node.parent:
            remarks.append(self.rule(node))
        scores = self._scores(node) if node.last_step > node.first_step else None
        return Story(
            self._where(node), headline, remarks, node_workings(self.names, voters), scores
        )

    def rule(self, node: Node) -> str:
        return self.words(
            "leaf.rule",
            conditions=self.words("leaf.and").join(self.names.conditions(node, 6)),
            target=self.tree.data.target.name,
            prediction=self.names.prediction(node),
        )

    def _done(self) -> Story:
        return Story(
            describe(self.tree, self.words),
            self.words("done.headline", size=size(self.tree, self.words)),
            [training_score(self.names), self.words("done.unseen")],
        )


def describe(tree: Tree, words: Words) -> str:
    """Which algorithm this is, since "CART" means several things in class."""
    algorithm = tree.algorithm
    parts = [f"algorithm.{algorithm.name}", f"criterion.{algorithm.criterion.name}"]
    if not all(column.numeric for column in tree.data.features):
        parts.append(f"categories.{algorithm.categories}")
    return " · ".join(map(words, parts))


def size(tree: Tree, words: Words) -> str:
    leaves = tree.leaves()
    return words("done.size", n=len(leaves), depth=max(leaf.depth for leaf in leaves))


def training_score(names: Names) -> str:
    data = names.data
    loss = total_loss(names.tree, data)
    result = float(score(loss, data))
    if not data.classes:
        return names.words("done.rmse", n=len(data), rmse=names.mean(result))
    right = len(data) - round(loss)
    return names.words("done.accuracy", right=right, n=len(data), share=numbers.percent(result))
