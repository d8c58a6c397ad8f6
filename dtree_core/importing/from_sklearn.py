"""`from_sklearn`: a tree that scikit-learn has fitted, as a `Model`."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import is_classifier

from dtree_core.data.notes import Refusal
from dtree_core.importing.regrowing import check_supported, paired, regrow
from dtree_core.importing.training_rows import (
    class_codes,
    find_weights,
    one_per_row,
    training_table,
)
from dtree_core.importing.unwrapping import encode_training_rows, unwrap
from dtree_core.model import Model, translating_refusals
from dtree_core.trees.tree import Tree


def from_sklearn(
    estimator: Any, X: Any, y: Any, sample_weight: Any = None, *, lang: str = "en"
) -> Model:
    """That very tree, with its steps. `X`, `y` and `sample_weight` are what it was fitted on.

    The estimator is a decision tree, a forest's member, or a search or pipeline ending in a tree.
    """
    with translating_refusals(lang) as tr:
        tree, transformers = unwrap(estimator)
        check_supported(tree)
        encoder, values = encode_training_rows(tree, transformers, X, tr)
        targets = one_per_row("y", y, len(values), None if is_classifier(tree) else float)
        if sample_weight is not None:
            sample_weight = one_per_row("sample_weight", sample_weight, len(values), float)
            if (sample_weight < 0).any() or not 0 < sample_weight.sum() < np.inf:
                raise Refusal("sklearn.weights")
        weights = find_weights(tree, values, targets, sample_weight)
        names = [*encoder.names, tr("sklearn.weight"), _target_name(y)]
        fitted = regrow(tree, *training_table(tree, names, values, targets, weights))
    if is_classifier(tree) and (n := _n_other_labels(fitted.tree, tree, targets)):
        warnings.warn(tr("sklearn.class_ties", n=n), stacklevel=2)
    return Model(fitted, lang, encoder)


def _target_name(y: Any) -> str:
    name = y.columns[0] if isinstance(y, pd.DataFrame) else getattr(y, "name", None)
    return name if isinstance(name, str) and name.strip() else "y"


def _n_other_labels(ours: Tree, theirs: Any, y: NDArray[Any]) -> int:
    """How many leaves predict another class, as they may where classes tie."""
    our_codes = pd.unique(class_codes(theirs, y))  # in order of first appearance
    winners = theirs.tree_.value[:, 0].argmax(axis=1)
    leaves = [(node, index) for node, index in paired(ours, theirs.tree_) if not node.children]
    labels = ours.majority(np.array([ours.value(node) for node, _ in leaves]))
    return int(np.count_nonzero(our_codes[labels] != winners[[index for _, index in leaves]]))
