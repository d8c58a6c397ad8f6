"""The arithmetic behind each measure, line by line."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.explain import numbers
from dtree_core.explain.formulas import (
    MAX_TERMS,
    Atom,
    Term,
    equals,
    fraction,
    impurity_formula,
    impurity_terms,
    number,
    series,
    sign,
    symbol,
)
from dtree_core.explain.names import Names
from dtree_core.explain.scores import AFTER, GAIN, ScoreFormatter
from dtree_core.trees.criteria import ENTROPY, GINI, SQUARED_ERROR, TINY, Impurity
from dtree_core.trees.nodes import Node
from dtree_core.trees.scoreboard import Candidate

MAX_BRANCH_LINES = 5  # more would push the result out of sight, so each opens from its number


@dataclass(frozen=True)
class FormulaLine:
    label: str
    terms: list[Term]
    name: str = ""  # what the numbers that open this line call it
    tally: Floats | None = None  # the class counts that it is about
    folded: bool = False  # shown once its number is opened
    strong: bool = False
    is_choice: bool = False  # one of several that are ordered by which wins

    @property
    def result(self) -> str:
        return self.terms[-1][-1].text


@dataclass(frozen=True)
class Working:
    """The lines that work one measure out."""

    measure: str
    title: str
    value: str
    lines: list[FormulaLine]


def _spread(names: Names, tally: Floats, centre: float, result: Term) -> list[Term]:
    """The mean of some rows, and their squared error about it."""
    mean = names.mean(centre + float(tally[1] / tally[0]))
    return [
        [symbol("n"), *equals(numbers.count(float(tally[0]))), sign(",")],
        [symbol("ȳ"), *equals(mean), sign(",")],
        [symbol("Σ(y − ȳ)²"), *result],
    ]


def node_workings(names: Names, node: Node) -> list[Working]:
    """A node's impurity by each measure, the tree's own first."""
    own = names.tree.algorithm.criterion.impurity
    workings = []
    for impurity in dict.fromkeys([own, ENTROPY, GINI] if names.data.classes else [own]):
        title, text = names.tr(f"impurity.{impurity.name}"), node_impurity(impurity, node.tally)
        if impurity is SQUARED_ERROR:
            terms = _spread(names, node.tally, node.mean, equals(text, result=True))
        else:
            terms = impurity_formula(impurity, node.tally, equals(text, result=impurity is own))
        tally = node.tally if names.data.classes else None
        workings.append(FormulaLine(title, terms, tally=tally, strong=impurity is own))
    first = workings[0]
    return [Working(AFTER[own], first.label, first.result, workings)]


def node_impurity(impurity: Impurity, tally: Floats) -> str:
    """An impurity as a node's box shows it. For regression, it is summed over the rows."""
    if impurity is SQUARED_ERROR:
        total = max(float(impurity.total(tally)), 0.0)
        return numbers.fixed(total, numbers.decimals(total if total > 1e-12 * tally[2] else 0))
    impurities = float(impurity(tally))
    return numbers.fixed(impurities, numbers.digits_to_differ([impurities], 1e-12))


