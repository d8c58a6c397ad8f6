"""Explains a forest's trees and boosting's rounds."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.steps import Explanation
from dtree_core.explain.summary import describe_algorithm, preparation_lines, score_text, size_text
from dtree_core.explain.translator import Translator
from dtree_core.training.ensemble import EnsembleTraining, bootstrap_counts
from dtree_core.trees.ensembles import Ensemble
from dtree_core.trees.tree import Tree


def ensemble_lines(
    ensemble: Ensemble, roles: Mapping[str, Dataset], tr: Translator
) -> Iterator[str]:
    """What an ensemble prints as."""
    settings, names = ensemble.settings, Names(ensemble.base, tr)
    leaves = sum(tree.n_leaves for trees in ensemble.rounds for tree in trees)
    parts = tr(f"beyond.{settings.kind}", n=settings.trees), tr("rounds.leaves", n=leaves)
    yield " · ".join([*parts, describe_algorithm(ensemble.rounds[0][0], tr)])
    yield from preparation_lines(names)
    for role, rows in roles.items():
        yield score_text(names, rows, role, ensemble.predict(rows.features))
    if len(roles) == 1:
        yield tr("done.unseen")


class EnsembleExplainer:
    """Step 0 is before any tree. Step n is the nth tree, or round."""

    def __init__(self, training: EnsembleTraining, tr: Translator) -> None:
        self.training, self.ensemble, self.tr = training, training.ensemble, tr
        self.names, self.settings = Names(self.ensemble.base, tr), self.ensemble.settings
        self.data = self.ensemble.base.data

    @property
    def loss_name(self) -> str:
        if self.settings.kind == "forest":
            return self.tr("rounds.error" if self.data.classes else "rounds.mse")
        return self.tr("rounds.log_loss" if self.data.classes else "rounds.mse")

    def loss(self, x: float) -> str:
        if self.settings.kind == "forest" and self.data.classes:
            return numbers.percent(x)
        return numbers.amount(x)

    def explain(self, step: int) -> Explanation:
        kind, n = self.settings.kind, self.settings.trees
        where = self.tr(f"rounds.where_{kind}", i=step, n=n) if step else self.tr(f"view.{kind}")
        headline, remarks = self._forest(step) if kind == "forest" else self._boosting(step)
        return Explanation(where, headline, remarks)

    def _forest(self, step: int) -> tuple[str, list[str]]:
        tr, n = self.tr, len(self.data)
        if not step:
            how = tr("forest.vote" if self.data.classes else "forest.mean")
            return tr("forest.begin", n=self.settings.trees), [how]
        (tree,) = self.ensemble.rounds[step - 1]
        n_drawn = np.count_nonzero(bootstrap_counts(tree))
        headline = tr("forest.headline", draws=n, n=n_drawn, out=n - n_drawn)
        loss, n_scored = self.training.curves["out_of_bag"][step], self.training.n_out_of_bag[step]
        if math.isnan(loss):
            return headline, []
        facts = {"measure": self.loss_name, "loss": self.loss(loss), "n": n_scored}
        return headline, [tr("forest.out_of_bag", **facts)]

    def _boosting(self, step: int) -> tuple[str, list[str]]:
        tr, classes, parts = self.tr, self.data.classes, []
        for role, rows in self.training.roles.items():
            loss = self.loss(self.training.curves[role][step])
            parts.append(tr("boosting.loss_on", loss=loss, n=len(rows), rows=tr(f"role.{role}")))
        remarks = [tr("boosting.loss", measure=self.loss_name, parts=parts)]
        if step:
            if k := len(classes):
                remarks.append(tr("boosting.step", damping=f" × {k - 1}/{k}" if k > 2 else ""))
            return tr("boosting.headline", rate=numbers.value(self.settings.learning_rate)), remarks
        if not classes:
            return tr("boosting.begin_mean", mean=self.names.mean(self.ensemble.start[0])), remarks
        key = "boosting.begin_odds" if len(classes) == 2 else "boosting.begin_shares"
        return tr(key, label=classes[-1]), [*remarks, tr("boosting.residuals")]

    def kind(self, step: int) -> str:
        if not step:
            return "start"
        return "tree" if self.settings.kind == "forest" else "round"

    def _trees(self, step: int) -> Sequence[Tree]:
        return self.ensemble.rounds[step - 1] if step else ()

    def record(self, step: int) -> dict[str, Any]:
        """A step as plain values, for JSON."""
        leaves = [tree.n_leaves for tree in self._trees(step)]
        curves = self.training.curves.items()
        losses = {role: curve[step] for role, curve in curves if not math.isnan(curve[step])}
        return {
            "step": step,
            "kind": self.kind(step),
            "node": 0,
            "leaves": leaves,
            "losses": losses,
        }

    def text(self, step: int) -> str:
        explanation = self.explain(step)
        sizes = [size_text(tree, self.tr) for tree in self._trees(step)]
        title = " · ".join([f"[{step}] {explanation.where}", *sizes])
        return "\n    ".join([title, explanation.headline, *explanation.remarks])
