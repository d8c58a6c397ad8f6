"""Scikit-learn estimators. A DataFrame may hold text and gaps."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    _check_sample_weight,
    check_consistent_length,
    check_is_fitted,
    validate_data,
)

from dtree_core import api
from dtree_core.data.dataset import Column, Dataset, Floats
from dtree_core.data.frame import from_frame
from dtree_core.data.kinds import read_column
from dtree_core.data.table import Table


class _DTree(BaseEstimator):  # type: ignore[misc]
    """The parameters are the options of `dtree fit`. Any others go in the dict `options`."""

    def __init__(
        self,
        *,
        algorithm: str | None = None,
        criterion: str | None = None,
        like: str | None = None,
        max_depth: int | None = None,
        min_samples_split: int | None = None,
        min_samples_leaf: int | None = None,
        max_leaf_nodes: int | None = None,
        prune: str | None = None,
        ccp_alpha: float | None = None,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.algorithm, self.criterion, self.like = algorithm, criterion, like
        self.max_depth, self.max_leaf_nodes = max_depth, max_leaf_nodes
        self.min_samples_split, self.min_samples_leaf = min_samples_split, min_samples_leaf
        self.prune, self.ccp_alpha, self.options = prune, ccp_alpha, options

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _table(self, X: Any, reset: bool) -> Table:
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            X = pd.DataFrame(validate_data(self, X, reset=reset, ensure_all_finite="allow-nan"))
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(X.shape[1])])
        return from_frame(X.set_axis(list(names), axis=1))

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Every column is used: none is taken for an ID."""
        y = validate_data(self, y=y, y_numeric=not is_classifier(self))
        table = self._table(X, reset=True)
        check_consistent_length(table.lines, y)
        weights, rows = None, np.arange(len(y))
        if sample_weight is not None:
            weights = _check_sample_weight(sample_weight, y, ensure_non_negative=True)
            rows = np.flatnonzero(weights)
        features = tuple(
            read_column(table, field, rows, field.declared).column for field in table.fields
        )
        data = Dataset(features, self._target(y).take(rows), rows + 1)
        data = replace(
            data,
            weights=None if weights is None else weights[rows],
            spelling=(False, table.markers),
        )
        options = self.get_params()
        self.model_ = api.fit(
            data,
            **(options.pop("options") or {}) | {k: v for k, v in options.items() if v is not None},
        )
        return self

    def _target(self, y: NDArray[Any]) -> Column:
        return Column("y", y.astype(np.float64))

    def _values(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.model_.fitted.predict(self.model_.fitted.features(self._table(X, reset=False)))

    @property
    def feature_importances_(self) -> Floats:
        check_is_fitted(self)
        return np.array(list(self.model_.importance().values()))


class DTreeClassifier(ClassifierMixin, _DTree):  # type: ignore[misc]
    def _target(self, y: NDArray[Any]) -> Column:
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return Column("y", codes.astype(float), tuple(map(str, self.classes_)))

    def predict_proba(self, X: Any) -> Floats:
        return self._values(X)

    def predict(self, X: Any) -> NDArray[Any]:
        values = self._values(X)
        return np.asarray(self.classes_[self.model_.fitted.tree.majority(values)])


class DTreeRegressor(RegressorMixin, _DTree):  # type: ignore[misc]
    def predict(self, X: Any) -> Floats:
        return self._values(X)[:, 0]
