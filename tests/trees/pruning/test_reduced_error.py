"""Pruning by validation rows, against the naive pruner."""

import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

from dtree_core import fit, steps
from tests.trees.pruning.reference import Pruner, dataset
from tests.trees.support import ALGORITHMS, frame, random_rows, task


@pytest.mark.parametrize("method", ["pre", "reduced-error", "strict"])
@pytest.mark.parametrize("twist", ["plain", "gaps", "weights"])
@pytest.mark.parametrize("regression", [False, True])
def test_every_verdict_and_prediction_is_the_naive_pruners(regression, twist, method):
    judged = 0
    for seed in range(9):
        rows = random_rows(f"{twist} {seed}", regression, gaps=0.2 * (twist == "gaps"), most=36)
        rng, algorithm = random.Random(seed), ALGORITHMS[seed % 3]
        weights = [rng.randint(1, 4) if twist == "weights" else 1 for _ in rows]
        pairs = list(zip(rows, map(Fraction, weights), strict=True))
        train = [pair for i, pair in enumerate(pairs) if i % 3 != 2]
        naive = Pruner(rows, train, pairs[2::3], algorithm=algorithm, max_depth=4)
        naive.pre() if method == "pre" else naive.reduced_error(method == "strict")

        data = dataset(frame(rows), task=task(rows))
        if twist == "weights":
            data = replace(data, weights=np.array(weights, float))
        options = {"strict": True} if method == "strict" else {"prune": method}
        options |= {"algorithm": algorithm, "max_depth": 4}
        options["validation_rows"] = list(range(3, len(rows) + 1, 3))
        ours = [s for s in steps(data, detail="node", **options) if s.kind in ("keep", "cut")]
        for step, expected in zip(ours, naive.verdicts, strict=True):
            assert (step.kind == "cut", step.as_leaf, step.as_subtree) == approx(expected, abs=1e-9)
        said = fit(data, **options).tree.predict(data.features)
        assert said == approx(np.array([naive.root.predict(row) for row in rows], float))
        judged += len(ours)
    assert judged >= 7
