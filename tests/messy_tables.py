"""Seeded tables, written as people write them, with the values that their cells stand for."""

import csv
import io
import random
import sqlite3
import warnings
from contextlib import closing
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from dtree_core import fit

GAPS = ["", "", "?", "NA", "N/A", "#N/A", "-999"]
WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


def _swapped(text):
    return text.translate(str.maketrans(".,", ",."))


# How each kind of column of numbers is written, and the size of its values.
NUMBERS = {
    "plain": (lambda x: repr(x), 50),
    "money": (lambda x: f"{'-' * (x < 0)}${abs(x):,.2f}", 9000),
    "percent": (lambda x: f"{x}%", 90),
    "comma": (lambda x: _swapped(f"{x:,.2f}"), 9000),
    "euros": (lambda x: f"{x:,.2f} €".replace(",", "\xa0").replace(".", ","), 9000),
    "unit": (lambda x: f"{x} kg", 90),
    "thousands": (lambda x: f"${abs(x)}K" if x >= 0 else f"-${abs(x)}K", 200),
    "exponent": (lambda x: f"{x:.6e}", 900),
}
# Each label's spellings. The first is the commonest.
LABELS = {
    "plans": [["Pro", "pro", "PRO", " Pro "], ["Basic", "basic"], ['it\'s; "max"'], ["a\\b"]],
    "chinese": [["青绿"], ["乌黑", "乌黑\u3000"], ["浅白（新）", "浅白(新)"], ["无"]],
    "accents": [["Été", "été", "E\u0301te\u0301"], ["ete"], ["light rain", "light  rain"]],
    "booleans": [["TRUE", "True", "true"], ["FALSE", "false"]],
    "codes": [["00417"], ["07310"], ["31005"]],
    "doors": [["2", "2.0"], ["4"], ["more"], ["5+"]],
    "signs": [["+ve"], ["-ve", "-VE"], ["=x"]],
}
NAMES = ["age", 'x "1"', "密度", "it's `b`", "select", "Plan B", "a%b", "dtree"]
CLASSES = ["是", "no'", "<maybe>"]
SETTINGS = [
    {},
    {"algorithm": "id3"},
    {"algorithm": "c45", "prune": "reduced-error"},
    {"categories": "one-vs-rest"},
    {"like": "sklearn"},
    {"like": "sklearn", "categories": "ordinal"},
    {"like": "rpart", "min_samples_split": 4, "cp": 0.0},
    {"like": "weka"},
    {"splits": "fuzzy", "max_depth": 3},
    {"splits": "fuzzy", "overlap": 0.0, "max_depth": 3},
    {"splits": "oblique"},
]


class Messy(NamedTuple):
    rows: list[list[str]]  # the header first; the ID is the first column and the target the last
    separator: str
    clean: pd.DataFrame  # what the features and the target stand for
    typed: list[list[object]]  # the rows as a database with typed columns has them
    options: dict[str, object]

    @property
    def content(self):
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator).writerows(self.rows)
        return text.getvalue().encode()

    @property
    def records(self):
        text = io.StringIO(self.content.decode(), newline="")
        return list(csv.DictReader(text, delimiter=self.separator))


