"""Weakest-link pruning against a search of every subtree."""

from itertools import pairwise, product

import pytest
from pytest import approx

from dtree_core import fit
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.weakest_links import stages
from tests import naive
from tests.trees.support import ALGORITHMS, frame, random_rows, task

pytestmark = pytest.mark.usefixtures("either_way")

IMPURITY = {gain: f for (_, gain), f in (naive.CLASS_IMPURITIES | naive.NUMBER_IMPURITIES).items()}


def subtrees(node, impurity, n):
    """The leaves and cost of every way to prune under a node of the naive tree."""
    own = (1, float(naive.weight(node.rows) * impurity(node.rows) / n) if node.rows else 0.0)
    below = product(*(subtrees(child, impurity, n) for child in node.children))
    return {own, *(tuple(map(sum, zip(*parts, strict=True))) for parts in below if parts)}


@pytest.mark.parametrize("criterion", ["gain", "gini", "error", "squared-error"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_stage_is_the_smallest_cheapest_subtree_over_its_range_of_alpha(algorithm, criterion):
    for seed in range(5):
        rows = random_rows(f"{algorithm} {seed}", regression=criterion == "squared-error")
        options = {"algorithm": algorithm, "criterion": criterion, "max_depth": 3}
        root = naive.Learner(rows, **options).grow()
        every = subtrees(root, IMPURITY[naive.GAIN[criterion]], len(rows))
        path = stages(PrunedTree(fit(frame(rows), task=task(rows), **options).tree))
        assert (path[0].alpha, path[0].leaves, path[-1].leaves) == (0, max(every)[0], 1)
        for before, stage in pairwise(path):
            costs = [min(cost for n, cost in every if n == s.leaves) for s in (before, stage)]
            assert stage.alpha == approx(
                (costs[1] - costs[0]) / (before.leaves - stage.leaves), abs=1e-10
            )
        ends = [*(stage.alpha for stage in path[1:]), path[-1].alpha + 1]
        for stage, end in zip(path, ends, strict=True):
            if not end:  # the whole tree, when some of its splits gain nothing
                continue
            alpha = (stage.alpha + end) / 2
            best = min(every, key=lambda tree: tree[1] + alpha * tree[0])[0]
            pruned = fit(frame(rows), task=task(rows), ccp_alpha=alpha, **options)
            assert stage.leaves == pruned.n_leaves == best


@pytest.mark.parametrize(("alpha", "leaves"), [(0, 3), (0.2399, 3), (0.24, 1), (0.2401, 1)])
def test_a_link_is_cut_at_exactly_its_alpha(alpha, leaves):
    """Li Hang's loans have Gini 0.48 and three pure leaves, so the root's α is 0.48 / 2."""
    assert fit("loan", ccp_alpha=alpha).n_leaves == leaves


@pytest.mark.parametrize(
    ("a", "b", "gini"),
    [(1, 4, 0.32), (1, 9, 0.18), (3, 7, 0.42), (1, 19, 0.095), (3, 17, 0.255), (7, 13, 0.455)],
)
def test_an_alpha_worked_out_by_hand_cuts_its_link(a, b, gini):
    assert fit(frame([("p", "A")] * a + [("q", "B")] * b), ccp_alpha=gini).n_leaves == 1
