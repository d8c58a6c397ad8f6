"""The worked solution as a document, or the same with blanks where its answers were."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from dtree_core.analysis.timeline import Timeline
from dtree_core.data.dataset import Column, Dataset
from dtree_core.draw.rows import cell
from dtree_core.explain import numbers
from dtree_core.explain.formulas import Atom, number, sign
from dtree_core.explain.names import Names
from dtree_core.explain.story import Narrator, Story
from dtree_core.explain.summary import describe, preparation
from dtree_core.explain.words import Words
from dtree_core.explain.workings import Line
from dtree_core.export.extent import depth_note
from dtree_core.trees.nodes import Node
from dtree_core.trees.steps import Kind, Step

BLANK = "□"
MOST_ROWS, MOST_COLUMNS, MOST_PARTS = 200, 14, 40  # to print; the sheet says when there are more
PARTS_ACROSS = 6
_WEIGHED = ("pre", "reduced-error", "pessimistic")  # their workings end with the side that wins

Grid = list[list[str]]  # its first row is the header


@dataclass(frozen=True)
class Block:
    """What stays together on a page, in the order of these fields."""

    title: str = ""
    texts: Sequence[str] = ()
    grids: Sequence[Grid] = ()
    lines: Sequence[Line] = ()
    conclusion: str = ""
    remarks: Sequence[str] = ()
    tree: Names | None = None


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block] = field(default_factory=list)


def _blanked(line: Line) -> Line:
    """Signs, names and the 1 of "1 − …" stay, and so does a fraction of letters."""
    atoms = [atom for term in line.terms for atom in term]

    def blank(atom: Atom, following: Atom) -> Atom:
        constant = (atom, following) == (number("1"), sign("−"))
        if atom.kind in ("sign", "name", "log") or constant or "N" in atom.text:
            return atom
        log = "log₂ " * atom.text.startswith("log")
        return atom._replace(text=log + BLANK, under=atom.under and BLANK)

    blanks = (blank(*pair) for pair in pairwise([*atoms, sign("")]))
    terms = [[next(blanks) for _ in term] for term in line.terms]
    return Line(line.label, terms, line.name)


class Worksheet:
    """With `blanks`, nodes go by number and rows, since a condition would give a choice away."""

    def __init__(self, timeline: Timeline, words: Words, blanks: bool, rows: bool) -> None:
        self.timeline, self.words, self.blanks, self.rows = timeline, words, blanks, rows
        self._narrator = Narrator(timeline.learning, timeline.boards, words, quotes=rows)
        self._names = self._narrator.names
        self.title = words("home.title", target=timeline.tree.data.target.name)
        self.notes = [describe(timeline.tree, words), *depth_note(timeline, words)]
        self.notes.append(words("worksheet.fill_in" if blanks else "worksheet.solution"))

    def sections(self) -> Iterator[Section]:
        timeline, words = self.timeline, self.words
        roles = timeline.learning.study.roles
        yield Section(words("worksheet.table"), [self._table(*role) for role in roles.items()])
        growing = map(timeline.step, range(timeline.grown))
        for node, steps in groupby(growing, lambda step: step.node):
            yield Section(self._heading(node), list(map(self._growing, steps)))
        *pruning, done = timeline.pruning
        if pruning:
            yield Section(words("worksheet.grown"), [self._whole(pruning[0])])
        if pruning[1:]:
            yield Section(words("replay.pruning"), list(map(self._verdict, pruning[1:])))
        yield Section(words("worksheet.finished"), [self._whole(done)])

    def _table(self, role: str, data: Dataset) -> Block:
        words = self.words
        title = words("worksheet.rows", n=len(data), role=words(f"role.{role}"))
        prepared = preparation(self._names) if role == "training" else []
        if not self.rows:
            return Block(title, [words("worksheet.no_rows"), *prepared])
        if len(data) > MOST_ROWS or len(data.features) > MOST_COLUMNS:
            large = words("worksheet.large_table", rows=MOST_ROWS, columns=MOST_COLUMNS)
            return Block(title, [large, *prepared])
        columns: list[Column] = [data.row_names, *data.features, data.target]
        grid = [[column.name for column in columns]]
        grid += [[cell(column, row) for column in columns] for row in range(len(data))]
        if data.weights is not None:
            weights = [words("rows.weight"), *map(numbers.count, data.weights.tolist())]
            grid = [[*row, weight] for row, weight in zip(grid, weights, strict=True)]
        return Block(title, prepared, [grid])

    def _heading(self, node: Node) -> str:
        title = self.words("worksheet.node", n=node.id)
        if node.parent and self.blanks:
            return f"{title} · {self.words('worksheet.under', n=node.parent.id)}"
        return f"{title} · {' › '.join(self._names.conditions(node, 6)) or self._names.node(node)}"

    def _members(self, node: Node) -> list[str]:
        """The rows at a node, with their shares where gaps have divided them."""
        rows, data = self.timeline.boards.rows(node), self._names.data
        if not (self.rows and node.parent and 0 < len(rows.at) <= MOST_ROWS):
            return [self._names.weighed_rows(len(rows.at), node.weight)]
        order = rows.at.argsort()
        shares = zip(data.row_names.take(rows.at[order]).texts(), rows.shares[order], strict=True)
        named = [name + f" (×{numbers.count(x)})" * bool(x != 1) for name, x in shares]
        return [self.words("worksheet.members", rows=named)]

    def _lines(self, story: Story) -> list[Line]:
        """The deciding measure's working, but for a line that would repeat the node's own."""
        repeated = ("before", self.words("formula.before"))
        lines = story.workings[0].lines if story.workings else []
        lines = [line for line in lines if (line.name, line.label) != repeated]
        return list(map(_blanked, lines)) if self.blanks else lines

    def _concluded(self, block: Block, story: Story, question: str) -> Block:
        if self.blanks:
            return replace(block, conclusion=self.words(f"worksheet.{question}"))
        return replace(block, conclusion=story.headline, remarks=story.remarks)

    def _growing(self, step: Step) -> Block:
        story, node = self._narrator.tell(step), step.node
        if step.candidate is not None:
            return self._candidate(step, story)
        block = Block(grids=self._scoreboard(story))
        if step.number == node.first_step:
            own = self._lines(story)[:1]  # the tree's own impurity
            block = Block(texts=self._members(node), lines=own)
        if step.kind is Kind.OPEN:
            return block if self.blanks else replace(block, texts=[*block.texts, story.headline])
        if step.kind is Kind.SPLIT:
            return self._concluded(block, story, "ask_forced" if node.forced else "ask_split")
        return self._concluded(block, story, "ask_leaf")

    def _candidate(self, step: Step, story: Story) -> Block:
        assert story.candidate and story.scores and step.candidate is not None
        split, n = story.candidate.split, story.scores.board.n_parts(step.candidate)
        lines, texts, grids = self._lines(story), [], []
        if n and self.rows and n <= MOST_PARTS:
            texts, grids = [self.words("worksheet.parts", n=n)], self._parts(step, n)
        elif n:
            texts = [self.words("worksheet.best_part", n=n)]
        if not self.blanks:
            return Block(self._names.split(split), [*texts, *story.remarks], grids, lines)
        if not grids:
            return Block(self._names.split(split), texts, grids, lines)
        # The best cut is for the student to find.
        lines = [replace(x, label=BLANK) if x.name.startswith("branch") else x for x in lines]
        return Block(self._names.column(split), texts, grids, lines)

    def _parts(self, step: Step, n: int) -> list[Grid]:
        """Every threshold or subset of a column, over its score."""
        cuts = []
        for part in range(n):
            story = self._narrator.tell(step._replace(part=part))
            assert story.candidate and story.scores
            candidate, measure = story.candidate, story.scores.cut_by
            score = story.scores(candidate, measure)
            if not candidate.allowed:
                score = self.words("board.ruled_out")
            cuts.append([self._names.branch(candidate.split, 0), BLANK if self.blanks else score])
        heads = [self.words("worksheet.cut"), self.words(f"measure.{measure}")]
        return [
            [list(row) for row in zip(heads, *cuts[start : start + PARTS_ACROSS], strict=True)]
            for start in range(0, n, PARTS_ACROSS)
        ]

    def _scoreboard(self, story: Story) -> list[Grid]:
        if not (scores := story.scores):
            return []
        measures = dict.fromkeys([scores.cut_by, scores.deciding])
        grid = [[self.words("board.candidate"), *(self.words(f"measure.{m}") for m in measures)]]
        for candidate in scores.board.candidates:
            if self.blanks:
                grid.append([self._names.column(candidate.split), *[BLANK] * len(measures)])
                continue
            name = self._names.split(candidate.split)
            if not scores.board.contest.allowed[candidate.split.column]:
                name += f" · {self.words('board.ruled_out')}"
            grid.append([name, *(scores(candidate, m) for m in measures)])
        return [grid]

    def _verdict(self, step: Step) -> Block:
        assert step.verdict
        story, method = self._narrator.tell(step), step.verdict.method
        lines = self._lines(story)
        if self.blanks and method in _WEIGHED:  # after those that define E, N and U
            lines.sort(key=lambda line: line.label * (line.terms[0][0].kind != "name"))
        title = f"{self._heading(step.node)} · {self.words(f'method.{method}')}"
        return self._concluded(Block(title, lines=lines), story, "ask_verdict")

    def _whole(self, step: Step) -> Block:
        learning = self.timeline.learning
        tree = learning.draft.tree() if step.kind is Kind.DONE else self.timeline.tree
        block = Block(tree=Names(tree, self.words))
        return self._concluded(block, self._narrator.tell(step), "ask_tree")
