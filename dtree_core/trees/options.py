"""The options that commands, links and Python share, and the algorithm that they name."""

import math
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Refusal
from dtree_core.trees.algorithm import ALGORITHMS, Algorithm, Limits, Order
from dtree_core.trees.criteria import CRITERIA, SQUARED_ERROR

CHOICES: dict[str, Collection[str]] = {
    "algorithm": ALGORITHMS,
    "criterion": CRITERIA,
    "like": ("textbook",),
    "order": tuple(Order),
}
# The least value of each number. A whole number here asks for a whole number.
LEAST: dict[str, float] = {
    "max_depth": 0,
    "min_samples_split": 2,
    "min_samples_leaf": 1,
    "max_leaf_nodes": 2,
    "ccp_alpha": 0.0,
}


@dataclass(frozen=True)
class Options:
    """How to grow a tree. None leaves a choice to the algorithm."""

    algorithm: str | None = None
    criterion: str | None = None
    like: str | None = None
    order: str | None = None
    max_depth: int | None = None
    min_samples_split: int | None = None
    min_samples_leaf: int | None = None
    max_leaf_nodes: int | None = None
    ccp_alpha: float | None = None

    def __post_init__(self) -> None:
        for name, value in self.given().items():
            if name in CHOICES and value not in CHOICES[name]:
                raise Refusal("option.choice", name=name, value=value, known=list(CHOICES[name]))
            if name in LEAST:
                whole = isinstance(LEAST[name], int)
                number = isinstance(value, Integral if whole else Real)
                if not (number and LEAST[name] <= getattr(self, name) < math.inf):
                    key = "option.whole" if whole else "option.number"
                    raise Refusal(key, name=name, value=value, least=f"{LEAST[name]:g}")

    def given(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def resolve(self, data: Dataset) -> Algorithm:
        algorithm = ALGORITHMS[self.algorithm or "cart"]
        default = algorithm.criterion.name if data.classes else "squared-error"
        criterion = CRITERIA[self.criterion or default]
        if criterion.name not in criteria_for(data):
            key = "option.needs_numbers" if data.classes else "option.needs_classes"
            raise Refusal(key, criterion=criterion.name, target=data.target.name)
        limits = Limits(**{field.name: getattr(self, field.name) for field in fields(Limits)})
        return replace(
            algorithm, criterion=criterion, limits=limits, order=Order(self.order or Order.DEPTH)
        )


def criteria_for(data: Dataset) -> list[str]:
    return [n for n, c in CRITERIA.items() if (c.impurity is SQUARED_ERROR) == (not data.classes)]
