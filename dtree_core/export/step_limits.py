"""How many steps a replay or a worksheet holds, and the depth at which a longer run would fit."""

from collections import Counter

from dtree_core.data.notes import Note
from dtree_core.explain.translator import Translator
from dtree_core.training.timeline import Timeline
from dtree_core.trees.reasons import LeafReason
from dtree_core.trees.tree import Tree

MOST_STEPS = {"replay": 1500, "worksheet": 400}  # some 15 seconds of drawing; some 70 pages


def deepest_that_fits(tree: Tree, most: int) -> int:
    """The greatest depth limit under which growing and pruning take at most so many steps."""
    nodes, searches = Counter[int](), Counter[int]()
    for node in tree.root.walk():
        nodes[node.depth] += 1
        searches[node.depth] += node.last_step - node.first_step + bool(node.children)
    steps = 2 + nodes[0]  # each node has a step of its own, and the whole tree has two
    for depth in range(len(nodes)):
        steps += searches[depth] + nodes[depth + 1]
        if steps > most:
            return depth
    return len(nodes) - 1


def too_many_steps(timeline: Timeline, kind: str) -> Note | None:
    """What to do about it, if there are too many steps for a kind of file."""
    if (n := timeline.last + 1) <= (most := MOST_STEPS[kind]):
        return None
    depth = deepest_that_fits(timeline.tree, most)
    return Note(
        f"{kind}.too_long" if depth else "home.too_wide", {"n": n, "most": most, "depth": depth}
    )


def depth_note(timeline: Timeline, tr: Translator) -> list[str]:
    """Says so, if a depth limit kept the tree from growing further."""
    limited = any(leaf.reason is LeafReason.MAX_DEPTH for leaf in timeline.leaves)
    return [tr("home.depth", depth=timeline.tree.algorithm.limits.max_depth)] * limited
