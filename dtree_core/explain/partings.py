"""Why two trees differ, in words."""

from collections.abc import Sequence

from dtree_core.analysis.parting import Cause, Pair
from dtree_core.analysis.rivals import Duel
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.rules import conditions
from dtree_core.explain.scores import Scores
from dtree_core.explain.split_story import SplitStory
from dtree_core.explain.story import Story
from dtree_core.explain.words import Words
from dtree_core.trees.nodes import Node
from dtree_core.trees.reasons import Reason
from dtree_core.trees.splits import ByMembership, ByValue
from dtree_core.trees.steps import Kind


def deed(names: Names, node: Node) -> str:
    """What a tree does at a node."""
    words, split = names.words, node.split
    if not split:
        key = "deed.pruned" if node.reason is Reason.PRUNED else "deed.leaf"
        return words(key, prediction=names.prediction(node), why=words(f"reason.{node.reason}"))
    if isinstance(split, ByMembership):
        corners = [*map(numbers.value, split.corners)]
        return words("deed.fuzzy", column=names.column(split), corners=corners)
    if isinstance(split, ByValue) and (n := sum(bool(c.weight) for c in node.children)) > 2:
        return words("deed.ways", column=names.column(split), n=n)
    return words("deed.split", split=names.split(split))


def place(names: Names, node: Node) -> str:
    path = conditions(names, node, 4)
    return names.words("parting.under", path=path) if path else names.words("parting.root")


def change_story(did: str, before: Names, after: Names, parted: Sequence[Pair]) -> Story:
    """What a change to the table did to the tree."""
    words = before.words
    if not parted:
        return Story(
            "", words("unstable.same" if before.data.classes else "unstable.same_mean"), [did]
        )
    old, new = parted[0].a, parted[0].b
    key = "unstable.was_gaps" if parted[0].differs == "gaps" else "unstable.was"
    first = words(key, place=place(before, old), x=deed(before, old), y=deed(after, new))
    root = not old.parent and parted[0].differs != "gaps"
    return Story(
        "", words("unstable.root" if root else "unstable.places", n=len(parted)), [did, first]
    )


class DuelStory:
    def __init__(self, duel: Duel, words: Words) -> None:
        self.duel, self.words = duel, words
        self.names = [Names(tree, words) for tree in duel.trees]
        self.who = {k: words(f"rival.{r.name}") for k, r in zip("ab", duel.rivals, strict=True)}

    def _place(self, pair: Pair) -> str:
        return place(self.names[0], pair.a)

    def tell(self, cause: Cause | None) -> Story:
        words, pair = self.words, self.duel.parting
        if not (pair and cause):
            key = "parting.none_but_tie" if self.duel.loose_tie else "parting.none"
            return Story("", words(key, **self.who), self._asides())
        deeds = {"x": deed(self.names[0], pair.a), "y": deed(self.names[1], pair.b)}
        key = "parting.gaps" if pair.differs == "gaps" else "parting.deeds"
        what = words(key, place=self._place(pair), **self.who, **deeds)
        tied = self.duel.tied(pair)
        if all(tied):
            return Story(
                "", words("parting.cause_tie"), [what, words("parting.tie"), *self._asides()]
            )
        rules = words("parting.and").join(words(f"switch.{rule}") for rule in cause.rules)
        remarks = [
            what + words("parting.alone" if cause.tried[cause.rules[0]] else "parting.together"),
            *self._forced(0, pair.a),
            *self._forced(1, pair.b),
        ]
        remarks += [
            words("parting.tied_for", who=who)
            for who, tie in zip(self.who.values(), tied, strict=True)
            if tie
        ]
        return Story("", words("parting.cause", rules=rules), [*remarks, *self._asides()])

    def _forced(self, side: int, node: Node) -> list[str]:
        """How a forced split scores, if that is worse than the best."""
        rival, names = self.duel.rivals[side], self.names[side]
        step = rival.deciding(node)
        if not (node.forced and step.kind is Kind.SPLIT):
            return []
        board = rival.timeline.boards.at(step.node)
        if board.took_a_best or not board.ties:
            return []
        scores = Scores(board, rival.algorithm.criterion)
        forced, best = SplitStory(names, scores).chosen(), board.ties[0]
        scores = scores.telling_apart(forced)
        lead = best.measures[scores.deciding] - forced.measures[scores.deciding]
        if (-lead if scores.lowest_wins else lead) <= board.tolerance:
            return [self.words("parting.forced_barred", split=names.split(forced.split))]
        return [
            self.words(
                "parting.forced_worse" if scores.lowest_wins else "parting.forced_lower",
                split=names.split(forced.split),
                measure=self.words(f"term.{scores.deciding}"),
                score=scores(forced),
                best=names.split(best.split),
                top=scores(best),
            )
        ]

    def briefly(self, cause: Cause | None) -> str:
        """For a third tree, which parts from the first at the same node or never."""
        headline = self.tell(cause).headline
        return self.words("parting.too", cause=headline, **self.who) if cause else headline

    def _asides(self) -> list[str]:
        """What a student may see differ, though these trees agree there."""
        said = []
        if loose := self.duel.loose_tie:
            side, pair = loose
            rival, names = self.duel.rivals[side], self.names[side]
            splits = [names.split(tie.split) for tie in rival.ties(pair.b if side else pair.a)]
            facts = {"place": self._place(pair), "splits": names.some(splits, 3)}
            said.append(self.words(f"parting.tie_{rival.algorithm.rules.name}", **facts))
        if (moved := self.duel.moved) and moved.a.split and moved.b.split:
            x, y = self.names[0].split(moved.a.split), self.names[1].split(moved.b.split)
            said.append(self.words("parting.moved", x=x, y=y))
        return said
