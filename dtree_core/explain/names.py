"""What splits, branches, nodes and predictions are called."""

from dtree_core.data.dataset import Floats
from dtree_core.explain import numbers
from dtree_core.explain.words import Words
from dtree_core.trees.splits import BySubset, ByThreshold, Split
from dtree_core.trees.tree import Node, Tree

MOST_NAMED = 6  # a longer list names this many and counts the rest


class Names:
    def __init__(self, tree: Tree, words: Words) -> None:
        self.tree, self.data, self.words = tree, tree.data, words

    def some(self, items: list[str], most: int | None = MOST_NAMED) -> str:
        if most is None or len(items) <= most:
            return self.words.join(items)
        return self.words("list.more", items=items[: most - 1], n=len(items) - most + 1)

    def column(self, split: Split) -> str:
        return self.data.features[split.column].name

    def branch(self, split: Split, branch: int, most: int | None = MOST_NAMED) -> str:
        """An edge's label: `Sunny`, `≤ 2.45` or `Sunny, Rain`."""
        if isinstance(split, ByThreshold):
            return f"{'≤>'[branch]} {numbers.threshold(split)}"
        labels = self.data.features[split.column].labels or ()
        codes = split.groups[branch] if isinstance(split, BySubset) else [branch]
        return self.some([labels[code] for code in codes], most)

    def condition(self, split: Split, branch: int, most: int | None = MOST_NAMED) -> str:
        """`Outlook = Sunny`, `petal_length ≤ 2.45` or `Outlook ∈ {Sunny, Rain}`."""
        column, values = self.column(split), self.branch(split, branch, most)
        if isinstance(split, ByThreshold):
            return f"{column} {values}"
        if isinstance(split, BySubset) and len(split.groups[branch]) > 1:
            return f"{column} ∈ {{{values}}}"
        return f"{column} = {values}"

    def split(self, split: Split) -> str:
        """The column, with its first branch's condition if it could have been cut another way."""
        if isinstance(split, ByThreshold) or (
            isinstance(split, BySubset) and sum(map(len, split.groups)) > 2
        ):
            return self.condition(split, 0)
        return self.column(split)

    def node(self, node: Node, most: int | None = MOST_NAMED) -> str:
        """The condition that leads to it."""
        if node.parent and node.parent.split:
            return self.condition(node.parent.split, node.branch, most)
        return self.words("node.root")

    def conditions(self, node: Node, most: int) -> list[str]:
        """The last few conditions on the way to it."""
        path = node.path()[1:]
        return ["…"] * (len(path) > most) + [self.node(below) for below in path[-most:]]

    def mean(self, mean: float) -> str:
        """With decimals that suit the target's spread."""
        root = self.tree.root
        return numbers.fixed(mean, numbers.decimals(float(root.tally[2] / root.weight) ** 0.5))

    def prediction(self, node: Node) -> str:
        if self.data.classes:
            return self.data.classes[self.tree.label(node)]
        return self.mean(node.voters.mean)

    def rows(self, weight: float) -> str:
        return self.words("node.rows", n=numbers.count(weight))

    def mix(self, tally: Floats) -> str:
        """`5 No, 9 Yes`."""
        return self.some(
            [
                self.words("node.class_count", n=numbers.count(weight), label=label)
                for label, weight in zip(self.data.classes, tally.tolist(), strict=True)
                if weight
            ],
            4,
        )
