"""A forest's trees and boosting's rounds, in words and as plain values."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from dtree_core.analysis.course import Course, draws
from dtree_core.analysis.ensembles import Ensemble
from dtree_core.data.dataset import Dataset
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.story import Story
from dtree_core.explain.summary import describe, preparation, scored, size
from dtree_core.explain.words import Words


def ensemble_lines(ensemble: Ensemble, roles: Mapping[str, Dataset], words: Words) -> Iterator[str]:
    plan, names = ensemble.plan, Names(ensemble.base, words)
    leaves = sum(tree.n_leaves for trees in ensemble.rounds for tree in trees)
    parts = words(f"beyond.{plan.kind}", n=plan.trees), words("rounds.leaves", n=leaves)
    yield " · ".join([*parts, describe(ensemble.rounds[0][0], words)])
    yield from preparation(names)
    for role, rows in roles.items():
        yield scored(names, rows, role, ensemble.predict(rows.features))
    if len(roles) == 1:
        yield words("done.unseen")


class RoundStory:
    """Step 0 is before any tree. Step n is the nth tree, or round."""

    def __init__(self, course: Course, words: Words) -> None:
        self.course, self.ensemble, self.words = course, course.ensemble, words
        self.names, self.plan = Names(self.ensemble.base, words), self.ensemble.plan
        self.data = self.ensemble.base.data

    @property
    def loss_name(self) -> str:
        if self.plan.kind == "forest":
            return self.words("rounds.error" if self.data.classes else "rounds.mse")
        return self.words("rounds.log_loss" if self.data.classes else "rounds.mse")

    def loss(self, x: float) -> str:
        if self.plan.kind == "forest" and self.data.classes:
            return numbers.percent(x)
        return numbers.fixed(x, numbers.decimals(x))

    def tell(self, step: int) -> Story:
        kind, words = self.plan.kind, self.words
        where = (
            words(f"rounds.where_{kind}", i=step, n=self.plan.trees)
            if step
            else words(f"view.{kind}")
        )
        headline, remarks = self._forest(step) if kind == "forest" else self._boosting(step)
        return Story(where, headline, remarks)

    def _forest(self, step: int) -> tuple[str, list[str]]:
        words, n = self.words, len(self.data)
        if not step:
            blend = words("forest.vote" if self.data.classes else "forest.mean")
            return words("forest.begin", n=self.plan.trees), [blend]
        (tree,) = self.ensemble.rounds[step - 1]
        out, loss = int((draws(tree) == 0).sum()), self.course.curves["out_of_bag"][step]
        headline = words("forest.headline", draws=n, n=n - out, out=out)
        if math.isnan(loss):
            return headline, []
        facts = {"measure": self.loss_name, "loss": self.loss(loss), "n": self.course.judged[step]}
        return headline, [words("forest.out_of_bag", **facts)]

    def _boosting(self, step: int) -> tuple[str, list[str]]:
        words, classes = self.words, self.data.classes
        parts = [
            words(
                "boosting.loss_on",
                loss=self.loss(self.course.curves[role][step]),
                n=len(rows),
                rows=words(f"role.{role}"),
            )
            for role, rows in self.course.roles.items()
        ]
        loss = words("boosting.loss", measure=self.loss_name, parts=parts)
        if step:
            k, rate = len(classes), numbers.value(self.plan.learning_rate)
            newton = words("boosting.step", damping=f" × {k - 1}/{k}" * (k > 2))
            return words("boosting.headline", rate=rate), [loss, *[newton] * bool(k)]
        if not classes:
            return words("boosting.begin_mean", mean=self.names.mean(self.ensemble.start[0])), [
                loss
            ]
        key = "boosting.begin_odds" if len(classes) == 2 else "boosting.begin_shares"
        return words(key, label=classes[-1]), [loss, words("boosting.residuals")]

    def kind(self, step: int) -> str:
        return "start" if not step else "tree" if self.plan.kind == "forest" else "round"

    def record(self, step: int) -> dict[str, Any]:
        trees = self.ensemble.rounds[step - 1] if step else ()
        fields = {
            "step": step,
            "kind": self.kind(step),
            "node": 0,
            "leaves": [t.n_leaves for t in trees],
        }
        curves = {role: curve[step] for role, curve in self.course.curves.items()}
        return fields | {"losses": {role: x for role, x in curves.items() if not math.isnan(x)}}

    def text(self, step: int) -> str:
        story = self.tell(step)
        sizes = [size(tree, self.words) for tree in self.ensemble.rounds[step - 1]] if step else []
        return "\n    ".join(
            [" · ".join([f"[{step}] {story.where}", *sizes]), story.headline, *story.remarks]
        )
