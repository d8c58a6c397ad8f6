"""The Python interface."""

import inspect
import json
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

from dtree_core import Refusal, fit, read_table, steps

TENNIS = Path(__file__).parents[1] / "datasets" / "play_tennis.csv"


def test_a_name_a_path_a_table_and_a_dataframe_give_the_same_tree():
    sources = ["play_tennis", TENNIS, str(TENNIS), read_table(TENNIS), pd.read_csv(TENNIS)]
    assert len({str(fit(source, algorithm="id3")) for source in sources}) == 1


def test_a_model_has_the_size_and_predictions_of_mitchells_tree():
    table, model = pd.read_csv(TENNIS), fit("play_tennis", algorithm="id3")
    assert (model.n_nodes, model.n_leaves, model.depth, model.classes) == (8, 5, 2, ("No", "Yes"))
    reordered = table[["Wind", "Humidity", "Temperature", "Outlook"]]
    assert model.predict(reordered).tolist() == list(table.PlayTennis)


def test_an_unseen_category_warns_and_is_divided_by_the_training_weights():
    day = {"Outlook": ["Fog"], "Temperature": ["Hot"], "Humidity": ["High"], "Wind": ["Weak"]}
    with pytest.warns(UserWarning, match="Fog"):
        shares = fit("play_tennis", algorithm="id3").predict_proba(pd.DataFrame(day))
    assert shares[0] == approx([5 / 14, 9 / 14])  # only the five sunny days' branch says No


def test_steps_is_a_generator_of_plain_records():
    trace = steps("watermelon_2_missing", detail="threshold")
    assert inspect.isgenerator(trace)
    for step in trace:
        record = step.to_dict()
        assert json.loads(json.dumps(record, allow_nan=False)) == record
        assert {name: getattr(step, name) for name in record} == record


@pytest.mark.parametrize("options", [{}, {"order": "level"}, {"max_leaf_nodes": 4}], ids=str)
def test_a_step_reads_the_same_at_once_and_after_the_tree_is_grown(options):
    at_once = [(str(step), step.to_dict()) for step in steps("watermelon_3", **options)]
    kept = list(steps("watermelon_3", **options))
    assert [(str(step), step.to_dict()) for step in reversed(kept)] == at_once[::-1]


@pytest.mark.parametrize("grow", [fit, lambda *a, **k: list(steps(*a, **k))], ids=["fit", "steps"])
@pytest.mark.parametrize(
    ("sample", "options", "named"),
    [
        ("no_such_table", {}, "no_such_table"),
        ("play_tennis", {"target": "Rainfall"}, "Rainfall"),
        ("play_tennis", {"algorithm": "c50"}, "c50"),
        ("play_tennis", {"criterion": "squared-error"}, "PlayTennis"),
        ("regression_10", {"criterion": "gini"}, "gini"),
        ("play_tennis", {"max_depth": -1}, "max_depth"),
        ("play_tennis", {"max_depth": 1.5}, "max_depth"),
        ("play_tennis", {"min_samples_leaf": 0}, "min_samples_leaf"),
        ("play_tennis", {"ccp_alpha": float("nan")}, "ccp_alpha"),
        ("play_tennis", {"maxdepth": 2}, "maxdepth"),
        ("play_tennis", {"lang": "xx"}, "xx"),
    ],
)
def test_a_refusal_names_its_cause(grow, sample, options, named):
    with pytest.raises(Refusal, match=named):
        grow(sample, **options)


def test_prediction_is_refused_without_the_columns_or_without_classes():
    with pytest.raises(Refusal, match="Outlook"):
        fit("play_tennis").predict("iris")
    with pytest.raises(Refusal, match="probabilities"):
        fit("regression_10").predict_proba("regression_10")
