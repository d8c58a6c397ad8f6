"""A pruning step's two sides: the subtree kept, and the leaf that would replace it."""

from typing import NamedTuple

from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.steps import Kind, Step
from dtree_core.trees.tallies import risk
from dtree_core.trees.tree import Node

MOST_LEAVES = 20


class Side(NamedTuple):
    title: str
    wins: bool
    leaves: list[tuple[Node, str]]  # each with what it gets wrong
    more: int


def sides_panel(names: Names, draft: Draft, step: Step) -> str:
    words, data = names.words, names.data

    def side(key: str, leaves: list[Node], wins: bool) -> Side:
        wrong = [float(risk(data, leaf.tally)) for leaf in leaves[:MOST_LEAVES]]
        if data.classes:
            texts = [words("side.wrong", n=numbers.count(e)) for e in wrong]
        else:
            texts = [
                f"{words('symbol.squared_error')} {numbers.fixed(e, numbers.decimals(e))}"
                for e in wrong
            ]
        shown = list(zip(leaves, texts, strict=False))
        return Side(words(f"side.{key}", n=len(leaves)), wins, shown, len(leaves) - len(shown))

    sides = [
        side("keep", draft.leaves(step.node), step.kind is Kind.KEEP),
        side("cut", [step.node], step.kind is Kind.CUT),
    ]
    return render("sides.html", sides=sides, names=names)
