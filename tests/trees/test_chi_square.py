"""χ² as a criterion, against SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2, chi2_contingency

from dtree_core import Refusal, fit, steps
from dtree_core.trees.chi_square import p_value
from tests.explain.test_arithmetic import check_formulas
from tests.naive import Learner
from tests.trees.support import ALGORITHMS, frame, of_kind, random_rows


class ByChiSquare(Learner):
    def measure(self, split, rows):
        parts = [part for part in split.known(rows) if part]
        table = np.array([self.counts(part) for part in parts], float)
        test = chi2_contingency(table[:, table.any(0)], correction=False)
        split.measures = {"chi_square": test.statistic, "p_value": test.pvalue}
        split.measures["degrees_of_freedom"] = test.dof
        return split

    def gain(self, split):
        return round(split.measures["chi_square"], 9)


def splits_above(node, significance):
    if node.split and node.split.measures["p_value"] <= significance:
        yield node
        for child in node.children:
            yield from splits_above(child, significance)


@pytest.mark.parametrize("seed", range(12))
def test_every_candidate_and_stop_is_scipys(seed):
    rows, algorithm = random_rows(seed, regression=False), ALGORITHMS[seed % 3]
    significance = [1, 0.3][seed % 2]
    root = ByChiSquare(rows, algorithm, "chi-square").grow()
    options = {"algorithm": algorithm, "criterion": "chi-square", "significance": significance}
    trace = list(steps(frame(rows), task="classification", **options))
    made, expected = of_kind("split", trace), list(splits_above(root, significance))
    columns = list(frame(rows).columns)
    assert [step.column for step in made] == [columns[node.split.column] for node in expected]
    for step, node in zip(made, expected, strict=True):
        candidates = of_kind("candidate", trace, step.node)
        for ours, theirs in zip(candidates, node.candidates, strict=True):
            assert {x: getattr(ours, x) for x in theirs.measures} == pytest.approx(theirs.measures)


@pytest.mark.parametrize("degrees", [1, 2, 3, 8, 51, 4000])
def test_p_values_are_scipys(degrees):
    for x in degrees * np.array([0, 1e-9, 0.3, 1, 1.1, 4, 300]):
        assert p_value(x, degrees) == pytest.approx(chi2.sf(x, degrees), rel=1e-8, abs=1e-300)


def test_the_expected_counts_are_scipys_and_the_sum_works_out_by_hand():
    tennis = pd.read_csv("datasets/play_tennis.csv")
    table = pd.crosstab(tennis.Outlook, tennis.PlayTennis)
    trace = list(steps("play_tennis", algorithm="id3", criterion="chi-square"))
    for branch, expected in zip(table.index, chi2_contingency(table).expected_freq, strict=True):
        cells = [f"{o} ({e:.3f})" for o, e in zip(table.loc[branch], expected, strict=True)]
        assert f"{branch}: {' · '.join(cells)}" in str(trace[1])
    assert check_formulas(trace) > 30


def test_significance_needs_chi_square():
    with pytest.raises(Refusal, match="chi-square"):
        fit("play_tennis", significance=0.05)
    model = fit("play_tennis", algorithm="id3", criterion="chi-square", significance=0.05)
    assert model.n_leaves == 1 and "not significant" in str(model)
    *_, leaf, _ = steps("play_tennis", algorithm="id3", criterion="chi-square", significance=0.1)
    assert "Humidity has fewer degrees of freedom" in str(leaf)
