"""Exported SQL gives the app's answers in PostgreSQL, MariaDB and SQLite's own shell, or fails."""

import subprocess
from typing import NamedTuple

import pg8000.dbapi
import pymysql
import pytest

from dtree_core import fit
from dtree_core.data.reading.reader import SAMPLES
from tests.messy_tables import fitted, messy, predictions, same, strange_cells
from tests.programs.databases import mariadb, postgres
from tests.seeded_models import chain

ERRORS = (pg8000.dbapi.Error, pymysql.Error)
TYPES = {str: "TEXT", float: "DOUBLE PRECISION", int: "INTEGER", bool: "BOOLEAN"}


class Database(NamedTuple):
    dialect: str
    cursor: object
    quote: str

    def load(self, names, rows):
        """Each column gets the type of its cells."""
        kinds = [
            next(type(x) for x in column if x is not None) for column in zip(*rows, strict=True)
        ]
        quoted = [self.quote + x.replace(self.quote, 2 * self.quote) + self.quote for x in names]
        columns = ", ".join(f"{x} {TYPES[kind]}" for x, kind in zip(quoted, kinds, strict=True))
        self.cursor.execute("DROP TABLE IF EXISTS t")
        self.cursor.execute(f"CREATE TABLE t (place INTEGER, {columns})")
        marks = ", ".join([f"({', '.join(['%s'] * (len(names) + 1))})"] * len(rows))
        cells = [cell for place, row in enumerate(rows) for cell in (place, *row)]
        self.cursor.execute(f"INSERT INTO t VALUES {marks}", cells)

    def predict(self, expression, where="TRUE"):
        self.cursor.execute(f"SELECT {expression} FROM t WHERE {where} ORDER BY place")
        return [x for (x,) in self.cursor.fetchall()]

    def export(self, model):
        return model.export("sql", dialect=self.dialect).decode()


@pytest.fixture(scope="module", params=["postgres", "mysql"])
def database(request):
    start, quote = (postgres, '"') if request.param == "postgres" else (mariadb, "`")
    with start() as connection:
        yield Database(request.param, connection.cursor(), quote)


@pytest.mark.parametrize("seed", range(66))
def test_a_messy_file_gets_the_apps_answers_as_text_and_as_typed_columns(database, seed):
    table, model = messy(seed), fitted(seed)
    (names, *rows), expression = table.rows, database.export(model)
    for cells in (rows, table.typed):
        database.load(names, cells)
        assert database.predict(expression) == same(predictions(model, table.content))


@pytest.mark.parametrize("seed", range(11))
def test_on_a_strange_cell_it_agrees_or_fails_naming_the_column(database, seed):
    table, model = messy(seed), fitted(seed)
    (names, *rows), expression = table.rows, database.export(model)
    answered = 0
    for j in range(1, len(names) - 1):
        cells = strange_cells(seed, [row[j] for row in rows])
        changed = [[*row[:j], cell, *row[j + 1 :]] for row, cell in zip(rows, cells, strict=False)]
        expected = predictions(model, table._replace(rows=[names, *changed, *rows, *rows]).content)
        database.load(names, changed)
        for place, cell in enumerate(cells):
            try:
                found = database.predict(expression, f"place = {place}")
            except ERRORS as error:
                assert "The tree cannot read" in str(error)
                continue
            assert found == same([expected[place]]), cell
            answered += 1
    assert answered > 0.6 * len(cells) * (len(names) - 2)


def test_a_table_that_lacks_a_column_is_an_error(database):
    database.load(["other"], [["Sunny"]])
    with pytest.raises(ERRORS, match="Outlook"):
        database.predict(database.export(fit("play_tennis")))


def test_a_chain_150_deep_runs(database):
    frame = chain()[0][:151]
    database.load(["x"], [[x] for x in [*frame.x, None]])
    assert database.predict(database.export(fit(frame))) == [*frame.y, "A"]


@pytest.mark.parametrize("sample", ["wine", "titanic", "watermelon_2_missing"])
def test_a_file_imported_by_sqlites_shell_gets_the_apps_answers(sample):
    model = fit(sample, max_depth=6)
    script = f".import --csv {sample}.csv t\nSELECT {model.export('sql').decode()} FROM t;"
    printed = subprocess.run(
        ["sqlite3", "-bail"], input=script.encode(), cwd=SAMPLES, capture_output=True, check=True
    )
    assert printed.stdout.decode().splitlines() == predictions(model, sample)
