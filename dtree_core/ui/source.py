"""A visitor's table, and everything that they have said about how to read it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dtree_core.analysis.exercises import sample
from dtree_core.data.dataset import Column, Dataset
from dtree_core.data.kinds import read_column
from dtree_core.data.prepare import prepare
from dtree_core.data.reader import Layout, parse
from dtree_core.data.recipes import Bins, Ordered, TargetEncoded
from dtree_core.data.table import Spelling, Table
from dtree_core.data.target import name_classes

USES = ("numeric", "categorical", "ordinal", "width", "frequency", "edges", "encoded")


@dataclass(eq=False)
class Upload:
    """A table of the visitor's own: a file, pasted text, or one that was generated or edited."""

    name: str
    content: bytes | Table
    original: "Source | None" = None  # before it was edited
    served: bool = False  # it is everyone's first table
    _parsed: tuple[Layout, Table] | None = field(default=None, repr=False)

    def parse(self, layout: Layout) -> Table:
        if isinstance(self.content, Table):
            return self.content
        if not self._parsed or self._parsed[0] != layout:
            self._parsed = layout, parse(self.content, layout)
        return self._parsed[1]


class Use(NamedTuple):
    """What to make of a column, by its position. A sample's order is by position too."""

    column: int
    kind: str
    bins: str = ""
    order: tuple[str | int, ...] = ()


