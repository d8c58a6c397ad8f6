"""The arithmetic behind each measure, line by line."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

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
from dtree_core.explain.notations import impurity_symbol, measure_symbol
from dtree_core.explain.scores import AFTER, GAIN, ScoreFormatter
from dtree_core.trees.chi_square import deviation, expected_table
from dtree_core.trees.criteria import ENTROPY, GINI, SQUARED_ERROR, TINY, Impurity
from dtree_core.trees.nodes import Node
from dtree_core.trees.scoreboard import Candidate

MAX_CELLS = 6  # in the sum of χ²; more would push its table out of sight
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
    table: Sequence[Sequence[str]] = ()  # that goes above them; its first row is the header


def _spread(names: Names, tally: Floats, centre: float, result: Term) -> list[Term]:
    """The mean of some rows, and their squared error about it."""
    mean = names.mean(centre + float(tally[1] / tally[0]))
    return [
        [symbol("n"), *equals(numbers.count(float(tally[0]))), sign(",")],
        [symbol("ȳ"), *equals(mean), sign(",")],
        [symbol("Σ(y − ȳ)²"), *result],
    ]


def node_workings(names: Names, node: Node, branch: int | None = None) -> list[Working]:
    """A node's impurity by each measure, the tree's own first. It may stand for a `branch`."""
    own = names.tree.algorithm.criterion.impurity
    workings = []
    for impurity in dict.fromkeys([own, ENTROPY, GINI] if names.data.classes else [own]):
        title, text = names.tr(f"impurity.{impurity.name}"), node_impurity(impurity, node.tally)
        if impurity is SQUARED_ERROR:
            terms = _spread(names, node.tally, node.mean, equals(text, result=True))
        else:
            name = impurity_symbol(names.tree.algorithm.notation, impurity, branch)
            terms = impurity_formula(
                name, impurity, node.tally, equals(text, result=impurity is own)
            )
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
        self._notation = names.tree.algorithm.notation
        sizes = self.criterion.impurity.weight(candidate.tally)
        self.branches: list[int] = np.flatnonzero(sizes).tolist()
        self.sizes: list[float] = sizes[self.branches].tolist()
        self.known, self.has_missing = sum(self.sizes), bool(scores.missing_weight(candidate))

    def all(self) -> list[Working]:
        """The deciding measure's working, then the others that the scoreboard shows."""
        workings = self.every_measure()
        return [working for working in workings if working.measure in self.scores.shown]

    def every_measure(self) -> list[Working]:
        if not self.names.data.classes:
            return [self._working(self.scores.deciding, self._squared_error())]
        own = self.criterion.impurity
        gini = self.scores.deciding if own is GINI and not self.criterion.chi_square else "gini"
        workings = [
            self._working("gain", self._gain(ENTROPY)),
            self._working("gain_ratio", self._ratio()),
            self._working(gini, self._gain(GINI)),
        ]
        if own not in (ENTROPY, GINI):
            workings.append(self._working(self.scores.deciding, self._gain(own)))
        if self.criterion.chi_square:
            workings.append(self._chi_square())
        return sorted(workings, key=lambda working: working.measure != self.scores.deciding)

    def _working(self, measure: str, lines: list[FormulaLine]) -> Working:
        title = self.tr(f"measure.{measure}")
        return Working(measure, title, self.scores(self.candidate, measure), lines)

    def _line(self, measure: str, terms: Sequence[Term]) -> FormulaLine:
        decides = measure == self.scores.deciding
        text = numbers.result(self.candidate.measures[measure], self.scores.digits[measure])
        result = equals(text, decides)
        terms = [*measure_symbol(self._notation, measure), *terms, result]
        return FormulaLine(self.tr(f"formula.{measure}"), terms, measure, strong=decides)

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

        def formula(branch: int | None, own: Floats, text: str) -> list[Term]:
            name = impurity_symbol(self._notation, impurity, branch, self.has_missing)
            return impurity_formula(name, impurity, own, equals(text))

        before = formula(None, known, before_text)
        return [
            FormulaLine(self._before_label(), before, "before", known, folded=True),
            *(
                self._branch_line(b, formula(b, tally[:, b], text), folded)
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

    def _chi_square(self) -> Working:
        """A table of the observed and expected counts, and then the test."""
        tr, measures = self.tr, self.candidate.measures
        classes = np.flatnonzero(self.candidate.tally.sum(1)).tolist()
        tally = self.candidate.tally[np.ix_(classes, self.branches)]
        cells, exact = np.maximum(tally.T.ravel(), 0.0), expected_table(tally).T.ravel()
        wanted = self.scores(self.candidate, "chi_square")
        observed = numbers.counts(
            cells.tolist(), lambda x: deviation(np.array(x), exact).sum(), wanted
        )
        expected = numbers.operands(
            exact.tolist(),
            lambda values: float(deviation(np.array(observed, float), np.array(values)).sum()),
            self.scores.digits["chi_square"],
        )
        pairs = list(zip(observed, expected, strict=True))
        table = [[tr("formula.observed"), *(self.names.data.classes[k] for k in classes)]]
        for i, branch in enumerate(self.branches[:MAX_TERMS]):
            own = [f"{o} ({e})" for o, e in pairs[i * len(classes) : (i + 1) * len(classes)]]
            table.append([self.names.branch(self.candidate.split, branch), *own])
        if len(self.branches) > MAX_TERMS:
            table.append(["⋯"] * len(table[0]))

        first = [self.sizes[0], float(tally[0].sum()), self.known]
        size, of_class, known = numbers.counts(first, lambda x: x[0] * x[1] / x[2], expected[0])
        example = [[symbol("E"), sign("="), Atom("fraction", f"{size} × {of_class}", known)]]
        terms = [[Atom("fraction", f"({o} − {e})²", e)] for o, e in pairs]
        if len(terms) > MAX_CELLS:
            terms = [terms[0], [symbol("⋯")], terms[-1]]
        product = [
            [number(f"({len(self.branches)} − 1)"), sign("×"), number(f"({len(classes)} − 1)")]
        ]
        degrees = equals(numbers.count(measures["degrees_of_freedom"]))
        p = self.scores(self.candidate, "p_value")
        p_terms = (
            [symbol("p"), sign("<"), number(p[2:])] if p[0] == "<" else [symbol("p"), *equals(p)]
        )
        lines = [
            FormulaLine(tr("formula.expected"), [*example, equals(expected[0])], "expected"),
            self._line("chi_square", [[symbol("χ²"), sign("=")], *series(terms, "+")]),
            FormulaLine(
                tr("formula.degrees_of_freedom"), [*product, degrees], "degrees_of_freedom"
            ),
            FormulaLine(tr("formula.p_value"), [p_terms], "p_value"),
        ]
        if len(pairs) > MAX_CELLS:
            del lines[0]
        return replace(self._working("chi_square", lines), table=table)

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
