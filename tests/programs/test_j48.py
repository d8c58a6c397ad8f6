"""J48's printed tree, cross-validation and probabilities, against Weka itself."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from dtree_core import fit, read_table
from dtree_core.evaluation.holdout import make_folds
from tests.programs.test_weka import WEKA
from tests.trees.programs import random_data

EXAMPLES = Path("/usr/share/doc/weka/examples")
REAL = ["weather.nominal", "weather.numeric", "contact-lenses", "iris", "labor", "breast-cancer"]
REAL += ["vote"]
SEEDS = range(int(os.environ.get("DTREE_TABLES", 10)))
MODES = {
    "": {},
    "-U -x 5 -s 7": {"prune": "none", "folds": 5, "seed": 7},
    "-B": {"categories": "one-vs-rest"},
    "-R": {"prune": "reduced-error"},
    "-A": {"laplace": True},
    "-B -R -N 4 -M 3": {"categories": "one-vs-rest", "validation": 0.25, "min_samples_leaf": 3},
}
# In these, Weka settles a tie between sums of fractional rows by rounding error, and so differs.
TIED = {(1, ""), (1, "-U -x 5 -s 7"), (1, "-B"), (6, "-B -R -N 4 -M 3"), (7, "-U -x 5 -s 7")}
TIED |= {(5, mode) for mode in MODES if mode != "-A"}
TABLES = [*REAL, *SEEDS]
BY_FOLD = "-p 0 -distribution"
SPLIT, PROBABILITIES = "-split-percentage 66", "-A -p 0 -distribution -T"


def arff(seed):
    """A random table. In every third, some rows have no class.

    Those have no values either, since J48 could take one as a threshold, and we could not.
    """
    data = random_data(seed, sizes=(14, 25, 60, 150))
    columns, lines = [*data.features, data.target], ["@relation random"]
    for column in columns:
        kind = "{" + ",".join(column.labels) + "}" if column.labels else "numeric"
        lines.append(f"@attribute {column.name} {kind}")
    lines.append("@data")
    for row in range(len(data)):
        cells = [cell(column, column.values[row]) for column in columns]
        lines.append(",".join(cells))
        if seed % 3 == 0 and row % 9 == 4:
            lines.append(",".join("?" * len(cells)))
    return "\n".join(lines) + "\n"


def cell(column, value):
    if np.isnan(value):
        return "?"
    return column.labels[int(value)] if column.labels else str(value)


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    folder = tmp_path_factory.mktemp("j48")
    for seed in SEEDS:
        (folder / f"{seed}.arff").write_text(arff(seed))
    return {name: (EXAMPLES if name in REAL else folder) / f"{name}.arff" for name in TABLES}


@pytest.fixture(scope="module")
def printed(paths, tmp_path_factory):
    """What J48 prints for each table and mode. One Java process runs them all."""
    runs = {}
    for name, path in paths.items():
        for mode in (*MODES, SPLIT, BY_FOLD):
            runs[name, mode] = ["-t", str(path), *mode.split()]
        runs[name, PROBABILITIES] = ["-t", str(path), *PROBABILITIES.split(), str(path)]
    jobs = tmp_path_factory.mktemp("jobs") / "jobs.txt"
    jobs.write_text("".join("\t".join(arguments) + "\n" for arguments in runs.values()))
    command = ["java", "-cp", WEKA, Path(__file__).with_name("RunJ48.java"), jobs]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return dict(zip(runs, done.stdout.split("\f")[:-1], strict=True))


def last_confusion(text):
    rows = re.findall(r"^([\d ]+)\|", text.rpartition("Confusion Matrix")[2], re.MULTILINE)
    return [list(map(int, row.split())) for row in rows]


def probabilities(text, labelled_only=False):
    rows = re.findall(r"^ +\d+ +(\S+) .* ([\d.,*]+) *$", text, re.MULTILINE)
    kept = [shares for actual, shares in rows if not (labelled_only and actual.endswith("?"))]
    return np.array([shares.replace("*", "").split(",") for shares in kept], float)


def assert_only_ties_differ(found, expected):
    """Weka's counts lie between ours without the tied rows, and ours with each tied class."""
    assert any(np.isnan(column.values).any() for column in found.data.features)
    likeliest = found.predicted >= found.predicted.max(1, keepdims=True) - 1e-12
    by_class = np.eye(len(expected), dtype=int)[found.data.class_codes].T
    is_clear = likeliest.sum(1, keepdims=True) == 1
    assert (by_class @ (likeliest & is_clear) <= expected).all()
    assert (expected <= by_class @ likeliest).all()


def fit_like_weka(path, **options):
    """With every column, as Weka has it, even one that looks like an ID."""
    table = read_table(path)
    kinds = {"numeric": [], "categorical": []}
    for field in table.fields:
        kinds[field.declared].append(field.name)
    return fit(table, like="weka", **kinds, **options)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("table", TABLES)
def test_the_tree_and_its_cross_validation_are_j48s(table, mode, paths, printed):
    text = printed[table, mode]
    model = fit_like_weka(paths[table], cross_validate=True, **MODES[mode])
    tree = re.search(r"J48 (un)?pruned tree.*Size of the tree : \t\d+\n", text, re.DOTALL)[0]
    assert model.export("weka").decode() == tree
    found, expected = model.fitted.cross_validation, np.array(last_confusion(text))
    if (table, mode) in TIED:
        assert_only_ties_differ(found, expected)
        return
    assert found.confusion.tolist() == expected.tolist()
    percent = re.findall(r"Correctly Classified Instances +\d+ +([\d.]+)", text)[-1]
    assert 100 * model.scores["cross_validated"] == pytest.approx(float(percent), abs=5.1e-5)


@pytest.mark.parametrize("table", TABLES)
def test_each_row_gets_wekas_probabilities_in_wekas_fold(table, paths, printed):
    fitted = fit_like_weka(paths[table]).fitted
    folds = make_folds(fitted.data, fitted.tree.algorithm.holdout)
    found = fitted.cross_validation.predicted[np.concatenate([fold.held for fold in folds])]
    expected = probabilities(printed[table, BY_FOLD], labelled_only=True)
    assert found == pytest.approx(expected, abs=5.1e-4)


@pytest.mark.parametrize("table", TABLES)
def test_the_test_rows_are_those_of_the_percentage_split(table, paths, printed):
    model = fit_like_weka(paths[table], test=0.34)
    rows = model.fitted.roles["test"]
    labels = model.tree.majority(model.tree.predict(rows.features))
    confusion = np.zeros((len(rows.classes),) * 2, int)
    np.add.at(confusion, (rows.class_codes, labels), 1)
    assert confusion.tolist() == last_confusion(printed[table, SPLIT])


@pytest.mark.parametrize("table", TABLES)
def test_laplace_probabilities_are_j48s(table, paths, printed):
    expected = probabilities(printed[table, PROBABILITIES])
    found = fit_like_weka(paths[table], laplace=True).predict_proba(paths[table])
    assert found == pytest.approx(expected, abs=5.1e-4)
