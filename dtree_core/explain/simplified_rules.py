"""Explains each step of simplifying a tree's rules, and the list that results."""

from collections.abc import Iterator

from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.rules import condition_text, encoding_lines
from dtree_core.inspection.simplified_rules import (
    Coverage,
    DropTrial,
    Rule,
    RuleList,
    RuleTest,
    simplify_rules,
)
from dtree_core.trees.conventions import TIE


class SimplificationExplainer:
    def __init__(self, names: Names, rule_list: RuleList, most: int | None = None) -> None:
        """A long set of categories is cut short after `most`."""
        self.names, self.tr, self.list, self._most = names.for_new_rows(), names.tr, rule_list, most

    def test(self, test: RuleTest) -> str:
        feature = self.names.data.features[test.column]
        text = condition_text(self.names, feature, test.condition, self._most)
        return f"({self.tr('missing.or_missing', condition=text)})" if test.or_missing else text

    def conditions(self, rule: Rule) -> str:
        return self.tr("leaf.and").join(map(self.test, rule.tests))

    def sentence(self, rule: Rule) -> str:
        data = self.names.data
        facts = {"target": data.target.name, "prediction": data.classes[rule.label]}
        return self.tr("rule.sentence", conditions=self.conditions(rule), **facts)

    def figures(self, coverage: Coverage, digits: int = 1) -> list[str]:
        """Its rows, its errors and its estimate."""
        rows, errors = numbers.count(coverage.weight), numbers.count(coverage.errors)
        return [rows, errors, numbers.percent(coverage.estimate, digits)]

    def table(self, trial: DropTrial) -> list[list[str]]:
        """The rule as it is, and without each condition."""
        coverages = [trial.rule.coverage, *trial.without]
        digits = numbers.digits_to_differ([100 * each.estimate for each in coverages], 100 * TIE, 1)
        tests = trial.rule.tests[: len(trial.without)]
        labels = [self.tr("simplify.as_it_is")]
        labels += [self.tr("simplify.without", condition=self.test(test)) for test in tests]
        return [[x, *self.figures(each, digits)] for x, each in zip(labels, coverages, strict=True)]

    def headline(self, trial: DropTrial) -> str:
        before, *others = (line[-1] for line in self.table(trial))
        if trial.dropped is None:
            return self.tr("simplify.stop" if others else "simplify.one_left", before=before)
        after, condition = others[trial.dropped], self.test(trial.rule.tests[trial.dropped])
        key = "simplify.drop_equal" if after == before else "simplify.drop"
        return self.tr(key, condition=condition, before=before, after=after)

    def method(self) -> list[str]:
        return [
            self.tr("simplify.method", cf=numbers.value(self.list.confidence)),
            *self._weighing(),
        ]

    def default(self) -> str:
        data = self.names.data
        facts = {"target": data.target.name, "prediction": data.classes[self.list.default]}
        why = "simplify.left_over" if self.list.uncovered else "simplify.none_left"
        why = self.tr(why, rows=self.names.rows(self.list.uncovered))
        return self.tr("simplify.default", why=why, **facts)

    def outcome(self) -> list[str]:
        tree, tr = self.names.tree, self.tr
        own, of_tree = map(numbers.percent, (self.list.accuracy, 1 - tree.mean_loss(tree.data)))
        lines = [tr("simplify.order"), tr("simplify.accuracy", rules=own, tree=of_tree)]
        if any(node.had_missing for node in tree.root.walk()):
            lines.append(tr("simplify.missing"))
        if idle := self.list.idle:
            lines.append(tr("simplify.idle", n=len(idle), rules=self.names.some([*map(str, idle)])))
        return lines + self._weighing()

    def _weighing(self) -> list[str]:
        return [] if self.names.data.weights is None else [self.tr("simplify.weighted")]


def simplified_lines(names: Names, with_steps: bool = False) -> Iterator[str]:
    explainer, tr = SimplificationExplainer(names, simplify_rules(names.tree)), names.tr
    for number, rule in enumerate(explainer.list.rules, 1):
        rows, errors, estimate = explainer.figures(rule.coverage)
        figures = tr("simplify.figures", rows=rows, errors=errors, estimate=estimate)
        yield f"{number}. {explainer.sentence(rule)} {figures}"
    yield explainer.default()
    yield from explainer.outcome()
    yield from encoding_lines(names, names.tree.columns)
    if not with_steps:
        return
    yield from ("", *explainer.method())
    for step, trial in enumerate(explainer.list.trials, 1):
        yield f"[{step}] {explainer.sentence(trial.rule)}"
        for label, rows, errors, estimate in explainer.table(trial):
            figures = tr("simplify.figures", rows=rows, errors=errors, estimate=estimate)
            yield "    " + tr("list.labelled", label=label, text=figures)
        yield f"    {explainer.headline(trial)}"
