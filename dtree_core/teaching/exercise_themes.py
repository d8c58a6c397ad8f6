"""Small made-up tables about everyday things, in either language."""

import tomllib
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from dtree_core.data.table import Field, Table

Theme = dict[str, list[str | int]]  # each column's values
ROWS = 12


@cache
def themes() -> dict[str, Theme]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def below(random: Random, n: int) -> int:
    """A number under n. It uses `random()`, the one method that Python keeps the same."""
    return int(random.random() * n)


def in_language(name: str | int, english: bool) -> str:
    return str(name).split("|")[0 if english else -1]


class GeneratedTable(NamedTuple):
    theme: Theme
    rows: list[tuple[int, ...]]  # places among each column's values

    def table(self, english: bool) -> Table:
        said = partial(in_language, english=english)
        fields = (
            Field(said(name), pa.array([said(values[row[i]]) for row in self.rows]))
            for i, (name, values) in enumerate(self.theme.items())
        )
        return Table(tuple(fields), np.arange(len(self.rows)) + 1)


def generate_table(theme: Theme, random: Random, n_rows: int = ROWS) -> GeneratedTable:
    """Distinct rows. Those whose values are the most favourable get the second class."""
    sizes = [len(values) for values in theme.values()][:-1]
    weights = [0.2 + random.random() for _ in sizes]
    merits: dict[tuple[int, ...], float] = {}
    while len(merits) < n_rows:
        row = tuple(below(random, n) for n in sizes)
        merits[row] = sum(w * x / (n - 1) for w, x, n in zip(weights, row, sizes, strict=True))
    bar = sorted(merits.values())[n_rows // 3 + below(random, n_rows // 3 + 1)]
    return GeneratedTable(theme, [(*row, int(merit >= bar)) for row, merit in merits.items()])
