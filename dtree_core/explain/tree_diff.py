"""Explains why two trees differ."""

from collections.abc import Sequence

from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.rules import conditions
from dtree_core.explain.scores import ScoreFormatter
from dtree_core.explain.splits import SplitExplainer
from dtree_core.explain.steps import Explanation
from dtree_core.explain.translator import Translator
from dtree_core.inspection.causes import Cause
from dtree_core.inspection.comparison import Comparison
from dtree_core.inspection.tree_diff import NodePair
from dtree_core.trees.nodes import Node
from dtree_core.trees.reasons import LeafReason
from dtree_core.trees.splits import ByMembership, ByValue
from dtree_core.trees.steps import StepKind


def node_action(names: Names, node: Node) -> str:
    """What a tree does at a node."""
    tr, split = names.tr, node.split
    if not split:
        key = "node_action.pruned" if node.reason is LeafReason.PRUNED else "node_action.leaf"
        return tr(key, prediction=names.prediction(node), why=tr(f"reason.{node.reason}"))
    if isinstance(split, ByMembership):
        corners = [*map(numbers.value, split.corners)]
        return tr("node_action.fuzzy", column=names.column(split), corners=corners)
    if isinstance(split, ByValue) and (n := sum(bool(c.weight) for c in node.children)) > 2:
        return tr("node_action.ways", column=names.column(split), n=n)
    return tr("node_action.split", split=names.split(split))


def node_place(names: Names, node: Node) -> str:
    path = conditions(names, node, 4)
    return names.tr("diff.under", path=path) if path else names.tr("diff.root")


def explain_perturbation(
    change: str, before: Names, after: Names, differences: Sequence[NodePair]
) -> Explanation:
    """What a change to the table did to the tree."""
    tr = before.tr
    if not differences:
        key = "instability.same" if before.data.classes else "instability.same_mean"
        return Explanation("", tr(key), [change])
    old, new, _, differs = differences[0]
    key = "instability.was_gaps" if differs == "gaps" else "instability.was"
    actions = {"x": node_action(before, old), "y": node_action(after, new)}
    first = tr(key, place=node_place(before, old), **actions)
    key = "instability.root" if not old.parent and differs != "gaps" else "instability.places"
    return Explanation("", tr(key, n=len(differences)), [change, first])


class DiffExplainer:
    def __init__(self, comparison: Comparison, tr: Translator) -> None:
        self.comparison, self.tr = comparison, tr
        self.names = [Names(tree, tr) for tree in comparison.trees]
        self.who = {
            k: tr(f"preset.{r.name}") for k, r in zip("ab", comparison.presets, strict=True)
        }

    def _place(self, pair: NodePair) -> str:
        return node_place(self.names[0], pair.a)

    def explain(self, cause: Cause | None) -> Explanation:
        tr, pair = self.tr, self.comparison.difference
        if not (pair and cause):
            key = "diff.none_but_tie" if self.comparison.arbitrary_tie else "diff.none"
            return Explanation("", tr(key, **self.who), self._other_differences())
        actions = {"x": node_action(self.names[0], pair.a), "y": node_action(self.names[1], pair.b)}
        key = "diff.gaps" if pair.differs == "gaps" else "diff.deeds"
        what = tr(key, place=self._place(pair), **self.who, **actions)
        tied = self.comparison.tied(pair)
        if all(tied):
            return Explanation(
                "", tr("diff.cause_tie"), [what, tr("diff.tie"), *self._other_differences()]
            )
        rules = tr("diff.and").join(tr(f"swapped_rule.{rule}") for rule in cause.rules)
        remarks = [
            what + tr("diff.alone" if cause.tried[cause.rules[0]] else "diff.together"),
            *self._forced(0, pair.a),
            *self._forced(1, pair.b),
        ]
        remarks += [
            tr("diff.tied_for", who=who)
            for who, tie in zip(self.who.values(), tied, strict=True)
            if tie
        ]
        return Explanation(
            "", tr("diff.cause", rules=rules), [*remarks, *self._other_differences()]
        )

    def _forced(self, side: int, node: Node) -> list[str]:
        """How a forced split scores, if that is worse than the best."""
        preset, names = self.comparison.presets[side], self.names[side]
        step = preset.deciding_step(node)
        if not (node.forced and step.kind is StepKind.SPLIT):
            return []
        board = preset.timeline.boards.at(step.node)
        if board.took_a_best or not board.ties:
            return []
        scores = ScoreFormatter(board, preset.algorithm.criterion)
        forced, best = SplitExplainer(names, scores).chosen(), board.ties[0]
        scores = scores.telling_apart(forced)
        lead = best.measures[scores.deciding] - forced.measures[scores.deciding]
        if (-lead if scores.lowest_wins else lead) <= board.tolerance:
            return [self.tr("diff.forced_barred", split=names.split(forced.split))]
        key = "diff.forced_worse" if scores.lowest_wins else "diff.forced_lower"
        splits = {"split": names.split(forced.split), "best": names.split(best.split)}
        measure = self.tr(f"term.{scores.deciding}")
        return [self.tr(key, measure=measure, score=scores(forced), top=scores(best), **splits)]

    def briefly(self, cause: Cause | None) -> str:
        """One line, for a third tree, which differs from the first at the same node or never."""
        headline = self.explain(cause).headline
        return self.tr("diff.too", cause=headline, **self.who) if cause else headline

    def _other_differences(self) -> list[str]:
        """What may differ in a student's own program, though these trees agree there."""
        remarks = []
        if self.comparison.arbitrary_tie:
            side, pair = self.comparison.arbitrary_tie
            preset, names = self.comparison.presets[side], self.names[side]
            splits = [names.split(tie.split) for tie in preset.ties(pair.b if side else pair.a)]
            facts = {"place": self._place(pair), "splits": names.some(splits, 3)}
            remarks.append(self.tr(f"diff.tie_{preset.algorithm.convention.name}", **facts))
        if (moved := self.comparison.moved_threshold) and moved.a.split and moved.b.split:
            x, y = self.names[0].split(moved.a.split), self.names[1].split(moved.b.split)
            remarks.append(self.tr("diff.moved", x=x, y=y))
        return remarks
