"""What to say about a pruning step, with its arithmetic."""

from collections.abc import Callable, Sequence
from statistics import NormalDist

import numpy as np

from dtree_core.evaluation.stage_losses import loss_to_score
from dtree_core.explain import numbers
from dtree_core.explain.formulas import Atom, Term, equals, number, series, sign
from dtree_core.explain.names import Names
from dtree_core.explain.summary import Metric
from dtree_core.explain.workings import FormulaLine, Working
from dtree_core.training.single_tree import Training
from dtree_core.trees.criteria import risk
from dtree_core.trees.nodes import Node, count_nodes
from dtree_core.trees.pruning.pessimistic import SLACK, leaf_errors, upper_errors, z_score
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.steps import StepKind, TreeStep, Verdict


def _name(text: str) -> Atom:
    return Atom("name", text)


def link_digits(g: float, as_leaf: float) -> int:
    """Three significant digits of a link's strength, unless it is only rounding error."""
    return numbers.decimals(g if g > 1e-9 * as_leaf else as_leaf)


def kept_leaves(pruned: PrunedTree, step: TreeStep) -> Sequence[Node]:
    """The leaves under a verdict's node, if it is not made a leaf itself."""
    if step.verdict and step.verdict.method == "pre":
        return step.node.children
    return pruned.before(step.number).leaves(step.node)


def raised_leaves(verdict: Verdict) -> list[Node]:
    """The leaves of the branch that is raised, with all the node's rows in them."""
    return [node for node in verdict.raised.walk() if not node.children] if verdict.raised else []