def _numbers(rng, n):
    write, size = NUMBERS[rng.choice(list(NUMBERS))]
    values = [round(rng.uniform(-size / 3, size), 2) for _ in range(n)]
    cells = list(map(write, values))
    for i in rng.sample(range(n), rng.choice([0, n // 8])):
        values[i], cells[i] = None, rng.choice([*GAPS, "NULL", "\\N", "缺失"])
    if rng.random() < 0.3:
        values[5], cells[5] = None, "1O8"
    return cells, values, values


def _labels(rng, n):
    kind = rng.choice(list(LABELS))
    groups = rng.choices(LABELS[kind], k=n)
    cells = [rng.choice(group) if rng.random() < 0.2 else group[0] for group in groups]
    values = [group[0] for group in groups]
    for i in rng.sample(range(n), rng.choice([0, n // 8])):
        values[i], cells[i] = None, rng.choice(GAPS)
    convert = {"booleans": lambda label: label == "TRUE", "codes": int}.get(kind, str)
    return cells, values, [value and convert(value) for value in values]


@cache
def messy(seed):
    rng = random.Random(seed)
    n, names = rng.randint(50, 90), rng.sample(NAMES, 5)
    makers = [_numbers, _numbers, _labels, _labels, rng.choice([_numbers, _labels])]
    cells, values, typed = zip(*(make(rng, n) for make in makers), strict=True)
    clean = pd.DataFrame(dict(zip(names, values, strict=True)))
    for name, make in zip(names, makers, strict=True):
        clean[name] = clean[name].astype(float if make is _numbers else "category")
    signal = sum(clean[name].rank(pct=True).fillna(0.5) for name in names[:2])
    signal += sum(clean[name].cat.codes % 2 / 2 for name in names[2:4])
    signal += [rng.gauss(0, 0.2) for _ in range(n)]
    options = dict(SETTINGS[seed % len(SETTINGS)])
    if options.get("like") != "weka" and rng.random() < 0.3:
        clean["y"] = signal.round(3) + 0.0001
    else:
        clean["y"] = pd.qcut(signal, 3, CLASSES).astype(str)
    options |= {"gaps": rng.choice(["keep", "keep", "fill", "drop"])}
    if rng.random() < 0.3:
        options["bins"] = {names[0]: "frequency:4"}
    if rng.random() < 0.3:
        options["target_encode"] = [names[2]]
    if rng.random() < 0.3:
        options["ordinal"] = {names[3]: list(clean[names[3]].cat.categories)}
    ids = [f"R{i:03}" for i in range(n)]
    rows = [list(row) for row in zip(ids, *cells, map(str, clean["y"]), strict=True)]
    typed = [list(row) for row in zip(ids, *typed, clean["y"], strict=True)]
    return Messy([["id", *names, "y"], *rows], rng.choice(",;\t"), clean, typed, options)


@cache
def fitted(seed):
    table = messy(seed)
    return fit(table.content, missing=["-999"], **table.options)


def predictions(model, rows):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return model.predict(rows).tolist()


def same(expected):
    """Classes exactly, and numbers but for the order in which they were added up."""
    if np.asarray(expected).dtype.kind == "U":
        return expected
    return pytest.approx(expected, rel=1e-9, abs=1e-12)


def strange_cells(seed, column):
    """Cells that the column may never have held, to try one at a time."""
    rng = random.Random(seed)
    own = [cell for cell in column if cell]
    changes = [
        str.upper,
        str.lower,
        lambda cell: cell.translate(WIDE),
        lambda cell: cell.replace(" ", "\u2009"),
        lambda cell: f"'{cell}",
        lambda cell: f"\t{cell}\xa0",
        lambda cell: f"{cell}0",
        lambda cell: f"{cell}.0",
        lambda cell: cell.lstrip("0$"),
        lambda cell: cell.replace(",", ""),
        lambda cell: cell[:-1],
        lambda cell: cell[:1] + rng.choice(",. $'") + cell[1:],
    ]
    others = [
        "1",
        "0",
        "true",
        "1,25",
        "1,250",
        "1 234,567",
        "1e999",
        "US$5",
        "其他",
        "Zürich",
        "-999.0",
    ]
    return [change(rng.choice(own)) for change in changes] + others


def in_python(model):
    module = {}
    exec(model.export("python"), module)
    return module


def in_sqlite(expression, names, rows):
    """A column has whatever types its cells have."""
    with closing(sqlite3.connect(":memory:")) as database:
        columns = ", ".join('"' + name.replace('"', '""') + '"' for name in names)
        database.execute(f"CREATE TABLE t ({columns})")
        database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(names))})", rows)
        return [x for (x,) in database.execute(f"SELECT {expression} FROM t ORDER BY rowid")]
