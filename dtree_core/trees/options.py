"""The options that commands, links and Python share, and the `Algorithm` that they resolve to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from dtree_core.data.dataset import Dataset
from dtree_core.data.declarations import Option as Option
from dtree_core.data.declarations import Range as Range
from dtree_core.data.declarations import declared
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.preprocessors import fit_transform
from dtree_core.trees.algorithm import (
    ALGORITHMS,
    C45,
    CART,
    Algorithm,
    Bag,
    Categories,
    ForcedSplit,
    Holdout,
    Limits,
    Order,
)
from dtree_core.trees.conventions import RPART, SKLEARN, WEKA
from dtree_core.trees.criteria import CRITERIA
from dtree_core.trees.option_parsing import (
    ClassWeightOption,
    ForceOption,
    RowsOption,
    SetsOption,
    read_class_weight,
    read_force,
    read_rows,
    read_sets,
)
from dtree_core.trees.pruning.methods import PRUNERS
from dtree_core.trees.pruning.pessimistic import Pessimistic
from dtree_core.trees.pruning.pruner import Pruner
from dtree_core.trees.pruning.reduced_error import ReducedError

VALIDATION_SHARE = 0.3
NOTATIONS = ("plain", "zhou", "li-hang", "mitchell", "han", "tan")
TEST_OPTIONS = ("test", "test_rows")
# Each program that `like` can name, with its own defaults.
PROGRAMS = {
    "weka": replace(C45, convention=WEKA, limits=Limits(min_samples_leaf=2), pruner=Pessimistic()),
    "sklearn": replace(CART, convention=SKLEARN, categories=Categories.ONE_HOT),
    "rpart": replace(CART, convention=RPART, limits=Limits(30, 20, 7, cp=0.01)),
}
# What each program offers. The first is its default.
_CRITERIA = {"weka": ["gain-ratio"], "sklearn": ["gini", "gain"], "rpart": ["gini", "gain"]}
_CATEGORIES = {"weka": ["values"], "sklearn": ["one-hot", "ordinal"], "rpart": ["subsets"]}
# The pruning methods that use validation rows. Naming such rows alone asks for the first.
_VALIDATED = (
    ReducedError.name,
    *(name for name, each in PRUNERS.items() if each.needs_validation and each is not ReducedError),
)


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to train a tree. None leaves a choice to the algorithm.

    An option comes after those that it depends on, so they can be applied one by one.
    """

    like: str | None = Option(
        "The program or book whose rules to follow.",
        choices=("textbook", *PROGRAMS),
        changes_splits=True,
    ).field()
    algorithm: str | None = Option(
        "The algorithm. Default: cart.", choices=tuple(ALGORITHMS), changes_splits=True
    ).field()
    criterion: str | None = Option(
        "What scores a split.", choices=tuple(CRITERIA), changes_splits=True
    ).field()
    categories: str | None = Option(
        "How to split a column of categories.",
        choices=tuple(map(str, Categories)),
        changes_splits=True,
    ).field()
    gaps: str | None = Option(
        "What to do with missing values.", choices=("keep", "drop", "fill"), changes_splits=True
    ).field()
    class_weight: str | Mapping[Any, float] | Sequence[float] | None = ClassWeightOption(
        "Weigh the classes.", metavar="balanced|CLASS=W,…", needs_classes=True, of_table=True
    ).field()
    quantiles: int | None = Option("Try thresholds only at a node's N-quantiles.", Range(2)).field()
    splits: str | None = Option(
        "How to split numbers.", choices=("crisp", "fuzzy", "oblique"), changes_splits=True
    ).field()
    overlap: float | None = Option(
        "How far fuzzy sets overlap, from 0 to 1. Default: 0.5.",
        Range(0.0, 1.0),
        step=0.1,
        needs={"splits": "fuzzy"},
    ).field()
    sets: str | Mapping[str, Sequence[float]] | None = SetsOption(
        "The corners of fuzzy sets.",
        metavar="COLUMN=A,B,C,D;…",
        needs={"splits": "fuzzy"},
        of_table=True,
        private=True,
    ).field()

    ensemble: str | None = Option(
        "Train an ensemble of trees.", choices=("forest", "boosting")
    ).field()
    trees: int | None = Option(
        "Trees in a forest, or rounds of boosting. Default: 100.",
        Range(1, 10_000),
        needs={"ensemble": "forest"},
    ).field()
    learning_rate: float | None = Option(
        "Boosting's step. Default: 0.1.", Range(0.0001, 1.0), needs={"ensemble": "boosting"}
    ).field()
    member: int | None = Option(
        "Grow just this tree of a forest, from 1.", Range(1, 2**31), changes_splits=True
    ).field()
    max_features: int | None = Option(
        "Features offered at each node of a forest.",
        Range(1),
        needs={"ensemble": "forest", "member": None},
    ).field()

    order: str | None = Option("Which node is opened next.", choices=tuple(map(str, Order))).field()
    max_depth: int | None = Option("Greatest depth. The root has depth 0.", Range(0)).field()
    min_samples_split: int | None = Option("Fewest rows that a split needs.", Range(2)).field()
    min_samples_leaf: int | None = Option("Fewest rows in a branch.", Range(1)).field()
    max_leaf_nodes: int | None = Option("Most leaves. Grows best-first.", Range(2)).field()
    min_gain: float | None = Option("Least gain, or gain ratio, at a node.", Range(0.0)).field()
    min_impurity_decrease: float | None = Option("As in scikit-learn.", Range(0.0)).field()
    significance: float | None = Option(
        "Stop when the best χ² has a higher p-value, such as 0.05.",
        Range(0.000001, 1.0),
        needs={"criterion": "chi-square"},
    ).field()
    purity: float | None = Option(
        "Stop when one class has this share.", Range(0.0, 1.0), step=0.05, needs_classes=True
    ).field()
    cp: float | None = Option("As in rpart.", Range(0.0)).field()
    force: Sequence[str | ForcedSplit] | None = ForceOption(
        "Force a split.", metavar="[PATH:]COLUMN[@CUT]", of_table=True, private=True
    ).field()

    prune: str | None = Option("How to prune.", choices=tuple(PRUNERS), of_pruning=True).field()
    strict: bool | None = Option(
        "Keep a subtree on an equal score.", methods=("reduced-error",)
    ).field()
    validation: float | None = Option(
        f"Share of rows for validation. Default: {VALIDATION_SHARE}.",
        Range(0.01, 0.9),
        methods=_VALIDATED,
    ).field()
    validation_rows: str | Sequence[object] | None = RowsOption(
        "The validation rows, as in 4,5,11-13.",
        metavar="ROWS",
        methods=_VALIDATED,
        of_table=True,
        private=True,
    ).field()
    confidence: float | None = Option(
        "The confidence factor of pessimistic pruning. Default: 0.25.",
        Range(0.001, 0.5),
        step=0.05,
        methods=("pessimistic",),
    ).field()
    raising: bool | None = Option("Subtree raising. Default: on.", methods=("pessimistic",)).field()
    ccp_alpha: float | None = Option(
        "Prune by cost-complexity, as in scikit-learn.",
        Range(0.0),
        methods=("cost-complexity",),
        of_table=True,
    ).field()
    leaf_cost: float | None = Option(
        "The penalty for each leaf, in rows or bits. Default: 0.5.",
        Range(0.0, 1e15),
        step=0.5,
        methods=("penalty",),
    ).field()
    cost: str | None = Option(
        "What cost-complexity or penalty pruning counts as the cost.",
        choices=("impurity", "errors", "entropy"),
        methods=("cost-complexity", "penalty"),
    ).field()
    rule: str | None = Option(
        "How cross-validation chooses α.", choices=("min", "1se"), methods=("cost-complexity",)
    ).field()
    test: float | None = Option(
        "Share of rows kept for a final test. Default: 0.", Range(0.0, 0.9), of_pruning=True
    ).field()
    test_rows: str | Sequence[object] | None = RowsOption(
        "The test rows, by name.", metavar="ROWS", of_pruning=True, of_table=True, private=True
    ).field()
    folds: int | None = Option(
        "Cross-validation folds. Default: 10.", Range(2, 100), of_pruning=True
    ).field()
    seed: int | None = Option(
        "The random seed. Default: 0.", Range(0, 2**31), of_pruning=True
    ).field()

    notation: str | None = Option(
        "Whose symbols the formulas use. Default: plain, or a sample's own book's.",
        choices=NOTATIONS,
        needs_classes=True,
    ).field()

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if value is not None:
                object.__setattr__(self, name, DECLARED[name].accept(value))

    def given(self) -> dict[str, Any]:
        """The options that are set."""
        return {
            name: value
            for name, value in vars(self).items()
            if value is not None and not (isinstance(value, tuple) and not value)
        }

    def given_for(self, settings: type) -> dict[str, Any]:
        """The options that are set, and that a dataclass has fields for."""
        names = {each.name for each in fields(settings)}
        return {name: value for name, value in self.given().items() if name in names}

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
        if name == "cost" and not (self.method == "penalty" and data.classes):
            return ["impurity", "errors"]
        if name == "splits" and like in PROGRAMS:
            return ["crisp"]
        if name == "algorithm" and like in PROGRAMS:
            return [self.base.name]
        if name == "like" and not data.classes:
            return [value for value in DECLARED[name].choices if value != "weka"]
        if name == "prune" and not data.classes:
            return [method for method in PRUNERS if not PRUNERS[method].needs_classes]
        return list(DECLARED[name].choices)

    def changed(self, data: Dataset, /, **changes: Any) -> "Options":
        """Change the options of a single tree, and drop every one that no longer applies.

        Other pruning methods' options are kept for when their method is chosen.
        """
        options = replace(self, **changes)
        for name in options.given():
            if not options._applies(name, data):
                options = options.without(name)
        options = replace(options, algorithm=options.base.name)
        before = replace(self, algorithm=self.base.name)
        splitting = [name for name, option in DECLARED.items() if option.changes_splits]
        splits_differ = any(getattr(options, name) != getattr(before, name) for name in splitting)
        return options.without("force") if splits_differ and "force" not in changes else options

    def without_table(self) -> "Options":
        """Only the options that mean the same for another table."""
        names = [name for name, option in DECLARED.items() if option.of_table]
        if isinstance(self.class_weight, str) and self.class_weight == "balanced":
            names.remove("class_weight")
        return self.without(*names)

    def without(self, *names: str) -> "Options":
        unset: dict[str, Any] = dict.fromkeys(names)
        return replace(self, **unset)

    def with_value(self, name: str, value: Any) -> "Options":
        return replace(self, **{name: value})

    def _applies(self, name: str, data: Dataset) -> bool:
        option = DECLARED[name]
        try:
            self._check(option, data)
            option.check(getattr(self, name), data)
        except Refusal:
            return False
        return not option.methods or option.methods[0] in self.offered("prune", data)

    def _check(self, option: Option, data: Dataset) -> None:
        """Refuse an option that does not go with this task or with the other options."""
        name, value = option.name, getattr(self, option.name)
        if name == "ensemble":  # `resolve_ensemble` takes it out first
            raise Refusal("option.one_tree")
        if option.choices and value not in (offered := self.offered(name, data)):
            task = "classes" if data.classes else "numbers"
            facts = {"like": self.like or "textbook", "target": data.target.name}
            raise Refusal(f"option.unfit_{task}", name=name, value=value, known=offered, **facts)
        if option.needs_classes and not data.classes:
            raise Refusal("option.needs_classes", name=name, target=data.target.name)
        if option.needs and not any(self._has(*need) for need in option.needs.items()):
            other, wanted = next(iter(option.needs.items()))
            raise Refusal("option.needs", name=name, other=f"{other} {wanted}")

    def _has(self, name: str, wanted: str | None) -> bool:
        value = getattr(self, name)
        return value is not None and wanted in (None, value)

    def resolve(self, data: Dataset) -> Algorithm:
        """The algorithm for a table. Options that do not suit it, or each other, are refused."""
        for name in self.given():
            self._check(DECLARED[name], data)
        base = self.base
        own = base.criterion.name if data.classes else "squared-error"
        return replace(
            base,
            criterion=CRITERIA[self.criterion or own],
            categories=Categories(self.categories or base.categories),
            limits=self._limits(),
            pruner=self.pruner(),
            holdout=self._holdout(data),
            order=Order(self.order or base.order),
            quantiles=self.quantiles,
            gaps=self.gaps or base.gaps,
            class_weight=read_class_weight(self.class_weight, data),
            notation=self.notation or data.notation,
            splits=self.splits or base.splits,
            overlap=base.overlap if self.overlap is None else self.overlap,
            sets=read_sets(self.sets, fit_transform(data)) if self.sets else (),
            bag=Bag(self.seed or 0, self.member, self.max_features) if self.member else None,
            forces=tuple(
                read_force(force, fit_transform(data) if isinstance(force, str) else data)
                for force in self.force or ()
            ),
        )

    def _limits(self) -> Limits:
        limits = replace(self.base.limits, **self.given_for(Limits))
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
        """The name of the pruning method. Giving an option of a method asks for that method."""
        asked = (DECLARED[name].methods[0] for name in self.given() if DECLARED[name].methods)
        return self.prune or next(asked, self.base.pruner.name)

    def pruned_by(self, method: str) -> "Options":
        """With that pruning method, and without the options of the others."""
        foreign = [
            name
            for name, option in DECLARED.items()
            if option.methods and method not in option.methods
        ]
        if self.cost == "entropy" and method != "penalty":
            foreign.append("cost")
        return replace(self.without(*foreign), prune=method)

    def pruner(self) -> Pruner:
        for name in self.given():
            if (owners := DECLARED[name].methods) and self.method not in owners:
                raise Refusal("option.other_method", name=name, owner=owners[0], method=self.method)
        options = replace(self, cost=self.cost or "errors") if self.like == "rpart" else self
        return PRUNERS[self.method](**options.given_for(PRUNERS[self.method]))

    def _holdout(self, data: Dataset) -> Holdout:
        validation = None
        if PRUNERS[self.method].needs_validation:
            share = self.validation or VALIDATION_SHARE
            validation = read_rows(self.validation_rows, data) or share
        test = read_rows(self.test_rows, data) or self.test or None
        return Holdout(validation, test, self.folds or Holdout.folds, self.seed or Holdout.seed)


DECLARED = declared(Options)
PRUNING = tuple(name for name, option in DECLARED.items() if option.of_pruning or option.methods)
