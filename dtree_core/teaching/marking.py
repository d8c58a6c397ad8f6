"""Marks a typed answer. Rounding is allowed for, but never so far that a mistake passes."""

import math
from enum import StrEnum
from typing import NamedTuple

from dtree_core.teaching.common_mistakes import Mistake, Question
from dtree_core.teaching.typed_numbers import TypedNumber, readings
from dtree_core.trees.criteria import SQUARED_ERROR

PRECISION = 0.001  # the books work to three decimals
MAX_RELATIVE_ERROR = 0.05  # by which a number may miss a mistake's, and still be that mistake
NEAR = 10  # times the rounding error, which is what working to two decimals gives
SAME = 1e-6  # of the precision


class Outcome(StrEnum):
    RIGHT = "right"
    ROUNDED = "rounded"  # right, but for rounding along the way
    COARSE = "coarse"  # too few digits to tell
    CLOSE = "close"
    MISTAKE = "mistake"
    WRONG = "wrong"
    UNREADABLE = "unreadable"


class Mark(NamedTuple):
    outcome: Outcome
    mistakes: tuple[Mistake, ...] = ()  # any of these gives that number

    @property
    def right(self) -> bool:
        return self.outcome in (Outcome.RIGHT, Outcome.ROUNDED)


def precision(question: Question) -> float:
    """The last digit worth working to. Squared error has units, so it gets four figures."""
    if question.impurity is not SQUARED_ERROR:
        return PRECISION
    size = max(question.answer, SAME * question.node.tally[2]) or 1
    return PRECISION * 10.0 ** math.floor(math.log10(size))


def rounding_error(question: Question) -> float:
    """How far rounding each line of the working can move the result."""
    if question.measure == "gain_ratio":
        info = question.candidate.measures["split_info"]
        return PRECISION * ((1.5 + abs(question.answer)) / info + 0.5)
    if question.measure == "chi_square":  # each cell is rounded, and so is the E in it
        return PRECISION * (question.candidate.tally.size / 2 + question.answer)
    if question.impurity is SQUARED_ERROR:
        return max(2 * PRECISION * question.answer, precision(question))
    return PRECISION * (1.5 if question.is_gain else 1)


def _mark(question: Question, typed: TypedNumber) -> Mark:
    answer, last_digit, allowance = question.answer, precision(question), rounding_error(question)
    same = SAME * last_digit

    def distance(x: float) -> float:
        return abs(typed.value - x) - same

    if distance(answer) <= 0:
        return Mark(Outcome.RIGHT)
    # The unit of the last digit typed. But 0.02 stands for 0.020, if that is the answer.
    unit = min(typed.unit, last_digit) if distance(answer) <= last_digit / 2 else typed.unit
    is_precise = unit <= last_digit + same
    has_two_figures = unit <= 10 * last_digit + same and abs(typed.value) >= 10 * unit - same
    is_bare_zero = not typed.value and typed.unit > last_digit + same
    enough_digits = (is_precise or has_two_figures) and not is_bare_zero

    def rounds_to(x: float) -> bool:
        return distance(x) <= unit / 2

    def could_be(x: float) -> bool:
        near = not typed.exact and distance(x) <= min(allowance, MAX_RELATIVE_ERROR * abs(x))
        return distance(x) <= 0 or (enough_digits and (rounds_to(x) or near))

    wrong = [(mistake, x) for mistake, x in question.mistakes() if abs(x - answer) > same]
    possible = [(mistake, x) for mistake, x in wrong if could_be(x)]
    certain = [(mistake, x) for mistake, x in possible if rounds_to(x)]
    if rounds_to(answer) and enough_digits:
        return Mark(Outcome.COARSE if certain and not is_precise else Outcome.RIGHT)
    if enough_digits and not typed.exact and distance(answer) <= allowance:
        return Mark(Outcome.CLOSE if possible else Outcome.ROUNDED)
    # Within the allowance, only further digits can tell a mistake from honest rounding.
    if possible and (distance(answer) > allowance or (certain and unit < last_digit - same)):
        return Mark(Outcome.MISTAKE, tuple(sorted({mistake for mistake, _ in certain or possible})))
    if rounds_to(answer):
        return Mark(Outcome.COARSE)
    near = max(allowance, min(NEAR * allowance, 2 * MAX_RELATIVE_ERROR * abs(answer)))
    return Mark(Outcome.CLOSE if distance(answer) <= near else Outcome.WRONG)


def mark(question: Question, text: str) -> Mark:
    """Of the numbers that the text may mean, the nearest to the answer is marked."""
    if not (meant := readings(text)):
        return Mark(Outcome.UNREADABLE)
    return _mark(question, min(meant, key=lambda typed: abs(typed.value - question.answer)))
