"""A number to work out by hand, and what each common mistake would make of it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.explain.scores import AFTER, GAIN
from dtree_core.trees.criteria import ENTROPY, ERROR, GINI, SQUARED_ERROR, Impurity
from dtree_core.trees.nodes import Node
from dtree_core.trees.scoreboard import Candidate

_IMPURITIES = {name: impurity for names in (AFTER, GAIN) for impurity, name in names.items()}


class Mistake(StrEnum):
    NATURAL_LOG = "natural_log"
    COMMON_LOG = "common_log"
    UNWEIGHTED = "unweighted"
    WHOLE_TABLE = "whole_table"  # its count is the denominator, at a node under the root
    AFTER_AS_GAIN = "after_as_gain"
    GAIN_AS_AFTER = "gain_as_after"
    BEFORE = "before"  # the node's own impurity is given for the split's measure
    NO_RHO = "no_rho"
    NO_MDL = "no_mdl"
    GAIN_AS_RATIO = "gain_as_ratio"
    UPSIDE_DOWN = "upside_down"
    SQUARES = "squares"  # Σ p², not taken from 1
    MEAN = "mean"  # a squared error is divided by its rows
    SIGN = "sign"


Mistakes = Iterator[tuple[Mistake, float]]


def _amount(impurity: Impurity, tally: Floats) -> float:
    """An impurity as the screen gives it: squared error is summed over the rows."""
    return max(float((impurity.total if impurity is SQUARED_ERROR else impurity)(tally)), 0.0)


def _other_bases(bits: float) -> Mistakes:
    yield Mistake.NATURAL_LOG, bits * math.log(2)
    yield Mistake.COMMON_LOG, bits * math.log10(2)


def _impurity_mistakes(impurity: Impurity, tally: Floats, root_weight: float) -> Mistakes:
    """Mistakes in one impurity. Over the whole table, each p becomes `share` · p."""
    right, weight = _amount(impurity, tally), float(impurity.weight(tally))
    share = weight / root_weight
    if impurity is ENTROPY:
        yield from _other_bases(right)
        yield Mistake.WHOLE_TABLE, share * (right - math.log2(share))
    elif impurity is GINI:
        yield Mistake.SQUARES, 1 - right
        yield Mistake.WHOLE_TABLE, 1 - share**2 * (1 - right)
    elif impurity is ERROR:
        yield Mistake.WHOLE_TABLE, 1 - share * (1 - right)
    elif impurity is SQUARED_ERROR:
        yield Mistake.MEAN, right / weight


@dataclass(frozen=True, eq=False)
class Question:
    """Asks for a measure of a candidate; or for an impurity, of the node or of one `branch`."""

    node: Node
    candidate: Candidate
    measure: str | Impurity
    branch: int | None = None

    @property
    def tally(self) -> Floats:
        return self.node.tally if self.branch is None else self.candidate.tally[:, self.branch]

    @property
    def impurity(self) -> Impurity:
        if isinstance(self.measure, Impurity):
            return self.measure
        return _IMPURITIES.get(self.measure, ENTROPY)

    @property
    def is_gain(self) -> bool:
        return self.measure in GAIN.values()

    @property
    def answer(self) -> float:
        if isinstance(self.measure, Impurity):
            return _amount(self.measure, self.tally)
        return self.candidate.measures[self.measure]

    def mistakes(self) -> Mistakes:
        """Each mistake with the answer that it gives, which may be the right one here."""
        if isinstance(self.measure, Impurity):
            yield from _impurity_mistakes(self.measure, self.tally, self._root_weight)
        elif self.measure == "split_info":
            yield from _other_bases(self.answer)
            if self.node.parent:
                sizes = self.candidate.tally.sum(0)
                mistakes = dict(_impurity_mistakes(ENTROPY, sizes, self._root_weight))
                yield Mistake.WHOLE_TABLE, mistakes[Mistake.WHOLE_TABLE]
        elif self.measure == "gain_ratio":
            yield from self._ratio_mistakes()
        elif self.measure != "chi_square":
            yield from self._gain_mistakes() if self.is_gain else self._after_mistakes()
            yield Mistake.BEFORE, _amount(self.impurity, self.node.tally)
            if self.impurity is ENTROPY:
                yield from _other_bases(self.answer)
        yield Mistake.SIGN, -self.answer

    @property
    def _root_weight(self) -> float:
        return self.node.path()[0].weight

    def _split(self) -> tuple[float, float, float]:
        """For the rows that have a value: their weight, and their impurity before and after."""
        known = self.candidate.tally.sum(1)
        after = self.candidate.measures[AFTER[self.impurity]]
        return float(self.impurity.weight(known)), _amount(self.impurity, known), after

    def _wrong_means(self) -> Mistakes:
        impurity, tally = self.impurity, self.candidate.tally
        known, _, after = self._split()
        if impurity is not SQUARED_ERROR:
            yield Mistake.UNWEIGHTED, float(np.mean(impurity(tally[:, tally.sum(0) > 0])))
            if self.node.parent:
                yield Mistake.WHOLE_TABLE, after * known / self._root_weight

    def _after_mistakes(self) -> Mistakes:
        known, before, after = self._split()
        yield from self._wrong_means()
        yield Mistake.GAIN_AS_AFTER, before - after
        if self.impurity is GINI:
            yield Mistake.SQUARES, 1 - after
        if self.impurity is SQUARED_ERROR:
            yield Mistake.MEAN, after / known

    def _gain_mistakes(self) -> Mistakes:
        known, before, after = self._split()
        yield Mistake.AFTER_AS_GAIN, after
        if self.impurity is SQUARED_ERROR:
            yield Mistake.MEAN, self.answer / self.node.weight
            return
        rho = known / self.node.weight
        cost = self.candidate.bits / self.node.weight if self.impurity is ENTROPY else 0.0
        for mistake, mean in self._wrong_means():
            yield mistake, rho * (before - mean) - cost
        yield Mistake.NO_RHO, before - after - cost
        yield Mistake.NO_MDL, rho * (before - after)

    def _ratio_mistakes(self) -> Mistakes:
        """A mistake in the gain carries over. Another base shows only if one part has it."""
        gain, info = (self.candidate.measures[name] for name in ("gain", "split_info"))
        yield Mistake.GAIN_AS_RATIO, gain
        if gain > 0:
            yield Mistake.UPSIDE_DOWN, info / gain
        wrong_gains = dict(Question(self.node, self.candidate, "gain").mistakes())
        wrong_infos = dict(Question(self.node, self.candidate, "split_info").mistakes())
        for mistake in wrong_gains.keys() - {Mistake.BEFORE, Mistake.SIGN}:
            yield mistake, wrong_gains[mistake] / info
        for mistake in wrong_infos.keys() - {Mistake.SIGN}:
            yield mistake, gain / wrong_infos[mistake]
        if Mistake.WHOLE_TABLE in wrong_infos:
            yield (
                Mistake.WHOLE_TABLE,
                wrong_gains[Mistake.WHOLE_TABLE] / wrong_infos[Mistake.WHOLE_TABLE],
            )
