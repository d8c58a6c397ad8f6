"""Frames for a forest, tree by tree, and for boosting, round by round."""

from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, islice
from uuid import uuid4

import numpy as np
import plotly.graph_objects as go

from dtree_core.data.dataset import Floats
from dtree_core.draw.charts.common import axis, finish
from dtree_core.draw.panels.rows import MOST_ROWS, cell, row_title
from dtree_core.draw.player.finished_tree import window_of
from dtree_core.draw.player.steps import Json, shell
from dtree_core.draw.style import ACCENT, GREY, render
from dtree_core.draw.tree.folding import View
from dtree_core.draw.tree.picture import Picture
from dtree_core.draw.tree.scene import NodeSteps
from dtree_core.explain import numbers
from dtree_core.explain.ensembles import EnsembleExplainer
from dtree_core.explain.formulas import Atom, equals, number, sign
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.explain.workings import FormulaLine, Working
from dtree_core.training.ensemble import EnsembleTraining, bootstrap_counts
from dtree_core.trees.bagging import feature_order
from dtree_core.trees.conventions import TIE
from dtree_core.trees.ensembles import boosting_targets
from dtree_core.trees.nodes import Node
from dtree_core.trees.tree import Tree

TIPS = {"forest": 3, "boosting": 4}  # this many ends of a tree are drawn
CHIPS = 18  # of more rows, evenly spaced ones are named


