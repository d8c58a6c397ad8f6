"""A finished tree, with all that is known of how it was made."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from dtree_core.analysis.course import Course
from dtree_core.analysis.ensembles import Ensemble, planned
from dtree_core.analysis.holdout import split_rows, weighed_like
from dtree_core.analysis.learning import Learning
from dtree_core.data.dataset import Column, Dataset, Floats
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.prepare import encode, prepare
from dtree_core.data.reader import Spelling
from dtree_core.data.recipes import Ordered
from dtree_core.data.table import Table
from dtree_core.trees.options import Options
from dtree_core.trees.preparation import prepare_rows
from dtree_core.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Fitted:
    """A tree opened from a file has no `learning`, and has rows only if its table was saved."""

    tree: Tree
    options: Options
    template: Dataset  # the raw columns and their recipes, without rows
    table: Table | None = None
    learning: Learning | None = None
    roles: dict[str, Dataset] = field(default_factory=dict)  # raw rows, by what they were for
    alpha: float | None = None  # that cross-validation chose, as a saved file records it
    ensemble: Ensemble | None = None  # if there are many trees, `tree` is only their common root

    @classmethod
    def of(cls, learning: Learning, options: Options, table: Table | None, tree: Tree) -> "Fitted":
        """From a learning whose steps have all been taken."""
        study = learning.study
        roles = study.roles | {"training": study.training}
        template = study.training.take(np.zeros(0, np.intp))
        # A study's tree is grown for every way of pruning, so it names none.
        algorithm = replace(tree.algorithm, pruning=learning.algorithm.pruning)
        return cls(replace(tree, algorithm=algorithm), options, template, table, learning, roles)

    @classmethod
    def of_many(cls, course: Course, options: Options, table: Table | None) -> "Fitted":
        ensemble, template = course.finish(), course.training.take(np.zeros(0, np.intp))
        roles = course.roles | {"training": course.training}
        return cls(ensemble.base, options, template, table, roles=roles, ensemble=ensemble)

    def with_table(self, table: Table) -> "Fitted":
        """A saved tree, with the rows of the table that was saved beside it."""
        table, template = self.spelled(table), self.template
        columns = (*template.features, template.target)
        recipes = list(zip(template.features, template.recipes, strict=False))
        data = prepare(
            table,
            target=template.target.name,
            numeric=[c.name for c in columns if c.numeric],
            categorical=[c.name for c in columns if not c.numeric],
            ignore=list(set(table.names) - {c.name for c in columns}),
            weight=template.weight_column,
            ordinal={c.name: c.labels or () for c, how in recipes if isinstance(how, Ordered)},
        )
        data = replace(data, recipes=template.recipes, notes=())
        found = (*data.features, data.target)
        if [(c.name, c.labels) for c in found] != [(c.name, c.labels) for c in columns]:
            raise Refusal("saved.damaged")
        algorithm = planned(self.options, data)[0] if self.ensemble else self.options.resolve(data)
        training, *held = split_rows(data, algorithm.holdout)
        rows = prepare_rows(training, algorithm)
        if not np.isclose(rows.weight, self.tree.root.weight, rtol=1e-9):
            raise Refusal("saved.damaged")
        rows = replace(rows, replays=self.tree.data.replays, fills=self.tree.data.fills)
        roles = {"training": training} | {
            role: weighed_like(part, training, algorithm)
            for role, part in zip(("validation", "test"), held, strict=True)
            if part
        }
        return replace(self, tree=Tree(rows, algorithm, self.tree.root), table=table, roles=roles)

    def predict(self, features: Sequence[Column]) -> Floats:
        return (self.ensemble or self.tree).predict(features)

    def spelled(self, table: Table) -> Table:
        """A new table, whose cells are taken to mean what the training table's did."""
        keep_case, markers = self.template.spelling
        if not table.decimal_chosen:
            table = Spelling(self.template.decimal).apply(table)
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
        data = replace(self.template, features=features, target=target, weights=None)
        data = replace(data, row_numbers=np.arange(1, len(table) + 1), ids=None)
        return data.take(np.flatnonzero(~np.isnan(target.values))) or None