@dataclass(frozen=True)
class Source:
    """Columns go by position, which is the same in every language."""

    table: str | Upload  # a sample's name, or the visitor's own
    target: int | None = None
    task: str | None = None
    columns: tuple[int, ...] | None = None  # the features, if not those that are guessed
    weight: int | None = None
    uses: tuple[Use, ...] = ()
    layout: Layout = field(default_factory=Layout)
    spelling: Spelling = field(default_factory=Spelling)
    off: tuple[tuple[int, str], ...] = ()  # columns that started switched off, and why
    class_threshold: float | None = None
    class_names: tuple[tuple[str | int, str], ...] = ()  # by label; a sample's by position

    @property
    def is_file(self) -> bool:
        """Whether it was uploaded or pasted, and has not been edited."""
        return isinstance(self.table, Upload) and isinstance(self.table.content, bytes)

    def cells(self, lang: str) -> Table:
        if isinstance(self.table, Upload):
            table = self.table.parse(self.layout).spelled(self.spelling)
        else:
            table = sample(self.table).table(english=lang == "en")
        if not (off := dict(self.off)):
            return table
        fields = (replace(f, off=off[i]) if i in off else f for i, f in enumerate(table.fields))
        return replace(table, fields=tuple(fields))

    def read(self, lang: str) -> tuple[Table, Dataset]:
        table = self.cells(lang)
        data = self._prepare(table)
        if names := self.names_of(data.classes):
            data = replace(data, target=name_classes(data.target, names))
        return table, data

    def names_of(self, classes: Sequence[str]) -> dict[str, str]:
        """What the user calls some of these classes, which are as the table spells them."""
        named = {old: new for key, new in self.class_names for old in chosen((key,), classes)}
        return {old: new for old, new in named.items() if new}

    def _prepare(self, table: Table) -> Dataset:
        names = table.names
        target, weight = (None if i is None else names[i] for i in (self.target, self.weight))
        options: dict[str, Any] = {"target": target, "task": self.task, "weight": weight}
        options["class_threshold"] = self.class_threshold
        data = prepare(table, **options)
        if self.columns is None and not self.uses:
            return data

        guessed = {column.name for column in data.features}
        on = guessed if self.columns is None else {names[i] for i in self.columns}
        on -= {data.target.name, weight}
        uses = {names[use.column]: use for use in self.uses if names[use.column] in on}
        kinds = dict.fromkeys(on - guessed, "categorical") | {
            name: use.kind for name, use in uses.items()
        }
        options |= {
            # An ID that is left to the guess still names the rows.
            "ignore": list(guessed - on if on else set(names) - {data.target.name}),
            "numeric": [name for name, kind in kinds.items() if kind == "numeric"],
            "categorical": [
                name for name, kind in kinds.items() if kind in ("categorical", "ordinal")
            ],
            "bins": {name: f"{use.kind}:{use.bins}" for name, use in uses.items() if use.bins},
            "target_encode": [name for name, kind in kinds.items() if kind == "encoded"],
        }
        data = prepare(table, **options)
        orders = {
            column.name: _completed(uses[column.name].order, column)
            for column in data.features
            if kinds.get(column.name) == "ordinal"
        }
        return prepare(table, **options, ordinal=orders) if orders else data

    @classmethod
    def of(cls, name: str, table: Table, data: Dataset) -> "Source":
        """The way to read a saved table so that it gives the columns of `data` again."""
        place, uses = table.names.index, []
        for column, recipe in zip_longest(data.features, data.recipes):
            use = Use(place(column.name), "numeric" if column.numeric else "categorical")
            if isinstance(recipe, Bins):
                use = Use(use.column, recipe.rule, str(recipe).partition(":")[2].replace(",", ", "))
            elif isinstance(recipe, Ordered):
                use = use._replace(kind="ordinal", order=column.labels or ())
            uses.append(use._replace(kind="encoded") if isinstance(recipe, TargetEncoded) else use)
        return cls(
            Upload(name, table),
            place(data.target.name),
            "classification" if data.classes else "regression",
            tuple(use.column for use in uses),
            place(data.weight_column) if data.weight_column else None,
            tuple(uses),
            class_threshold=data.class_threshold,
            class_names=tuple(data.target.format.spellings.items()),
        )

    def keeping_off(self, table: Table, data: Dataset) -> "Source":
        """So that what started switched off stays off, whatever rows are changed or left out."""
        off = {table.names.index(name): why for name, why in data.off.items()}
        off = {place: why for place, why in off.items() if why not in ("empty", "declared")}
        return replace(self, off=tuple(sorted((dict(self.off) | off).items())))

    def with_target(self, place: int, table: Table, data: Dataset) -> "Source":
        """The old target becomes a feature, unless it is an ID, free text or a date."""
        source = self.keeping_off(table, data) if isinstance(self.table, Upload) else self
        columns, old = self.columns, table.names.index(data.target.name)
        field = table.fields[old]
        if (
            columns is not None
            and read_column(table, field, np.arange(len(table)), field.declared).column
        ):
            columns = (*columns, old)
        return replace(
            source,
            target=place,
            task=None,
            columns=columns,
            weight=None if self.weight == place else self.weight,
            class_threshold=None,
            class_names=(),
        )

    def for_editing(self, table: Table, data: Dataset) -> "Source":
        """With orders and names by value, so that they outlast a change to a sample's rows."""
        source = self.keeping_off(table, data)
        if isinstance(self.table, Upload):
            return source
        labels = {table.names.index(c.name): as_met(c) for c in data.features}
        uses = (
            use._replace(order=tuple(chosen(use.order, labels.get(use.column, ()))))
            for use in self.uses
        )
        return replace(
            source, uses=tuple(uses), class_names=tuple(data.target.format.spellings.items())
        )

    def using(self, use: Use) -> "Source":
        others = (other for other in self.uses if other.column != use.column)
        return replace(self, uses=(*others, use))


def as_met(column: Column) -> list[str]:
    """A column's labels in order of first appearance, whatever order they have been given."""
    codes = pd.unique(column.values[~np.isnan(column.values)])
    return [column.labels[int(code)] for code in codes] if column.labels else []


def _completed(order: tuple[str | int, ...], column: Column) -> list[str]:
    """The values that have been put in order, then the others: by number, or as they come."""
    labels = column.labels or ()
    rest = list(labels)
    with suppress(ValueError):
        rest = sorted(labels, key=float)
    return list(dict.fromkeys([*chosen(order, labels), *rest]))


def chosen(order: tuple[str | int, ...], labels: Sequence[str]) -> list[str]:
    """The values of an order that the column still has."""
    known: dict[str | int, str] = {k: x for i, x in enumerate(labels) for k in (i, x)}
    return [known[label] for label in order if label in known]