class EnsembleFrames:
    """`row` is followed through the rounds. Of boosting's sums, one `output` is shown."""

    def __init__(
        self, training: EnsembleTraining, tr: Translator, row: int = 0, output: int = 0
    ) -> None:
        self.id, self.told, self.tr = uuid4().hex, EnsembleExplainer(training, tr), tr
        self.ensemble, self.data, self._output = training.ensemble, self.told.data, output
        self.last = len(self.ensemble.rounds)
        role, self._row = training.find(row)
        self._held, self._own = role != "training", training.roles[role].take(np.array([self._row]))
        others = [i for i in range(min(len(self.data), MOST_ROWS)) if self._held or i != self._row]
        self._shown = [self._own]
        if self.ensemble.settings.kind == "boosting":
            self._shown.append(self.data.take(np.array(others, np.intp)))
        self._frame = lru_cache(maxsize=128)(self._render)
        self._said = lru_cache(maxsize=None)(self._say)

    def window(self, wanted: str) -> Json:
        about = {
            "id": self.id,
            "shell": shell(self.ensemble.rounds[0][0], self.tr, 0, self.last, strides=()),
        }
        return window_of(self._frame, self.last, wanted) | about | {"layout": "rounds"}

    def _say(self, step: int) -> Floats:
        """What a round's trees give the rows that are shown."""
        trees = self.ensemble.rounds[step - 1]
        return np.vstack([self.ensemble.said(trees, rows.features) for rows in self._shown if rows])

    def _render(self, step: int) -> tuple[Json, Json]:
        trees = self.ensemble.rounds[step - 1] if step else (self.ensemble.base,)
        tree, explanation = trees[self._output if step else 0], self.told.explain(step)
        picture = Picture(str(step), tree, self.tr, lambda node, above: NodeSteps())
        view = View(tree.root, tips=TIPS[self.ensemble.settings.kind])
        scene = picture.scene(view)
        if self.ensemble.settings.kind == "forest":
            lines, slots = self._votes(step), self._sample(step, tree, list(scene.boxes))
        else:
            lines, slots = self._residuals(step)
        explanation = replace(
            explanation, workings=[Working("sum", "", "", lines)] if lines else []
        )
        facts = {"tr": self.tr, "weight": step or 1, "action": None}
        slots |= {
            "story": render("story.html", explanation=explanation, **facts),
            "count": str(step),
        }
        name = picture.scene_id(view)
        frame = {
            "step": step,
            "node": tree.root.id,
            "scene": name,
            "focus": scene.bounds,
            "slots": slots,
        }
        return frame, {name: scene.json}

    def _row_name(self) -> str:
        return self.tr(
            f"rounds.row_{'held' if self._held else 'named'}", row=row_title(self._own, 0)
        )

    def _votes(self, step: int) -> list[FormulaLine]:
        if not step:
            return []
        names, base = self.told.names, self.ensemble.base
        own, votes = self._said(step)[0], np.sum([self._said(i + 1)[0] for i in range(step)], 0)
        if classes := self.data.classes:
            said, all_said = (classes[base.majority(x)] for x in (own, votes / step))
            tied = (votes > votes.max() - step * TIE).sum() > 1
            result = self.tr(
                "forest.votes_tie" if tied else "forest.votes",
                votes=names.mix(votes, "forest.count"),
                label=all_said,
            )
        else:
            said, result = (
                names.mean(own[0]),
                self.tr("forest.mean_of", n=step, mean=names.mean(votes[0] / step)),
            )
        drawn = bootstrap_counts(self.ensemble.rounds[step - 1][0])[self._row]
        facts = {"truth": cell(self._own.target, 0), "said": said, "result": result}
        text = self.tr("forest.row" if drawn else "forest.row_out", **facts)
        return [FormulaLine(self._row_name(), [[Atom("words", text)]], strong=True)]

    def _sample(self, step: int, tree: Tree, drawn: list[Node]) -> dict[str, str]:
        data, names, bag = self.data, Names(tree, self.tr), tree.algorithm.bag
        counts = bootstrap_counts(tree) if step else np.ones(len(data), np.intp)
        groups = []
        for count in range(min(counts.max(), 3) + 1):
            at = np.flatnonzero(np.minimum(counts, 3) == count)
            chips = [
                (
                    cell(data.row_names, row),
                    int(data.target.values[row]) if data.classes else None,
                    counts[row],
                )
                for row in at[:: len(at) // CHIPS + 1].tolist()
            ]
            title = self.tr(f"forest.drawn_{count}" if step else "rows.title")
            groups += [(title, chips, len(at) - len(chips))] * bool(chips)
        offers = []
        for node in drawn:
            if node.split and bag:
                n = len(data.features)
                order = feature_order(bag, node.address(), n)
                turn = order.argsort() // bag.offered(n, bool(data.classes))
                others = np.flatnonzero(
                    (turn <= turn[node.split.column]) & (np.arange(n) != node.split.column)
                )
                listed = names.some([data.features[i].name for i in others])
                offers.append((names.node(node), names.column(node.split), listed))
        return {
            "rows": render("sample.html", groups=groups),
            "board": render("offers.html", tr=self.tr, offers=offers),
        }

    def _residuals(self, step: int) -> tuple[list[FormulaLine], dict[str, str]]:
        ensemble, data, k, tr = self.ensemble, self.data, self._output, self.tr
        rate, wanted = (
            ensemble.settings.learning_rate,
            np.vstack([*map(boosting_targets, self._shown)]),
        )
        added = (rate * self._said(i + 1) for i in range(step))
        start = np.tile(ensemble.start, (len(wanted), 1))
        sums = list(islice(accumulate(added, initial=start), max(step - 1, 0), None))
        before, after = (ensemble.link(x)[:, -wanted.shape[1] :][:, k] for x in (sums[0], sums[-1]))
        digits = numbers.DIGITS if data.classes else len(self.told.names.mean(0).partition(".")[2])
        label = f"P({data.classes[k - wanted.shape[1]]})" if data.classes else tr("boosting.so_far")
        columns = {label: before, tr("boosting.residual"): wanted[:, k] - before}
        lines = []
        if step:
            leaf = self._said(step)[:, k]
            columns |= {
                tr("boosting.leaf"): leaf,
                tr("boosting.now_p" if data.classes else "boosting.now"): after,
            }
            was, said = numbers.operands(
                [sums[0][0, k], leaf[0]], lambda x: x[0] + rate * x[1], digits
            )
            terms = [
                number(was),
                sign("+"),
                number(numbers.value(rate)),
                sign("×"),
                number(f"({said})" if "−" in said else said),
            ]
            total = equals(numbers.result(sums[-1][0, k], digits), result=True)
            lines = [
                FormulaLine(
                    self._row_name(), [[Atom("name", "F"), sign("="), *terms], total], strong=True
                )
            ]
        rows = [
            [
                cell(own.row_names, row),
                cell(own.target, row),
                *(numbers.fixed(x[i], digits) for x in columns.values()),
            ]
            for i, (own, row) in enumerate((x, row) for x in self._shown for row in range(len(x)))
        ]
        header = [data.row_names.name, data.target.name, *columns]
        return lines, {"rows": render("residuals.html", header=header, rows=rows), "board": ""}


def loss_chart(told: EnsembleExplainer, step: int) -> go.Figure:
    figure, tr = go.Figure(), told.tr
    for role, curve in told.training.curves.items():
        line = {"color": GREY, "dash": "dash"} if role == "training" else {"color": ACCENT}
        figure.add_scatter(
            y=curve, mode="lines", name=tr(f"chart.{role}"), line=line, hoverinfo="x+y"
        )
        figure.add_scatter(
            x=[step],
            y=[curve[step]],
            marker={"color": line["color"], "size": 11},
            showlegend=False,
            hoverinfo="x+y",
        )
    share = {"tickformat": ".0%"} if told.settings.kind == "forest" and told.data.classes else {}
    title = told.loss_name[0].upper() + told.loss_name[1:]
    return finish(
        figure,
        axis(tr(f"rounds.count_{told.settings.kind}")),
        axis(title, rangemode="tozero", **share),
    )
