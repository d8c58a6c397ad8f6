"""A tree as rules and as scikit-learn's text, and what would change a prediction."""

import math
from collections.abc import Iterable, Iterator

from dtree_core.data.dataset import Column
from dtree_core.data.preprocessing.transforms import TargetMeans
from dtree_core.explain import numbers
from dtree_core.explain.missing_values import mark_branch, mark_rule, rule_notes
from dtree_core.explain.names import Names, splits_on_missing
from dtree_core.inspection.counterfactuals import Counterfactual
from dtree_core.inspection.missing_values import met_when_missing, split_above
from dtree_core.inspection.rules import Condition, Interval, is_mergeable, only_missing
from dtree_core.trees.nodes import Node
from dtree_core.trees.splits import ByMembership, ByThreshold, columns_of
from dtree_core.trees.tree import Tree

MAX_INDENTS = 40


def _interval_text(names: Names, interval: Interval) -> str:
    low, high = interval
    if low and high and math.isfinite(low.threshold) and math.isfinite(high.threshold):
        sign, _, bound = names.branch(low, 1).partition(" ")
        return f"{bound} {'<' if sign == '>' else '≤'} {names.condition(high, 0)}"
    if low:
        return names.condition(low, 1)
    return names.condition(high, 0) if high else ""


def condition_text(
    names: Names, feature: Column, condition: Condition, most: int | None = None
) -> str:
    """`3 < x ≤ 7`, `Outlook = Sunny` or `Outlook ∈ {Sunny, Rain}`."""
    if isinstance(condition, Interval):
        return _interval_text(names, condition)
    if not condition:
        return f"{feature.name} {names.tr('node.missing')}"
    labels = feature.labels or ()
    others = set(range(len(labels))) - condition
    negated = 0 < 2 * len(others) < len(condition)  # then the others are a far shorter list
    codes = sorted(others if negated else condition)
    listed = names.some([labels[code] for code in codes], most)
    if len(codes) > 1:
        return f"{feature.name} {'∉' if negated else '∈'} {{{listed}}}"
    return f"{feature.name} {'≠' if negated else '='} {listed}"


def conditions(names: Names, node: Node, most: int | None = None) -> str:
    """The conditions that lead to a node, merged by column, with "or missing" where it applies."""
    merged = names.paths.to(node)
    path = node.path()[1:] if merged.had_missing else []
    met_by_missing = met_when_missing(
        names.tree, [below for below in path if is_mergeable(split_above(below))]
    )
    texts = [names.node(below, most) for below in merged.unmerged]
    for column, condition in merged.conditions.items():
        text = condition_text(names, names.data.features[column], condition, most)
        if column in met_by_missing and not only_missing(condition):
            text = names.tr("missing.or_missing", condition=text)
            text = f"({text})" if len({split_above(n).column for n in path}) > 1 else text
        texts.append(text)
    return names.tr("leaf.and").join(texts)


def listed(names: Names, leaf: Node, most: int) -> str:
    """A rule's conditions, for a list that has no room for its notes."""
    return mark_rule(names, leaf, conditions(names, leaf, most))


def sentence(names: Names, leaf: Node, most: int | None = None) -> str:
    key = "rule.sentence" if leaf.parent else "rule.always"
    facts = {"target": names.data.target.name, "prediction": names.prediction(leaf)}
    return names.tr(key, conditions=conditions(names, leaf, most), **facts)


def support_text(names: Names, leaf: Node) -> str:
    """A rule's support, and its confidence or its error."""
    tree, tr = names.tree, names.tr
    if not leaf.weight:
        return tr("rule.empty")
    facts = {"rows": names.rows(leaf.size), "support": numbers.percent(leaf.size / tree.root.size)}
    if not names.data.classes:
        return tr("rule.spread", rmse=names.mean(math.sqrt(leaf.tally[2] / leaf.weight)), **facts)
    return tr("rule.backing", confidence=numbers.percent(_confidence(tree, leaf)), **facts)


def _confidence(tree: Tree, leaf: Node) -> float:
    return float(leaf.tally[tree.label(leaf)] / leaf.weight)


def same_prediction_note(names: Names, leaf: Node) -> list[str]:
    """Why a split was made, if its children are leaves that all predict the same class."""
    if not (leaf.parent and names.data.classes):
        return []
    tree, siblings = names.tree, leaf.parent.children
    if any(node.children or tree.label(node) != tree.label(leaf) for node in siblings):
        return []
    shares = [numbers.percent(_confidence(tree, node), 0) for node in siblings if node.weight]
    return [names.tr("rule.twins", label=names.prediction(leaf), shares=names.some(shares))]


