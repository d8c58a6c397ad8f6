"""Which measures a scoreboard shows, which one decides, and with how many decimals."""

from collections.abc import Mapping

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.explain import numbers
from dtree_core.trees.conventions import TIE
from dtree_core.trees.criteria import ENTROPY, GINI, IMPURITIES, SQUARED_ERROR, Criterion
from dtree_core.trees.scoreboard import Candidate, Scoreboard

# For each impurity, the measures of what a split leaves and of what it removes.
AFTER = {each: each.name for each in IMPURITIES} | {SQUARED_ERROR: "sse"}
GAIN = {each: f"{after}_gain" for each, after in AFTER.items()} | {ENTROPY: "gain"}


def _shown_measures(criterion: Criterion) -> tuple[str, ...]:
    """The columns of a scoreboard."""
    impurity = criterion.impurity
    if criterion.chi_square:
        return ("chi_square", "degrees_of_freedom", "p_value", "gain", "gini")
    if impurity is SQUARED_ERROR:
        return ("sse", "sse_gain", "squared_error", "squared_error_gain")
    if impurity in (ENTROPY, GINI):
        return ("entropy", "gain", "split_info", "gain_ratio", "gini", "gini_gain")
    return ("gain", "gain_ratio", "gini", "gini_gain", AFTER[impurity], GAIN[impurity])


def _p_value_text(p: float, significance: float | None) -> str:
    """With enough decimals to show its side of the significance level."""
    least = min(10.0**-numbers.DIGITS, significance or 1)
    if p < least:
        return f"< {least:.10f}".rstrip("0")
    return numbers.fixed(p, numbers.digits_to_differ([p, significance or p], 0.0))


class ScoreFormatter:
    """Prints a scoreboard's measures, with enough decimals to tell them and `others` apart."""

    def __init__(
        self, board: Scoreboard, criterion: Criterion, others: Mapping[str, Floats] | None = None
    ) -> None:
        self.board, self.criterion = board, criterion
        impurity = criterion.impurity
        self.shown = _shown_measures(criterion)
        # What is left after a split compares fairly only if every column knows every row.
        by_gain = impurity is ENTROPY or any(map(self.missing_weight, board.candidates))
        self.cut_by = (GAIN if by_gain else AFTER)[impurity]  # picks a column's best split
        if criterion.chi_square:
            self.cut_by = "chi_square"
        self.deciding = "gain_ratio" if criterion.ratio else self.cut_by
        self.lowest_wins = not (by_gain or criterion.chi_square)

        self.digits: dict[str, int] = {}
        for name in board.candidates[0].measures:
            values = [c.measures[name] for c in board.candidates]
            values += others[name].tolist() if others else []
            if name == "gain" and board.feature_scores.average is not None:
                values.append(board.feature_scores.average)
            scale = board.node.weight if name.startswith(("sse", "chi_square")) else 1.0
            least = numbers.DIGITS
            if impurity is SQUARED_ERROR:
                least = numbers.decimals(float(impurity(board.node.tally)) * scale)
            self.digits[name] = numbers.digits_to_differ(values, board.tolerance * scale, least)

    def cut_measure(self, column: int) -> str:
        """What picks one column's best split."""
        return "gain_ratio" if self.board.picks_by_ratio(column) else self.cut_by

    def __call__(self, candidate: Candidate, measure: str | None = None) -> str:
        measure = measure or self.deciding
        value = candidate.measures[measure]
        if measure == "degrees_of_freedom":
            return numbers.count(value)
        if measure == "p_value":
            return _p_value_text(value, self.board.algorithm.limits.significance)
        return numbers.fixed(value, self.digits[measure])

    def telling_apart(self, candidate: Candidate) -> "ScoreFormatter":
        """A formatter with enough decimals for a split that is not its column's best."""
        others = {name: np.array([x]) for name, x in candidate.measures.items()}
        return ScoreFormatter(self.board, self.criterion, others)

    def missing_weight(self, candidate: Candidate) -> float:
        """The weight of the node's rows that have no value in the candidate's column."""
        known = float(self.criterion.impurity.weight(candidate.tally).sum())
        missing = self.board.node.weight - known
        return missing if missing > TIE * self.board.node.weight else 0.0
