"""The Python interface: `read_table`, `steps` and `fit`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

from dtree_core.analysis import exercises
from dtree_core.analysis.course import Course
from dtree_core.analysis.ensembles import planned
from dtree_core.analysis.fitted import Fitted
from dtree_core.analysis.learning import Learning, Study
from dtree_core.data import reader, toys
from dtree_core.data.dataset import Dataset
from dtree_core.data.declarations import takes
from dtree_core.data.notes import Refusal
from dtree_core.data.options import READING_OPTIONS, TABLE_OPTIONS, ReadingOptions, TableOptions
from dtree_core.data.prepare import prepare
from dtree_core.data.table import Table
from dtree_core.explain.records import record
from dtree_core.explain.rounds import RoundStory
from dtree_core.explain.story import Narrator
from dtree_core.explain.text import step_text
from dtree_core.explain.words import Words
from dtree_core.model import Model, in_words
from dtree_core.trees import steps as engine
from dtree_core.trees.options import DECLARED, Options

Source = reader.Readable
DETAILS = ("node", "candidate", "threshold")


@dataclass(frozen=True)
class _FitArguments(Options, TableOptions, ReadingOptions):
    table: Source | Dataset
    _: KW_ONLY
    lang: str = "en"


@dataclass(frozen=True, kw_only=True)
class _StepsArguments(_FitArguments):
    detail: str = "candidate"


def _choose(name: str, value: str, known: Sequence[str]) -> None:
    if value not in known:
        raise Refusal("option.choice", name=name, value=value, known=known)


def _read(source: Source, lang: str, options: dict[str, Any]) -> Table:
    if isinstance(source, str) and exercises.is_exercise(source) and not Path(source).is_file():
        source = exercises.sample(source).table(english=lang == "en")
    return reader.read_table(source, lang=lang, **options)


def _problem(
    table: Source | Dataset, lang: str, options: dict[str, Any]
) -> tuple[Table | None, Dataset, Options]:
    for name in options:
        _choose("option", name, [*READING_OPTIONS, *TABLE_OPTIONS, *DECLARED])
    reading, using = (
        {name: options.pop(name) for name in names if name in options}
        for names in (READING_OPTIONS, TABLE_OPTIONS)
    )
    settings = Options(**options)
    if isinstance(table, Dataset):
        return None, table, settings
    read = _read(table, lang, reading)
    return read, prepare(read, **using), settings


@takes(reader.ReadingArguments)
def read_table(source: Source, *, lang: str = "en", **options: Any) -> Table:
    """Read a file, its bytes, a sample by its name, or a DataFrame. Options replace guesses."""
    with in_words(lang):
        for name in options:
            _choose("option", name, list(READING_OPTIONS))
        return _read(source, lang, options)


def toy(kind: str, rows: int = 200, noise: float = 0.1, seed: int = 0) -> Table:
    """Generate `xor`, `moons`, `diagonal` or `sine`."""
    with in_words():
        return toys.toy(kind, rows, noise, seed)


def exercise(number: int | str, *, lang: str = "en") -> Table:
    """A table to work by hand, with no ties. The same number always gives the same one."""
    with in_words(lang):
        return exercises.exercise(number).table(english=lang == "en")


class Step:
    """One step of growth. It prints as its worked solution, and `to_dict`'s keys are attributes."""

    def __init__(
        self,
        step: int,
        kind: str,
        node: int,
        record: Callable[[], dict[str, Any]],
        text: Callable[[], str],
    ) -> None:
        self.step, self.kind, self.node, self._make, self._text = step, kind, node, record, text

    @cached_property
    def _record(self) -> dict[str, Any]:
        return self._make()

    def to_dict(self) -> dict[str, Any]:
        return dict(self._record)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._record:
            raise AttributeError(name)
        return self._record[name]

    def __str__(self) -> str:
        return self._text()

    def __repr__(self) -> str:
        return f"Step({self._record})"


def _of_tree(step: engine.Step, narrator: Narrator) -> Step:
    def text() -> str:
        return step_text(step, narrator.tell(step), narrator.words)

    return Step(step.number, str(step.kind), step.node.id, partial(record, step, narrator), text)


def _of_ensemble(course: Course, words: Words) -> Iterator[Step]:
    told = RoundStory(course, words)
    for n, _ in enumerate(chain([()], course.steps())):
        yield Step(n, told.kind(n), 0, partial(told.record, n), partial(told.text, n))


@takes(_StepsArguments)
def steps(
    table: Source | Dataset, *, detail: str = "candidate", lang: str = "en", **options: Any
) -> Iterator[Step]:
    """Grow a tree lazily, one step at a time. The options are those of `dtree steps`."""
    with in_words(lang) as words:
        _choose("detail", detail, DETAILS)
        _, data, settings = _problem(table, lang, options)
        if settings.ensemble:
            yield from _of_ensemble(Course(data, *planned(settings, data)), words)
            return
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
                    yield _of_tree(step._replace(part=part), narrator)
            yield _of_tree(step, narrator)


@takes(_FitArguments)
def fit(table: Source | Dataset, *, lang: str = "en", **options: Any) -> Model:
    """Grow a whole tree, or an ensemble. The options are those of `dtree fit`."""
    with in_words(lang):
        read, data, settings = _problem(table, lang, options)
        if settings.ensemble:
            return Model(
                Fitted.of_many(Course(data, *planned(settings, data)), settings, read), lang
            )
        algorithm = settings.resolve(data)
        learning = Learning(Study(data, algorithm), algorithm)
        tree = learning.finish()
        learning.check_forces()
    return Model(Fitted.of(learning, settings, read, tree), lang)
