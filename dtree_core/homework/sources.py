"""Where students' rows come from: a built-in subject, or the teacher's own table."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from math import comb, inf
from random import Random

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Ints
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.preprocessing.preprocessors import fit_transform
from dtree_core.data.table import first_few
from dtree_core.homework.class_set import Row, SetColumn
from dtree_core.homework.settings import HomeworkSettings
from dtree_core.teaching import exercise_themes
from dtree_core.teaching.exercise_themes import below, generate_table, in_language, themes
from dtree_core.trees.algorithm import CART, Limits
from dtree_core.trees.driver import TreeBuilder
from dtree_core.trees.scoreboard import Scoreboards

USUAL_ROWS, USUAL_FEATURES = exercise_themes.ROWS, 4
VALIDATION_ROWS = 4
SPARE_ROWS = 12  # that are drawn with a table, to choose its validation rows from
MAX_VALUES = 4  # of a category or of the target, for a dozen rows to show each a few times
MAX_LETTERS = 30  # of a category, for a row to fit across a page
RARE = 0.04  # a value with a smaller share of the rows would be in few students' tables


class RowSource(ABC):
    columns: tuple[SetColumn, ...]  # the target is last
    n_rows: int  # in each student's table
    n_tables: float = inf  # ways to choose them
    notes: Sequence[Note] = ()  # on what was left out

    @abstractmethod
    def draw(self, random: Random) -> list[Row]:
        """A table's rows, followed by some spare ones."""


class Subject(RowSource):
    """Made-up rows on one of the exercises' subjects. With no name, the seed picks one."""

    def __init__(self, name: str | None, settings: HomeworkSettings) -> None:
        names, english = list(themes()), settings.lang == "en"
        if name and name not in names:
            raise Refusal("option.choice", name="subject", value=name, known=names)
        if settings.features not in (None, USUAL_FEATURES):
            raise Refusal("homework.subject_features", n=USUAL_FEATURES)
        self._theme = themes()[name or names[below(Random(settings.seed), len(names))]]
        self.n_rows = settings.rows or USUAL_ROWS
        columns, self._cells = [], []
        for title, values in self._theme.items():
            is_numeric = isinstance(values[0], int)
            labels = None if is_numeric else tuple(in_language(x, english) for x in values)
            columns.append(SetColumn(in_language(title, english), labels))
            self._cells.append([float(x if is_numeric else i) for i, x in enumerate(values)])
        self.columns = tuple(columns)

    def draw(self, random: Random) -> list[Row]:
        rows = generate_table(self._theme, random, self.n_rows + SPARE_ROWS).rows
        return [tuple(map(list.__getitem__, self._cells, row)) for row in rows]


def _common_values(column: Column) -> Column:
    """The column with its rare values made missing. Ordered categories become plain ones."""
    labels = column.labels or column.levels
    if not labels:
        return column
    counts = np.bincount(column.known_values.astype(np.intp), minlength=len(labels))
    second_largest = np.sort(counts)[-2:][0]
    common = np.flatnonzero(counts >= max(min(RARE * counts.sum(), second_largest), 1))
    codes = np.full(len(labels), np.nan)
    codes[common] = np.arange(len(common))
    values = replace(column, labels=labels).map_codes(codes.tolist())
    return Column(column.name, values, tuple(labels[code] for code in common))


def _can_be_asked(column: Column) -> bool:
    """Whether most rows have a value, and those values are numbers or a few short categories."""
    known = column.known_values
    is_varied = len(known) > len(column.values) / 2 and known.min() < known.max()
    labels = column.labels or ()
    is_short = all(len(label) <= MAX_LETTERS for label in labels)
    return bool(is_varied) and is_short and len(labels) <= MAX_VALUES


def usable_columns(data: Dataset) -> Dataset:
    """The table with only the features that a sheet can use, those of highest gain first."""
    if not data.classes:
        raise Refusal("homework.needs_classes", target=data.target.name)
    if data.weight_column:
        raise Refusal("homework.weighted", column=data.weight_column)
    data, limits = fit_transform(data), {"most": MAX_VALUES, "letters": MAX_LETTERS}
    target = _common_values(data.target)
    if not _can_be_asked(target):
        raise Refusal("homework.classes", target=target.name, n=len(data.classes), **limits)
    features = tuple(filter(_can_be_asked, map(_common_values, data.features)))
    if len(features) < 2:
        raise Refusal("homework.few_features", n=len(features), **limits)
    usable = Dataset(features, target, data.row_numbers)
    usable = usable.take(np.flatnonzero(~np.isnan(target.values)))
    builder = TreeBuilder.of(usable, replace(CART, limits=Limits(max_depth=1)))
    tree = builder.finish()
    gains = Scoreboards(tree, builder.table).at(tree.root).feature_scores.gain
    order = np.argsort(-gains.round(9), kind="stable")
    return replace(usable, features=tuple(usable.features[i] for i in order))


class OwnTable(RowSource):
    """Whole rows of the teacher's table, with each class about equally likely."""

    def __init__(self, data: Dataset, columns: Sequence[Column], n_rows: int) -> None:
        """`columns` are those of `usable_columns` that the sheets will have, the target last."""
        values = np.array([column.values for column in columns]).T
        self._values = values[~np.isnan(values).any(1)]
        self.columns = tuple(SetColumn(column.name, column.labels) for column in columns)
        classes = self._values[:, -1]
        self._by_class: list[Ints] = [np.flatnonzero(classes == k) for k in np.unique(classes)]

        n = len(self._values)
        self.n_rows, self.n_tables = n_rows, float(comb(n, n_rows))
        used = {column.name for column in columns}
        unused = [name for name in data.feature_names if name not in used]
        self.notes = []
        if unused:
            self.notes.append(Note("homework.unused_columns", {"columns": first_few(unused, 12)}))
        if n < len(data):
            self.notes.append(Note("homework.unused_rows", {"n": len(data) - n}))

    def __len__(self) -> int:
        return len(self._values)

    def draw(self, random: Random) -> list[Row]:
        drawn: dict[int, None] = {}
        while len(drawn) < min(self.n_rows + SPARE_ROWS, len(self._values)):
            rows = self._by_class[below(random, len(self._by_class))]
            drawn[int(rows[below(random, len(rows))])] = None
        return [tuple(row) for row in self._values[list(drawn)].tolist()]
