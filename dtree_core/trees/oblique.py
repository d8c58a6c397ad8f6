"""The direction of an oblique split, from a linear model of a node's weighted rows."""

import numpy as np

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.data.digits import round_significant
from dtree_core.trees.rows import Rows
from dtree_core.trees.splits import ObliqueLine

RIDGE = 0.05  # on standardised columns; it keeps collinear columns and separable classes finite
ROUNDS, SETTLED = 25, 1e-4  # of Newton's method
NEGLIGIBLE = 0.05  # of the largest standardised weight
DIGITS = 3  # of a weight, so that the line that is printed is the line that is used


def _ridge(x: Floats, w: Floats, right: Floats) -> Floats:
    """Solve (XᵀWX + λI)·b = right."""
    return np.linalg.solve((x.T * w) @ x + RIDGE * np.eye(x.shape[1]), right).astype(np.float64)


def _logistic(x: Floats, y: Floats, w: Floats) -> Floats:
    """The coefficients of a weighted logistic regression, by Newton's method."""
    x, weights = np.c_[x, np.ones(len(x))], np.zeros(x.shape[1] + 1)
    for _ in range(ROUNDS):
        p = (1 + np.tanh(x @ weights / 2)) / 2
        step = _ridge(x, w * p * (1 - p), x.T @ (w * (y - p)) - RIDGE * weights)
        weights += step
        if abs(step).max() <= SETTLED * abs(weights).max():
            break
    return weights[:-1]


def _two_groups(x: Floats, y: Floats, w: Floats) -> Floats:
    """1 for the rows of the classes on one side of the first linear discriminant."""
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) == 2:
        return codes.astype(np.float64)
    sums = np.array([np.bincount(codes, w * column) for column in x.T])
    sums = sums / np.sqrt(np.bincount(codes, w))
    side = np.linalg.eigh(sums.T @ _ridge(x, w, sums))[1][:, -1]
    return np.asarray(side[codes] > 0, np.float64)


def fit_line(data: Dataset, rows: Rows) -> ObliqueLine | None:
    """Logistic regression for classes, least squares for numbers. A missing value is the mean."""
    columns = np.flatnonzero([column.numeric and not column.levels for column in data.features])
    if len(columns) < 2:
        return None
    x = np.array([data.features[i].values.take(rows.indices) for i in columns])
    varied = np.fmin.reduce(x, axis=1) < np.fmax.reduce(x, axis=1)
    if varied.sum() < 2:
        return None
    x, columns, y = x[varied], columns[varied], data.target.values.take(rows.indices)
    w = rows.weights(data.weights)
    w = w * rows.shares.sum() / w.sum()
    known = ~np.isnan(x)
    size = np.fmax.reduce(abs(x), axis=1)  # so that no square overflows
    x = np.where(known, x / size[:, None], 0)
    x = (x - (x @ w / (known @ w))[:, None]) * known
    spread = np.sqrt(x**2 @ w / (known @ w))
    x = x.T / spread
    if data.classes:
        coef = _logistic(x, _two_groups(x, y, w), w)
    else:
        coef = _ridge(x, w, x.T @ (w * (y - np.average(y, weights=w))))
    heaviest = int((abs(coef) >= abs(coef).max() * (1 - 1e-9)).argmax())
    noise = 1e-9 * (1 if data.classes else y.std())
    kept = abs(coef) > max(NEGLIGIBLE * abs(coef[heaviest]), noise)
    if kept.sum() < 2:
        return None
    own_units = coef / coef[heaviest] * (spread[heaviest] / spread) * (size[heaviest] / size)
    weights = (round_significant(weight, DIGITS) for weight in own_units[kept])
    return ObliqueLine(tuple(columns[kept].tolist()), tuple(weights))


def short_threshold(midpoint: float, below: float, above: float) -> float:
    """The shortest number that is near the midpoint, since sums have many digits."""
    leeway = (above - below) / 4
    short = (round_significant(midpoint, digits) for digits in range(DIGITS, 18))
    return next(x for x in short if abs(x - midpoint) <= leeway)
