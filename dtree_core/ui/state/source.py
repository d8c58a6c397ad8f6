"""A visitor's table, and everything that they have said about how to read it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dtree_core.data.dataset import Column, Dataset
from dtree_core.data.editing import Edits, to_csv
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.column_types import read_column
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.preprocessing.preprocessors import Bins, Ordered, TargetEncoded, fit_transform
from dtree_core.data.preprocessing.target import name_classes
from dtree_core.data.reading.reader import Layout, parse
from dtree_core.data.table import CellOptions, Table
from dtree_core.export import saved
from dtree_core.teaching.exercises import sample
from dtree_core.training.fitted import Fitted
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.cache import cached

USES = ("numeric", "categorical", "ordinal", "width", "frequency", "edges", "encoded")


@cached(keep=2)
def parsed(file: Blob, layout: Layout) -> Table:
    return parse(file.content, layout)


@cached()
def saved_tree(file: Blob) -> Fitted:
    return saved.loads(file.content)


class Use(NamedTuple):
    """What to make of a column, by its position. A sample's order is by position too."""

    column: int
    kind: str
    bins: str = ""
    order: tuple[str | int, ...] = ()


@dataclass(frozen=True)
class Source:
    """Columns go by position, which is the same in every language."""

    sample: str | None = None  # its name; or else
    file: Blob | None = None
    in_tree: bool = False  # the file is a saved tree, and the table is the one saved with it
    edits: Edits = field(default_factory=Edits)
    target: int | None = None
    task: str | None = None
    columns: tuple[int, ...] | None = None  # the features, if not those that are guessed
    weight: int | None = None
    uses: tuple[Use, ...] = ()
    layout: Layout = field(default_factory=Layout)
    spelling: CellOptions = field(default_factory=CellOptions)
    off: tuple[tuple[int, str], ...] = ()  # columns that started switched off, and why
    class_threshold: float | None = None
    class_names: tuple[tuple[str | int, str], ...] = ()  # by label; a sample's by position

    @classmethod
    def of_table(cls, table: Table) -> "Source":
        """For a table that came from no file."""
        return cls(file=Blob(to_csv(table)), layout=Layout("utf-8-sig", ",", header=1))

    @property
    def is_public(self) -> bool:
        """Whether it holds nothing of the visitor's own."""
        return not self.file or (self.file.is_public and not self.edits)

    @property
    def bare(self) -> "Source":
        """With nothing said about it."""
        return Source(self.sample, self.file, self.in_tree)

    def original(self, lang: str) -> Table:
        """Before any edit."""
        if not self.file:
            return sample(str(self.sample)).table(english=lang == "en")
        if not self.in_tree:
            return parsed(self.file, self.layout)
        if (table := saved_tree(self.file).table) is None:
            raise Refusal("saved.damaged")
        return table

    def cells(self, lang: str) -> Table:
        table = self.edits.apply(self.original(lang)).with_cell_options(self.spelling)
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
        named = {old: new for key, new in self.class_names for old in still_there((key,), classes)}
        return {old: new for old, new in named.items() if new}

    def _prepare(self, table: Table) -> Dataset:
        names = table.names
        places = [
            self.target,
            self.weight,
            *(self.columns or ()),
            *(use.column for use in self.uses),
        ]
        if any(place is not None and place not in range(len(names)) for place in places):
            raise Refusal("refusal.no_column", column="?", names=list(names[:20]))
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
    def of_tree(cls, file: Blob, table: Table, data: Dataset) -> "Source":
        """The way to read a saved tree's table so that it gives the columns of `data` again."""
        place, uses = table.names.index, []
        for column, preprocessor in zip_longest(data.features, data.preprocessors):
            use = Use(place(column.name), "numeric" if column.numeric else "categorical")
            if isinstance(preprocessor, Bins):
                use = Use(
                    use.column,
                    preprocessor.rule,
                    str(preprocessor).partition(":")[2].replace(",", ", "),
                )
            elif isinstance(preprocessor, Ordered):
                use = use._replace(kind="ordinal", order=column.labels or ())
            uses.append(
                use._replace(kind="encoded") if isinstance(preprocessor, TargetEncoded) else use
            )
        return cls(
            file=file,
            in_tree=True,
            target=place(data.target.name),
            task="classification" if data.classes else "regression",
            columns=tuple(use.column for use in uses),
            weight=place(data.weight_column) if data.weight_column else None,
            uses=tuple(uses),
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
        source = self.keeping_off(table, data) if not self.is_public else self
        columns, old = self.columns, table.names.index(data.target.name)
        was = table.fields[old]
        if (
            columns is not None
            and read_column(table, was, np.arange(len(table)), was.declared).column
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

    def editable(self, table: Table, data: Dataset) -> "Source":
        """A sample becomes a file, with orders and names by value, so that they outlast edits."""
        source = self.keeping_off(table, data)
        if self.file:
            return source
        own = Source.of_table(table)
        source = replace(source, sample=None, file=own.file, layout=own.layout)
        labels = {table.names.index(c.name): as_met(c) for c in data.features}
        uses = (
            use._replace(order=tuple(still_there(use.order, labels.get(use.column, ()))))
            for use in self.uses
        )
        return replace(
            source, uses=tuple(uses), class_names=tuple(data.target.format.spellings.items())
        )

    def using(self, use: Use) -> "Source":
        others = (other for other in self.uses if other.column != use.column)
        return replace(self, uses=(*others, use))


@dataclass(frozen=True)
class Problem:
    """A table and what to learn from it. Whatever is made from one is cached under it."""

    source: Source
    lang: str  # of a sample's labels

    @classmethod
    def of(cls, source: Source, lang: str) -> "Problem":
        return cls(source, lang if source.sample else "en")

    @property
    def is_public(self) -> bool:
        return self.source.is_public

    @cached(keep=2)
    def read(self) -> tuple[Table, Dataset]:
        return self.source.read(self.lang)

    @property
    def table(self) -> Table:
        return self.read()[0]

    @property
    def data(self) -> Dataset:
        return self.read()[1]

    @property
    @cached()
    def prepared(self) -> Dataset:
        """With each column's preparation applied, as a tree sees it."""
        return fit_transform(self.data)


def as_met(column: Column) -> list[str]:
    """A column's labels in order of first appearance, whatever order they have been given."""
    codes = pd.unique(column.known_values)
    return [column.labels[int(code)] for code in codes] if column.labels else []


def _completed(order: tuple[str | int, ...], column: Column) -> list[str]:
    """The values that have been put in order, then the others: by number, or as they come."""
    labels = column.labels or ()
    rest = list(labels)
    with suppress(ValueError):
        rest = sorted(labels, key=float)
    return list(dict.fromkeys([*still_there(order, labels), *rest]))


def still_there(order: tuple[str | int, ...], labels: Sequence[str]) -> list[str]:
    """The values of an order that the column still has."""
    known: dict[str | int, str] = {k: x for i, x in enumerate(labels) for k in (i, x)}
    return [known[label] for label in order if label in known]
