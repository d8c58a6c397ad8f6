"""The engine against the books' worked examples. `textbook.toml` has the figures and credits."""

import re
import tomllib
from pathlib import Path

import pytest
from pytest import approx

from dtree_core import fit, steps
from tests.trees.support import of_kind, unfold

pytestmark = pytest.mark.usefixtures("either_way")

BOOK = tomllib.loads(Path(__file__).with_name("textbook.toml").read_text("utf-8"))
SCORED = [name for name in BOOK if "scores" in BOOK[name]]
MELON_CATEGORIES = ["色泽", "根蒂", "敲声", "纹理", "脐部", "触感"]


def candidates(sample, branch=None, **options):
    """The candidates at the root, or at the first node that `branch` leads to."""
    return next(
        found for first, found, _ in unfold(steps(sample, **options)) if first.branch == branch
    )


def score_rows(sample):
    return [line.split(" | ") for line in BOOK[sample]["scores"].splitlines()]


def name(split):
    return split["column"] + ("" if split["threshold"] is None else f" <= {split['threshold']:g}")


def outline(trace):
    """A tree in the notation of `textbook.toml`."""
    for first, found, last in unfold(trace):
        counts = ", ".join(f"{n:.3f}".removesuffix(".000") for n in first.counts.values())
        line = f"{'  ' * first.depth}{(first.branch or 'root').replace('≤', '<=')} [{counts}]"
        if last.kind == "leaf":
            yield f"{line} -> {last.prediction}" + " (empty)" * (last.reason == "empty")
        else:
            gain = next(c.gain for c in found if c.column == last.column)
            ties = "  TIE: " + ", ".join(map(name, last.ties)) if last.ties else ""
            yield f"{line} split {name(last.to_dict())}, gain {gain:.4f}{ties}"


@pytest.mark.parametrize("sample", SCORED)
@pytest.mark.parametrize("algorithm", ["id3", "c45"])
def test_root_scores_are_the_books(sample, algorithm):
    found = {name(c.to_dict()): c for c in candidates(sample, algorithm=algorithm)}
    expected = score_rows(sample)
    if sample == "watermelon_3":
        expected = score_rows("watermelon_2") + expected
    assert list(found) == [row[0] for row in expected]
    for split, *figures, _ in expected:
        c = found[split]
        measures = [c.gain, c.split_info, c.gain_ratio, c.gini]
        assert measures == approx(list(map(float, figures)), abs=1e-6), split
        assert [c.entropy + c.gain, c.gini + c.gini_gain] == approx(BOOK[sample]["root"], abs=1e-6)


@pytest.mark.parametrize("sample", SCORED)
def test_two_way_ginis_are_the_books(sample):
    found = candidates(sample, algorithm="cart", detail="threshold")
    for split, *_, gini, two_way in score_rows(sample):
        *parts, best = [c for c in found if c.column == split.split(" <= ")[0]]
        if two_way == "same":
            assert best.gini == approx(float(gini), abs=1e-6)
        elif cut := re.fullmatch(r"best: <= (.+): (.+)", two_way):
            assert (best.threshold, best.gini) == (float(cut[1]), approx(float(cut[2]), abs=1e-4))
        else:
            expected = dict(entry.rsplit(" ", 1) for entry in two_way.split("; "))
            assert len(parts) == len(expected)
            for side, figure in expected.items():
                (part,) = [c for c in parts if set(side.split("+")) in map(set, c.subsets)]
                assert part.gini == approx(float(figure), abs=1e-4), side
            assert best.gini == approx(min(map(float, expected.values())), abs=1e-4)


@pytest.mark.parametrize("sample", BOOK)
def test_id3_grows_the_books_tree(sample):
    assert list(outline(steps(sample, algorithm="id3"))) == BOOK[sample]["tree"].splitlines()


def test_density_and_sugar_alone_give_figure_4_10():
    trace = steps("watermelon_3", algorithm="id3", ignore=MELON_CATEGORIES)
    assert list(outline(trace)) == BOOK["watermelon_3"]["numeric_tree"].splitlines()


def test_cart_grows_the_same_loan_tree_as_id3():
    assert list(outline(steps("loan", algorithm="cart"))) == BOOK["loan"]["tree"].splitlines()


@pytest.mark.parametrize(
    ("sample", "column", "figures"),
    [
        ("watermelon_2", "编号", [0.997503, 4.087463, 0.244040]),
        ("play_tennis", "Day", [0.940286, 3.807355, 0.246966]),
    ],
)
def test_an_id_column_switched_on_has_the_books_scores(sample, column, figures):
    c = candidates(sample, algorithm="id3", categorical=[column])[0]
    assert c.column == column
    assert [c.gain, c.split_info, c.gain_ratio] == approx(figures, abs=1e-6)


