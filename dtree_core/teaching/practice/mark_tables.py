"""Tables of the mark that any typed number gets, for a script that knows no rule of marking.

A mark changes only at a few distances from the answer and from each mistake's value. So `mark` is
asked about one number between each two such edges, and its reply stands for the whole interval.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypedDict

from dtree_core.teaching import marking
from dtree_core.teaching.common_mistakes import Mistake, Mistakes, Question
from dtree_core.teaching.marking import Mark, mark, precision

# The tables go so many decimals beyond a question's precision. With more, a number is marked as a
# fraction is.
EXTRA_DECIMALS = 10


class Intervals(NamedTuple):
    """A number gets the first reply if it is below the first edge, the next if below the next..."""

    edges: list[float]
    replies: list[int]  # one more than the edges


class MarkTable(TypedDict):
    """A decimal is looked up by its decimals and its digits: 0.247 by 3 and 247."""

    answer: float  # of two readings of a text, the nearer to this is marked
    whole_fractions: Intervals  # of whole numbers, by value
    fractions: Intervals  # any others, by value
    short: dict[int, Intervals]  # up to the question's precision; the first serves fewer decimals
    long: dict[int, dict[int, int]]  # the longer decimals that `fractions` would mark differently


class _CachedQuestion(Question):
    """A question that works out its answer and its mistakes once, to be marked many times."""

    @cached_property
    def answer(self) -> float:
        return super().answer

    @cached_property
    def _mistakes(self) -> list[tuple[Mistake, float]]:
        return list(super().mistakes())

    def mistakes(self) -> Mistakes:
        return iter(self._mistakes)


def _merged(edges: Iterable[float], replies: list[int]) -> Intervals:
    """Join the neighbouring intervals that get the same reply."""
    merged = Intervals([], replies[:1])
    for edge, reply in zip(edges, replies[1:], strict=True):
        if reply != merged.replies[-1]:
            merged.edges.append(edge)
            merged.replies.append(reply)
    return merged


class _Tabulator:
    def __init__(self, question: Question, number_of: Callable[[Mark], int]) -> None:
        self._question = _CachedQuestion(**vars(question))
        self._number_of = number_of
        self._last_digit = precision(question)
        self._decimals = -round(math.log10(self._last_digit))
        self._same = marking.SAME * self._last_digit
        mistakes = {x for _, x in self._question.mistakes() if math.isfinite(x)}
        self._centres = sorted({self._question.answer, *mistakes})
        self._tolerance_edges = self._edges(self._tolerances())

    def _tolerances(self) -> Iterator[tuple[float, float]]:
        """Each value that marking compares a number with, and a distance that it allows."""
        answer, allowance = self._question.answer, marking.rounding_error(self._question)
        relative = marking.MAX_RELATIVE_ERROR
        yield answer, allowance
        yield answer, min(marking.NEAR * allowance, 2 * relative * abs(answer))
        for centre in self._centres:
            yield centre, min(allowance, relative * abs(centre))

    def _edges(self, distances: Iterable[tuple[float, float]]) -> set[float]:
        return {
            centre + sign * (distance + self._same)
            for centre, distance in distances
            for sign in (-1, 1)
        }

    def _rounding_edges(self, unit: float) -> set[float]:
        """The ends of the numbers that are a rounding of the answer, or of a mistake's value."""
        return self._edges((centre, unit / 2) for centre in self._centres)

    def _reply(self, text: str) -> int:
        return self._number_of(mark(self._question, text))

    def _by_value(self, spell: Callable[[float], str]) -> Intervals:
        exact = self._tolerance_edges | self._rounding_edges(0)
        edges = sorted({round(edge, self._decimals + EXTRA_DECIMALS + 1) for edge in exact})
        beyond = self._last_digit + max(map(abs, edges))
        middles = [(low + high) / 2 for low, high in pairwise(edges)]
        return _merged(edges, [self._reply(spell(x)) for x in (-beyond, *middles, beyond)])

    def _whole_fraction(self, value: float) -> str:
        scale = Fraction(10) ** (self._decimals + EXTRA_DECIMALS + 2)
        fraction = round(Fraction(value) * scale) / scale
        return f"{fraction.numerator}/{fraction.denominator}"

    def _by_digits(self, decimals: int) -> Intervals:
        unit = 10.0**-decimals
        values = self._tolerance_edges | self._rounding_edges(unit)
        values |= self._edges([(self._question.answer, self._last_digit / 2)])
        values |= self._rounding_edges(self._last_digit) | self._rounding_edges(0)
        # Zero, and a number with one significant figure, have rules of their own.
        edges = sorted({math.ceil(value / unit) for value in values} | {-9, 0, 1, 10})
        replies = [self._reply(f"{digits}e{-decimals}") for digits in (edges[0] - 1, *edges)]
        return _merged(edges, replies)

    def _roundings(self, decimals: int, fractions: Intervals) -> dict[int, int]:
        """The replies to each value's rounding, where a fraction would get another."""
        unit, found = 10.0**-decimals, {}
        reach = unit / 2 + self._same
        for centre in self._centres:
            first, last = math.ceil((centre - reach) / unit), math.floor((centre + reach) / unit)
            # Any digits between these two are the same number as the centre, however it is typed.
            for digits in sorted({first, last}) if first <= last else ():
                reply = self._reply(f"{digits}e{-decimals}")
                if reply != fractions.replies[bisect_right(fractions.edges, digits * unit)]:
                    found[digits] = reply
        return found

    def table(self) -> MarkTable:
        fractions = self._by_value(lambda value: f"{value!r}/1.0")
        # With these decimals or fewer, every number but 0 is beyond every edge.
        fewest = -math.ceil(math.log10(2 * max(map(abs, self._tolerance_edges)))) - 1
        short = range(min(fewest, self._decimals - 2), self._decimals + 1)
        long = range(self._decimals + 1, self._decimals + EXTRA_DECIMALS + 1)
        return MarkTable(
            answer=self._question.answer,
            whole_fractions=self._by_value(self._whole_fraction),
            fractions=fractions,
            short={decimals: self._by_digits(decimals) for decimals in short},
            long={decimals: self._roundings(decimals, fractions) for decimals in long},
        )


def mark_table(question: Question, number_of: Callable[[Mark], int]) -> MarkTable:
    """`number_of` gives each mark the number by which the table refers to it."""
    return _Tabulator(question, number_of).table()
