"""Orders, bins and target encoding: learned from the training rows, and replayed on others."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.preprocessing import KBinsDiscretizer, TargetEncoder

from dtree_core import Refusal, fit, read_table
from dtree_core.data.preprocessing.new_rows import encode
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.preprocessing.preprocessors import fit_transform

SIZES = pd.DataFrame({"size": ["M", "XL", "S", "L"] * 2, "y": list("abab") * 2})


def transformed(frame, **options):
    return fit_transform(prepare(read_table(frame), **options))


def replayed(data, **columns):
    return data.transform(
        encode(read_table(pd.DataFrame(columns)), [raw for raw, _ in data.transforms])
    )


def test_an_order_splits_at_a_threshold_and_holds_at_prediction():
    model = fit(SIZES, algorithm="id3", ordinal={"size": ["XS", "S", "M", "L", "XL"]})
    assert model.n_leaves == 2
    assert model.predict(pd.DataFrame({"size": ["XL", "XS", "m"]})).tolist() == ["b", "a", "a"]


@pytest.mark.parametrize(("rule", "strategy"), [("width", "uniform"), ("frequency", "quantile")])
def test_bins_are_those_of_scikit_learn(rule, strategy):
    x = np.random.default_rng(0).lognormal(size=200)
    data = transformed(pd.DataFrame({"x": x, "y": ["a", "b"] * 100}), bins={"x": f"{rule}:5"})
    theirs = KBinsDiscretizer(5, encode="ordinal", strategy=strategy, quantile_method="linear")
    assert_array_equal(data.features[0].values, theirs.fit_transform(x[:, None])[:, 0])


def test_a_typed_edge_belongs_to_the_bin_below_and_a_missing_value_to_none():
    data = transformed(pd.DataFrame({"age": [5, 30, 70], "y": list("aba")}), bins={"age": [65, 18]})
    (age,) = replayed(data, age=[-1, 18, 18.5, 65, 200, np.nan])
    assert age.labels == ("(−∞, 18]", "(18, 65]", "(65, ∞)")
    assert_array_equal(age.values, [0, 0, 1, 1, 2, np.nan])


@pytest.mark.parametrize("held", ["test_rows", "validation_rows"])
def test_rows_that_are_held_out_do_not_move_the_bins(held):
    frame = pd.DataFrame({"x": [0, 2, 8, 10, 1, 1000], "y": list("aabbab")})
    pruning = {"prune": "reduced-error"} if held == "validation_rows" else {}
    model = fit(frame, algorithm="id3", bins={"x": "width:2"}, **{held: "5,6"}, **pruning)
    assert "(−∞, 5]" in str(model)
    assert model.predict(pd.DataFrame({"x": [5, 5.1]})).tolist() == ["a", "b"]


def towns(seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame({"town": random.choice(list("pqrstu"), 90), "y": random.normal(size=90)})


@pytest.mark.parametrize("classes", [False, True])
def test_new_rows_are_target_encoded_as_by_scikit_learn(classes):
    frame = towns()
    y = (frame.y > 0) != (frame.y[0] > 0) if classes else frame.y  # the second class to appear
    data = transformed(frame.assign(y=y), target_encode=["town"])
    theirs = TargetEncoder(smooth=10.0).fit(frame[["town"]], y)
    new = pd.DataFrame({"town": list("utsrqp")})
    assert_allclose(replayed(data, town=new.town)[0].values, theirs.transform(new)[:, 0])


def test_a_training_row_is_encoded_without_its_own_target():
    frame = towns()
    before = transformed(frame, target_encode=["town"]).features[0].values
    frame.loc[7, "y"] = 1000
    after = transformed(frame, target_encode=["town"]).features[0].values
    assert after[7] == pytest.approx(before[7])
    assert after.max() > before.max() + 10


def test_test_rows_have_no_say_in_a_target_encoding():
    frame = towns()
    trees = [
        fit(
            frame.assign(y=[*frame.y[:80], *[last] * 10]), target_encode=["town"], test_rows="81-90"
        )
        for last in (0, 1000)
    ]
    assert_array_equal(*(tree.predict(frame) for tree in trees))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"ordinal": {"size": ["S", "M", "L"]}}, "leaves out XL"),
        ({"bins": {"size": "width:3"}}, "has to be numbers"),
        ({"target_encode": ["y"]}, "the target"),
    ],
)
def test_a_preprocessor_that_cannot_work_is_refused(options, words):
    with pytest.raises(Refusal, match=words):
        fit(SIZES, **options)


def edges(typed, cells=("10,000", "45,000", "80,000")):
    rows = "".join(f"{cell}\t{'ab'[i % 2]}\n" for i, cell in enumerate(cells))
    data = prepare(read_table(f"pay\ty\n{rows}".encode()), bins={"pay": typed})
    return list(data.preprocessors[0].numbers)


@pytest.mark.parametrize(
    "typed", ["30,000, 60,000", "30,000; 60,000", "30000,60000", "$30,000 $60,000", [6e4, 3e4]]
)
def test_edges_may_be_typed_as_the_cells_are(typed):
    assert edges(typed) == [30_000, 60_000]


def test_a_comma_between_edges_or_inside_one():
    assert edges("30,000") == [30_000]
    assert edges("18,65", ["20,5", "31,5", "70,5"]) == [18, 65]
    assert edges("25,5; 40,5", ["20,5", "31,5", "70,5"]) == [25.5, 40.5]
    assert edges("100,200", ["50", "150", "250"]) == [100, 200]


@pytest.mark.parametrize("typed", ["30,000,60,000", "12,500", "12,500,37,500", "width:1", "a, b"])
def test_edges_that_are_ambiguous_or_no_numbers_are_refused(typed):
    with pytest.raises(Refusal, match=r"refusal\.bins"):
        edges(typed)