@pytest.mark.parametrize(
    ("sample", "branch", "measure", "figures"),
    [
        ("watermelon_2", "纹理 = 清晰", "gain", [0.043068, 0.458106, 0.330856, 0.458106, 0.458106]),
        ("loan", "有自己的房子 = 否", "gain", [0.251629, 0.918296, 0.473851]),
        (
            "watermelon_2_missing",
            None,
            "gain",
            [0.251966, 0.171178, 0.144803, 0.42356, 0.288825, 0.005713],
        ),
        (
            "watermelon_2_missing",
            None,
            "split_info",
            [1.556657, 1.429473, 1.399581, 1.505823, 1.530125, 0.918296],
        ),
        (
            "watermelon_2_missing",
            None,
            "gain_ratio",
            [0.161863, 0.119749, 0.103462, 0.281282, 0.188759, 0.006221],
        ),
    ],
)
def test_scores_below_the_root_and_with_gaps_are_the_books(sample, branch, measure, figures):
    found = candidates(sample, branch, algorithm="id3")
    assert [getattr(c, measure) for c in found] == approx(figures, abs=1e-6)


def test_gain_ratio_breaks_the_tie_among_clear_melons():
    found = candidates("watermelon_2", "纹理 = 清晰", algorithm="c45")
    second, best = sorted(found, key=lambda c: c.gain_ratio)[-2:]
    assert best.column == "触感"
    assert [best.gain_ratio, second.gain_ratio] == approx([0.498865, 0.338925], abs=1e-6)


@pytest.mark.parametrize(
    ("sample", "options", "root"),
    [
        ("golf_numeric", {"algorithm": "c45"}, "outlook"),
        ("golf_numeric", {"algorithm": "id3", "criterion": "gain-ratio"}, "temperature <= 84"),
        ("watermelon_3", {"algorithm": "id3", "criterion": "gain-ratio"}, "含糖率 <= 0.126"),
        ("play_tennis", {"algorithm": "c45", "categorical": ["Day"]}, "Day"),
    ],
)
def test_only_c45_filters_gain_ratio_by_average_gain(sample, options, root):
    assert name(of_kind("split", steps(sample, **options))[0].to_dict()) == root


@pytest.mark.parametrize(
    ("sample", "cuts", "ginis"),
    [
        ("study_hours", [1.5, 2.5, 3.5, 4.5, 5.5], [0.4, 0.25, 0, 0.25, 0.4]),
        (
            "tax_cheat",
            [65, 72.5, 80, 87.5, 92.5, 97.5, 110, 122.5, 172.5],
            [0.4, 0.375, 0.3429, 0.4167, 0.4, 0.3, 0.3429, 0.375, 0.4],
        ),
    ],
)
def test_gini_at_every_cut_is_the_books(sample, cuts, ginis):
    found = [
        c for c in candidates(sample, detail="threshold") if c.threshold and c.part is not None
    ]
    assert [c.threshold for c in found] == cuts
    assert [c.gini for c in found] == approx(ginis, abs=1e-4)


def test_regression_cuts_have_the_recomputed_errors_and_means():
    cuts = [  # threshold, left mean, right mean, squared error
        (1.5, 4.500000, 6.853333, 22.648000),
        (2.5, 4.625000, 7.116250, 17.702237),
        (3.5, 4.720000, 7.431429, 12.193486),
        (4.5, 4.875000, 7.780000, 7.378700),
        (5.5, 5.060000, 8.176000, 3.358720),
        (6.5, 5.391667, 8.457500, 5.073958),
        (7.5, 5.750000, 8.643333, 10.052467),
        (8.5, 6.060000, 8.850000, 15.177800),
        (9.5, 6.353333, 9.000000, 21.328000),
    ]
    *parts, _ = candidates("regression_10", detail="threshold")
    for c, (threshold, left, right, sse) in zip(parts, cuts, strict=True):
        assert [c.threshold, c.sse, c.sse_gain] == approx(
            [threshold, sse, 27.63236 - sse], abs=1e-6
        )
        means = list(map(float, re.findall(r"ȳ = ([\d.]+)", str(c))))
        assert means == approx([6.618, left, right], abs=5.01e-4)


def test_regression_tree_has_the_recomputed_levels():
    nodes = [first for first, _, _ in unfold(steps("regression_10", max_depth=2))]
    assert [(node.branch, node.rows, round(node.mean, 6)) for node in nodes] == [
        (None, 10, 6.618),
        ("x ≤ 5.5", 5, 5.06),
        ("x ≤ 3.5", 3, 4.72),
        ("x > 3.5", 2, 5.57),
        ("x > 5.5", 5, 8.176),
        ("x ≤ 7.5", 2, 7.475),
        ("x > 7.5", 3, 8.643333),
    ]
    assert fit("regression_10").n_leaves == 10
