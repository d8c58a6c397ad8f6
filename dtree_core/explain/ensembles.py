"""A forest's trees and boosting's rounds, in words and as plain values."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from dtree_core.data.dataset import Dataset
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.steps import Explanation
from dtree_core.explain.summary import describe, preparation, scored, size
from dtree_core.explain.translator import Translator
from dtree_core.training.ensemble import EnsembleTraining, bootstrap_counts
from dtree_core.trees.ensembles import Ensemble


def ensemble_lines(
    ensemble: Ensemble, roles: Mapping[str, Dataset], tr: Translator
) -> Iterator[str]:
    settings, names = ensemble.settings, Names(ensemble.base, tr)
    leaves = sum(tree.n_leaves for trees in ensemble.rounds for tree in trees)
    parts = tr(f"beyond.{settings.kind}", n=settings.trees), tr("rounds.leaves", n=leaves)
    yield " · ".join([*parts, describe(ensemble.rounds[0][0], tr)])
    yield from preparation(names)
    for role, rows in roles.items():
        yield scored(names, rows, role, ensemble.predict(rows.features))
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
        return numbers.fixed(x, numbers.decimals(x))

    def explain(self, step: int) -> Explanation:
        kind, tr = self.settings.kind, self.tr
        where = (
            tr(f"rounds.where_{kind}", i=step, n=self.settings.trees)
            if step
            else tr(f"view.{kind}")
        )
        headline, remarks = self._forest(step) if kind == "forest" else self._boosting(step)
        return Explanation(where, headline, remarks)

    def _forest(self, step: int) -> tuple[str, list[str]]:
        tr, n = self.tr, len(self.data)
        if not step:
            blend = tr("forest.vote" if self.data.classes else "forest.mean")
            return tr("forest.begin", n=self.settings.trees), [blend]
        (tree,) = self.ensemble.rounds[step - 1]
        out, loss = (
            int((bootstrap_counts(tree) == 0).sum()),
            self.training.curves["out_of_bag"][step],
        )
        headline = tr("forest.headline", draws=n, n=n - out, out=out)
        if math.isnan(loss):
            return headline, []
        facts = {
            "measure": self.loss_name,
            "loss": self.loss(loss),
            "n": self.training.judged[step],
        }
        return headline, [tr("forest.out_of_bag", **facts)]

    def _boosting(self, step: int) -> tuple[str, list[str]]:
        tr, classes = self.tr, self.data.classes
        parts = [
            tr(
                "boosting.loss_on",
                loss=self.loss(self.training.curves[role][step]),
                n=len(rows),
                rows=tr(f"role.{role}"),
            )
            for role, rows in self.training.roles.items()
        ]
        loss = tr("boosting.loss", measure=self.loss_name, parts=parts)
        if step:
            k, rate = len(classes), numbers.value(self.settings.learning_rate)
            newton = tr("boosting.step", damping=f" × {k - 1}/{k}" * (k > 2))
            return tr("boosting.headline", rate=rate), [loss, *[newton] * bool(k)]
        if not classes:
            return tr("boosting.begin_mean", mean=self.names.mean(self.ensemble.start[0])), [loss]
        key = "boosting.begin_odds" if len(classes) == 2 else "boosting.begin_shares"
        return tr(key, label=classes[-1]), [loss, tr("boosting.residuals")]

    def kind(self, step: int) -> str:
        return "start" if not step else "tree" if self.settings.kind == "forest" else "round"

    def record(self, step: int) -> dict[str, Any]:
        trees = self.ensemble.rounds[step - 1] if step else ()
        fields = {
            "step": step,
            "kind": self.kind(step),
            "node": 0,
            "leaves": [t.n_leaves for t in trees],
        }
        curves = {role: curve[step] for role, curve in self.training.curves.items()}
        return fields | {"losses": {role: x for role, x in curves.items() if not math.isnan(x)}}

    def text(self, step: int) -> str:
        explanation = self.explain(step)
        sizes = [size(tree, self.tr) for tree in self.ensemble.rounds[step - 1]] if step else []
        return "\n    ".join(
            [
                " · ".join([f"[{step}] {explanation.where}", *sizes]),
                explanation.headline,
                *explanation.remarks,
            ]
        )
