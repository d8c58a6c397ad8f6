"""What a teacher can ask the class at a step of growth."""

from itertools import islice

from dtree_core.draw.player.steps import StepFrames
from dtree_core.draw.style import render
from dtree_core.teaching.feedback import scores_with_choice
from dtree_core.teaching.hints import questions, title
from dtree_core.teaching.polls import NumberPoll, Poll, SplitPoll
from dtree_core.training.timeline import Timeline
from dtree_core.trees.nodes import Node
from dtree_core.trees.steps import TreeStep


def _nodes(timeline: Timeline, step: TreeStep, is_masked: bool) -> list[Node]:
    """The nodes to offer, the likeliest first. Once a node is decided, that is the next split."""
    searched = [node for node in step.node.path() if node.n_candidates][-1:]
    if step.is_whole_tree:
        return searched
    later = islice(timeline.nodes, step.node.id + 1, None)
    following = list(islice((node for node in later if node.split), 1))
    if step.number >= step.node.last_step and not is_masked:
        return following + searched
    # The name of a node below an undecided one would give away the split between them.
    return searched + [node for node in following if step.node not in node.path()]


class PollMenu:
    """The teacher's picks so far. One that is missing, or not on offer, takes its default."""

    def __init__(
        self, frames: StepFrames, address: str, is_masked: bool, picks: dict[str, str]
    ) -> None:
        self._names, self._boards, self._picks = frames.names, frames.timeline.boards, picks
        self._step = frames.find(address)
        self._nodes = {str(x.id): x for x in _nodes(frames.timeline, self._step, is_masked)}
        if not self._nodes:
            return
        self._node = self._picked("node", list(self._nodes))
        self._board = board = self._boards.at(self._nodes[self._node])
        self._candidates = {str(each.split.column): each for each in board.candidates}
        place = self._step.candidate if self._step.node is board.node else None
        self._column = self._picked("column", [str(board.columns[place or 0]), *self._candidates])
        self._questions = questions(self._names, board, self._candidates[self._column])
        deciding = scores_with_choice(self._names, board, None).deciding
        self._measure = self._picked("measure", [deciding, *self._questions])

    def _picked(self, name: str, offered: list[str]) -> str:
        return self._picks[name] if self._picks.get(name) in offered else offered[0]

    @property
    def _has_rivals(self) -> bool:
        return bool(self._board.node.split and self._board.ties) and len(self._candidates) > 1

    def html(self) -> str:
        names = self._names
        if not self._nodes:
            return render("poll_menu.html", tr=names.tr, lists=None, why=names.tr("poll.nothing"))
        splits = {key: names.split(each.split) for key, each in self._candidates.items()}
        lists = {
            "node": ({key: names.where(x, 3) for key, x in self._nodes.items()}, self._node),
            "column": (splits, self._column),
            "measure": ({k: title(names, x) for k, x in self._questions.items()}, self._measure),
        }
        return render("poll_menu.html", tr=names.tr, lists=lists, has_rivals=self._has_rivals)

    def poll(self, kind: str) -> Poll | None:
        """`kind` is "split" or "number". None if that cannot be asked here."""
        if not self._nodes:
            return None
        if kind == "number":
            return NumberPoll(self._names, self._board, self._questions[self._measure])
        return SplitPoll(self._names, self._board) if self._has_rivals else None
