"""What one visitor has chosen. It follows them from screen to screen."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

import streamlit as st

from dtree_core.data.dataset import Dataset
from dtree_core.data.prepare import prepare
from dtree_core.data.samples import samples
from dtree_core.data.table import Table
from dtree_core.explain.words import Words
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.options import Options, criteria_for

T = TypeVar("T")
OPENING = {"en": "play_tennis", "zh": "watermelon_2"}  # the first lesson in each language


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    table: Table


@dataclass(frozen=True)
class Source:
    """A table, and how to learn from it."""

    table: str | Upload  # a sample's name, or the visitor's own
    target: int | None = None  # by position, which is the same in every language
    task: str | None = None

    def read(self, lang: str) -> tuple[Table, Dataset]:
        if isinstance(self.table, Upload):
            table = self.table.table
        else:
            table = samples()[self.table].table(english=lang == "en")
        target = None if self.target is None else table.names[self.target]
        return table, prepare(table, target=target, task=self.task)


@st.cache_resource(max_entries=96, show_spinner=False)
def _shared(key: Hashable, _make: Callable[[], Any]) -> Any:
    return _make()


@dataclass
class Visit:
    lang: str
    source: Source
    options: Options = field(default_factory=lambda: Options(algorithm="id3"))
    own: Source | None = None  # the visitor's upload, kept while they look at samples
    step: str = "0"
    stride: str = "candidate"
    _private: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    @property
    def words(self) -> Words:
        return Words(self.lang)

    @property
    def sample(self) -> str | None:
        return self.source.table if isinstance(self.source.table, str) else None

    @property
    def upload(self) -> Upload | None:
        return self.own.table if self.own and isinstance(self.own.table, Upload) else None

    @property
    def table(self) -> Table:
        return self._read()[0]

    @property
    def data(self) -> Dataset:
        return self._read()[1]

    @property
    def algorithm(self) -> Algorithm:
        return self.options.resolve(self.data)

    def _read(self) -> tuple[Table, Dataset]:
        return self.remember("read", (), lambda: self.source.read(self.lang))

    def remember(self, slot: str, key: Hashable, make: Callable[[], T]) -> T:
        """Make something from the table once: for everyone if it is a sample, else privately."""
        if self.sample:
            return cast(T, _shared((slot, repr(self.source), self.lang, repr(key)), make))
        if slot not in self._private or self._private[slot][0] != (self.source, key):
            self._private.pop(slot, None)  # free the old one first
            self._private[slot] = (self.source, key), make()
        return cast(T, self._private[slot][1])

    def use(self, source: Source) -> None:
        """Change the table or its target. A refusal leaves everything as it was."""
        read = source.read(self.lang)
        if source.table is not self.source.table:
            self._private.clear()
        self.source, self.step = source, "0"
        if not self.sample:
            self.own = source
        self.remember("read", (), lambda: read)
        if self.options.criterion not in criteria_for(self.data):
            self.set(criterion=None)

    def set(self, **options: Any) -> None:
        self.options, self.step = replace(self.options, **options), "0"


def visit() -> Visit:
    me: Visit = st.session_state["visit"]
    return me
