"""Marks the root's impurity, each feature's scores and the winner, following through from slips."""

from collections.abc import Callable, Iterator
from statistics import fmean
from typing import NamedTuple

from dtree_core.data.table import excerpt
from dtree_core.explain import numbers
from dtree_core.explain.translator import Translator
from dtree_core.homework.graded import Grade, GradedBox
from dtree_core.homework.sheet import Form, Sheet
from dtree_core.teaching.common_mistakes import Mistake, Question
from dtree_core.teaching.marking import PRECISION, Outcome, mark, rounding_error
from dtree_core.teaching.typed_numbers import TypedNumber, readings
from dtree_core.trees.scoreboard import Candidate

# Slips in the impurity's own formula. They run through all the working, and are charged once.
CARRIED = {Mistake.NATURAL_LOG, Mistake.COMMON_LOG, Mistake.SQUARES}
SAME = 1e-9


class OwnNumber(NamedTuple):
    """A number that the student gave, which later working may use."""

    value: float
    is_explained: bool  # it has credit, or comes from a known slip


def _is_near(typed: TypedNumber, x: float, allowance: float) -> bool:
    """Within the allowance, or else x to two decimals."""
    half_unit = typed.unit / 2 if typed.unit <= 10 * PRECISION + SAME else 0
    return abs(typed.value - x) <= max(allowance, half_unit) + SAME


