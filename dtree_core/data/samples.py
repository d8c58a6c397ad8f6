"""The sample tables and their credits."""

from dataclasses import dataclass, replace
from functools import cache

import pyarrow as pa

from dtree_core.data.reading.reader import SAMPLES, read_table, sample_catalogue
from dtree_core.data.table import Field, Table


@dataclass(frozen=True, eq=False)
class Sample:
    """A table that comes with the app. `title` and `credit` are keyed by language."""

    name: str
    rows: int
    title: dict[str, str]
    credit: dict[str, str]
    glossary: dict[str, str]  # English for its names and values, if they are Chinese

    def table(self, english: bool = False) -> Table:
        table = _read(self.name)
        if english and self.glossary:
            return replace(table, fields=tuple(map(self._translate, table.fields)))
        return table

    def _translate(self, field: Field) -> Field:
        cells = [self.glossary.get(cell, cell) for cell in field.texts().to_pylist()]
        return Field(self.glossary[field.name], pa.array(cells))


@cache
def _read(name: str) -> Table:
    return read_table(SAMPLES / f"{name}.csv")


@cache
def samples() -> dict[str, Sample]:
    """Every sample by name, in teaching order."""
    catalogue = sample_catalogue()
    glossaries = catalogue["glossary"]
    return {
        name: Sample(name, e["rows"], e["title"], e["credit"], glossaries.get(e.get("english"), {}))
        for name, e in catalogue["sample"].items()
    }
