"""Marks a typed answer. Rounding is allowed for, but never so far that a slip could pass."""

import math
from enum import StrEnum
from typing import NamedTuple

from dtree_core.teaching.common_mistakes import Mistake, Question
from dtree_core.teaching.typed_numbers import TypedNumber, readings
from dtree_core.trees.criteria import SQUARED_ERROR

GRAIN = 0.001  # the books work to three decimals
MOST_DRIFT = 0.05  # a number further from a slip's than this share of it is not that slip
NEAR = 10  # times the drift, which is what working to two decimals gives
SAME = 1e-6  # of the grain


class Outcome(StrEnum):
    RIGHT = "right"
    ROUNDED = "rounded"  # right, but for rounding along the way
    COARSE = "coarse"  # too few digits to tell
    CLOSE = "close"
    SLIP = "slip"
    WRONG = "wrong"
    UNREADABLE = "unreadable"


class Mark(NamedTuple):
    outcome: Outcome
    mistakes: tuple[Mistake, ...] = ()  # any of these gives that number

    @property
    def right(self) -> bool:
        return self.outcome in (Outcome.RIGHT, Outcome.ROUNDED)


def grain(question: Question) -> float:
    """The last digit worth working to. Squared error has units, so it gets four figures."""
    if question.impurity is not SQUARED_ERROR:
        return GRAIN
    size = max(question.answer, SAME * question.node.tally[2]) or 1
    return GRAIN * 10.0 ** math.floor(math.log10(size))


def _drift(question: Question) -> float:
    """How far rounding each line of the working to the grain can move the result."""
    if question.measure == "gain_ratio":
        info = question.candidate.measures["split_info"]
        return GRAIN * ((1.5 + abs(question.answer)) / info + 0.5)
    if question.impurity is SQUARED_ERROR:
        return max(2 * GRAIN * question.answer, grain(question))
    return GRAIN * (1.5 if question.is_gain else 1)


def _mark(question: Question, typed: TypedNumber) -> Mark:
    answer, fine, drift = question.answer, grain(question), _drift(question)
    same = SAME * fine

    def off(x: float) -> float:
        return abs(typed.value - x) - same

    if off(answer) <= 0:
        return Mark(Outcome.RIGHT)
    # 0.02 stands for 0.020 if that is the answer.
    unit = min(typed.unit, fine) if off(answer) <= fine / 2 else typed.unit
    enough = (bool(typed.value) or typed.unit <= fine + same) and (
        unit <= fine + same or (unit <= 10 * fine + same and abs(typed.value) >= 10 * unit - same)
    )

    def rounds(x: float) -> bool:
        return off(x) <= unit / 2

    def drifts(x: float) -> bool:
        return not typed.exact and off(x) <= min(drift, MOST_DRIFT * abs(x))

    fitting = [
        (mistake, x)
        for mistake, x in question.mistakes()
        if abs(x - answer) > same and (off(x) <= 0 or (enough and (rounds(x) or drifts(x))))
    ]
    plain = [(mistake, x) for mistake, x in fitting if rounds(x)]
    if rounds(answer) and enough:
        return Mark(Outcome.COARSE if plain and unit > fine + same else Outcome.RIGHT)
    if enough and not typed.exact and off(answer) <= drift:
        return Mark(Outcome.CLOSE if fitting else Outcome.ROUNDED)
    # Within the drift, only further digits can tell a slip from honest rounding.
    if fitting and (off(answer) > drift or (plain and unit < fine - same)):
        return Mark(Outcome.SLIP, tuple(sorted({mistake for mistake, _ in plain or fitting})))
    if rounds(answer):
        return Mark(Outcome.COARSE)
    close = off(answer) <= max(drift, min(NEAR * drift, 2 * MOST_DRIFT * abs(answer)))
    return Mark(Outcome.CLOSE if close else Outcome.WRONG)


def mark(question: Question, text: str) -> Mark:
    if not (meant := readings(text)):
        return Mark(Outcome.UNREADABLE)
    return _mark(question, min(meant, key=lambda typed: abs(typed.value - question.answer)))
