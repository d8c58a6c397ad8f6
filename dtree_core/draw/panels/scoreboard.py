"""The scoreboard of a node's candidates, and the list of leaves."""

from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

from dtree_core.draw.style import render
from dtree_core.explain.names import MOST_NAMED, Names
from dtree_core.explain.rules import listed
from dtree_core.explain.scores import ScoreFormatter
from dtree_core.trees.nodes import Node, count_nodes
from dtree_core.trees.scoreboard import Candidate
from dtree_core.trees.steps import StepKind, TreeStep

MOST_LINES = 40


class Entry(NamedTuple):
    name: str
    state: str
    candidate: Candidate | None = None
    tag: str = ""
    why: str = ""  # it is not in the running
    go: int | None = None


def _standing(step: TreeStep, scores: ScoreFormatter, seen: int) -> dict[int, str]:
    """What to say beside some of the candidates seen so far."""
    board = scores.board
    feature_scores, columns = board.feature_scores, board.columns[:seen]
    tags = {p: "ruled_out" for p, c in enumerate(columns) if not feature_scores.allowed[c]}
    running = {p: feature_scores.score[c] for p, c in enumerate(columns) if p not in tags}
    if step.kind is StepKind.SPLIT:
        tags |= {p: "below_average" for p in running if not feature_scores.eligible[columns[p]]}
        assert step.node.split
        best, winner = (
            [p for p in running if feature_scores.best[columns[p]]],
            columns.index(step.node.split.column),
        )
        tags |= dict.fromkeys(best, "tied" if winner in best and not step.node.forced else "best")
        return tags | {winner: "forced" if step.node.forced else "chosen"}
    if len(running) > 1 and step.part is None:
        top = max(running.values()) - board.tolerance
        leaders = [place for place, score in running.items() if score >= top]
        tags |= dict.fromkeys(leaders, "tied_so_far" if leaders[1:] else "best_so_far")
    return tags


def scoreboard(
    step: TreeStep,
    names: Names,
    scores: ScoreFormatter,
    shown: Candidate | None,
    linked: bool = True,
) -> str:
    board, tr, node = scores.board, names.tr, step.node
    seen = min(step.number - node.first_step, len(board.columns))
    tags = _standing(step, scores, seen)
    current = board.columns.index(shown.split.column) if shown else 0

    # With very many columns: those around the current one, and the leaders.
    first = max(0, min(current - MOST_LINES // 2, len(board.columns) - MOST_LINES))
    leaders = [place for place, tag in tags.items() if tag.endswith(("so_far", "tied", "best"))]
    entries = []
    for place in sorted({*range(first, len(board.columns))[:MOST_LINES], *leaders[:5]}):
        candidate, go = board.candidates[place], node.first_step + 1 + place if linked else None
        if place >= seen:
            entries.append(Entry(names.title(candidate.split), "ahead", go=go))
            continue
        state = "out" if tags.get(place) in ("ruled_out", "below_average") else ""
        if shown and place == current:
            candidate, state = shown, "current"
        tag = tr(f"board.{tags[place]}") if place in tags else ""
        entries.append(Entry(names.split(candidate.split), state, candidate, tag, go=go))

    for index, column in enumerate(names.data.features):
        if len(entries) < MOST_LINES and not board.feature_scores.separates[index]:
            tried = "board.constant" if board.feature_scores.tried[index] else "board.not_offered"
            tried = "board.known_pure" if board.feature_scores.known_pure[index] else tried
            why = tr("board.used" if index in board.used else tried)
            entries.append(Entry(column.name, "out", why=why))
    more = len({*range(len(names.data.features)), *board.columns}) - len(entries)
    return render("board.html", tr=tr, scores=scores, rows=entries, more=more)


def leaf_list(names: Names, leaves: Sequence[Node], current: Node | None, linked: bool) -> str:
    """The rule of each leaf; of a great many, the latest or else the largest."""
    n = count_nodes(leaves)
    shown, key = leaves, "board.leaves" if n == len(leaves) else "board.merged_leaves"
    if len(leaves) > MOST_LINES and current:
        shown, key = leaves[-MOST_LINES:], "board.last_leaves"
    elif len(leaves) > MOST_LINES:
        shown, key = (
            nlargest(MOST_LINES, leaves, key=lambda leaf: leaf.size),
            "board.largest_leaves",
        )
    title = names.tr(key, n=n, shown=len(shown))
    return render(
        "leaves.html",
        tr=names.tr,
        names=names,
        leaves=shown,
        conditions=listed,
        most=MOST_NAMED,
        current=current,
        title=title,
        linked=linked,
    )
