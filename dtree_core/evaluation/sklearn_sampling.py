"""The rows that scikit-learn holds out, worked out here since it takes a second to import."""

import numpy as np

from dtree_core.data.dataset import Dataset, Ints


def train_test_split(rows: Ints, n_test: int, seed: int) -> tuple[Ints, Ints]:
    """`train_test_split(rows, test_size=n_test, random_state=seed)`, which is not stratified."""
    shuffled = rows[np.random.RandomState(seed).permutation(len(rows))]
    return shuffled[n_test:], shuffled[:n_test]


def fold_numbers(data: Dataset, n_folds: int) -> Ints:
    """Each row's fold under `StratifiedKFold` or, for regression, `KFold`. Neither shuffles."""
    strata = data.class_codes if data.classes else np.zeros(len(data), np.intp)
    fold, n_dealt = np.empty(len(data), np.intp), 0
    for stratum in dict.fromkeys(strata.tolist()):  # in order of first appearance
        rows = np.flatnonzero(strata == stratum)
        # Dealing the rows out decides how many each fold gets. It then takes them in one run.
        fold[rows] = np.sort((n_dealt + np.arange(len(rows))) % n_folds)
        n_dealt += len(rows)
    return fold