class NumberGrader:
    """Call its methods in the order of the sheet, since each uses the answers before it."""

    def __init__(self, sheet: Sheet, form: Form, tr: Translator) -> None:
        self._sheet, self._form, self._tr = sheet, form, tr
        self._own: dict[str, OwnNumber] = {}  # by box
        self._charged: set[Mistake] = set()
        self.own_cuts: dict[int, Candidate] = {}  # by column

    def _number(
        self,
        question: str,
        box: str,
        label: str,
        asked: Question,
        own: Question,
        result: float | None,
    ) -> GradedBox:
        """`own` is about the student's cut. `result` is what their earlier numbers give."""
        text, allowance = self._form.get(box, "").strip(), rounding_error(own)
        typed = min(readings(text), key=lambda x: abs(x.value - own.answer), default=None)
        outcome, slip = mark(own, text), ""
        follows = typed and result is not None and _is_near(typed, result, allowance)
        if typed is None:
            grade, slip = (Grade.WRONG, "unreadable") if text else (Grade.BLANK, "")
        elif outcome.right or abs(typed.value - own.answer) <= allowance + SAME:
            grade = Grade.RIGHT if abs(own.answer - asked.answer) < SAME else Grade.FOLLOWS
        elif follows or self._charged.intersection(outcome.mistakes):
            grade = Grade.FOLLOWS
        elif outcome.mistakes:
            grade, slip = Grade.WRONG, outcome.mistakes[0]
            self._charged |= CARRIED & {outcome.mistakes[0]}
        else:
            is_rough = outcome.outcome in (Outcome.COARSE, Outcome.CLOSE) and typed.unit < 1
            grade, slip = Grade.WRONG, "rounding" if is_rough else ""
        if typed:
            is_named = bool(slip) and outcome.outcome is not Outcome.COARSE and typed.unit < 1
            self._own[box] = OwnNumber(typed.value, grade is not Grade.WRONG or is_named)
        return GradedBox(question, label, excerpt(text), numbers.fixed(asked.answer), grade, slip)

    def impurity(self) -> GradedBox:
        question = self._sheet.impurity_question
        label = self._tr(f"impurity.{self._sheet.impurity.name}")
        return self._number("impurity", "impurity", label, question, question, None)

    def _result(
        self, first: str, second: str, formula: Callable[[float, float], float]
    ) -> float | None:
        """What two of the student's numbers give. Two guesses, or impossible ones, give None."""
        a, b = self._own.get(first), self._own.get(second)
        if first == "impurity" and not a:  # it was not asked, or not answered
            a = OwnNumber(self._sheet.impurity_question.answer, True)
        if not (a and b and (a.is_explained or b.is_explained)) or min(a.value, b.value) < 0:
            return None
        result = formula(a.value, b.value)
        return result if result >= 0 else None

    def _cut(self, column: int) -> GradedBox:
        sheet, text = self._sheet, self._form.get(f"{column}.cut", "").strip()
        best, split = sheet.board.candidates[column], sheet.read_split(column, text)
        own = split and sheet.candidate_for(split)
        grade, slip = Grade.WRONG if text else Grade.BLANK, ""
        if own:
            self.own_cuts[column] = own
            is_best = own.measures[sheet.gain] >= best.measures[sheet.gain] - SAME
            grade, slip = (Grade.RIGHT, "") if is_best else (Grade.WRONG, "other_cut")
        label = f"{sheet.data.features[column].name} · {self._tr('sheet.cut')}"
        given = sheet.names.branch(split, 0) if split else excerpt(text)
        return GradedBox("gains", label, given, sheet.names.branch(best.split, 0), grade, slip)

    def gains(self) -> Iterator[GradedBox]:
        sheet = self._sheet
        for column, feature in enumerate(sheet.data.features):
            if sheet.has_cut(column):
                yield self._cut(column)
            candidate = self.own_cuts.get(column, sheet.board.candidates[column])
            after, gain = f"{column}.{sheet.after}", f"{column}.{sheet.gain}"
            for measure in sheet.measures:
                result = None
                if measure == sheet.gain:
                    result = self._result("impurity", after, lambda a, b: a - b)
                elif measure == "gain_ratio":
                    result = self._result(gain, f"{column}.split_info", lambda a, b: b and a / b)
                label = f"{feature.name} · {self._tr(f'measure.{measure}')}"
                asked = sheet.question(column, measure)
                own = Question(sheet.tree.root, candidate, measure)
                yield self._number("gains", f"{column}.{measure}", label, asked, own, result)

    def _own_scores(self, measure: str) -> list[float] | None:
        """The student's score for every feature, unless some are missing or most are guesses."""
        boxes = [f"{column}.{measure}" for column in range(len(self._sheet.data.features))]
        own = [self._own[box] for box in boxes if box in self._own]
        if len(own) < len(boxes) or fmean(number.is_explained for number in own) < 0.5:
            return None
        return [number.value for number in own]

    def _winners_by_own_scores(self) -> list[int]:
        sheet = self._sheet
        gains, scores = self._own_scores(sheet.gain), self._own_scores(sheet.measures[-1])
        afters = [self._own.get(f"{i}.{sheet.after}") for i in range(len(sheet.data.features))]
        if not (gains and scores and any(after and after.is_explained for after in afters)):
            return []
        least = fmean(gains) - SAME if sheet.algorithm.average_gain else min(gains)
        eligible = [column for column, gain in enumerate(gains) if gain >= least]
        best = max(scores[column] for column in eligible)
        return [column for column in eligible if scores[column] == best]

    def _winner_slip(self, column: int) -> str:
        scores = self._sheet.board.feature_scores
        ratios = [candidate.measures["gain_ratio"] for candidate in self._sheet.board.candidates]
        if self._sheet.algorithm.criterion.ratio and ratios[column] == max(ratios):
            return "below_average"
        if scores.gain[column] == scores.gain[: len(ratios)].max():
            return "by_gain"
        return "worst_feature" if scores.gain[column] == scores.gain[: len(ratios)].min() else ""

    def own_winner(self) -> int | None:
        places = {str(column): column for column in range(len(self._sheet.data.features))}
        return places.get(self._form.get("winner", ""))

    def winner(self) -> GradedBox:
        names, column, slip = self._sheet.data.feature_names, self.own_winner(), ""
        if column is None:
            grade = Grade.BLANK
        elif column == self._sheet.winner:
            grade = Grade.RIGHT
        elif column in self._winners_by_own_scores():
            grade = Grade.FOLLOWS
        else:
            grade, slip = Grade.WRONG, self._winner_slip(column)
        given, label = "" if column is None else names[column], self._tr("question.winner")
        return GradedBox("winner", label, given, names[self._sheet.winner], grade, slip)