class SplitWorkings:
    """The workings of one candidate."""

    def __init__(self, names: Names, scores: ScoreFormatter, candidate: Candidate) -> None:
        self.names, self.tr, self.scores, self.candidate = names, names.tr, scores, candidate
        self.node, self.criterion = scores.board.node, scores.criterion
        sizes = self.criterion.impurity.weight(candidate.tally)
        self.branches: list[int] = np.flatnonzero(sizes).tolist()
        self.sizes: list[float] = sizes[self.branches].tolist()
        self.known, self.has_missing = sum(self.sizes), bool(scores.missing_weight(candidate))

    def all(self) -> list[Working]:
        """The deciding measure's working, then the others."""
        if not self.names.data.classes:
            return [self._working(self.scores.deciding, self._squared_error())]
        own = self.criterion.impurity
        gini = self.scores.deciding if own is GINI else "gini"
        workings = [
            self._working("gain", self._gain(ENTROPY)),
            self._working("gain_ratio", self._ratio()),
            self._working(gini, self._gain(GINI)),
        ]
        if own not in (ENTROPY, GINI):
            workings.append(self._working(self.scores.deciding, self._gain(own)))
        return sorted(workings, key=lambda working: working.measure != self.scores.deciding)

    def _working(self, measure: str, lines: list[FormulaLine]) -> Working:
        title = self.tr(f"measure.{measure}")
        return Working(measure, title, self.scores(self.candidate, measure), lines)

    def _line(self, measure: str, terms: Sequence[Term]) -> FormulaLine:
        decides = measure == self.scores.deciding
        text = numbers.result(self.candidate.measures[measure], self.scores.digits[measure])
        result = equals(text, decides)
        return FormulaLine(self.tr(f"formula.{measure}"), [*terms, result], measure, strong=decides)

    def _branch_line(self, branch: int, terms: list[Term], folded: bool = False) -> FormulaLine:
        label = self.names.branch(self.candidate.split, branch)
        tally = self.candidate.tally[:, branch] if self.names.data.classes else None
        return FormulaLine(label, terms, f"branch-{branch}", tally, folded)

    def _before_label(self) -> str:
        return self.tr("formula.known" if self.has_missing else "formula.before")

    def _gain(self, impurity: Impurity, folded: bool = False) -> list[FormulaLine]:
        """Each branch's impurity, their weighted mean, and how far that is below the node's."""
        tally, digits = self.candidate.tally, self.scores.digits
        after, gain = AFTER[impurity], GAIN[impurity]
        known = tally.sum(1)
        rho = self.known / self.node.weight
        bits = self.candidate.bits if impurity is ENTROPY else 0.0
        before_text, after_text = numbers.operands(
            [float(impurity(known)), self.candidate.measures[after]],
            lambda values: rho * (values[0] - values[1]) - bits / self.node.weight,
            digits[gain],
        )
        impurities = numbers.operands(
            impurity(tally[:, self.branches]).tolist(),
            lambda values: float(np.dot(values, self.sizes)) / self.known,
            digits[after],
        )
        difference = [[number(before_text, "before"), sign("−"), number(after_text, after)]]
        if self.has_missing:
            known_share = fraction(self.known, self.node.weight)
            difference = [[known_share, sign("×"), sign("("), *difference[0], sign(")")]]
        if bits:
            mdl = Atom("fraction", f"log₂ {round(2**bits)}", numbers.count(self.node.weight))
            difference.append([sign("−"), mdl])
        folded = folded or len(self.branches) > MAX_BRANCH_LINES
        weighted = [
            [fraction(size, self.known), sign("×"), number(text, f"branch-{branch}")]
            for branch, size, text in zip(self.branches, self.sizes, impurities, strict=True)
        ]
        before = impurity_formula(impurity, known, equals(before_text))
        return [
            FormulaLine(self._before_label(), before, "before", known, folded=True),
            *(
                self._branch_line(b, impurity_formula(impurity, tally[:, b], equals(text)), folded)
                for b, text in zip(self.branches[:MAX_TERMS], impurities, strict=False)
            ),
            self._line(after, series(weighted, "+")),
            self._line(gain, difference),
        ]

    def _ratio(self) -> list[FormulaLine]:
        measures = self.candidate.measures
        gain, info = numbers.operands(
            [measures["gain"], measures["split_info"]],
            lambda values: values[0] / max(values[1], TINY),
            self.scores.digits["gain_ratio"],
        )
        sizes = list(self.sizes)
        if self.names.tree.algorithm.convention.missing_is_a_branch:
            sizes.append(self.scores.missing_weight(self.candidate))
        is_long = len(self.branches) > 2 or self.has_missing or bool(self.candidate.bits)
        return [
            *self._gain(ENTROPY, folded=is_long),
            self._line("split_info", impurity_terms(ENTROPY, np.array(sizes))),
            self._line("gain_ratio", [[Atom("fraction", gain, info)]]),
        ]

    def _squared_error(self) -> list[FormulaLine]:
        """Li Hang's form: each branch's squared error about its own mean, summed."""
        tally, digits = self.candidate.tally, self.scores.digits
        errors = np.maximum(SQUARED_ERROR.total(tally[:, self.branches]), 0.0).tolist()
        texts = numbers.operands(errors, sum, digits["sse"])
        known = tally.sum(1)
        before_text, after_text = numbers.operands(
            [float(SQUARED_ERROR.total(known)), self.candidate.measures["sse"]],
            lambda values: values[0] - values[1],
            digits["sse_gain"],
        )

        def spread(tally: Floats, text: str) -> list[Term]:
            return _spread(self.names, tally, self.node.mean, equals(text))

        parts = list(zip(self.branches, texts, strict=True))
        return [
            FormulaLine(self._before_label(), spread(known, before_text), "before", folded=True),
            *(
                self._branch_line(b, spread(tally[:, b], text), len(parts) > MAX_BRANCH_LINES)
                for b, text in parts[:MAX_TERMS]
            ),
            self._line("sse", series([[number(text, f"branch-{b}")] for b, text in parts], "+")),
            self._line(
                "sse_gain", [[number(before_text, "before"), sign("−"), number(after_text, "sse")]]
            ),
        ]
