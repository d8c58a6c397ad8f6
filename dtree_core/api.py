"""The Python interface: `read_table`, `steps` and `fit`."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cached_property
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtree_core.analysis.learning import Learning, Study
from dtree_core.analysis.scores import mean_loss, score
from dtree_core.data import reader, toys
from dtree_core.data.dataset import Dataset, Floats
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.prepare import encode, prepare
from dtree_core.data.table import Table
from dtree_core.explain.records import record
from dtree_core.explain.story import Narrator
from dtree_core.explain.summary import alpha_text
from dtree_core.explain.text import step_text, tree_lines
from dtree_core.explain.words import LANGUAGES, Words
from dtree_core.trees import steps as engine
from dtree_core.trees.options import Options

Source = reader.Readable
DETAILS = ("node", "candidate", "threshold")
READING_OPTIONS = tuple(signature(reader.read_table).parameters)[1:]
TABLE_OPTIONS = tuple(signature(prepare).parameters)[1:]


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
        _choose(
            "option",
            name,
            [*READING_OPTIONS, *TABLE_OPTIONS, *(field.name for field in fields(Options))],
        )
    reading, using = (
        {name: options.pop(name) for name in names if name in options}
        for names in (READING_OPTIONS, TABLE_OPTIONS)
    )
    settings = Options(**options)
    if isinstance(table, Dataset):
        return table, settings
    return prepare(reader.read_table(table, **reading), **using), settings


def read_table(source: Source, *, lang: str = "en", **options: Any) -> Table:
    """Read a file, its bytes, a sample by its name, or a DataFrame. Options replace guesses."""
    with _in_words(lang):
        for name in options:
            _choose("option", name, READING_OPTIONS)
        return reader.read_table(source, **options)


def toy(kind: str, rows: int = 200, noise: float = 0.1, seed: int = 0) -> Table:
    """Generate `xor`, `moons`, `diagonal` or `sine`."""
    with _in_words():
        return toys.toy(kind, rows, noise, seed)


class Step:
    """One step of growth. It prints as its worked solution, and `to_dict`'s keys are attributes."""

    def __init__(self, step: engine.Step, narrator: Narrator) -> None:
        self._step, self._narrator = step, narrator
        self.step, self.kind, self.node = step.number, str(step.kind), step.node.id

    @cached_property
    def _record(self) -> dict[str, Any]:
        return record(self._step, self._narrator)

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
        algorithm = settings.resolve(data)
        learning = Learning(Study(data, algorithm), algorithm)
        narrator = Narrator(learning, learning.study.boards, words)
        for step in learning.steps(
            engine.Detail.NODE if detail == "node" else engine.Detail.CANDIDATE
        ):
            if step.kind is engine.Kind.DONE:
                learning.check_forces()
            if detail == "threshold" and step.candidate is not None:
                for part in range(narrator.boards.at(step.node).n_parts(step.candidate)):
                    yield Step(step._replace(part=part), narrator)
            yield Step(step, narrator)


class Model:
    """A finished tree. It prints as an outline."""

    def __init__(self, learning: Learning, words: Words) -> None:
        self.tree = tree = learning.finish()
        self._learning, self._words = learning, words
        learning.check_forces()
        self.classes = tuple(tree.data.classes[label] for label in tree.class_order)
        self.notes = [words.note(note) for note in tree.data.notes]  # on how the table was read

    @property
    def n_leaves(self) -> int:
        return len(self.tree.leaves())

    @property
    def ccp_alpha(self) -> float | None:
        """The α that it was pruned at: as given, or as cross-validation chose it."""
        learning = self._learning
        if learning.chosen is None:
            return learning.algorithm.pruning.alpha
        return float(alpha_text(learning.path.stages, learning.chosen))

    @property
    def scores(self) -> dict[str, float]:
        """Accuracy, or root mean squared error, on the training rows and any that are held out."""
        losses = {
            role: mean_loss(self.tree, rows) for role, rows in self._learning.study.roles.items()
        }
        return {role: float(score(loss, bool(self.classes))) for role, loss in losses.items()}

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
        return self._values(table)[:, self.tree.class_order]

    def predict(self, table: Source) -> NDArray[Any]:
        """For each row, its class as shown in the table, or its number."""
        values = self._values(table)
        if not self.classes:
            return values[:, 0]
        return np.array(self.tree.data.classes, object)[self.tree.majority(values)]

    def _read(self, table: Source) -> Table:
        """Its cells mean what the training table's did, unless it has been read already."""
        if isinstance(table, Table):
            return table
        keep_case, markers = self.tree.data.spelling
        return replace(reader.read_table(table), keep_case=keep_case, markers=markers)

    def _values(self, table: Source) -> Floats:
        notes: list[Note] = []
        with _in_words(self._words.lang):
            features = encode(self._read(table), self.tree.data.raw_features, notes)
        for note in notes:
            if note not in self.tree.data.notes:
                warnings.warn(self._words.note(note), stacklevel=3)
        return self.tree.predict(features)

    def __str__(self) -> str:
        return "\n".join(tree_lines(self.tree, self._learning, self._words))


def fit(table: Source | Dataset, *, lang: str = "en", **options: Any) -> Model:
    """Grow a whole tree. The options are those of `dtree fit`."""
    with _in_words(lang) as words:
        data, settings = _problem(table, options)
        algorithm = settings.resolve(data)
        return Model(Learning(Study(data, algorithm, look_ahead=True), algorithm), words)
