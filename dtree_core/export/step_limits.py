"""How many steps each kind of file holds, and the depth at which a longer run would fit."""

from collections import Counter

from dtree_core.data.notes import Note
from dtree_core.explain.translator import Translator
from dtree_core.training.timeline import Timeline
from dtree_core.trees.reasons import LeafReason
from dtree_core.trees.tree import Tree

MAX_STEPS = {"replay": 1500, "slides": 400, "worksheet": 400}  # a replay takes some 15 seconds


def deepest_that_fits(tree: Tree, most: int) -> int:
    """The greatest depth limit under which growing and pruning take at most so many steps."""
    nodes, searches = Counter[int](), Counter[int]()
    for node in tree.root.walk():
        nodes[node.depth] += 1
        searches[node.depth] += node.last_step - node.first_step + (1 if node.children else 0)
    steps = 2 + nodes[0]  # each node has a step of its own, and the whole tree has two
    for depth in range(len(nodes)):
        steps += searches[depth] + nodes[depth + 1]
        if steps > most:
            return depth
    return len(nodes) - 1


def too_many_steps(timeline: Timeline, kind: str) -> Note | None:
    """A note that suggests a depth limit, if there are too many steps for this kind of file."""
    n, most = timeline.last + 1, MAX_STEPS[kind]
    if n <= most:
        return None
    depth = deepest_that_fits(timeline.tree, most)
    key = f"{kind}.too_long" if depth else "exported.too_wide"
    return Note(key, {"n": n, "most": most, "depth": depth})


def depth_note(timeline: Timeline, tr: Translator) -> list[str]:
    """A sentence saying that the depth limit stopped the tree's growth, if it did."""
    limited = any(leaf.reason is LeafReason.MAX_DEPTH for leaf in timeline.leaves)
    return [tr("exported.depth", depth=timeline.tree.algorithm.limits.max_depth)] if limited else []
