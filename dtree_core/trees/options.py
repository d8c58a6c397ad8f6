"""The options that commands, links and Python share, and the algorithm that they name."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any, NamedTuple

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Refusal
from dtree_core.data.recipes import cook
from dtree_core.trees.algorithm import (
    ALGORITHMS,
    PROGRAMS,
    Algorithm,
    Bag,
    Categories,
    Force,
    Holdout,
    Limits,
    Order,
    Pruning,
)
from dtree_core.trees.criteria import CRITERIA
from dtree_core.trees.spelling import read_class_weight, read_force, read_rows, read_sets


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
    "splits": ("crisp", "fuzzy", "oblique"),
    "ensemble": ("forest", "boosting"),
    "order": tuple(map(str, Order)),
    "prune": ("none", "pre", "reduced-error", "pessimistic", "cost-complexity"),
    "cost": ("impurity", "errors"),
    "rule": ("min", "1se"),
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
    "overlap": Range(0.0, 1.0),
    "member": Range(1, 2**31),
    "max_features": Range(1),
    "trees": Range(1, 10_000),
    "learning_rate": Range(0.0001, 1.0),
    "ccp_alpha": Range(0.0),
    "confidence": Range(0.001, 0.5),
    "validation": Range(0.01, 0.9),
    "test": Range(0.0, 0.9),
    "folds": Range(2, 100),
    "seed": Range(0, 2**31),
}
# The options of pruning methods, and the methods that they belong to.
_OWNERS = {
    "strict": ["reduced-error"],
    "validation": ["reduced-error", "pre"],
    "validation_rows": ["reduced-error", "pre"],
    "confidence": ["pessimistic"],
    "raising": ["pessimistic"],
    "ccp_alpha": ["cost-complexity"],
    "cost": ["cost-complexity"],
    "rule": ["cost-complexity"],
}
PRUNING = ("prune", *_OWNERS, "test", "test_rows", "folds", "seed")
# The options of ensembles, which `analysis.ensembles.planned` takes for itself.
_OF_MANY = {
    "ensemble": "",
    "trees": "forest",
    "max_features": "forest",
    "learning_rate": "boosting",
}
VALIDATION_SHARE = 0.3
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
    splits: str | None = None
    overlap: float | None = None
    sets: str | Mapping[str, Sequence[float]] | None = None
    ensemble: str | None = None
    trees: int | None = None
    learning_rate: float | None = None
    member: int | None = None
    max_features: int | None = None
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
    strict: bool | None = None
    cost: str | None = None
    rule: str | None = None
    validation: float | None = None
    validation_rows: str | Sequence[object] | None = None
    test: float | None = None
    test_rows: str | Sequence[object] | None = None
    folds: int | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        for name, value in self.given().items():
            if name in CHOICES and value not in CHOICES[name]:
                raise Refusal("option.choice", name=name, value=value, known=list(CHOICES[name]))
            if name in RANGES:
                least, most = RANGES[name]
                whole = isinstance(least, int)
                number = isinstance(value, Integral if whole else Real) and value < math.inf
                if not (number and least <= value <= most):
                    key = "between" if most < 2**31 else "whole" if whole else "number"
                    raise Refusal(f"option.{key}", name=name, value=value, least=least, most=most)

    def given(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if value is not None and not (isinstance(value, tuple) and not value)
        }

    @property
    def base(self) -> Algorithm:
        """The named algorithm or program, before any other option."""
        base = PROGRAMS.get(self.like or "") or ALGORITHMS[self.algorithm or "cart"]
        by_entropy = self.splits == "fuzzy" and not base.criterion.ratio
        return replace(base, criterion=CRITERIA["gain"]) if by_entropy else base

    def offered(self, name: str, data: Dataset) -> Sequence[str]:
        """The values of an option that go with this table and convention."""
        like = self.like or "textbook"
        if name == "criterion":
            every = [name for name in CRITERIA if name != "squared-error"]
            return _CRITERIA.get(like, every) if data.classes else ["squared-error"]
        if name == "categories":
            return _CATEGORIES.get(like, ["values", "subsets", "one-vs-rest"])
        if name == "splits" and like in PROGRAMS:
            return ["crisp"]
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
            if name in ("overlap", "sets") and self.splits != "fuzzy":
                raise Refusal("option.needs", name=name, other="splits fuzzy")
            if name in _OF_MANY and not (name == "max_features" and self.member):
                raise Refusal("option.needs", name=name, other=f"ensemble {_OF_MANY[name]}")
        own = base.criterion.name if data.classes else "squared-error"
        forces = [self.force] if isinstance(self.force, str) else self.force or ()
        return replace(
            base,
            criterion=CRITERIA[self.criterion or own],
            categories=Categories(self.categories or base.categories),
            limits=self._limits(),
            pruning=self._pruning(),
            holdout=self._holdout(data),
            order=Order(self.order or base.order),
            quantiles=self.quantiles,
            gaps=self.gaps or base.gaps,
            class_weight=read_class_weight(self.class_weight, data),
            splits=self.splits or base.splits,
            overlap=base.overlap if self.overlap is None else self.overlap,
            sets=read_sets(self.sets, cook(data)) if self.sets else (),
            bag=Bag(self.seed or 0, self.member, self.max_features) if self.member else None,
            forces=tuple(
                read_force(force, cook(data) if isinstance(force, str) else data)
                for force in forces
            ),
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

    @property
    def method(self) -> str:
        """The pruning method. An option of a method asks for it."""
        asked = (owners[0] for name, owners in _OWNERS.items() if name in self.given())
        return self.prune or next(asked, self.base.pruning.method)

    def pruned_by(self, method: str) -> "Options":
        """With that method, and without the options of the others."""
        foreign: dict[str, Any] = {name: None for name, own in _OWNERS.items() if method not in own}
        return replace(self, prune=method, **foreign)

    def all_rows(self) -> "Options":
        """For rows from which the test rows have already been taken."""
        return replace(self, test=None, test_rows=None)

    def _pruning(self) -> Pruning:
        for name, owners in _OWNERS.items():
            if name in self.given() and self.method not in owners:
                raise Refusal("option.other_method", name=name, owner=owners[0], method=self.method)
        return Pruning(
            self.method,
            strict=bool(self.strict),
            confidence=self.confidence or Pruning.confidence,
            raising=self.raising is not False,
            cost=self.cost or ("errors" if self.like == "rpart" else "impurity"),
            alpha=self.ccp_alpha,
            rule=self.rule or Pruning.rule,
        )

    def _holdout(self, data: Dataset) -> Holdout:
        validation = None
        if self.method in _OWNERS["validation"]:
            validation = (
                read_rows(self.validation_rows, data) or self.validation or VALIDATION_SHARE
            )
        test = read_rows(self.test_rows, data) or self.test or None
        return Holdout(validation, test, self.folds or Holdout.folds, self.seed or Holdout.seed)
