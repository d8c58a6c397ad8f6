"""A finished tree, with all that is known of how it was made."""

import operator
from dataclasses import dataclass, field, replace

import numpy as np

from dtree_core.analysis.holdout import split_rows
from dtree_core.analysis.learning import Learning
from dtree_core.data.dataset import Column, Dataset
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.prepare import encode
from dtree_core.data.table import Table
from dtree_core.trees.options import Options
from dtree_core.trees.preparation import prepare_rows
from dtree_core.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Fitted:
    """A tree opened from a file has no `learning`, and its `tree.data` has no rows."""

    tree: Tree
    options: Options
    template: Dataset  # the raw columns and their recipes, without rows
    table: Table | None = None
    learning: Learning | None = None
    roles: dict[str, Dataset] = field(default_factory=dict)  # raw rows, by what they were for

    @classmethod
    def of(cls, learning: Learning, options: Options, table: Table | None, tree: Tree) -> "Fitted":
        """From a learning whose steps have all been taken."""
        study = learning.study
        roles = study.roles | {"training": study.training}
        template = study.training.take(np.zeros(0, np.intp))
        return cls(tree, options, template, table, learning, roles)

    def with_rows(self, data: Dataset) -> "Fitted":
        """A saved tree, with the rows of the table that was saved beside it."""
        columns = (
            [(c.name, c.labels) for c in (*d.features, d.target)] for d in (data, self.template)
        )
        if operator.ne(*columns):
            raise Refusal("saved.damaged")
        parts = split_rows(data, self.options.resolve(data).holdout)
        rows = prepare_rows(parts.training, self.tree.algorithm)
        rows = replace(rows, replays=self.tree.data.replays, fills=self.tree.data.fills)
        roles = {role: part for role, part in parts._asdict().items() if part}
        return replace(self, tree=replace(self.tree, data=rows), roles=roles)

    def spelled(self, table: Table) -> Table:
        """A new table, whose cells are taken to mean what the training table's did."""
        keep_case, markers = self.template.spelling
        return replace(table, keep_case=keep_case, markers=markers)

    def features(self, table: Table, notes: list[Note] | None = None) -> tuple[Column, ...]:
        """Every row of a table, with columns matched by name and read as the training table's."""
        return encode(table, self.template.features, notes)

    def labelled(self, table: Table, notes: list[Note] | None = None) -> Dataset | None:
        """Those of its rows that have a known target, if it has that column at all."""
        features = self.features(table, notes)
        try:
            (target,) = encode(table, [self.template.target], notes)
        except Refusal:
            return None
        names = Column("#", np.arange(1.0, len(table) + 1))
        data = replace(
            self.template, features=features, target=target, row_names=names, weights=None
        )
        return data.take(np.flatnonzero(~np.isnan(target.values))) or None
