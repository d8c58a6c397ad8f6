"""A question to work by hand: its wording, its hints, and what to say to an answer."""

import math
from dataclasses import replace

import numpy as np

from dtree_core.analysis.marking import Mark, Outcome, grain
from dtree_core.analysis.slips import Question
from dtree_core.explain import numbers
from dtree_core.explain.choices import scores_beside, where
from dtree_core.explain.names import Names
from dtree_core.explain.scores import AFTER, GAIN
from dtree_core.explain.story import Story
from dtree_core.explain.workings import Line, SplitWorkings, Working, node_workings
from dtree_core.trees.criteria import ENTROPY, ERROR, GINI, SQUARED_ERROR, Impurity
from dtree_core.trees.scoreboard import Candidate, Scoreboard

MOST_BRANCHES = 4  # that can be asked about one by one


def questions(names: Names, board: Scoreboard, candidate: Candidate) -> dict[str, Question]:
    """All that can be asked about a candidate, in the order of the working."""
    own, node = names.tree.algorithm.criterion.impurity, board.node
    impurities = [own, ENTROPY, GINI] if names.data.classes else [SQUARED_ERROR]
    branches = np.flatnonzero(own.weight(candidate.tally))[:MOST_BRANCHES].tolist()
    found = {}
    for impurity in impurities:
        found[f"node-{impurity.name}"] = Question(node, candidate, impurity)
        for branch in branches if impurity is own else ():
            found[f"branch-{branch}"] = Question(node, candidate, impurity, branch)
        ratio = ("split_info", "gain_ratio") if impurity is ENTROPY else ()
        for measure in (AFTER[impurity], GAIN[impurity], *ratio):
            found[measure] = Question(node, candidate, measure)
    return found


def title(names: Names, question: Question) -> str:
    words = names.words
    if not isinstance(question.measure, Impurity):
        return words(f"formula.{question.measure}")
    impurity = words(f"impurity.{question.measure.name}")
    if question.branch is None:
        return words("check.of_node", impurity=impurity)
    branch = names.branch(question.candidate.split, question.branch)
    return words("check.of_branch", impurity=impurity, branch=branch)


class Tutor:
    """The first hint is the definition, and each further one is the next part of the working."""

    def __init__(self, names: Names, board: Scoreboard, question: Question) -> None:
        self.names, self.words, self.board, self.question = names, names.words, board, question
        self._scores = scores_beside(names, board, question.candidate)
        *lines, last = (replace(line, folded=False, strong=False) for line in self._lines())
        *terms, (*equals, result) = last.terms
        lines.append(
            replace(last, terms=[*terms, [*equals, result._replace(kind="result")]], strong=True)
        )
        branches = [line for line in lines if line.name.startswith("branch")]
        self._parts = [
            branches if line in branches else [line] for line in lines if line not in branches[1:]
        ]
        self.n_hints = 1 + len(self._parts)

    def _lines(self) -> list[Line]:
        question = self.question
        if isinstance(question.measure, Impurity):
            label = self.words(f"impurity.{question.measure.name}")
            (working,) = node_workings(self.names, replace(question.node, tally=question.tally))
            return [line for line in working.lines if line.label == label]
        workings = SplitWorkings(self.names, self._scores, question.candidate).all()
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
        question, candidate, said = self.question, self.question.candidate, []
        if candidate.bits and question.measure in ("gain", "gain_ratio"):
            said.append(self.words("candidate.mdl", n=round(2**candidate.bits)))
        counted = self.names.tree.algorithm.rules.gaps_are_a_branch
        sized = question.measure in ("split_info", "gain_ratio")
        if counted and sized and self._scores.unknown(candidate):
            said.append(self.words("candidate.gaps_are_a_branch").strip())
        return said

    def _definition(self) -> list[str]:
        question = self.question
        if isinstance(question.measure, Impurity):
            return [self.words(f"hint.node_{question.measure.name}")]
        said = [self.words(f"hint.{question.measure}")]
        if self._scores.unknown(question.candidate) and question.measure != "split_info":
            scaled = question.measure in ("gain_ratio", *(GAIN[i] for i in (ENTROPY, GINI, ERROR)))
            said.append(self.words("hint.rho" if scaled else "hint.known"))
        return said

    def story(self, hints: int) -> Story:
        question, names = self.question, self.names
        asked = title(names, question)
        if question.branch is not None or not isinstance(question.measure, Impurity):
            split = names.split(question.candidate.split)
            asked = self.words("check.of_split", what=asked, split=split)
        remarks = self._rules() + (self._definition() if hints else [])
        lines = [line for part in self._parts[: max(hints - 1, 0)] for line in part]
        workings = [Working("", "", "", lines)] if lines else []
        return Story(where(names, self.board), asked, remarks, workings)

    def reply(self, mark: Mark) -> str:
        """Only a right answer is told the number."""
        question, words = self.question, self.words
        if mark.outcome is Outcome.SLIP:
            impurity = words(f"removes.{question.impurity.name}")
            slips = [words(f"slip.{slip}", impurity=impurity) for slip in mark.slips]
            return words("mark.slip", slips=words("mark.or").join(slips))
        digits = max(1 - round(math.log10(grain(question))), 0)
        digits = numbers.digits_to_differ([question.answer], 1e-6 * grain(question), digits)
        return words(f"mark.{mark.outcome}", answer=numbers.fixed(question.answer, digits))
