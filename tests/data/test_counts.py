"""A column of counts gives the tree of the table that has each line that many times."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from dtree_core import Refusal, fit, load, read_table
from dtree_core.cli import main
from dtree_core.data.preprocessing.target import guess_target
from dtree_core.explain.translator import Translator
from dtree_core.teaching.typed_counts import read_counts_table


def counted(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"a": random.choice(list("pqr"), 12), "x": random.integers(0, 4, 12) / 2})
    return table.assign(y=random.choice(["No", "Yes"], 12), count=random.integers(1, 30, 12))


@pytest.mark.parametrize(
    "options",
    [
        {"min_samples_leaf": 20},
        {"like": "weka"},
        {"like": "rpart"},
        {"min_samples_split": 60},
        {"prune": "reduced-error"},
    ],
    ids=str,
)
def test_limits_count_people(options, tmp_path):
    for seed in range(3):
        table = counted(seed)
        people = table.loc[table.index.repeat(table["count"])].drop(columns="count")
        model = fit(table, count="count", **options)
        assert str(model) == str(fit(people.reset_index(drop=True), **options))
        model.save(tmp_path / "tree.json", with_table=True)
        assert load(tmp_path / "tree.json").scores == model.scores


def test_a_count_is_offered_and_never_guessed_as_the_target(tmp_path):
    counted(0).assign(count=[1, 2] * 6).to_csv(path := tmp_path / "counts.csv", index=False)
    assert "may say how many rows" in CliRunner().invoke(main, ["fit", str(path)]).stderr
    result = CliRunner().invoke(main, ["fit", str(path), "--count", "count"])
    assert "last column, “y”" in result.stderr and "18 in all" in result.stderr
    assert (
        guess_target(
            read_table(counted(0).rename(columns={"y": "z"}).assign(count=[1, 2] * 6))
        ).name
        == "z"
    )


@pytest.mark.parametrize("count", [1.5, -1, None, 10**7])
def test_a_bad_count_is_refused(count):
    with pytest.raises(Refusal, match="count"):
        fit(counted(0).assign(count=[count, *[1] * 11]), count="count")


@pytest.mark.parametrize(
    ("text", "classes", "branches"),
    [
        ("2 3\n4 0", ("Class 1", "Class 2"), ("Branch 1", "Branch 2")),
        ("2:3\n\n4:0", ("Class 1", "Class 2"), ("Branch 1", "Branch 2")),
        ("[2+, 3−]\n[4+, 0-]", ("Class 1", "Class 2"), ("Branch 1", "Branch 2")),
        ("2\t3\n4\t0", ("Class 1", "Class 2"), ("Branch 1", "Branch 2")),
        ("Sky Yes No\nvery dry 2 3\nwet 4 0", ("Yes", "No"), ("very dry", "wet")),
        ("是，否\n≤ 30：２，３\n> 30：４，０", ("是", "否"), ("≤ 30", "> 30")),
        ("Yes No\n1 2 3\n2: 4 0", ("Yes", "No"), ("1", "2")),
    ],
)
def test_counts_as_people_type_them(text, classes, branches):
    data = read_counts_table(text, Translator())
    assert (data.classes, data.features[0].labels) == (classes, branches)
    assert data.class_counts().tolist() == [6, 3]
    assert np.bincount(data.features[0].row_codes()).tolist() == [5, 4]


@pytest.mark.parametrize(
    "text", ["", "2 3", "2 3\n4", "2 3\n4 0 1", "2 -3\n4 0", "2 0\n4 0", "a\nb"]
)
def test_counts_that_are_no_table_are_refused(text):
    with pytest.raises(Refusal, match="typed_counts"):
        read_counts_table(text, Translator())


def test_commas_mark_thousands_between_spaces():
    data = read_counts_table("A: 1,200 300\nB: 2,500 700", Translator())
    assert data.class_counts().tolist() == [3700, 1000]
    assert read_counts_table("100,200\n300,400", Translator()).class_counts().tolist() == [400, 600]
