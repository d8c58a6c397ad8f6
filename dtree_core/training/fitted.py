"""A finished tree or ensemble, with its settings and its rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Floats
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.preprocessing.counts import read_counts
from dtree_core.data.preprocessing.new_rows import encode, encode_target
from dtree_core.data.preprocessing.prepare import read_ids, read_weights
from dtree_core.data.table import CellOptions, Table
from dtree_core.evaluation.holdout import weighted_split, without_test_rows
from dtree_core.evaluation.metrics import Evaluation
from dtree_core.training.ensemble import EnsembleTraining
from dtree_core.training.out_of_fold import cross_validation
from dtree_core.training.single_tree import Training
from dtree_core.trees.ensembles import Ensemble, resolve_ensemble
from dtree_core.trees.options import Options
from dtree_core.trees.preparation import prepare_rows
from dtree_core.trees.rows import branches, split_values
from dtree_core.trees.tree import Tree

NO_ROWS = np.zeros(0, np.intp)


@dataclass(frozen=True, eq=False)
class Fitted:
    """One opened from a file has no `training`, and has rows only if its table was saved."""

    tree: Tree
    options: Options
    template: Dataset  # the raw columns and their preprocessors, without rows
    table: Table | None = None
    training: Training | None = None
    roles: dict[str, Dataset] = field(default_factory=dict)  # raw rows, by what they were for
    alpha: float | None = None  # that cross-validation chose, as a saved file records it
    ensemble: Ensemble | None = None  # if there are many trees, `tree` is only their common root
    data: Dataset | None = None  # the raw rows of every role

    @classmethod
    def of(cls, training: Training, options: Options, table: Table | None, tree: Tree) -> "Fitted":
        """From a training whose steps have all been taken."""
        rows = training.grown.rows
        # The grown tree is shared by every way of pruning, so its algorithm names no pruner.
        tree = replace(tree, algorithm=replace(tree.algorithm, pruner=training.algorithm.pruner))
        template, data = rows.training.take(NO_ROWS), training.grown.data
        return cls(tree, options, template, table, training, rows.by_role(), data=data)

    @classmethod
    def of_ensemble(
        cls, training: EnsembleTraining, options: Options, table: Table | None
    ) -> "Fitted":
        ensemble, rows = training.finish(), training.rows
        template = rows.training.take(NO_ROWS)
        fitted = cls(ensemble.base, options, template, table, ensemble=ensemble)
        return replace(fitted, roles=rows.by_role(), data=training.data)

    def without_training(self) -> "Fitted":
        """What a worker needs in order to predict with the tree, or to export it."""
        return replace(self, training=None, table=None, roles={}, data=None)

    def with_table(self, table: Table) -> "Fitted":
        """A saved tree, with the rows of the table that was saved beside it."""
        table = self.with_cell_options(table)
        data = self.saved_rows(table)
        if self.ensemble:
            algorithm, _ = resolve_ensemble(self.options, data)
        else:
            algorithm = self.options.resolve(data)
        rows = weighted_split(data, algorithm)
        train = prepare_rows(rows.training, algorithm)
        if not np.isclose(train.weight, self.tree.root.weight, rtol=1e-9):
            raise Refusal("saved.damaged")
        train = replace(train, transforms=self.tree.data.transforms, fills=self.tree.data.fills)
        tree = Tree(train, algorithm, self.tree.nodes)
        return replace(self, tree=tree, table=table, roles=rows.by_role(), data=data)

    def without_test_rows(self) -> Dataset:
        """The rows that cross-validation uses."""
        assert self.data
        return without_test_rows(self.data, self.tree.algorithm.holdout)

    @cached_property
    def cross_validation(self) -> Evaluation:
        settings = self.ensemble.settings if self.ensemble else None
        return cross_validation(self.tree, self.without_test_rows(), ensemble=settings)

    def saved_rows(self, table: Table) -> Dataset:
        """The saved table as a dataset. It is refused if it cannot be the training table."""
        template, data = self.template, self.labelled(table)
        if not data:
            raise Refusal("saved.damaged")
        data = replace(data, unlabelled=len(table) - len(data))
        if template.weight_column:
            weights = read_weights(table, template.weight_column, data.row_numbers - 1, [])
            data = replace(data, weights=weights).take(np.flatnonzero(weights))
        if template.ids:
            data = replace(data, ids=read_ids(table, template.ids.name, data.row_numbers - 1))
        if field := template.count_column and table.find(template.count_column):
            data = data.repeated(read_counts(table, field, data.row_numbers - 1))
        used = tuple(field.take(data.row_numbers - 1) for field in table.fields)
        notes: list[Note] = []
        encode(replace(table, fields=used, lines=data.row_numbers), template.features, notes)
        if any(note.key == "note.unseen" for note in notes):
            raise Refusal("saved.damaged")
        return data

    def predict(self, features: Sequence[Column]) -> Floats:
        return (self.ensemble or self.tree).predict(features)

    def with_cell_options(self, table: Table) -> Table:
        """New rows, whose cells are read as the training table's were, unless the user says not."""
        keep_case, markers = self.template.case_and_markers
        table = replace(table.with_blank_rows(), keep_case=keep_case, markers=markers)
        return table.with_cell_options(CellOptions(self.template.decimal)).with_cell_options(
            table.spelling
        )

    @property
    def trees(self) -> list[Tree]:
        rounds = self.ensemble.rounds if self.ensemble else [(self.tree,)]
        return [tree for trees in rounds for tree in trees]

    def _raw_columns(self, surrogates: bool) -> list[int]:
        """The table's columns that the splits use, or else those that their surrogates use."""
        sources = self.tree.data.sources
        return sorted(
            {sources[i][0] for tree in self.trees for i in tree.split_columns(surrogates)}
        )

    @cached_property
    def _used_columns(self) -> list[int]:
        return self._raw_columns(surrogates=False)

    @cached_property
    def _surrogate_columns(self) -> list[int]:
        return self._raw_columns(surrogates=True)

    def _needs_surrogates(self, features: Sequence[Column]) -> bool:
        """Whether some row comes to a split that cannot place it by its own column."""
        prepared = self.tree.prepared(features)
        return any(
            (branches(split, split_values(split, prepared, rows.indices)) == split.n_branches).any()
            for tree in self.trees
            for node, rows, _ in tree.visit(prepared)
            if (split := node.split) and split.fallback and split.fallback.surrogates
        )

    def features(self, table: Table, notes: list[Note] | None = None) -> tuple[Column, ...]:
        """Every row of a table, with columns matched by name and read as the training table's.

        A column that the tree does not need for these rows may be absent, and is then all missing.
        """
        columns = self.template.features
        features = encode(table, columns, notes, self._used_columns)
        absent = [i for i in self._surrogate_columns if not table.find(columns[i].name)]
        if absent and self._needs_surrogates(features):
            return encode(table, columns, notes, absent)
        return features

    def labelled(self, table: Table, notes: list[Note] | None = None) -> Dataset | None:
        """The table's rows that have a known target. If none has, `notes` may be told why."""
        features, target = self.features(table, notes), encode_target(table, self.template, notes)
        if target is None:
            return None
        data = replace(self.template, features=features, target=target, weights=None)
        data = replace(data, row_numbers=np.arange(1, len(table) + 1), ids=None)
        return data.take(np.flatnonzero(~np.isnan(target.values)))
