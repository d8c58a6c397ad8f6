"""Where a visitor's table comes from, and how it is to be read."""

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
from dtree_core.data.reading.reader import Layout
from dtree_core.data.table import CellOptions, Table
from dtree_core.teaching.exercises import sample
from dtree_core.trees.cancellation import make_room
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.reading import parsed, saved_tree

USES = ("numeric", "categorical", "ordinal", "width", "frequency", "edges", "encoded")
PREPARING_BYTES = 16  # for each cell


class ColumnUse(NamedTuple):
    """How to treat one column. A sample's `order` holds positions, and a file's holds labels."""

    column: int
    kind: str
    bins: str = ""
    order: tuple[str | int, ...] = ()


@dataclass(frozen=True)
class Source:
    """A table's origin, edits and reading options. Columns go by position, in any language."""

    sample: str | None = None  # a sample's name, if there is no file
    file: Blob | None = None
    in_tree: bool = False  # the file is a saved tree, and the table is the one saved with it
    edits: Edits = field(default_factory=Edits)
    target: int | None = None
    task: str | None = None
    columns: tuple[int, ...] | None = None  # the features, if not those that are guessed
    weight: int | None = None
    uses: tuple[ColumnUse, ...] = ()
    layout: Layout = field(default_factory=Layout)
    spelling: CellOptions = field(default_factory=CellOptions)
    off: tuple[tuple[int, str], ...] = ()  # columns that started switched off, and why
    class_threshold: float | None = None
    class_names: tuple[tuple[str | int, str], ...] = ()  # by label; a sample's by position
    count: int | None = None  # the column that says how many rows each line stands for

    @classmethod
    def of_table(cls, table: Table) -> "Source":
        """A source for a table that came from no file."""
        return cls(file=Blob(to_csv(table)), layout=Layout("utf-8-sig", ",", header=1))

    @property
    def is_public(self) -> bool:
        """Whether it holds nothing of the visitor's own."""
        return not self.file or (self.file.is_public and not self.edits)

    @property
    def bare(self) -> "Source":
        """The same sample or file, with no edits or options."""
        return Source(self.sample, self.file, self.in_tree)

    def original(self, lang: str) -> Table:
        """The table before any edit."""
        if not self.file:
            return sample(str(self.sample)).table(english=lang == "en")
        if not self.in_tree:
            return parsed(self.file, self.layout)
        if (table := saved_tree(self.file).table) is None:
            raise Refusal("saved.damaged")
        return table

    def cells(self, lang: str) -> Table:
        """The table with the user's edits and cell options."""
        table = self.edits.apply(self.original(lang)).with_cell_options(self.spelling)
        if not (off := dict(self.off)):
            return table
        fields = (replace(f, off=off[i]) if i in off else f for i, f in enumerate(table.fields))
        return replace(table, fields=tuple(fields))

    def read(self, lang: str) -> tuple[Table, Dataset]:
        table = self.cells(lang)
        make_room(PREPARING_BYTES * len(table) * len(table.fields))
        data = self._prepare(table)
        if names := self.names_of(data.classes):
            data = replace(data, target=name_classes(data.target, names))
        return table, data

    def names_of(self, classes: Sequence[str]) -> dict[str, str]:
        """The user's names for some of these classes, by the labels that the table has."""
        names: dict[str, str] = {}
        for key, name in self.class_names:
            names |= dict.fromkeys(labels_in_order((key,), classes), name)
        return {label: name for label, name in names.items() if name}

    def _prepare(self, table: Table) -> Dataset:
        names = table.names
        roles = (self.target, self.weight, self.count)
        places = [*roles, *(self.columns or ()), *(x.column for x in self.uses)]
        if any(place is not None and place not in range(len(names)) for place in places):
            raise Refusal("refusal.no_column", column="?", names=list(names[:20]))
        target, weight, count = (None if i is None else names[i] for i in roles)
        options: dict[str, Any] = {"target": target, "task": self.task, "weight": weight}
        options |= {"class_threshold": self.class_threshold, "count": count}
        data = prepare(table, **options)
        if self.columns is None and not self.uses:
            return data

        guessed = {column.name for column in data.features}
        on = guessed if self.columns is None else {names[i] for i in self.columns}
        on -= {data.target.name, weight, count}
        uses = {names[use.column]: use for use in self.uses if names[use.column] in on}
        kinds = dict.fromkeys(on - guessed, "categorical")
        kinds |= {name: use.kind for name, use in uses.items()}

        def of_kind(*wanted: str) -> list[str]:
            return [name for name, kind in kinds.items() if kind in wanted]

        options |= {
            # An ID that is left to the guess still names the rows.
            "ignore": list(guessed - on if on else set(names) - {data.target.name}),
            "numeric": of_kind("numeric"),
            "categorical": of_kind("categorical", "ordinal"),
            "bins": {name: f"{use.kind}:{use.bins}" for name, use in uses.items() if use.bins},
            "target_encode": of_kind("encoded"),
        }
        data = prepare(table, **options)
        orders = {
            column.name: _complete_order(uses[column.name].order, column)
            for column in data.features
            if kinds.get(column.name) == "ordinal"
        }
        return prepare(table, **options, ordinal=orders) if orders else data

    @classmethod
    def of_tree(cls, file: Blob, table: Table, data: Dataset) -> "Source":
        """A source that reads a saved tree's table into the same columns as `data`."""
        place = table.names.index
        uses = []
        for column, preprocessor in zip_longest(data.features, data.preprocessors):
            use = ColumnUse(place(column.name), "numeric" if column.numeric else "categorical")
            if isinstance(preprocessor, Bins):
                bins = str(preprocessor).partition(":")[2].replace(",", ", ")
                use = use._replace(kind=preprocessor.rule, bins=bins)
            elif isinstance(preprocessor, Ordered):
                use = use._replace(kind="ordinal", order=column.labels or ())
            elif isinstance(preprocessor, TargetEncoded):
                use = use._replace(kind="encoded")
            uses.append(use)
        return cls(
            file=file,
            in_tree=True,
            target=place(data.target.name),
            task="classification" if data.classes else "regression",
            columns=tuple(use.column for use in uses),
            weight=place(data.weight_column) if data.weight_column else None,
            count=place(data.count_column) if data.count_column else None,
            uses=tuple(uses),
            class_threshold=data.class_threshold,
            class_names=tuple(data.target.format.spellings.items()),
        )

    def with_off_columns(self, table: Table, data: Dataset) -> "Source":
        """Record the columns that started switched off, so that editing rows leaves them off."""
        off = {table.names.index(name): why for name, why in data.off.items()}
        off = {place: why for place, why in off.items() if why not in ("empty", "declared")}
        return replace(self, off=tuple(sorted((dict(self.off) | off).items())))

    def with_target(self, place: int, table: Table, data: Dataset) -> "Source":
        """Change the target. The old one becomes a feature, unless it is an ID, text or a date."""
        source = self if self.is_public else self.with_off_columns(table, data)
        if self.columns is not None:
            old = table.names.index(data.target.name)
            was = table.fields[old]
            if read_column(table, was, np.arange(len(table)), was.declared).column:
                source = replace(source, columns=(*self.columns, old))
        if self.weight == place:
            source = replace(source, weight=None)
        if self.count == place:
            source = replace(source, count=None)
        return replace(source, target=place, task=None, class_threshold=None, class_names=())

    def editable(self, table: Table, data: Dataset) -> "Source":
        """Turn a sample into a file, with orders and class names by label, to outlast edits."""
        source = self.with_off_columns(table, data)
        if self.file:
            return source
        own = Source.of_table(table)
        source = replace(source, sample=None, file=own.file, layout=own.layout)
        labels = {table.names.index(c.name): labels_by_appearance(c) for c in data.features}
        uses = (
            use._replace(order=tuple(labels_in_order(use.order, labels.get(use.column, ()))))
            for use in self.uses
        )
        class_names = tuple(data.target.format.spellings.items())
        return replace(source, uses=tuple(uses), class_names=class_names)

    def with_use(self, use: ColumnUse) -> "Source":
        others = (other for other in self.uses if other.column != use.column)
        return replace(self, uses=(*others, use))