def set_lines(names: Names, nodes: Iterable[Node]) -> list[str]:
    """What low, middle and high mean, for each column that these nodes split into fuzzy sets."""
    splits = {n.split.column: n.split for n in nodes if isinstance(n.split, ByMembership)}
    return [
        names.tr("fuzzy.sets_of", column=names.column(split), sets=names.sets(split))
        for split in splits.values()
    ]


def encoding_lines(names: Names, columns: Iterable[int], with_values: bool = True) -> list[str]:
    """What the target-encoded ones among some columns hold."""
    data, lines = names.data, []
    for column in sorted(set(columns)) if data.transforms else ():
        raw, transform = data.transforms[data.sources[column][0]]
        name = data.features[column].name
        if not isinstance(transform, TargetMeans):
            continue
        lines.append(names.tr("rule.out_of_fold", column=name))
        if with_values:
            pairs = zip(raw.labels or (), transform.means[name], strict=True)
            values = [f"{label} = {names.cell(column, mean)}" for label, mean in pairs]
            lines[-1] += " " + names.tr("rule.encoded", column=name, values=values)
    return lines


def counting_lines(names: Names) -> list[str]:
    """Which rows every rule's figures leave out or weigh."""
    lines = [names.tr("rule.dropped")] if names.tree.algorithm.gaps == "drop" else []
    return lines + ([] if names.data.weights is None else [names.tr("rule.weighted")])


def rule_footnotes(names: Names, leaf: Node) -> list[str]:
    """What a rule's short form leaves unsaid."""
    splits = [node.split for node in leaf.path() if node.split]
    sums = [split for split in splits if columns_of(split)[2:]]
    columns = [column for split in splits for column in columns_of(split)]
    return [
        *(names.tr("oblique.in_full", line=names.column(split)) for split in sums),
        *set_lines(names, leaf.path()),
        *encoding_lines(names, columns, with_values=False),
        *counting_lines(names),
    ]


def rule_lines(names: Names) -> Iterator[str]:
    names = names.for_new_rows()
    for number, leaf in enumerate(names.tree.leaves(), 1):
        notes = [*rule_notes(names, leaf), *same_prediction_note(names, leaf)]
        yield " ".join([f"{number}.", sentence(names, leaf), support_text(names, leaf), *notes])
    yield from set_lines(names, names.tree.root.walk())
    yield from encoding_lines(names, names.tree.columns)
    yield from counting_lines(names)
    algorithm = names.tree.algorithm
    had_missing = any(node.had_missing for node in names.tree.root.walk())
    unweighted = names.data.weights is None
    if (
        had_missing
        and algorithm.convention.needs_a_value
        and algorithm.gaps == "keep"
        and unweighted
    ):
        yield names.tr("rule.blank_rows")


def flip_sentence(names: Names, flip: Counterfactual | None) -> str:
    if not flip:
        return names.tr("rule.no_flip")
    needs = [condition_text(names, change.shown, change.condition, 4) for change in flip.changes]
    changes = names.tr("leaf.and").join(needs)
    return names.tr("rule.flip", changes=changes, prediction=names.predicted(flip.prediction))


def indent(depth: int) -> str:
    """The start of a line in an outline. Past a depth that nobody can count, it is a number."""
    return "|   " * depth if depth <= MAX_INDENTS else f"{'|   ' * MAX_INDENTS}({depth}) "


def _text_condition(names: Names, node: Node) -> str:
    split = split_above(node)
    if not isinstance(split, ByThreshold) or names.levels(split) or splits_on_missing(split):
        return names.node(node, most=None)
    text, strict = names.threshold(split)
    bound = float(text.replace("−", "-"))
    low, high = ("< ", ">=") if strict else ("<=", "> ")
    sign = high if node.branch else low
    return f"{names.column(split)} {sign} {f'{bound:.2f}' if round(bound, 2) == bound else bound}"


def export_text(names: Names) -> Iterator[str]:
    """The layout of scikit-learn's `export_text`, with more decimals where two would mislead."""
    names = names.for_outline()
    digits = names.digits if names.digits > numbers.DIGITS else 2
    for node in names.tree.root.walk():
        if node.parent:
            line = mark_branch(names, node, _text_condition(names, node))
            yield f"{indent(node.depth - 1)}|--- {line}"
        if not node.children and names.data.classes:
            yield f"{indent(node.depth)}|--- class: {names.prediction(node)}"
        elif not node.children:
            yield f"{indent(node.depth)}|--- value: [{node.prediction_node.mean:.{digits}f}]"
    yield from set_lines(names, names.tree.root.walk())
    yield from encoding_lines(names, names.tree.columns)
