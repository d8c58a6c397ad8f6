"""Walks our tree beside scikit-learn's, which breaks ties at random.

Where the two part, its split must score as well as ours. It is then forced on our tree, so that
everything under a tie is compared too.
"""

import numpy as np
import pandas as pd
from pytest import approx
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from dtree_core import fit
from dtree_core.trees.algorithm import ForcedSplit
from dtree_core.trees.rows import route
from dtree_core.trees.splits import ByThreshold
from tests.trees.programs import new_rows

CRITERIA = {"gini": "gini", "gain": "entropy", "squared-error": "squared_error"}


def coded(features, categories):
    """The matrix that a student would make, and where each of its columns came from."""
    columns, origins = [], []
    for i, column in enumerate(features):
        if column.numeric:
            columns.append(column.values)
            origins.append((i, None))
            continue
        codes = np.nan_to_num(column.values, nan=-1).astype(int)
        cells = pd.Categorical.from_codes(codes, column.labels)
        cells = cells.reorder_categories(sorted(column.labels))
        if categories == "ordinal":
            columns.append(np.where(codes < 0, np.nan, cells.codes))
            origins.append((i, None))
        else:
            for label, dummy in pd.get_dummies(cells).items():
                columns.append(dummy)
                origins.append((i, column.labels.index(label)))
    return np.array(columns, float).T, origins


def compare(data, criterion, categories="one-hot", **options):
    """Returns whether the whole tree was compared, which a tie that cannot be forced prevents."""
    x, origins = coded(data.features, categories)
    y = data.target.values
    learner = DecisionTreeClassifier if data.classes else DecisionTreeRegressor
    theirs = learner(criterion=CRITERIA[criterion], random_state=0, **options)
    theirs.fit(x, np.array(data.classes)[y.astype(int)] if data.classes else y, data.weights)
    options |= {"like": "sklearn", "criterion": criterion, "categories": categories}
    forces = {}
    while True:
        ours = fit(data, force=list(forces.values()), **options)
        ties = list(_ties(ours.tree, theirs, x, origins))
        if not ties:
            break
        if None in ties or any(force.path in forces for force in ties):
            return False
        forces |= {force.path: force for force in ties}

    rows = new_rows(data)
    values, x = ours.tree.predict(rows), coded(rows, categories)[0]
    if data.classes:
        assert list(ours.classes) == list(theirs.classes_)
        assert values[:, ours.tree.class_order] == approx(theirs.predict_proba(x))
        if "class_weight" not in options:  # where rounding settles its class ties
            assert [data.classes[i] for i in ours.tree.majority(values)] == list(theirs.predict(x))
    else:
        assert values[:, 0] == approx(theirs.predict(x))
    return True


def _ties(tree, model, x, origins):
    """Their choice at each topmost node where it is not ours."""
    theirs, paths = model.tree_, model.decision_path(x).toarray().astype(bool)
    impurity = tree.algorithm.criterion.impurity
    total = theirs.impurity * theirs.weighted_n_node_samples
    stack = [(tree.root, 0)]
    while stack:
        node, i = stack.pop()
        assert node.size == theirs.n_node_samples[i]
        assert node.weight == approx(theirs.weighted_n_node_samples[i])
        assert impurity.total(node.tally) == approx(total[i], abs=1e-7)
        children = [theirs.children_left[i], theirs.children_right[i]]
        if not node.split and children[0] < 0:
            continue
        if not node.split or children[0] < 0:
            # Only a tie between nodes, or their rounding of a pure node's impurity, can do this.
            assert model.max_leaf_nodes or model.ccp_alpha or total[i] < 1e-7
            yield None
            continue
        left_over = sum(impurity.total(child.tally) for child in node.children)
        assert left_over == approx(total[children].sum(), abs=1e-7)
        at, (column, code) = np.flatnonzero(paths[:, i]), origins[theirs.feature[i]]
        if code is not None:
            children.reverse()
        first = paths[at, children[0]]
        branch = route(node.split, tree.data.features, at)
        same = np.where(branch == 2, node.split.fallback.branch, branch) == ~first
        if column == node.split.column and same.all():
            if isinstance(node.split, ByThreshold):
                assert node.split.threshold == theirs.threshold[i]
            stack += zip(node.children, children, strict=True)
            continue
        values = tree.data.features[column].values[at]
        if tree.data.features[column].numeric:
            yield ForcedSplit(node.address(), column, float(theirs.threshold[i]))
        else:
            codes = np.unique(values[first & ~np.isnan(values)]).astype(int)
            yield ForcedSplit(node.address(), column, tuple(codes.tolist()))