@dataclass(frozen=True, eq=False)
class TableAndData:
    table: Table
    data: Dataset


@dataclass(frozen=True)
class Problem:
    """A source in one language. It is the cache key of everything that is made from a table."""

    source: Source
    lang: str  # of a sample's labels

    @classmethod
    def of(cls, source: Source, lang: str) -> "Problem":
        return cls(source, lang if source.sample else "en")

    @property
    def is_public(self) -> bool:
        return self.source.is_public

    @cached(keep=2)
    def read(self) -> TableAndData:
        return TableAndData(*self.source.read(self.lang))

    @property
    def table(self) -> Table:
        return self.read().table

    @property
    def data(self) -> Dataset:
        return self.read().data

    @property
    def possible_features(self) -> list[int]:
        """The position of every column but the target, the weights and the counts."""
        taken = (
            self.table.names.index(self.data.target.name),
            self.source.weight,
            self.source.count,
        )
        return [place for place in range(len(self.table.names)) if place not in taken]

    @property
    @cached()
    def prepared(self) -> Dataset:
        """The data after each column's preprocessing, as a tree sees it."""
        return fit_transform(self.data)


def labels_by_appearance(column: Column) -> list[str]:
    """A column's labels in order of first appearance, whatever order they have been given."""
    codes = pd.unique(column.known_values)
    return [column.labels[int(code)] for code in codes] if column.labels else []


def _complete_order(order: tuple[str | int, ...], column: Column) -> list[str]:
    """The values that have been put in order, then the others: by number, or as they come."""
    labels = column.labels or ()
    default_order = list(labels)
    with suppress(ValueError):
        default_order = sorted(labels, key=float)
    return list(dict.fromkeys([*labels_in_order(order, labels), *default_order]))


def labels_in_order(order: tuple[str | int, ...], labels: Sequence[str]) -> list[str]:
    """The labels that `order` names, by position or by text, of those that are in `labels`."""
    known: dict[str | int, str] = {k: x for i, x in enumerate(labels) for k in (i, x)}
    return [known[label] for label in order if label in known]
