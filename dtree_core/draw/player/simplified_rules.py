"""Frames that simplify a tree's rules, one condition at a time, and end on the ordered list."""

from collections.abc import Sequence

from dtree_core.draw.player.finished_tree import MAX_LISTED, FinishedTreeFrames
from dtree_core.draw.player.source import Rendered
from dtree_core.draw.style import render
from dtree_core.explain.names import MAX_NAMED, Names
from dtree_core.explain.simplified_rules import SimplificationExplainer
from dtree_core.explain.steps import Explanation
from dtree_core.explain.translator import Translator
from dtree_core.inspection.simplified_rules import Rule, simplify_rules
from dtree_core.trees.tree import Tree


class SimplifiedRuleFrames(FinishedTreeFrames):
    layout = "listing"

    def __init__(self, tree: Tree, tr: Translator) -> None:
        self._list = simplify_rules(tree)
        self._explainer = SimplificationExplainer(Names(tree, tr), self._list, MAX_NAMED)
        numbered = list(enumerate(self._list.trials, 1))
        self._first_steps = {trial.rule.leaf: step for step, trial in reversed(numbered)}
        super().__init__(self._explainer.names, 1, len(numbered) + 1, self._first_steps)

    def _rules_panel(self, title: str, rules: Sequence[Rule], default: int | None = None) -> str:
        rows = [(self._first_steps[rule.leaf], rule) for rule in rules]
        facts = {"title": title, "rules": rows, "default": default}
        return render("simplified_rules.html", explainer=self._explainer, **facts)

    def render(self, address: str) -> Rendered:
        step, explainer, tr = int(address), self._explainer, self.tr
        if step == self.last:
            return self._whole_list()
        trial = self._list.trials[step - 1]
        leaf, headline = trial.rule.leaf, explainer.headline(trial)
        remarks = [explainer.sentence(trial.rule), *explainer.method()]
        number = 1 + sum(each.dropped is None for each in self._list.trials[: step - 1])
        where = tr("rule.where", i=number, n=len(self._first_steps))
        chosen = 0 if trial.dropped is None else trial.dropped + 1
        table = render("rule_trial.html", tr=tr, rows=explainer.table(trial), chosen=chosen)
        finished = [each.rule for each in self._list.trials[:step] if each.dropped is None]
        board = self._rules_panel(tr("simplify.so_far"), finished[-MAX_LISTED:])
        explanation = Explanation(where, headline, remarks)
        return self._frame(step, leaf, explanation, leaf.path(), {}, board=board, rows=table)

    def _whole_list(self) -> Rendered:
        explainer, rules, root = self._explainer, self._list.rules, self.tree.root
        headline = self.tr("simplify.done", leaves=self.tree.n_leaves, n=len(rules))
        explanation = Explanation(self.tr("simplify.list"), headline, explainer.outcome())
        board = self._rules_panel(self.tr("simplify.rule"), rules, self._list.default)
        default = render("no_rows.html", text=explainer.default())
        return self._frame(self.last, root, explanation, [], {}, board=board, rows=default)
