"""The algorithm's pseudocode with the current line lit, beside the nodes that wait."""

from dtree_core.draw.style import render
from dtree_core.explain.names import Names
from dtree_core.explain.scores import AFTER, GAIN
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import Categories, Order
from dtree_core.trees.criteria import ENTROPY
from dtree_core.trees.reasons import LeafReason
from dtree_core.trees.steps import StepKind, TreeStep

MAX_WAITING = 20
_LIT = {
    StepKind.OPEN: ["grow"],
    StepKind.CANDIDATE: ["loop", "score"],
    StepKind.SPLIT: ["choose", "recurse"],
}
_LEAF_LINES = {LeafReason.EMPTY: "empty", LeafReason.PURE: "pure"}


def pseudocode(step: TreeStep, names: Names, timeline: Timeline) -> str:
    algorithm, tr = names.tree.algorithm, names.tr
    criterion = algorithm.criterion
    by_gain = criterion.impurity is ENTROPY
    measure = GAIN[ENTROPY] if by_gain else AFTER[criterion.impurity]
    if criterion.ratio:
        measure = "gain_ratio"
    elif criterion.chi_square:
        measure = "chi_square"
    choose = "highest" if by_gain or criterion.chi_square else "lowest"
    order = "best" if algorithm.limits.max_leaf_nodes else algorithm.order
    lines = {
        "grow": "grow",
        "empty": "empty",
        "pure": "pure",
        "stop": "stop" if names.data.classes else "stop_mean",
        "loop": "loop",
        "score": "score_values" if algorithm.categories is Categories.VALUES else "score_subsets",
        "choose": "above_average" if criterion.ratio and algorithm.average_gain else choose,
        "recurse": "recurse" if order is Order.DEPTH else "enqueue",
    }
    lit = _LIT.get(step.kind, [])
    if step.kind is StepKind.LEAF and step.node.reason:
        lit = [_LEAF_LINES.get(step.node.reason, "stop")]
    is_open = step.number < step.node.last_step
    waiting = ([step.node.id] if is_open else []) + timeline.waiting(step)
    nodes = [timeline.nodes[i] for i in waiting[:MAX_WAITING]]
    return render(
        "pseudocode.html",
        lines={k: tr(f"code.{v}", measure=tr(f"term.{measure}")) for k, v in lines.items()},
        lit=lit,
        current=is_open,
        title=tr(f"code.waiting_{order}" if waiting else "code.none_waiting"),
        stack=[(names.node(node), node.first_step) for node in nodes],
        more=len(waiting) - len(nodes),
    )
