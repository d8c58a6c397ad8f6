"""`Model`: a finished tree or ensemble, to predict with, inspect and export."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_bool_dtype

from dtree_core.data.dataset import Column, Dataset, Floats
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.preprocessing.new_rows import likely_language, why_unlabelled
from dtree_core.data.reading.dataframe import from_dataframe
from dtree_core.data.reading.reader import Readable, read_table
from dtree_core.data.table import Table
from dtree_core.evaluation.metrics import Evaluation
from dtree_core.explain import rules
from dtree_core.explain.ensembles import ensemble_lines
from dtree_core.explain.names import Names
from dtree_core.explain.simplified_rules import simplified_lines
from dtree_core.explain.text import tree_lines
from dtree_core.explain.translator import LANGUAGES, Translator
from dtree_core.export import saved
from dtree_core.export.writing import write
from dtree_core.inspection.counterfactuals import nearest_counterfactual
from dtree_core.inspection.drift import (
    DRIFT_LIMIT,
    node_gains,
    node_shares,
    shadow_tree_disagreement,
)
from dtree_core.inspection.importance import impurity_importance, permutation_importance
from dtree_core.inspection.shap import shap_values
from dtree_core.reports import DriftReport, EvaluationReport
from dtree_core.terminal import Terminal
from dtree_core.training.fitted import Fitted
from dtree_core.training.scores import scores
from dtree_core.trees import cancellation
from dtree_core.trees.options import Options
from dtree_core.trees.tree import Tree

if TYPE_CHECKING:
    from dtree_core.export.notebook import NotebookPlayer

RowValues = Mapping[str, object] | NDArray[Any]  # one row by name, or an array of x0, x1 and so on
Encoder = Callable[[Any], pd.DataFrame]  # from an imported estimator's rows to its tree's columns

if type(cancellation.host) is cancellation.Host:  # neither the app nor a command has set its own
    cancellation.set_host(Terminal())


@contextmanager
def translating_refusals(lang: str = "en") -> Iterator[Translator]:
    """Give any refusal that is raised inside its message, in that language."""
    tr = Translator(lang if lang in LANGUAGES else "en")
    try:
        if lang not in LANGUAGES:
            raise Refusal("option.choice", name="lang", value=lang, known=list(LANGUAGES))
        yield tr
    except Refusal as refusal:
        refusal.args = (tr.note(refusal.note),)
        raise


class Model:
    """A fitted tree or ensemble. It prints as an outline, and shows as a picture in a notebook."""

    def __init__(self, fitted: Fitted, lang: str = "en", encoder: Encoder | None = None) -> None:
        self.fitted, self.lang, self._tr = fitted, lang, Translator(lang)
        self.encoder = encoder
        self._base = base = fitted.tree
        self.classes = tuple(base.data.classes[label] for label in base.class_order)
        self.columns = tuple(column.name for column in base.data.features)
        self.notes = list(map(self._tr.note, base.data.notes))  # on the reading

    @property
    def tree(self) -> Tree:
        with translating_refusals(self.lang):
            if self.fitted.ensemble:
                raise Refusal("no_view.one_tree")
        return self._base

    @property
    def trees(self) -> list["Model"]:
        """Each tree of an ensemble by itself. Boosting's trees predict what they add to a sum."""
        if not self.fitted.ensemble:
            return [self]
        options, template = Options(), self.fitted.template
        return [
            Model(Fitted(tree, options, replace(template, target=tree.data.target)), self.lang)
            for tree in self.fitted.trees
        ]

    @property
    def _names(self) -> Names:
        return Names(self.tree, self._tr)

    @property
    def n_leaves(self) -> int:
        return sum(tree.n_leaves for tree in self.fitted.trees)

    @property
    def n_nodes(self) -> int:
        return sum(tree.n_nodes for tree in self.fitted.trees)

    @property
    def depth(self) -> int:
        return max(tree.depth for tree in self.fitted.trees)

    @property
    def ccp_alpha(self) -> float | None:
        """The α that it was pruned at: as given, or as cross-validation chose it."""
        chosen = saved.chosen_alpha(self.fitted)
        return self.fitted.options.ccp_alpha if chosen is None else chosen

    @cached_property
    def scores(self) -> dict[str, float]:
        """Accuracy, or root mean squared error, on the training rows and any that are held out."""
        return scores(self.fitted)

    @contextmanager
    def _reading(self, source: Readable | RowValues) -> Iterator[tuple[Table, list[Note]]]:
        """A table, read as the training table was. What is noted about it becomes a warning."""
        notes: list[Note] = []
        with translating_refusals(self.lang) as tr:
            if not isinstance(source, str | os.PathLike | bytes | Table):
                source = from_dataframe(self._as_frame(source), copy=False)
            lang = likely_language(self.fitted.template, self.lang)
            yield self.fitted.with_cell_options(read_table(source, lang=lang)), notes
        new = (tr.note(note) for note in notes if note not in self._base.data.notes)
        for text in dict.fromkeys(new):
            warnings.warn(text, stacklevel=5)

    def _as_frame(self, rows: Any) -> pd.DataFrame:
        """Rows from Python, with True and False as 1 and 0 where the tree has numbers."""
        if isinstance(rows, Mapping) and not hasattr(rows, "toarray"):
            rows = pd.DataFrame([rows])
        if self.encoder:
            rows = self.encoder(rows)
        frame = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows).add_prefix("x")
        numeric = {column.name for column in self.fitted.template.features if column.numeric}
        flags = [name for name, kind in frame.dtypes.items() if is_bool_dtype(kind)]
        as_numbers = {name: "Float64" for name in flags if name in numeric}
        return frame.astype(as_numbers) if as_numbers else frame

    def _features(self, source: Readable | RowValues) -> tuple[Column, ...]:
        with self._reading(source) as (table, notes):
            return self.fitted.features(table, notes)

    def _labelled(self, source: Readable) -> Dataset:
        with self._reading(source) as (table, notes):
            if not (data := self.fitted.labelled(table, notes)):
                note = why_unlabelled(notes)
                note = note or Note("refusal.no_target", {"column": self._base.data.target.name})
                raise Refusal(note.key, **note.args)
            return data

    def predict(self, table: Readable | RowValues) -> NDArray[Any]:
        """For each row, its class as shown in the table, or its number."""
        values = self.fitted.predict(self._features(table))
        if not self.classes:
            return values[:, 0]
        return np.array(self._base.data.classes, object)[self._base.majority(values)]

    def predict_proba(self, table: Readable | RowValues) -> Floats:
        """For each row, the probability of each of `classes`."""
        with translating_refusals(self.lang):
            if not self.classes:
                raise Refusal("option.no_probabilities", target=self._base.data.target.name)
        return self.fitted.predict(self._features(table))[:, self._base.class_order]

    def _first_row(self, row: Readable | RowValues) -> list[Column]:
        return [column.take(np.arange(1)) for column in self._features(row)]

    def path(self, row: Readable | RowValues) -> list[tuple[str, float]]:
        """The nodes that a row passes, each with how much of the row gets there."""
        features = self._first_row(row)
        names, visits = self._names.for_new_rows(features), self.tree.visit(features)
        return [(names.node(node, most=None), float(rows.shares[0])) for node, rows, _ in visits]

    def flip(self, row: Readable | RowValues) -> dict[str, object]:
        """New values for the fewest columns that change a row's prediction; none if none do."""
        with translating_refusals(self.lang):
            found = nearest_counterfactual(self.tree, self._first_row(row))
        changes: dict[str, object] = {}
        for place, _, _, value in found.changes if found else ():
            column = self.fitted.template.features[place]
            changes[column.name] = column.labels[int(value)] if column.labels else value
        return changes

    def rules(self, simplified: bool = False) -> list[str]:
        """A sentence for each leaf, with its support and confidence; or C4.5's shorter list."""
        if simplified:
            with translating_refusals(self.lang):
                return list(simplified_lines(self._names))
        return list(rules.rule_lines(self._names))

    def importance(self) -> dict[str, float]:
        """Each column's share of the impurity that this tree's splits remove."""
        with translating_refusals(self.lang):
            return dict(zip(self.columns, impurity_importance(self.tree).tolist(), strict=True))

    def permutation_importance(self, table: Readable, seed: int = 0) -> dict[str, float]:
        """How much the error rate, or mean squared error, rises when a column is shuffled."""
        rises = permutation_importance(self.tree, self._labelled(table), seed)
        names = self.fitted.template.feature_names
        return dict(zip(names, rises.mean(1).tolist(), strict=True))

    def shap(self, table: Readable | RowValues) -> tuple[Floats, Floats]:
        """SHAP values [row, column, class], and their base. Regression has no class axis."""
        with translating_refusals(self.lang):
            values, base = shap_values(
                self.tree, self._features(table), self.tree.class_order.tolist()
            )
        return (values, base) if self.classes else (values[..., 0], base[0])

    def evaluate(
        self, table: Readable, positive: str | None = None, threshold: float | None = None
    ) -> EvaluationReport:
        """Scores on a table's rows. `positive` is predicted from probability `threshold` up."""
        data, classes = self._labelled(table), self._base.data.classes
        with translating_refusals(self.lang):
            if (positive is not None or threshold is not None) and positive not in classes:
                raise Refusal("option.choice", name="positive", value=positive, known=classes)
        code = 0 if positive is None else classes.index(positive)
        evaluation = Evaluation(
            self._base, data, self.fitted.predict(data.features), code, threshold
        )
        return EvaluationReport.of(evaluation, with_curves=positive is not None)

    def drift(self, table: Readable, limit: float = DRIFT_LIMIT) -> DriftReport:
        """How newer rows differ. If they have the target, a shadow tree is grown on them too."""
        notes: list[Note] = []
        with self._reading(table) as (read, to_warn_of):
            features, new = self.fitted.features(read), self.fitted.labelled(read, notes)
            if note := why_unlabelled(notes):
                to_warn_of.append(note)
        train, names = self.fitted.roles.get("training"), self._names.for_new_rows()
        gains = node_gains(self.tree, new) if new else {}
        nodes = pd.DataFrame(
            {"node": rules.conditions(names, node), **share._asdict(), "gain": gains.get(node)}
            for node, share in node_shares(self.tree, features, train).items()
        )
        unseen = {str(x.args["column"]): x.args["texts"] for x in notes if x.key == "note.unseen"}
        if not new:
            return DriftReport(nodes, unseen)
        shadow = shadow_tree_disagreement(self.tree, train, new)
        return DriftReport(nodes, unseen, shadow.rate, shadow.chance, shadow.alert(limit))

    def export(
        self,
        format: str,
        path: str | os.PathLike[str] | None = None,
        *,
        rows: bool = True,
        blanks: bool = False,
        dialect: str | None = None,
        step: int | None = None,
    ) -> bytes:
        """The tree as `svg`, `png`, `pdf`, `dot`, `rules`, `text`, `python` or `sql`.

        With `weka`, `sklearn` or `rpart`, the tree as the program in `like` prints it.
        Or its steps as a `replay`, `slides`, `worksheet` or `markdown`, with or without the table's
        `rows`. The last two can have `blanks` for their answers. SQL's `dialect` is `sqlite` (the
        default), `postgres` or `mysql`. With a `step`, a picture shows the tree at that step.
        `practice` is the Practise screen as one HTML file, with or without the `rows`.
        """
        # These load Graphviz, Jinja and Plotly, which is slow.
        from dtree_core.export import files
        from dtree_core.teaching.practice.page import practice_file

        with translating_refusals(self.lang) as tr:
            if format == files.PRACTICE:
                files.check_options(self.fitted, format, blanks, dialect, step)
                content = practice_file(files.timeline_of(self.fitted, format), tr, rows)
            else:
                content = files.export(self.fitted, format, tr, rows, blanks, dialect, step)
            if path is not None:
                write(path, content)
        return content

    def show(self, rows: bool = True) -> "NotebookPlayer | None":
        """Put the player in a notebook's cell, with or without the table's `rows`.

        Outside IPython, it returns what would be displayed.
        """
        from dtree_core.export.notebook import notebook_player  # slow to load, as in `export`

        with translating_refusals(self.lang) as tr:
            player = notebook_player(self.fitted, tr, rows)
        ipython = sys.modules.get("IPython")
        if not (ipython and ipython.get_ipython()):
            return player
        import_module("IPython.display").display(player)
        return None

    def save(self, path: str | os.PathLike[str], with_table: bool = False) -> None:
        with translating_refusals(self.lang):
            write(path, saved.dumps(self.fitted, with_table).encode())

    def __str__(self) -> str:
        if ensemble := self.fitted.ensemble:
            return "\n".join(ensemble_lines(ensemble, self.fitted.roles, self._tr))
        return "\n".join(tree_lines(self.tree, self.fitted.training, self._tr))

    def _repr_svg_(self) -> str | None:
        return None if self.fitted.ensemble else self.export("svg").decode()

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the saved format, the scores and the notes, but not the table."""
        state = {"scores": self.scores, "notes": self.notes}
        return _from_text, (saved.dumps(self.fitted), self.lang), state


def _from_text(text: str | bytes, lang: str) -> Model:
    return Model(saved.loads(text), lang)


def load(path: str | os.PathLike[str], lang: str = "en") -> Model:
    """Open a saved tree."""
    with translating_refusals(lang):
        try:
            return _from_text(Path(path).read_bytes(), lang)
        except OSError:
            raise Refusal("refusal.unreadable", path=os.fspath(path)) from None
