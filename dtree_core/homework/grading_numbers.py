"""Marks the root's impurity, each feature's scores and the winner, following through from slips."""

from collections.abc import Iterator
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
from dtree_core.trees.splits import Split

# Slips in the impurity's own formula. They run through all the working, and are charged once.
CARRIED = {Mistake.NATURAL_LOG, Mistake.COMMON_LOG, Mistake.SQUARES, Mistake.SIGN}
SAME = 1e-9


class OwnNumber(NamedTuple):
    """A number that the student gave, which later working may use."""

    value: float
    is_worked: bool  # it has credit, or comes from a known slip, so it is no guess


def _is_near(typed: TypedNumber, x: float, allowance: float) -> bool:
    """Within the allowance, or else x to two decimals."""
    half_unit = typed.unit / 2 if typed.unit <= 10 * PRECISION + SAME else 0
    return abs(typed.value - x) <= max(allowance, half_unit) + SAME


class NumberGrader:
    """Call its methods in the order of the sheet, since each uses the answers before it."""

    def __init__(self, sheet: Sheet, form: Form, tr: Translator) -> None:
        self._sheet, self._form, self._tr = sheet, form, tr
        self._columns = range(len(sheet.data.features))
        self._own: dict[str, OwnNumber] = {}  # by box
        self._charged: set[Mistake] = set()
        self._own_cuts: dict[int, Candidate] = {}  # by column
        self._root_column = sheet.winner  # that the student has reason to split the root on

    def _number(
        self, box: str, asked: Question, own: Question, result: float | None
    ) -> tuple[str, str, Grade, str]:
        """What was given and expected, the grade, and any slip.

        `own` is about the student's cut. `result` is what their earlier numbers give.
        """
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
            is_copied = Mistake.BEFORE in outcome.mistakes
            is_slip = bool(slip) and typed.unit < 10 * PRECISION + SAME and not is_copied
            self._own[box] = OwnNumber(typed.value, grade is not Grade.WRONG or is_slip)
        return excerpt(text), numbers.fixed(asked.answer), grade, slip

    def impurity(self) -> GradedBox:
        question = self._sheet.impurity_question
        label = self._tr(f"impurity.{self._sheet.impurity.name}")
        return GradedBox("impurity", label, *self._number("impurity", question, question, None))

    def _own_numbers(self, measure: str) -> list[OwnNumber | None]:
        return [self._own.get(f"{column}.{measure}") for column in self._columns]

    def _knows_how(self, measure: str) -> bool:
        """Whether half the features' numbers are worked out. Then the others are honest errors."""
        return fmean(bool(own and own.is_worked) for own in self._own_numbers(measure)) >= 0.5

    def _usable(self, column: int, measure: str) -> float | None:
        own = self._own.get(f"{column}.{measure}")
        return own.value if own and (own.is_worked or self._knows_how(measure)) else None

    def _by_own_numbers(self, column: int, measure: str) -> float | None:
        """A gain, or a gain ratio, from the student's earlier numbers. Guesses give none."""
        sheet = self._sheet
        if measure == sheet.gain and (after := self._usable(column, sheet.after)) is not None:
            before = self._own.get("impurity")
            return (before.value if before else sheet.impurity_question.answer) - after
        if measure == "gain_ratio":
            gain, info = self._usable(column, sheet.gain), self._usable(column, "split_info")
            return gain / info if gain is not None and info else None
        return None

    def _cut(self, column: int) -> GradedBox:
        sheet, text = self._sheet, self._form.get(f"{column}.cut", "").strip()
        best, split = sheet.board.candidates[column], sheet.read_split(column, text)
        own = split and sheet.candidate_for(split)
        grade, slip = Grade.WRONG if text else Grade.BLANK, ""
        if own:
            self._own_cuts[column] = own
            is_best = own.measures[sheet.gain] >= best.measures[sheet.gain] - SAME
            grade, slip = (Grade.RIGHT, "") if is_best else (Grade.WRONG, "other_cut")
        label = f"{sheet.data.features[column].name} · {self._tr('sheet.cut')}"
        given = sheet.names.branch(split, 0) if split else excerpt(text)
        return GradedBox("gains", label, given, sheet.names.branch(best.split, 0), grade, slip)

    def _score(self, column: int, measure: str) -> GradedBox:
        sheet = self._sheet
        candidate = self._own_cuts.get(column, sheet.board.candidates[column])
        asked, own = sheet.question(column, measure), Question(sheet.tree.root, candidate, measure)
        graded = self._number(
            f"{column}.{measure}", asked, own, self._by_own_numbers(column, measure)
        )
        label = f"{sheet.data.features[column].name} · {self._tr(f'measure.{measure}')}"
        return GradedBox("gains", label, *graded)

    def gains(self) -> Iterator[GradedBox]:
        """They are marked a measure at a time, and listed a feature at a time."""
        sheet = self._sheet
        boxes = [[self._cut(column)] if sheet.has_cut(column) else [] for column in self._columns]
        for measure in sheet.measures:
            for column in self._columns:
                boxes[column].append(self._score(column, measure))
        for own in boxes:
            yield from own

    def _winner_by_own_scores(self) -> int | None:
        """None if some scores are missing, most are guesses, or the best two are equal."""
        sheet = self._sheet
        gains, scores = (
            [x for column in self._columns if (x := self._usable(column, measure)) is not None]
            for measure in (sheet.gain, sheet.measures[-1])
        )
        if not len(gains) == len(scores) == len(self._columns):
            return None
        least = fmean(gains) - SAME if sheet.algorithm.average_gain else min(gains)
        eligible = [column for column in self._columns if gains[column] >= least]
        best = [c for c in eligible if scores[c] == max(scores[other] for other in eligible)]
        return best[0] if len(best) == 1 else None

    def _winner_slip(self, column: int) -> str:
        candidates = self._sheet.board.candidates
        gains = [candidate.measures[self._sheet.gain] for candidate in candidates]
        ratios = [candidate.measures["gain_ratio"] for candidate in candidates]
        if self._sheet.algorithm.criterion.ratio and ratios[column] == max(ratios):
            return "below_average"
        if gains[column] == max(gains):
            return "by_gain"
        return "worst_feature" if gains[column] == min(gains) else ""

    def winner(self) -> GradedBox:
        names, slip = self._sheet.data.feature_names, ""
        column = {str(x): x for x in self._columns}.get(self._form.get("winner", ""))
        if column is None:
            grade = Grade.BLANK
        elif column == self._sheet.winner:
            grade = Grade.RIGHT
        elif column == self._winner_by_own_scores():
            grade = Grade.FOLLOWS
        else:
            grade, slip = Grade.WRONG, self._winner_slip(column)
        if column is not None and (grade is Grade.FOLLOWS or slip in ("below_average", "by_gain")):
            self._root_column = column
        given, label = "" if column is None else names[column], self._tr("question.winner")
        return GradedBox("winner", label, given, names[self._sheet.winner], grade, slip)

    def own_roots(self) -> list[Split]:
        """The root splits that follow from the student's own scores and cuts."""
        column = self._root_column
        candidates = (self._sheet.board.candidates[column], self._own_cuts.get(column))
        return [candidate.split for candidate in candidates if candidate]