class VerdictStory:
    def __init__(self, names: Names, training: Training, step: TreeStep) -> None:
        assert step.verdict
        self.names, self.tr, self.training = names, names.tr, training
        self.verdict, self.node = step.verdict, step.node
        self.pruned = training.pruned
        self.leaves = kept_leaves(training.pruned, step)
        self.title = self.tr(f"method.{self.verdict.method}")
        self.remarks: list[str] = []
        self.facts: dict[str, object] = {
            "n": self.verdict.leaves,
            "prediction": names.prediction(self.node),
        }
        self._key = f"{self.verdict.method}.{self.verdict.kind}"
        tell: Callable[[], list[FormulaLine]] = getattr(
            self, f"_{self.verdict.method.replace('-', '_')}"
        )
        lines = tell()
        self.headline = self.tr(self._key, **self.facts)
        self.working = Working(
            self.verdict.method, lines[-1].label, lines[-1].terms[-1][-1].text, lines
        )

    def _line(
        self, key: str, terms: Sequence[Term], text: str, strong: bool = False
    ) -> FormulaLine:
        label = self.tr(f"side.{key}", n=self.verdict.leaves)
        return FormulaLine(
            label,
            [*terms, equals(text, strong) if terms else equals(text, strong)[1:]],
            strong=strong,
        )

    def _collapse(self) -> list[FormulaLine]:
        verdict = self.verdict
        kept = numbers.count(verdict.as_subtree)
        parts = [
            [number(x)] for x in numbers.counts(list(map(leaf_errors, self.leaves)), sum, kept)
        ]
        return [
            self._line("keep_errors", series(parts, "+"), kept),
            self._line("cut_errors", [], numbers.count(verdict.as_leaf), strong=True),
        ]

    def _cp(self) -> list[FormulaLine]:
        verdict, splits = self.verdict, self.verdict.leaves - 1
        root = float(risk(bool(self.names.data.classes), self.pruned.unpruned.root.tally))
        saving = (verdict.as_leaf - verdict.as_subtree) / splits
        digits = numbers.digits_to_differ(
            [saving, verdict.bar], 1e-12 * root, numbers.decimals(root)
        )
        self.facts |= {
            "saving": numbers.fixed(saving, digits),
            "bar": numbers.fixed(verdict.bar, digits),
        }
        if verdict.leaves < count_nodes(self.leaves):
            self.remarks.append(self.tr("cp.weak_children"))
        leaf, subtree = numbers.counts(
            [verdict.as_leaf, verdict.as_subtree],
            lambda r: (r[0] - r[1]) / splits,
            numbers.fixed(saving, digits),
        )
        cp = self.training.algorithm.limits.cp or 0
        (whole,) = numbers.counts([root], lambda r: cp * r[0], numbers.fixed(verdict.bar, digits))
        return [
            self._line("cut_errors", [], leaf),
            self._line("keep_errors", [], subtree),
            self._line(
                "cp_bar",
                [[number(numbers.value(cp)), sign("×"), number(whole)]],
                str(self.facts["bar"]),
            ),
            self._line(
                "saving",
                [[Atom("fraction", f"{leaf} − {subtree}", str(splits))]],
                str(self.facts["saving"]),
                True,
            ),
        ]

    def _cost_complexity(self) -> list[FormulaLine]:
        verdict = self.verdict
        digits = link_digits(verdict.bar, verdict.as_leaf)
        leaf, subtree = numbers.operands(
            [verdict.as_leaf, verdict.as_subtree],
            lambda r: (r[0] - r[1]) / (verdict.leaves - 1),
            digits,
        )
        self.facts["g"] = g = numbers.result(verdict.bar, digits)
        self.facts["alpha"] = numbers.value(self.training.algorithm.pruning.alpha or 0)
        self.remarks.append(self.tr(f"cost-complexity.{self.training.algorithm.pruning.cost}"))
        slope = Atom("fraction", f"{leaf} − {subtree}", f"{verdict.leaves} − 1")
        return [
            self._line("cut_cost", [[_name("R(t)")]], leaf),
            self._line("keep_cost", [[_name("R(Tₜ)")]], subtree),
            self._line("link", [[_name("g(t)"), sign("="), slope]], g, strong=True),
        ]

    def _reduced_error(self) -> list[FormulaLine]:
        verdict, held = self.verdict, self.training.grown.validation
        assert held and verdict.judged
        if verdict.as_leaf == verdict.as_subtree:
            self._key += "_equal"
            self.remarks.append(self.tr(f"{self._key}_why"))
        if not verdict.judged.n:
            self.remarks.append(self.tr("reduced-error.no_rows"))
        classes, pre = bool(held.classes), verdict.method == "pre"
        results = [
            float(loss_to_score(loss / held.weight, classes))
            for loss in (verdict.as_subtree, verdict.as_leaf)
        ]
        scale, least = (100, 1) if classes else (1, numbers.decimals(max(results)))
        digits = numbers.digits_to_differ([scale * x for x in results], 0.0, least)
        lines = []
        for side, loss, result in zip(
            ("keep", "cut"), (verdict.as_subtree, verdict.as_leaf), results, strict=True
        ):
            if classes:
                text = numbers.percent(result, digits)
                right = [held.weight - loss, held.weight]
                terms = [
                    Atom("fraction", *numbers.counts(right, lambda x: 100 * x[0] / x[1], text[:-1]))
                ]
            else:
                text = numbers.fixed(result, digits)
                mean = numbers.counts([loss, held.weight], lambda x: (x[0] / x[1]) ** 0.5, text)
                terms = [sign("√"), sign("("), Atom("fraction", *mean), sign(")")]
            self.facts[side] = text
            lines.append(
                self._line(
                    f"{side}_{'pre' if pre else 'post'}", [terms], text, verdict.kind == side
                )
            )
        self.facts["measure"] = Metric.of(held, self.training.algorithm, self.tr).name
        self.remarks.append(
            self.tr("reduced-error.whole_tree", n=len(held), measure=self.facts["measure"])
        )
        return sorted(lines, key=lambda line: line.strong)

    def _pre(self) -> list[FormulaLine]:
        assert self.node.split
        self.facts["split"] = self.names.split(self.node.split)
        return self._reduced_error()

    def _pessimistic(self) -> list[FormulaLine]:
        verdict, node, cf = self.verdict, self.node, self.training.algorithm.pruning.confidence
        costs = [
            verdict.as_leaf,
            verdict.as_subtree,
            *[verdict.bar] * bool(np.isfinite(verdict.bar)),
        ]
        digits = numbers.digits_to_differ(costs, 1e-6)
        leaf, subtree, *branch = (numbers.fixed(cost, digits) for cost in costs)
        self.facts |= {"leaf": leaf, "subtree": subtree, "branch": "".join(branch)}
        chosen = {StepKind.CUT: verdict.as_leaf, StepKind.RAISE: verdict.bar}.get(
            verdict.kind, min(costs)
        )
        if chosen > min(costs) + 1e-6:
            self.remarks.append(self.tr("pessimistic.slack", slack=SLACK))
        if verdict.kind is StepKind.RAISE:
            self.remarks.append(self.tr("pessimistic.raised"))

        def summed(leaves: Sequence[Node]) -> list[Term]:
            estimates = [upper_errors(below.weight, leaf_errors(below), cf) for below in leaves]
            return series([[number(x)] for x in numbers.operands(estimates, sum, digits)], "+")

        raised = summed(raised_leaves(verdict)) if verdict.raised else []
        u = verdict.as_leaf / node.weight
        (rows,) = numbers.counts([node.weight], lambda n: n[0] * u, leaf)
        (bound,) = numbers.operands([u], lambda u: u[0] * float(rows), digits)
        lines = [
            self._line(
                "cut_estimate",
                [[number(rows), sign("×"), number(bound)]],
                leaf,
                verdict.kind is StepKind.CUT,
            ),
            self._line(
                "keep_estimate", summed(self.leaves), subtree, verdict.kind is StepKind.KEEP
            ),
            *(
                self._line("raise_estimate", raised, text, verdict.kind is StepKind.RAISE)
                for text in branch
            ),
        ]
        return [*self._bound(node, cf, bound), *sorted(lines, key=lambda line: line.strong)]

    def _bound(self, node: Node, cf: float, bound: str) -> list[FormulaLine]:
        """U: the highest error rate that could plausibly have given E errors in N rows."""
        n, e, z = node.weight, leaf_errors(node), z_score(cf)
        plain = e < 1 or e + 0.5 >= n
        errors, rows, zed = numbers.count(e), numbers.count(n), ""
        if not plain:

            def rate(x: Sequence[float]) -> float:
                return upper_errors(x[1], x[0], 1 - NormalDist().cdf(x[2])) / x[1]

            errors, rows, zed = numbers.counts([e, n, z], rate, bound)
        counts = [[_name("E"), *equals(errors), sign(",")], [_name("N"), *equals(rows), sign(",")]]
        label = self.tr("side.bound", cf=numbers.value(cf))
        if plain:
            self.remarks.append(
                self.tr("pessimistic.few_errors" if e < 1 else "pessimistic.all_errors")
            )
            return [FormulaLine(label, [*counts, [_name("U"), *equals(bound)]])]
        given = [
            [_name("f"), sign("="), Atom("fraction", f"{errors} + 0.5", rows), sign(",")],
            [_name("z"), *equals(zed)],
        ]
        wilson = Atom("fraction", "f + z²/2N + z√(f/N − f²/N + z²/4N²)", "1 + z²/N")
        return [
            FormulaLine(self.tr("side.as_leaf"), [*counts, *given]),
            FormulaLine(label, [[_name("U"), sign("="), wilson], equals(bound)]),
        ]
