"""A question to work by hand: its wording, its hints, and what to say to an answer."""

import math
from dataclasses import replace
from itertools import groupby

import numpy as np

from dtree_core.explain import numbers
from dtree_core.explain.formulas import Atom
from dtree_core.explain.names import Names
from dtree_core.explain.scores import AFTER, GAIN
from dtree_core.explain.steps import Explanation
from dtree_core.explain.workings import FormulaLine, SplitWorkings, Working, node_workings
from dtree_core.teaching.common_mistakes import Question
from dtree_core.teaching.feedback import scores_with_choice, where
from dtree_core.teaching.marking import Mark, Outcome, precision
from dtree_core.trees.criteria import ENTROPY, GINI, IMPURITIES, SQUARED_ERROR, Impurity
from dtree_core.trees.scoreboard import Candidate, Scoreboard

MAX_BRANCHES = 4  # that can be asked about one by one


def questions(names: Names, board: Scoreboard, candidate: Candidate) -> dict[str, Question]:
    """All that can be asked about a candidate, in the order of the working."""
    own, node = names.tree.algorithm.criterion.impurity, board.node
    impurities = [own, ENTROPY, GINI] if names.data.classes else [SQUARED_ERROR]
    branches = np.flatnonzero(own.weight(candidate.tally))[:MAX_BRANCHES].tolist()
    found = {}
    if "chi_square" in candidate.measures:
        found["chi_square"] = Question(node, candidate, "chi_square")
    for impurity in impurities:
        found[f"node-{impurity.name}"] = Question(node, candidate, impurity)
        for branch in branches if impurity is own else ():
            found[f"branch-{branch}"] = Question(node, candidate, impurity, branch)
        ratio = ("split_info", "gain_ratio") if impurity is ENTROPY else ()
        for measure in (AFTER[impurity], GAIN[impurity], *ratio):
            found[measure] = Question(node, candidate, measure)
    return found


def title(names: Names, question: Question) -> str:
    tr = names.tr
    if not isinstance(question.measure, Impurity):
        return tr(f"formula.{question.measure}")
    impurity = tr(f"impurity.{question.measure.name}")
    if question.branch is None:
        return tr("check.of_node", impurity=impurity)
    branch = names.branch(question.candidate.split, question.branch)
    return tr("check.of_branch", impurity=impurity, branch=branch)


class Hints:
    """The first hint is the definition, and each further one is the next part of the working."""

    def __init__(self, names: Names, board: Scoreboard, question: Question) -> None:
        self.names, self.tr, self.board, self.question = names, names.tr, board, question
        self._scores = scores_with_choice(names, board, question.candidate)
        lines = [replace(line, folded=False, strong=False) for line in self._lines()]
        terms = [
            *lines[-1].terms[:-1],
            [*lines[-1].terms[-1][:-1], Atom("result", lines[-1].result)],
        ]
        lines[-1] = replace(lines[-1], terms=terms, strong=True)
        self._parts: list[list[FormulaLine]] = []  # the lines of all the branches are one hint
        for is_branch, group in groupby(lines, lambda line: line.name.startswith("branch")):
            own = list(group)
            self._parts += [own] if is_branch else [[line] for line in own]
        self.n_hints = 1 + len(self._parts)

    def _lines(self) -> list[FormulaLine]:
        question = self.question
        if isinstance(question.measure, Impurity):
            label = self.tr(f"impurity.{question.measure.name}")
            node = replace(question.node, tally=question.tally)
            (working,) = node_workings(self.names, node, question.branch)
            return [line for line in working.lines if line.label == label]
        workings = SplitWorkings(self.names, self._scores, question.candidate).every_measure()
        lines = next(
            working.lines[: i + 1]
            for working in workings
            for i, line in enumerate(working.lines)
            if line.name == question.measure
        )
        if question.measure == "split_info":
            return lines[-1:]
        return lines[1:] if question.measure in AFTER.values() else lines

    def _rules(self) -> list[str]:
        """What this convention does that the counts do not show."""
        question, candidate, remarks = self.question, self.question.candidate, []
        if candidate.bits and question.measure in ("gain", "gain_ratio"):
            remarks.append(self.tr("candidate.mdl", n=round(2**candidate.bits)))
        counted = self.names.tree.algorithm.convention.missing_is_a_branch
        sized = question.measure in ("split_info", "gain_ratio")
        if counted and sized and self._scores.missing_weight(candidate):
            remarks.append(self.tr("candidate.gaps_are_a_branch").strip())
        return remarks

    def _definition(self) -> list[str]:
        question = self.question
        if isinstance(question.measure, Impurity):
            return [self.tr(f"hint.node_{question.measure.name}")]
        remarks = [self.tr(f"hint.{question.measure}")]
        if self._scores.missing_weight(question.candidate) and question.measure != "split_info":
            scaled = question.measure in ("gain_ratio", *(GAIN[i] for i in IMPURITIES))
            remarks.append(self.tr("hint.rho" if scaled else "hint.known"))
        return remarks

    def explain(self, hints: int) -> Explanation:
        question, names = self.question, self.names
        asked = title(names, question)
        if question.branch is not None or not isinstance(question.measure, Impurity):
            split = names.split(question.candidate.split)
            asked = self.tr("check.of_split", what=asked, split=split)
        remarks = self._rules() + (self._definition() if hints else [])
        lines = [line for part in self._parts[: max(hints - 1, 0)] for line in part]
        workings = [Working("", "", "", lines)] if lines else []
        return Explanation(where(names, self.board), asked, remarks, workings)

    def reply(self, mark: Mark) -> str:
        """What to say to an answer. Only a right one is told the number."""
        question, tr = self.question, self.tr
        if mark.outcome is Outcome.MISTAKE:
            impurity = tr(f"removes.{question.impurity.name}")
            mistakes = [tr(f"mistake.{mistake}", impurity=impurity) for mistake in mark.mistakes]
            return tr("mark.slip", slips=tr("mark.or").join(mistakes))
        digits = max(1 - round(math.log10(precision(question))), 0)
        digits = numbers.digits_to_differ([question.answer], 1e-6 * precision(question), digits)
        return tr(f"mark.{mark.outcome}", answer=numbers.fixed(question.answer, digits))
