"""Every way of predicting gives the same answer on the same messy file."""

import csv
import io
import json
import sqlite3

import pandas as pd
import pytest
from click.testing import CliRunner

from dtree_core import DTreeClassifier, DTreeRegressor, fit, load
from dtree_core.cli import main
from tests.messy_tables import fitted, in_python, in_sqlite, messy, predictions, same, strange_cells

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
every_table = pytest.mark.parametrize("seed", range(66))


def as_arguments(options):
    for name, value in options.items():
        if isinstance(value, dict):
            ((column, rule),) = value.items()
            value = f"{column}={rule if isinstance(rule, str) else ','.join(rule)}"
        yield f"--{name.replace('_', '-')}={value[0] if isinstance(value, list) else value}"


@every_table
def test_a_messy_file_gives_the_tree_of_its_clean_values(seed):
    table = messy(seed)
    expected = predictions(fit(table.clean, **table.options), table.clean)
    assert predictions(fitted(seed), table.content) == same(expected)


@every_table
def test_commands_files_estimators_python_and_sql_agree(seed, tmp_path):
    table, model = messy(seed), fitted(seed)
    expected = same(predictions(model, table.content))
    answer = str if model.classes else float
    names, *rows = table.rows
    (source := tmp_path / "table.csv").write_bytes(table.content)
    saved = tmp_path / "tree.json"

    arguments = [str(source), "--missing=-999", *as_arguments(table.options)]
    printed = CliRunner().invoke(main, ["fit", *arguments, "--json", "-o", str(saved)]).stdout
    assert json.loads(printed)["predictions"] == expected
    printed = CliRunner().invoke(main, ["predict", str(saved), str(source)]).stdout
    lines = list(csv.DictReader(io.StringIO(printed)))
    assert [line["id"] for line in lines] == [row[0] for row in rows]
    assert [answer(line["prediction"]) for line in lines] == expected

    reopened = load(saved)
    assert predictions(reopened, table.content) == expected
    for format in ("python", "sql"):
        assert reopened.export(format) == model.export(format)

    frame = pd.DataFrame(rows, columns=names).drop(columns=["id", "y"])
    kind = DTreeClassifier if model.classes else DTreeRegressor
    estimator = kind(options=table.options | {"missing": ["-999"]}).fit(frame, table.clean["y"])
    assert estimator.predict(frame).tolist() == expected
    if model.classes:
        shares = pd.DataFrame(estimator.predict_proba(frame), columns=estimator.classes_)
        assert shares[list(model.classes)].to_numpy() == same(model.predict_proba(table.content))

    predict, expression = in_python(model)["predict"], model.export("sql").decode()
    assert [predict(record) for record in table.records] == expected
    assert [predict(dict(zip(names, row, strict=True))) for row in table.typed] == expected
    assert in_sqlite(expression, names, rows) == expected
    assert in_sqlite(expression, names, table.typed) == expected


@pytest.mark.parametrize("seed", range(22))
def test_on_a_strange_cell_exports_agree_or_fail(seed):
    table, model = messy(seed), fitted(seed)
    names, *rows = table.rows
    predict, expression = in_python(model)["predict"], model.export("sql").decode()
    answered = 0
    for j in range(1, len(names) - 1):
        cells = strange_cells(seed, [row[j] for row in rows])
        changed = [[*row[:j], cell, *row[j + 1 :]] for row, cell in zip(rows, cells, strict=False)]
        file = table._replace(rows=[names, *changed, *rows, *rows]).content
        for row, expected in zip(changed, predictions(model, file), strict=False):
            try:
                assert predict(dict(zip(names, row, strict=True))) == same(expected), row[j]
                assert in_sqlite(expression, names, [row]) == same([expected]), row[j]
                answered += 1
            except (ValueError, sqlite3.OperationalError) as error:
                assert names[j] in str(error).replace("''", "'").replace("\\'", "'")
    assert answered > 0.6 * len(cells) * (len(names) - 2)
