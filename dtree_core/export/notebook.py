"""The player for a notebook's cell: a replay in a frame, which keeps its keys and styles apart."""

from dataclasses import dataclass

from dtree_core.draw.player.finished_tree import RuleFrames
from dtree_core.draw.player.steps import StepFrames
from dtree_core.draw.style import render
from dtree_core.explain.translator import Translator
from dtree_core.export.replay import recorded_page, steps_by
from dtree_core.training.fitted import NO_ROWS, Fitted
from dtree_core.training.single_tree import GrownTree
from dtree_core.training.timeline import Timeline
from dtree_core.trees.tree import Tree

MAX_FRAMES = 400  # a few seconds' work
MAX_PRUNING_FRAMES = 100  # of those, if not every step fits


@dataclass(frozen=True, repr=False)
class NotebookPlayer:
    """What a notebook displays. `text` stands in where HTML cannot be shown."""

    html: str
    text: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.text


def notebook_player(fitted: Fitted, tr: Translator, rows: bool = True) -> NotebookPlayer:
    """A tree's steps or, if it has none, its rules. An ensemble shows its first tree."""
    if fitted.training:
        timeline = Timeline(fitted.training.grown, fitted.training.algorithm)
        page = _steps_page(timeline, tr, rows)
    elif fitted.ensemble:
        note = tr("notebook.ensemble", n=len(fitted.trees))
        page = _rules_page(fitted.trees[0], tr, rows, note)
    elif fitted.table:  # a saved tree, which is grown again
        data = fitted.saved_rows(fitted.table)
        algorithm = fitted.options.resolve(data)
        page = _steps_page(Timeline(GrownTree(data, algorithm), algorithm), tr, rows)
    else:
        page = _rules_page(fitted.tree, tr, rows, tr("notebook.no_steps"))
    title = tr("exported.title", target=fitted.tree.data.target.name)
    html = render("notebook.html", title=title, page=page)
    return NotebookPlayer(str(html), tr("notebook.text"))


def _steps_page(timeline: Timeline, tr: Translator, rows: bool) -> str:
    by_threshold = steps_by(timeline, "threshold", MAX_FRAMES) if rows else []
    addresses = by_threshold or steps_by(timeline, "candidate", MAX_FRAMES)
    notes = [tr("notebook.keys")]
    if not addresses:
        addresses = _main_steps(timeline)
        notes.append(tr("notebook.some_steps", shown=len(addresses), n=timeline.last + 1))
    frames = StepFrames(timeline, tr, with_rows=rows)
    return recorded_page(frames, addresses, notes, bool(by_threshold), in_cell=True)


def _main_steps(timeline: Timeline) -> list[str]:
    """The steps nearest to the root, the first of pruning, and the finished tree."""
    after_growth = range(timeline.n_growth_steps, timeline.last)
    numbers = [*after_growth[:MAX_PRUNING_FRAMES], timeline.last]
    for node in sorted(timeline.nodes, key=lambda node: node.depth):
        own = range(node.first_step, node.last_step + 1)
        room = MAX_FRAMES - len(numbers)
        if len(own) > room:
            if not node.parent:  # a very wide table
                numbers += [*own[: room - 1], node.last_step]
            break
        numbers += own
    return [str(number) for number in sorted(numbers)]


def _rules_page(tree: Tree, tr: Translator, rows: bool, note: str) -> str:
    if not rows:
        tree = Tree(tree.data.take(NO_ROWS), tree.algorithm, tree.nodes)
    frames = RuleFrames(tree, tr)
    addresses = [str(number) for number in range(1, min(frames.last, MAX_FRAMES) + 1)]
    notes = [note]
    if frames.last > MAX_FRAMES:
        notes.append(tr("notebook.some_rules", shown=MAX_FRAMES, n=frames.last))
    return recorded_page(frames, addresses, notes, in_cell=True)
