"""The options that commands, links and Python share, and the algorithm that they name."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any, NamedTuple

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Refusal
from dtree_core.trees.algorithm import (
    ALGORITHMS,
    PROGRAMS,
    Algorithm,
    Categories,
    Force,
    Limits,
    Order,
    Pruning,
)
from dtree_core.trees.criteria import CRITERIA
from dtree_core.trees.spelling import read_class_weight, read_force


class Range(NamedTuple):
    """The values of a number. A whole `least` asks for a whole number."""

    least: float
    most: float = math.inf


CHOICES: dict[str, Collection[str]] = {
    "algorithm": ALGORITHMS,
    "like": ("textbook", *PROGRAMS),
    "criterion": CRITERIA,
    "categories": tuple(map(str, Categories)),
    "gaps": ("keep", "drop", "fill"),
    "order": tuple(map(str, Order)),
    "prune": ("none", "pessimistic", "cost-complexity"),
}
RANGES = {
    "max_depth": Range(0),
    "min_samples_split": Range(2),
    "min_samples_leaf": Range(1),
    "max_leaf_nodes": Range(2),
    "min_gain": Range(0.0),
    "min_impurity_decrease": Range(0.0),
    "purity": Range(0.0, 1.0),
    "cp": Range(0.0),
    "quantiles": Range(2),
    "ccp_alpha": Range(0.0),
    "confidence": Range(0.001, 0.5),
}
PRUNING = ("prune", "ccp_alpha", "confidence", "raising")
# What each program offers. The first is its default.
_CRITERIA = {"weka": ["gain-ratio"], "sklearn": ["gini", "gain"], "rpart": ["gini", "gain"]}
_CATEGORIES = {"weka": ["values"], "sklearn": ["one-hot", "ordinal"], "rpart": ["subsets"]}


@dataclass(frozen=True)
class Options:
    """How to learn a tree. None leaves a choice to the algorithm."""

    like: str | None = None
    algorithm: str | None = None
    criterion: str | None = None
    categories: str | None = None
    gaps: str | None = None
    class_weight: str | Mapping[object, float] | Sequence[float] | None = None
    quantiles: int | None = None
    order: str | None = None
    max_depth: int | None = None
    min_samples_split: int | None = None
    min_samples_leaf: int | None = None
    max_leaf_nodes: int | None = None
    min_gain: float | None = None
    min_impurity_decrease: float | None = None
    purity: float | None = None
    cp: float | None = None
    force: Sequence[str | Force] | None = None
    prune: str | None = None
    ccp_alpha: float | None = None
    confidence: float | None = None
    raising: bool | None = None

    def __post_init__(self) -> None:
        for name, value in self.given().items():
            if name in CHOICES and value not in CHOICES[name]:
                raise Refusal("option.choice", name=name, value=value, known=list(CHOICES[name]))
            if name in RANGES:
                least, most = RANGES[name]
                whole = isinstance(least, int)
                number = isinstance(value, Integral if whole else Real) and value < math.inf
                if not (number and least <= value <= most):
                    key = "whole" if whole else "number" if most == math.inf else "between"
                    raise Refusal(f"option.{key}", name=name, value=value, least=least, most=most)

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value not in (None, ())}

    @property
    def base(self) -> Algorithm:
        """The named algorithm or program, before any other option."""
        return PROGRAMS.get(self.like or "") or ALGORITHMS[self.algorithm or "cart"]

    def offered(self, name: str, data: Dataset) -> Sequence[str]:
        """The values of an option that go with this table and convention."""
        like = self.like or "textbook"
        if name == "criterion":
            every = [name for name in CRITERIA if name != "squared-error"]
            return _CRITERIA.get(like, every) if data.classes else ["squared-error"]
        if name == "categories":
            return _CATEGORIES.get(like, ["values", "subsets", "one-vs-rest"])
        if name == "algorithm" and like in PROGRAMS:
            return [self.base.name]
        needs_classes = {"like": "weka", "prune": "pessimistic"}.get(name)
        return [value for value in CHOICES[name] if data.classes or value != needs_classes]

    def resolve(self, data: Dataset) -> Algorithm:
        base, given = self.base, self.given()
        for name in given:
            if name in CHOICES and given[name] not in (offered := self.offered(name, data)):
                task = "classes" if data.classes else "numbers"
                facts = {"like": self.like or "textbook", "target": data.target.name}
                raise Refusal(
                    f"option.unfit_{task}", name=name, value=given[name], known=offered, **facts
                )
            if name in ("purity", "class_weight") and not data.classes:
                raise Refusal("option.needs_classes", name=name, target=data.target.name)
        own = base.criterion.name if data.classes else "squared-error"
        forces = [self.force] if isinstance(self.force, str) else self.force or ()
        return replace(
            base,
            criterion=CRITERIA[self.criterion or own],
            categories=Categories(self.categories or base.categories),
            limits=self._limits(),
            pruning=self._pruning(),
            order=Order(self.order or base.order),
            quantiles=self.quantiles,
            gaps=self.gaps or base.gaps,
            class_weight=read_class_weight(self.class_weight, data),
            forces=tuple(read_force(force, data) for force in forces),
        )

    def _limits(self) -> Limits:
        given = {f.name: self.given()[f.name] for f in fields(Limits) if f.name in self.given()}
        limits = replace(self.base.limits, **given)
        split, leaf = self.min_samples_split, self.min_samples_leaf
        if self.like == "rpart" and split and not leaf:
            return replace(limits, min_samples_leaf=round(split / 3))
        if self.like == "rpart" and leaf and not split:
            return replace(limits, min_samples_split=3 * leaf)
        if self.like == "weka" and not split:
            return replace(limits, min_samples_split=2 * (limits.min_samples_leaf or 0))
        return limits

    def _pruning(self) -> Pruning:
        """An option of one method asks for that method, and is refused beside another."""
        owners = {
            "ccp_alpha": "cost-complexity",
            "confidence": "pessimistic",
            "raising": "pessimistic",
        }
        asked = {name: method for name, method in owners.items() if name in self.given()}
        method = self.prune or next(iter(asked.values()), self.base.pruning.method)
        for name, owner in asked.items():
            if owner != method:
                raise Refusal("option.other_method", name=name, owner=owner, method=method)
        confidence = self.confidence or Pruning.confidence
        return Pruning(method, self.ccp_alpha, confidence, self.raising is not False)
