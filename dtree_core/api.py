"""The Python interface: `read_table`, `steps` and `fit`."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

from dtree_core.data import synthetic
from dtree_core.data.dataset import Dataset
from dtree_core.data.declarations import with_signature
from dtree_core.data.notes import Refusal
from dtree_core.data.options import READING_OPTIONS, TABLE_OPTIONS, ReadingOptions, TableOptions
from dtree_core.data.preprocessing.fold_column import take_xval_column
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.reading import reader
from dtree_core.data.reading.reader import Readable
from dtree_core.data.table import Table
from dtree_core.evaluation.holdout import weighted_split
from dtree_core.explain.ensembles import EnsembleExplainer
from dtree_core.explain.records import record
from dtree_core.explain.steps import StepExplainer
from dtree_core.explain.text import step_text
from dtree_core.explain.translator import Translator
from dtree_core.model import Model, translating_refusals
from dtree_core.teaching import exercises
from dtree_core.training.ensemble import EnsembleTraining
from dtree_core.training.fitted import Fitted
from dtree_core.training.single_tree import Training
from dtree_core.trees.ensembles import resolve_ensemble
from dtree_core.trees.imported import forces_for
from dtree_core.trees.options import DECLARED, Options
from dtree_core.trees.preparation import prepare_rows
from dtree_core.trees.steps import Detail, StepKind, TreeStep

DETAILS = ("node", "candidate", "threshold")


@dataclass(frozen=True)
class _FitArguments(Options, TableOptions, ReadingOptions):
    table: Readable | Dataset | Model
    _: KW_ONLY
    lang: str = "en"


@dataclass(frozen=True, kw_only=True)
class _StepsArguments(_FitArguments):
    detail: str = "candidate"


def _check_choice(name: str, value: str, known: Sequence[str]) -> None:
    if value not in known:
        raise Refusal("option.choice", name=name, value=value, known=known)


def _read(source: Readable, lang: str, options: dict[str, Any]) -> Table:
    if isinstance(source, str) and exercises.is_exercise(source) and not Path(source).is_file():
        source = exercises.sample(source).table(english=lang == "en")
    return reader.read_table(source, lang=lang, **options)


def _read_arguments(
    table: Readable | Dataset | Model, lang: str, options: dict[str, Any]
) -> tuple[Table | None, Dataset, Options]:
    """The table, its dataset and the tree's options. A dataset is taken as it is."""
    if isinstance(table, Model):
        return _model_arguments(table, lang, options)
    if hasattr(type(table), "get_params"):
        raise Refusal("sklearn.use_import", name=type(table).__name__)
    for name in options:
        _check_choice("option", name, [*READING_OPTIONS, *TABLE_OPTIONS, *DECLARED])

    def taken(names: Iterable[str]) -> dict[str, Any]:
        return {name: options[name] for name in names if name in options}

    settings = Options(**taken(DECLARED))
    if isinstance(table, Dataset):
        return None, table, settings
    read = _read(table, lang, taken(READING_OPTIONS))
    take_xval_column(read, options)
    return read, prepare(read, **taken(TABLE_OPTIONS)), replace(settings, **taken(["xval"]))


def _model_arguments(
    model: Model, lang: str, changes: dict[str, Any]
) -> tuple[Table, Dataset, Options]:
    """A model's own table and options, with some options changed."""
    for name in changes:
        _check_choice("option", name, list(DECLARED))
    fitted, asked = model.fitted, Options(**changes)
    if not fitted.table:
        raise Refusal("notebook.no_table")
    settings, data = fitted.options, fitted.saved_rows(fitted.table)
    if asked.prune or any(DECLARED[name].methods for name in asked.given()):
        of_methods = [name for name, option in DECLARED.items() if option.methods]
        settings = settings.without("prune", *of_methods)
    settings = replace(settings, **changes)
    if changes and any(force.imported for force in fitted.tree.algorithm.forces):
        algorithm = settings.resolve(data)
        rows = prepare_rows(weighted_split(data, algorithm).training, algorithm)
        if not any(force.imported for force in forces_for(rows, algorithm)):
            warnings.warn(Translator(lang)("notebook.regrown"), stacklevel=4)
    return fitted.table, data, settings


@with_signature(reader.ReadingArguments)
def read_table(source: Readable, *, lang: str = "en", **options: Any) -> Table:
    """Read a file, its bytes, a sample by its name, or a DataFrame. Options replace guesses."""
    with translating_refusals(lang):
        for name in options:
            _check_choice("option", name, list(READING_OPTIONS))
        return _read(source, lang, options)


def toy(kind: str, rows: int = 200, noise: float = 0.1, seed: int = 0) -> Table:
    """Generate `xor`, `moons`, `diagonal` or `sine`."""
    with translating_refusals():
        return synthetic.toy(kind, rows, noise, seed)


def exercise(number: int | str, *, lang: str = "en") -> Table:
    """A table to work by hand, with no ties. The same number always gives the same one."""
    with translating_refusals(lang):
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


def _tree_step(step: TreeStep, explainer: StepExplainer) -> Step:
    def text() -> str:
        return step_text(step, explainer.explain(step), explainer.tr)

    return Step(step.number, str(step.kind), step.node.id, partial(record, step, explainer), text)


def _ensemble_steps(training: EnsembleTraining, tr: Translator) -> Iterator[Step]:
    explainer = EnsembleExplainer(training, tr)
    for n, _ in enumerate(chain([()], training.steps())):  # step 0 is before any tree
        yield Step(
            n, explainer.kind(n), 0, partial(explainer.record, n), partial(explainer.text, n)
        )


@with_signature(_StepsArguments)
def steps(
    table: Readable | Dataset | Model,
    *,
    detail: str = "candidate",
    lang: str = "en",
    **options: Any,
) -> Iterator[Step]:
    """Grow a tree lazily, one step at a time. The options are those of `dtree steps`."""
    with translating_refusals(lang) as tr:
        _check_choice("detail", detail, DETAILS)
        _, data, settings = _read_arguments(table, lang, options)
        if settings.ensemble:
            yield from _ensemble_steps(
                EnsembleTraining(data, *resolve_ensemble(settings, data)), tr
            )
            return
        training = Training.of(data, settings.resolve(data))
        explainer = StepExplainer(training, tr)
        for step in training.steps(Detail.NODE if detail == "node" else Detail.CANDIDATE):
            if step.kind is StepKind.DONE:
                training.check_forced_splits()
            if detail == "threshold" and step.candidate is not None:
                for part in range(explainer.boards.at(step.node).n_parts(step.candidate)):
                    yield _tree_step(step._replace(part=part), explainer)
            yield _tree_step(step, explainer)


@with_signature(_FitArguments)
def fit(table: Readable | Dataset | Model, *, lang: str = "en", **options: Any) -> Model:
    """Grow a whole tree, or an ensemble. The options are those of `dtree fit`.

    A model stands for its own table and options, so `fit(model, ccp_alpha=0.01)` prunes it.
    """
    encoder = table.encoder if isinstance(table, Model) else None
    with translating_refusals(lang):
        read, data, settings = _read_arguments(table, lang, options)
        if settings.ensemble:
            ensemble = EnsembleTraining(data, *resolve_ensemble(settings, data))
            return Model(Fitted.of_ensemble(ensemble, settings, read), lang, encoder)
        training = Training.of(data, settings.resolve(data))
        tree = training.finish()
        training.check_forced_splits()
    return Model(Fitted.of(training, settings, read, tree), lang, encoder)
