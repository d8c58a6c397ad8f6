"""Pruning by a penalty for each leaf, against trying every pruning of the naive learner's tree."""

from itertools import product

import pytest

from dtree_core import fit, steps
from tests.explain.test_arithmetic import FORMULA, by_hand, rounds_to
from tests.naive import Learner, entropy, shares, variance, weight
from tests.trees.support import ALGORITHMS, frame, random_rows, task


def leaf_loss(node, cost, is_regression):
    if not node.rows:
        return 0
    if is_regression:
        return weight(node.rows) * variance(node.rows)
    own = entropy(shares(node.rows)) if cost == "entropy" else 1 - max(shares(node.rows))
    return weight(node.rows) * own


def prunings(node):
    """The leaves of each tree that cutting can leave."""
    yield [node]
    if node.children:
        for parts in product(*map(prunings, node.children)):
            yield [leaf for part in parts for leaf in part]


@pytest.mark.parametrize(("cost", "is_regression"), [("errors", 0), ("entropy", 0), ("errors", 1)])
@pytest.mark.parametrize("seed", range(9))
def test_no_pruning_has_less_loss_and_each_step_works_out_by_hand(seed, cost, is_regression):
    rows, algorithm = random_rows(seed, regression=is_regression), ALGORITHMS[seed % 3]
    alpha = [0.5, 1, 2.5][seed // 3]
    root = Learner(rows, algorithm, max_depth=3).grow()
    losses = [
        (
            round(float(sum(leaf_loss(x, cost, is_regression) + alpha for x in leaves)), 9),
            len(leaves),
        )
        for leaves in prunings(root)
    ]
    options = {"task": task(rows), "algorithm": algorithm, "max_depth": 3}
    options |= {"prune": "penalty", "leaf_cost": alpha, "cost": cost}
    verdicts = [step for step in steps(frame(rows), **options) if step.kind in ("keep", "cut")]
    assert fit(frame(rows), **options).n_leaves == min(losses)[1]
    assert verdicts[0].as_subtree == pytest.approx(losses[-1][0])
    assert min(verdicts[-1].as_leaf, verdicts[-1].as_subtree) == pytest.approx(min(losses)[0])
    for step in verdicts:
        formulas = list(filter(None, map(FORMULA.search, str(step).splitlines())))
        assert len(formulas) >= 2
        assert all(rounds_to(by_hand(match[1]), match[2]) for match in formulas), str(step)


def test_the_default_is_half_an_error_as_a_rate_too():
    """Mitchell's tree has 5 leaves and no errors, and its root alone has 5 errors in 14."""
    root = [x for x in steps("play_tennis", algorithm="id3", prune="penalty") if x.kind == "keep"][
        -1
    ]
    assert (root.as_subtree, root.as_leaf) == (2.5, 5.5)
    assert f"{2.5 / 14:.3f} if kept, {5.5 / 14:.3f} if cut" in str(root)
