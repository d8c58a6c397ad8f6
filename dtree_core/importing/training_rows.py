"""Finds the targets and weights that a tree was fitted with, and makes its table."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.base import is_classifier
from sklearn.utils.class_weight import compute_sample_weight

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.data.digits import exact_text
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.reading.dataframe import from_dataframe
from dtree_core.data.reading.header import unique_names
from dtree_core.data.table import CellOptions, Field, Table, trim
from dtree_core.importing.regrowing import LEAF

ROUNDING = 1e-7  # relative: how far scikit-learn's running sums may be off
MAX_DRAWS = 10**7  # a heavier root comes from weights, not from a bootstrap sample


def one_per_row(name: str, given: Any, n_rows: int, dtype: type | None = None) -> NDArray[Any]:
    try:
        values = np.asarray(given, dtype)
    except (ValueError, TypeError):
        raise Refusal("sklearn.one_per_row", name=name, n=n_rows) from None
    if values.shape not in ((n_rows,), (n_rows, 1)) or pd.isna(values).any():
        raise Refusal("sklearn.one_per_row", name=name, n=n_rows)
    return values.ravel()


def class_codes(tree: Any, y: NDArray[Any]) -> NDArray[np.intp]:
    """Each row's place in `classes_`. A forest gives its members these numbers as their classes."""
    codes, classes = pd.factorize(y, sort=True)
    own = tree.classes_.tolist()
    if classes.tolist() != own and own != list(range(len(classes))):
        raise Refusal("sklearn.other_rows")
    return codes


def find_weights(tree: Any, X: Floats, y: NDArray[Any], sample_weight: Floats | None) -> Floats:
    """The weights under which these rows give every leaf its count, weight and value."""
    with np.errstate(over="ignore"):
        leaves = tree.tree_.apply(np.ascontiguousarray(X, np.float32))
    targets = np.eye(tree.n_classes_)[class_codes(tree, y)] if is_classifier(tree) else y[:, None]
    for weights in _possible_weights(tree, y, sample_weight):
        if _fills_leaves(tree.tree_, leaves, targets, weights):
            return weights
    raise Refusal("sklearn.other_rows")


def _possible_weights(tree: Any, y: NDArray[Any], given: Floats | None) -> Iterator[Floats]:
    """The tree's own weights, and then each way in which a forest may have drawn its rows."""
    weights = np.ones(len(y)) if given is None else given
    if class_weight := getattr(tree, "class_weight", None):
        yield weights * compute_sample_weight(class_weight, y)
        return
    yield weights
    if not isinstance(tree.random_state, int | np.integer):
        return
    n_rows, n_draws = len(y), round(tree.tree_.weighted_n_node_samples[0])
    if n_draws > MAX_DRAWS:
        return
    chances = [given]
    if is_classifier(tree):  # class_weight="balanced"
        balanced = weights * compute_sample_weight("balanced", y)
        codes = class_codes(tree, y)
        by_weight = weights / np.maximum(np.bincount(codes, weights), np.finfo(float).tiny)[codes]
        chances += [balanced, by_weight]
        yield balanced  # without bootstrap
        yield by_weight * weights.sum() / tree.n_classes_
    for chance in chances:
        drawn = _draw(tree.random_state, n_rows, n_draws, chance)
        counts = np.bincount(drawn, minlength=n_rows).astype(np.float64)
        yield counts
        if is_classifier(tree) and len(drawn):  # class_weight="balanced_subsample"
            yield counts * compute_sample_weight("balanced", y, indices=drawn)
    # Earlier releases of scikit-learn draw evenly, and then multiply by the weights.
    yield weights * np.bincount(_draw(tree.random_state, n_rows, n_rows, None), minlength=n_rows)


def _draw(seed: Any, n_rows: int, n_draws: int, chance: Floats | None) -> NDArray[Any]:
    """A bootstrap sample, drawn as a forest draws it."""
    random = np.random.RandomState(seed)
    if chance is None:
        return np.asarray(random.randint(0, n_rows, n_draws))
    return np.asarray(random.choice(n_rows, n_draws, p=chance / chance.sum()))


def _fills_leaves(nodes: Any, leaves: NDArray[np.intp], targets: Floats, weights: Floats) -> bool:
    is_leaf = nodes.children_left == LEAF

    def by_leaf(amounts: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(np.bincount(leaves, amounts, nodes.node_count)[is_leaf])

    def is_close(ours: Floats, theirs: Floats) -> bool:
        return np.allclose(ours, theirs, rtol=0, atol=ROUNDING * np.abs(theirs).max())

    if not np.array_equal(by_leaf(weights > 0), nodes.n_node_samples[is_leaf]):
        return False
    totals = by_leaf(weights)
    values = np.column_stack([by_leaf(weights * target) / totals for target in targets.T])
    same_weights = is_close(totals, nodes.weighted_n_node_samples[is_leaf])
    return same_weights and is_close(values, nodes.value[is_leaf, 0])


def class_label(value: object) -> str:
    return exact_text(value) if isinstance(value, float) else str(value)


def training_table(
    tree: Any, names: Sequence[str], X: Floats, y: NDArray[Any], weights: Floats
) -> tuple[Table, Dataset]:
    """`names` are those of the features, the weights and the target. Nothing is left to a guess."""
    *features, weight_name, target_name = unique_names(list(names), [])
    table = from_dataframe(pd.DataFrame(X, columns=features))
    fields = [Field(field.name, field.cells, "numeric") for field in table.fields]
    if is_weighted := bool((weights != 1).any()):
        fields.append(Field(weight_name, weights, "numeric"))
    labels: list[str] = []
    if is_classifier(tree):
        cells = trim(pa.array([class_label(value) for value in y.tolist()], pa.string()))
        labels = cells.unique().to_pylist()
        fields.append(Field(target_name, cells, "categorical"))
    else:
        fields.append(Field(target_name, y, "numeric"))
    table = Table(tuple(fields), table.lines)
    table = table.with_cell_options(CellOptions(keep_case=True, not_missing=tuple(labels)))
    task = "classification" if labels else "regression"
    data = prepare(table, task=task, weight=weight_name if is_weighted else None)
    if labels and (data.unlabelled or len(data.classes) != tree.n_classes_):
        raise Refusal("sklearn.class_names")
    return table, data
