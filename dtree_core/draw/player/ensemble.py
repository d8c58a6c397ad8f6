"""Frames for a forest, tree by tree, and for boosting, round by round."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.draw.panels.rows import MAX_ROWS, cell, row_title
from dtree_core.draw.player.source import (
    FrameSource,
    Rendered,
    drawing,
    explanation_slot,
    one_tree,
    player_shell,
)
from dtree_core.draw.style import render
from dtree_core.draw.tree.bands import Bands, heaviest_nodes
from dtree_core.draw.tree.colours import NodeColours
from dtree_core.draw.tree.picture import Picture
from dtree_core.draw.tree.scene import Highlight, NodeSteps
from dtree_core.explain import numbers
from dtree_core.explain.ensembles import EnsembleExplainer
from dtree_core.explain.formulas import Atom, equals, number, sign, symbol
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.explain.workings import FormulaLine, Working
from dtree_core.training.ensemble import EnsembleTraining, bootstrap_counts
from dtree_core.trees.bagging import feature_order
from dtree_core.trees.conventions import TIE
from dtree_core.trees.ensembles import boosting_targets, predict_round
from dtree_core.trees.tree import Tree

SHOWN_TREES = 10  # side by side
THUMBNAIL_NODES, THUMBNAIL_SIZE = 100, (120, 60)
MAX_OFFERS = 15  # nodes whose features are listed
MAX_DRAWS = 3  # rows that were drawn more often share this group
CHIPS = 18  # of more rows, evenly spaced ones are named


class EnsembleFrames(FrameSource):
    """A step for each round. One `row` is followed. Of boosting's sums, one `output` is shown."""

    layout = "rounds"

    def __init__(
        self, training: EnsembleTraining, tr: Translator, row: int = 0, output: int = 0
    ) -> None:
        self.tr, self.explainer, self._output = tr, EnsembleExplainer(training, tr), output
        self.ensemble, self.data = training.ensemble, training.ensemble.base.data
        last = len(self.ensemble.rounds)
        super().__init__(player_shell(self.ensemble.rounds[0][0], tr, 0, last), 0, last)
        role, self._row = training.find(row)
        self._followed = training.roles[role].take(np.array([self._row]))
        is_held_out = role != "training"
        key = "rounds.row_held" if is_held_out else "rounds.row_named"
        self._row_name = tr(key, row=row_title(self._followed, 0))
        self._shown = [self._followed]
        if self.ensemble.settings.kind == "boosting":
            first_rows = np.arange(min(len(self.data), MAX_ROWS))
            self._shown.append(self.data.take(first_rows[is_held_out | (first_rows != self._row)]))
        self._predicted = cache(self._predict)
        self._thumbnail = lru_cache(maxsize=6 * SHOWN_TREES)(self._draw_thumbnail)

    def _predict(self, step: int) -> Floats:
        """What a round's trees predict for the rows that are shown."""
        trees = self.ensemble.rounds[step - 1]
        return np.vstack([predict_round(trees, rows.features) for rows in self._shown if rows])

    def render(self, address: str) -> Rendered:
        step, kind = int(address), self.ensemble.settings.kind
        tree = self.ensemble.rounds[step - 1][self._output] if step else self.ensemble.base
        picture = Picture(address, Names(tree, self.tr))
        if kind == "forest":
            lines = [self._votes(step)] if step else []
            slots = {"rows": self._sample(step, tree), "board": self._offers(tree)}
        else:
            lines, table = self._residuals(step)
            slots = {"rows": table, "board": ""}
        workings = [Working("sum", "", "", lines)] if lines else []
        explanation = replace(self.explainer.explain(step), workings=workings)
        slots["story"] = explanation_slot(explanation, self.explainer.names, step or 1)
        slots["forest"] = self._small_multiples(step) if kind == "forest" and step else ""
        return one_tree(drawing(picture, Highlight(), step), **slots)

    def _small_multiples(self, step: int) -> str:
        """The latest trees, each with what it says of the followed row."""
        trees = [(n, *self._thumbnail(n)) for n in range(max(step - SHOWN_TREES, 0) + 1, step + 1)]
        return render("forest.html", trees=trees, current=step, classes=self.data.classes)

    def _draw_thumbnail(self, step: int) -> tuple[str, int | None, str]:
        """A tree's bands, and the class and the text of its prediction."""
        (tree,), predicted = self.ensemble.rounds[step - 1], self._predicted(step)[0]
        colours = NodeColours(Names(tree, self.tr))
        bands = Bands(tree, colours, lambda _: NodeSteps(), THUMBNAIL_NODES, THUMBNAIL_SIZE)
        label = int(self.ensemble.base.majority(predicted)) if self.data.classes else None
        return bands.svg(0), label, self.explainer.names.predicted(predicted)

    def _votes(self, step: int) -> FormulaLine:
        """What this tree, and the forest so far, predict for the followed row."""
        names, base, classes = self.explainer.names, self.ensemble.base, self.data.classes
        own = self._predicted(step)[0]
        votes = np.sum([self._predicted(i + 1)[0] for i in range(step)], 0)
        if classes:
            prediction, winner = classes[base.majority(own)], classes[base.majority(votes / step)]
            is_tie = (votes > votes.max() - step * TIE).sum() > 1
            key = "forest.votes_tie" if is_tie else "forest.votes"
            result = self.tr(key, votes=names.mix(votes, "forest.count"), label=winner)
        else:
            prediction = names.mean(own[0])
            result = self.tr("forest.mean_of", n=step, mean=names.mean(votes[0] / step))
        is_drawn = bootstrap_counts(self.ensemble.rounds[step - 1][0])[self._row]
        facts = {"truth": cell(self._followed.target, 0), "said": prediction, "result": result}
        text = self.tr("forest.row" if is_drawn else "forest.row_out", **facts)
        return FormulaLine(self._row_name, [[Atom("words", text)]], strong=True)

    def _sample(self, step: int, tree: Tree) -> str:
        """The rows, grouped by how often the tree's bootstrap sample drew them."""
        data, groups = self.data, []
        counts = bootstrap_counts(tree) if step else np.ones(len(data), np.intp)
        capped = np.minimum(counts, MAX_DRAWS)
        for count in np.unique(capped).tolist():
            rows, chips = np.flatnonzero(capped == count), []
            for row in rows[:: len(rows) // CHIPS + 1].tolist():
                label = int(data.target.values[row]) if data.classes else None
                chips.append((cell(data.row_names, row), label, counts[row]))
            title = self.tr(f"forest.drawn_{count}" if step else "rows.title")
            groups.append((title, chips, len(rows) - len(chips)))
        return render("bootstrap_sample.html", groups=groups, classes=data.classes)

    def _offers(self, tree: Tree) -> str:
        """The features that each of the largest nodes was offered."""
        names, bag, features = Names(tree, self.tr), tree.algorithm.bag, self.data.features
        offers = []
        for node in heaviest_nodes(tree.root, MAX_OFFERS):
            if node.split and bag:
                order = feature_order(bag, node.address(), len(features))
                turns = order.argsort() // bag.offered(len(features), bool(self.data.classes))
                offered = np.flatnonzero(turns <= turns[node.split.column])
                others = [features[i].name for i in offered if i != node.split.column]
                offers.append((names.node(node), names.column(node.split), names.some(others)))
        return render("offered_features.html", tr=self.tr, offers=offers)

    def _residuals(self, step: int) -> tuple[list[FormulaLine], str]:
        """The followed row's new sum, and a table of the shown rows' residuals."""
        ensemble, classes, k, tr = self.ensemble, self.data.classes, self._output, self.tr
        rate = ensemble.settings.learning_rate
        targets = np.vstack([boosting_targets(rows) for rows in self._shown])
        old_sums = sums = np.tile(ensemble.start, (len(targets), 1))
        for i in range(step):
            old_sums, sums = sums, sums + rate * self._predicted(i + 1)
        output = k - targets.shape[1]  # from the end, since two classes have only one sum
        before, after = ensemble.link(old_sums)[:, output], ensemble.link(sums)[:, output]
        digits = self.explainer.names.digits
        title = f"P({classes[output]})" if classes else tr("boosting.so_far")
        columns, lines = {title: before, tr("boosting.residual"): targets[:, k] - before}, []
        if step:
            leaves = columns[tr("boosting.leaf")] = self._predicted(step)[:, k]
            columns[tr("boosting.now_p" if classes else "boosting.now")] = after
            operands = [old_sums[0, k], leaves[0]]
            old, leaf = numbers.operands(operands, lambda x: x[0] + rate * x[1], digits)
            leaf = f"({leaf})" if "−" in leaf else leaf
            added = [number(numbers.value(rate)), sign("×"), number(leaf)]
            terms = [symbol("F"), sign("="), number(old), sign("+"), *added]
            total = equals(numbers.result(sums[0, k], digits), result=True)
            lines.append(FormulaLine(self._row_name, [terms, total], strong=True))
        rows = [
            [cell(x.row_names, i), cell(x.target, i)] for x in self._shown for i in range(len(x))
        ]
        for i, row in enumerate(rows):
            row += [numbers.fixed(values[i], digits) for values in columns.values()]
        header = [self.data.row_names.name, self.data.target.name, *columns]
        return lines, render("residuals.html", header=header, rows=rows)
