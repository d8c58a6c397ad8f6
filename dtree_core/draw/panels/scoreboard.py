"""The scoreboard of a node's candidates, and the list of leaves."""

from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

from dtree_core.draw.style import render
from dtree_core.draw.terms import meaning_of
from dtree_core.explain.latex import table_latex
from dtree_core.explain.names import MAX_NAMED, Names
from dtree_core.explain.rules import listed
from dtree_core.explain.scores import ScoreFormatter
from dtree_core.explain.translator import Translator
from dtree_core.trees.nodes import Node, count_nodes
from dtree_core.trees.scoreboard import Candidate, Scoreboard
from dtree_core.trees.steps import StepKind, TreeStep

MAX_LINES = 40


class BoardLine(NamedTuple):
    name: str
    state: str
    candidate: Candidate | None = None
    tag: str = ""
    why: str = ""  # it is not a candidate
    go: int | None = None  # the step that a click leads to


def _tags(step: TreeStep, board: Scoreboard, n_seen: int) -> dict[int, str]:
    """What to say beside some of the candidates seen so far, by their places."""
    results, columns = board.feature_scores, board.columns[:n_seen]
    tags = {p: "ruled_out" for p, c in enumerate(columns) if not results.allowed[c]}
    running = {p: results.score[c] for p, c in enumerate(columns) if p not in tags}
    if step.kind is StepKind.SPLIT:
        assert step.node.split
        winner, forced = columns.index(step.node.split.column), step.node.forced
        best = [p for p in running if results.best[columns[p]]]
        tags |= {p: "below_average" for p in running if not results.eligible[columns[p]]}
        tags |= dict.fromkeys(best, "tied" if winner in best and not forced else "best")
        tags[winner] = "forced" if forced else "chosen"
        if step.node.imported and not board.took_a_best:
            tags |= dict.fromkeys(best, "best") | {winner: "imported"}
    elif len(running) > 1 and step.part is None:
        top = max(running.values()) - board.tolerance
        leaders = [place for place, score in running.items() if score >= top]
        tags |= dict.fromkeys(leaders, "tied_so_far" if len(leaders) > 1 else "best_so_far")
    return tags


def _why_no_candidate(board: Scoreboard, column: int) -> str:
    if column in board.used:
        return "board.used"
    if board.feature_scores.known_pure[column]:
        return "board.known_pure"
    return "board.constant" if board.feature_scores.tried[column] else "board.not_offered"


def scoreboard(
    step: TreeStep,
    names: Names,
    scores: ScoreFormatter,
    shown: Candidate | None,
    linked: bool = True,
) -> str:
    board, tr, node = scores.board, names.tr, step.node
    seen = min(step.number - node.first_step, len(board.columns))
    tags = _tags(step, board, seen)
    current = board.columns.index(shown.split.column) if shown else 0

    # With very many columns: those around the current one, and the leaders.
    first = max(0, min(current - MAX_LINES // 2, len(board.columns) - MAX_LINES))
    leaders = [place for place, tag in tags.items() if tag.endswith(("so_far", "tied", "best"))]
    entries = []
    for place in sorted({*range(first, len(board.columns))[:MAX_LINES], *leaders[:5]}):
        candidate, go = board.candidates[place], node.first_step + 1 + place if linked else None
        if place >= seen:
            entries.append(BoardLine(names.title(candidate.split), "ahead", go=go))
            continue
        state = "out" if tags.get(place) in ("ruled_out", "below_average") else ""
        if shown and place == current:
            candidate, state = shown, "current"
        tag = tr(f"board.{tags[place]}") if place in tags else ""
        entries.append(BoardLine(names.split(candidate.split), state, candidate, tag, go=go))

    for index, column in enumerate(names.data.features):
        if len(entries) < MAX_LINES and not board.feature_scores.divides[index]:
            entries.append(BoardLine(column.name, "out", why=tr(_why_no_candidate(board, index))))
    more = len({*range(len(names.data.features)), *board.columns}) - len(entries)
    is_first = step.number == 0 and linked  # a beginner meets one measure, with its meaning
    return render(
        "scoreboard.html",
        tr=tr,
        scores=scores,
        measures=[scores.deciding] if is_first else scores.shown,
        meaning=meaning_of(tr(f"measure.{scores.deciding}"), tr) if is_first else "",
        rows=entries,
        more=more,
        latex=_as_latex(entries, scores, tr),
    )


def _as_latex(lines: Sequence[BoardLine], scores: ScoreFormatter, tr: Translator) -> str:
    """The candidates that have been scored so far, if any."""
    head = [tr("board.candidate"), *(tr(f"measure.{measure}") for measure in scores.shown)]
    rows = [
        [line.name, *(scores(line.candidate, measure) for measure in scores.shown)]
        for line in lines
        if line.candidate
    ]
    return table_latex(head, rows) if rows else ""


def leaf_list(names: Names, leaves: Sequence[Node], current: Node | None, linked: bool) -> str:
    """The rule of each leaf; of a great many, the latest or else the largest."""
    n = count_nodes(leaves)
    shown, key = leaves, "board.leaves" if n == len(leaves) else "board.merged_leaves"
    if len(leaves) > MAX_LINES and current:
        shown, key = leaves[-MAX_LINES:], "board.last_leaves"
    elif len(leaves) > MAX_LINES:
        shown = nlargest(MAX_LINES, leaves, key=lambda leaf: leaf.size)
        key = "board.largest_leaves"
    title = names.tr(key, n=n, shown=len(shown))
    rules = [(leaf, listed(names, leaf, MAX_NAMED)) for leaf in shown]
    facts = {"title": title, "current": current, "linked": linked}
    return render("leaves.html", tr=names.tr, names=names, rules=rules, **facts)
