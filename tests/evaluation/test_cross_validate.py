"""`cross_validate`, `xval` and the programs' layouts, by command and in Python."""

import json
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from dtree_core import Refusal, fit
from dtree_core.cli import main

IRIS = Path(__file__).parents[2] / "datasets" / "iris.csv"
FOLDS = [1, 2, 3, 4, 5] * 30


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout


def test_the_command_prints_what_j48_prints_for_the_weather():
    """Weka 3.6.14 on weather.nominal.arff gets 7 of 14 right."""
    printed = run("fit", "play_tennis", "--like", "weka", "--cross-validate")
    assert "Correctly classified: 7 of 14 (50%)." in printed
    found = json.loads(run("fit", "play_tennis", "--like", "weka", "--cross-validate", "--json"))
    assert found["scores"]["cross_validated"] == 0.5
    assert found["confusion"] == {"Yes": {"Yes": 5, "No": 4}, "No": {"Yes": 3, "No": 2}}


@pytest.mark.parametrize(
    "options",
    [
        {"like": "sklearn", "test": 0.2},
        {"prune": "reduced-error"},
        {"ensemble": "forest", "trees": 3},
    ],
)
def test_the_command_and_python_give_one_score(options):
    flags = [f"--{name}={value}" for name, value in options.items()]
    found = json.loads(run("fit", "watermelon_3", "--cross-validate", "--json", *flags))
    assert found["scores"] == fit("watermelon_3", cross_validate=True, **options).scores
    assert "cross_validated" not in fit("watermelon_3", **options).scores


def test_fold_numbers_may_be_a_column_or_as_r_prints_them(tmp_path):
    path = tmp_path / "iris.csv"
    pd.read_csv(IRIS).assign(fold=FOLDS).iloc[:, ::-1].to_csv(path, index=False)
    common = ["export", path, "--target", "species", "--like", "rpart", "--format", "rpart"]
    as_printed = f"  [1] {' '.join(map(str, FOLDS[:99]))}\n[100] {' '.join(map(str, FOLDS[99:]))}"
    by_column = run(*common, "--xval", "fold")
    assert "xerror" in by_column
    assert by_column == run(*common, "--ignore", "fold", "--xval", as_printed)


@pytest.mark.parametrize("xval", ["nope", "1,2", [1] * 150, [1.5, 2] * 75, 10, ""])
def test_fold_numbers_that_do_not_fit_are_refused(xval):
    with pytest.raises(Refusal, match="150 rows"):
        fit("iris", like="rpart", xval=xval)


def test_a_layout_needs_its_convention():
    with pytest.raises(Refusal, match="like=weka"):
        fit("play_tennis").export("weka")
