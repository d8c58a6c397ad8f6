"""The Python interface: `read_table`, `steps` and `fit`."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dtree_core.data import reader
from dtree_core.data.dataset import Dataset, Floats
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.prepare import encode, prepare
from dtree_core.data.table import Table
from dtree_core.explain.records import record
from dtree_core.explain.story import Narrator
from dtree_core.explain.text import step_text, tree_lines
from dtree_core.explain.words import LANGUAGES, Words
from dtree_core.trees import builder, cost_complexity
from dtree_core.trees.options import Options
from dtree_core.trees.scoreboard import Scoreboards
from dtree_core.trees.tree import Tree, majority

Source = str | os.PathLike[str] | pd.DataFrame | Table
DETAILS = ("node", "candidate", "threshold")
TABLE_OPTIONS = ("target", "numeric", "categorical", "ignore", "task")


@contextmanager
def _in_words(lang: str = "en") -> Iterator[Words]:
    """Give any refusal its sentence."""
    words = Words(lang if lang in LANGUAGES else "en")
    try:
        _choose("lang", lang, list(LANGUAGES))
        yield words
    except Refusal as refusal:
        refusal.args = (words.note(refusal.note),)
        raise


def _choose(name: str, value: str, known: Sequence[str]) -> None:
    if value not in known:
        raise Refusal("option.choice", name=name, value=value, known=known)


def _problem(table: Source | Dataset, options: dict[str, Any]) -> tuple[Dataset, Options]:
    for name in options:
        _choose("option", name, [*TABLE_OPTIONS, *(field.name for field in fields(Options))])
    reading = {name: options.pop(name) for name in TABLE_OPTIONS if name in options}
    settings = Options(**options)
    if isinstance(table, Dataset):
        return table, settings
    return prepare(reader.read_table(table), **reading), settings


def read_table(source: Source) -> Table:
    """Read a file, a sample by its name, or a DataFrame."""
    with _in_words():
        return reader.read_table(source)


class Step:
    """One step of growth. It prints as its worked solution, and `to_dict`'s keys are attributes."""

    def __init__(self, step: builder.Step, narrator: Narrator) -> None:
        self._step, self._narrator = step, narrator
        self.step, self.kind, self.node = step.number, str(step.kind), step.node.id

    @cached_property
    def _record(self) -> dict[str, Any]:
        return record(self._step, self._narrator.boards, self._narrator.names)

    def to_dict(self) -> dict[str, Any]:
        return dict(self._record)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._record:
            raise AttributeError(name)
        return self._record[name]

    def __str__(self) -> str:
        return step_text(self._step, self._narrator.tell(self._step), self._narrator.words)

    def __repr__(self) -> str:
        return f"Step({self._record})"


def steps(
    table: Source | Dataset, *, detail: str = "candidate", lang: str = "en", **options: Any
) -> Iterator[Step]:
    """Grow a tree lazily, one step at a time. The options are those of `dtree steps`."""
    with _in_words(lang) as words:
        _choose("detail", detail, DETAILS)
        data, settings = _problem(table, options)
        if settings.ccp_alpha:
            raise Refusal("option.only_fit", name="ccp_alpha")
        growth = builder.Growth(data, settings.resolve(data))
    narrator = Narrator(growth.tree, Scoreboards(growth.search), words)
    for step in growth.steps(candidates=detail != "node"):
        if detail == "threshold" and step.candidate is not None:
            for part in range(narrator.boards.at(step.node).n_parts(step.candidate)):
                yield Step(step._replace(part=part), narrator)
        yield Step(step, narrator)


class Model:
    """A finished tree. It prints as an outline."""

    def __init__(self, tree: Tree, words: Words) -> None:
        self.tree, self._words = tree, words
        self.classes = tree.data.classes
        self.notes = [words.note(note) for note in tree.data.notes]  # on how the table was read

    @property
    def n_leaves(self) -> int:
        return len(self.tree.leaves())

    @property
    def n_nodes(self) -> int:
        return sum(1 for _ in self.tree.root.walk())

    @property
    def depth(self) -> int:
        return max(leaf.depth for leaf in self.tree.leaves())

    def predict_proba(self, table: Source) -> Floats:
        """For each row, the probability of each of `classes`."""
        with _in_words(self._words.lang):
            if not self.classes:
                raise Refusal("option.no_probabilities", target=self.tree.data.target.name)
        return self._values(table)

    def predict(self, table: Source) -> NDArray[Any]:
        """For each row, its class as shown in the table, or its number."""
        values = self._values(table)
        return np.array(self.classes, object)[majority(values)] if self.classes else values[:, 0]

    def _values(self, table: Source) -> Floats:
        notes: list[Note] = []
        with _in_words(self._words.lang):
            features = encode(reader.read_table(table), self.tree.data.features, notes)
        for note in notes:
            if note not in self.tree.data.notes:
                warnings.warn(self._words.note(note), stacklevel=3)
        return self.tree.predict(features)

    def __str__(self) -> str:
        return "\n".join(tree_lines(self.tree, self._words))


def fit(table: Source | Dataset, *, lang: str = "en", **options: Any) -> Model:
    """Grow a whole tree. The options are those of `dtree fit`."""
    with _in_words(lang) as words:
        data, settings = _problem(table, options)
        tree = builder.fit(data, settings.resolve(data))
    return Model(cost_complexity.prune(tree, settings.ccp_alpha or 0.0), words)
