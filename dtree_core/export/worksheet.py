"""The worked solution as a document, or the same with blanks where its answers were."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

import numpy as np

from dtree_core.data.dataset import Column, Dataset
from dtree_core.draw.panels.rows import cell
from dtree_core.explain import numbers
from dtree_core.explain.formulas import Atom, equals, impurity_formula, number, sign
from dtree_core.explain.names import Names
from dtree_core.explain.steps import Explanation, StepExplainer
from dtree_core.explain.summary import describe_algorithm, preparation_lines
from dtree_core.explain.translator import Translator
from dtree_core.explain.workings import FormulaLine
from dtree_core.export.step_limits import depth_note
from dtree_core.training.timeline import Timeline
from dtree_core.trees.nodes import Node
from dtree_core.trees.steps import StepKind, TreeStep

BLANK = "□"
MAX_ROWS, MAX_COLUMNS, MAX_PARTS = 200, 14, 40  # to print; the sheet says when there are more
PARTS_ACROSS = 6

CellTable = list[list[str]]  # its first row is the header


@dataclass(frozen=True)
class Block:
    """What stays together on a page, in the order of these fields."""

    title: str = ""
    texts: Sequence[str] = ()
    grids: Sequence[CellTable] = ()
    lines: Sequence[FormulaLine] = ()
    conclusion: str = ""
    remarks: Sequence[str] = ()
    tree: Names | None = None


@dataclass(frozen=True)
class Section:
    """A heading, and the blocks under it."""

    title: str
    blocks: list[Block] = field(default_factory=list)


def _blanked(line: FormulaLine) -> FormulaLine:
    """Blank out a formula's numbers. Signs, names, letters and the 1 of "1 − …" stay."""
    atoms = [atom for term in line.terms for atom in term]

    def blank(atom: Atom, following: Atom) -> Atom:
        constant = (atom, following) == (number("1"), sign("−"))
        if atom.kind in ("sign", "name", "notation", "log") or constant or "N" in atom.text:
            return atom
        log = "log₂ " if atom.text.startswith("log") else ""
        return atom._replace(text=log + BLANK, under=atom.under and BLANK)

    blanks = (blank(*pair) for pair in pairwise([*atoms, sign("")]))
    terms = [[next(blanks) for _ in term] for term in line.terms]
    return FormulaLine(line.label, terms, line.name)


class Worksheet:
    """A tree's steps, in sections.

    With `blanks`, every split under the root gets the same empty form. Its rows, its candidates
    and the shape of its formulas would all give the splits above it away.
    """

    def __init__(self, timeline: Timeline, tr: Translator, blanks: bool, rows: bool) -> None:
        self.timeline, self.tr = timeline, tr
        self.blanks, self.rows = blanks, rows
        self._explainer = StepExplainer(timeline.training, tr, quotes=rows)
        self._names = self._explainer.names
        self.title = tr("exported.title", target=timeline.tree.data.target.name)
        if exercise := timeline.tree.data.title:
            self.title = f"{exercise} · {self.title}"
        self.notes = [describe_algorithm(timeline.tree, tr), *depth_note(timeline, tr)]
        self.notes.append(tr("worksheet.fill_in" if blanks else "worksheet.solution"))

    def sections(self) -> Iterator[Section]:
        timeline, tr = self.timeline, self.tr
        roles = timeline.training.grown.roles
        yield Section(tr("worksheet.table"), [self._table(*role) for role in roles.items()])
        growing = map(timeline.step, range(timeline.n_growth_steps))
        for node, steps in groupby(growing, lambda step: step.node):
            if not (self.blanks and node.parent):
                yield Section(self._heading(node), list(map(self._growth_step, steps)))
            elif node.split:
                yield Section(tr("worksheet.next_split"), [self._empty_form(node)])
        *pruning, done = timeline.pruning_steps
        if pruning:
            yield Section(tr("worksheet.grown"), [self._whole_tree(pruning[0])])
        if len(pruning) > 1:
            yield Section(tr("replay.pruning"), list(map(self._verdict, pruning[1:])))
        yield Section(tr("worksheet.finished"), [self._whole_tree(done)])

    def _table(self, role: str, data: Dataset) -> Block:
        tr = self.tr
        title = tr("worksheet.rows", n=len(data), role=tr(f"role.{role}"))
        prepared = preparation_lines(self._names) if role == "training" else []
        if not self.rows:
            return Block(title, [tr("worksheet.no_rows"), *prepared])
        if len(data) > MAX_ROWS or len(data.features) > MAX_COLUMNS:
            large = tr("worksheet.large_table", rows=MAX_ROWS, columns=MAX_COLUMNS)
            return Block(title, [large, *prepared])
        columns: list[Column] = [data.row_names, *data.features, data.target]
        grid = [[column.name for column in columns]]
        grid += [[cell(column, row) for column in columns] for row in range(len(data))]
        if data.weights is not None:
            weights = [tr("rows.weight"), *map(numbers.count, data.weights.tolist())]
            grid = [[*row, weight] for row, weight in zip(grid, weights, strict=True)]
        return Block(title, prepared, [grid])

    def _heading(self, node: Node) -> str:
        return f"{self.tr('worksheet.node', n=node.id)} · {self._names.where(node, 6)}"

    def _empty_form(self, node: Node) -> Block:
        tr, tree = self.tr, self.timeline.tree
        scores = self._explainer.explain(self.timeline.step(tree.root.last_step)).scores
        assert scores
        impurity = tr(f"impurity.{tree.algorithm.criterion.impurity.name}")
        facts = [[tr("worksheet.path"), tr("check.rows"), impurity], [BLANK] * 3]
        measures = [tr(f"measure.{m}") for m in dict.fromkeys([scores.cut_by, scores.deciding])]
        board = [[tr("board.candidate"), tr("worksheet.cut"), *measures]]
        board += [[name, *[BLANK] * (1 + len(measures))] for name in tree.data.feature_names]
        return Block(grids=[facts, board], conclusion=self._ask_split(node))

    def _ask_split(self, node: Node) -> str:
        if node.forced and node.split:
            return self.tr("worksheet.ask_forced", split=self._names.split(node.split))
        if node.imported and node.split:
            return self.tr("imported.ask", split=self._names.split(node.split))
        return self.tr("worksheet.ask_split")

    def _members(self, node: Node) -> list[str]:
        """The rows at a node, with their shares where missing values have divided them."""
        rows, data = self.timeline.boards.rows(node), self._names.data
        if not (self.rows and node.parent and 0 < len(rows.indices) <= MAX_ROWS):
            return [self._names.weighed_rows(len(rows.indices), node.weight)]
        order = rows.indices.argsort()
        named = data.row_names.take(rows.indices[order]).texts()
        for i, share in enumerate(rows.shares[order]):
            if share != 1:
                named[i] += f" (×{numbers.count(share)})"
        return [self.tr("worksheet.members", rows=named)]

    def _lines(self, explanation: Explanation) -> list[FormulaLine]:
        """The deciding measure's formulas, except one that would repeat the node's impurity."""
        repeated = ("before", self.tr("formula.before"))
        lines = explanation.workings[0].lines if explanation.workings else []
        lines = [line for line in lines if (line.name, line.label) != repeated]
        return [_blanked(self._with_every_class(line)) for line in lines] if self.blanks else lines

    def _with_every_class(self, line: FormulaLine) -> FormulaLine:
        """A term for each class, since a shorter sum would show that a branch is pure."""
        if line.tally is None or not line.name.startswith("branch"):
            return line
        impurity = self.timeline.tree.algorithm.criterion.impurity
        terms = impurity_formula(
            line.terms[0], impurity, np.ones(len(line.tally)), equals(line.result)
        )
        return replace(line, terms=terms)

    def _concluded(self, block: Block, explanation: Explanation, question: str) -> Block:
        if self.blanks:
            return replace(block, conclusion=self.tr(f"worksheet.{question}"))
        return replace(block, conclusion=explanation.headline, remarks=explanation.remarks)

    def _growth_step(self, step: TreeStep) -> Block:
        explanation, node = self._explainer.explain(step), step.node
        if step.candidate is not None:
            return self._candidate(step, explanation)
        block = Block(grids=self._scoreboard(explanation))
        if step.number == node.first_step:
            own = self._lines(explanation)[:1]  # the tree's own impurity
            block = Block(texts=self._members(node), lines=own)
        if step.kind is StepKind.OPEN:
            headline = [] if self.blanks else [explanation.headline]
            return replace(block, texts=[*block.texts, *headline])
        if step.kind is StepKind.SPLIT and self.blanks:
            return replace(block, conclusion=self._ask_split(node))
        return self._concluded(block, explanation, "ask_leaf")

    def _candidate(self, step: TreeStep, explanation: Explanation) -> Block:
        assert explanation.candidate and explanation.scores and step.candidate is not None
        split = explanation.candidate.split
        n = explanation.scores.board.n_parts(step.candidate)
        lines = self._lines(explanation)
        grids = self._parts(step, n) if self.rows and 0 < n <= MAX_PARTS else []
        key = "worksheet.parts" if grids else "worksheet.best_part"
        texts = [self.tr(key, n=n)] if n else []
        table = [list(row) for row in explanation.workings[0].table]
        if not self.blanks:
            texts, grids = [*texts, *explanation.remarks], [*grids, table] if table else grids
            return Block(self._names.split(split), texts, grids, lines)
        if table:  # the names of its branches would show the best cut
            empty = [table[0], *([BLANK] * len(row) for row in table[1:])]
            return Block(self._names.column(split), texts, [*grids, empty], lines)
        if not grids:
            return Block(self._names.split(split), texts, grids, lines)
        # The best cut is for the student to find.
        lines = [replace(x, label=BLANK) if x.name.startswith("branch") else x for x in lines]
        return Block(self._names.column(split), texts, grids, lines)

    def _parts(self, step: TreeStep, n: int) -> list[CellTable]:
        """Every threshold or subset of a column, over its score."""
        cuts = []
        for part in range(n):
            explanation = self._explainer.explain(step._replace(part=part))
            assert explanation.candidate and explanation.scores
            candidate = explanation.candidate
            measure = explanation.scores.cut_measure(candidate.split.column)
            score = explanation.scores(candidate, measure)
            if not candidate.allowed:
                score = self.tr("board.ruled_out")
            cuts.append([self._names.branch(candidate.split, 0), BLANK if self.blanks else score])
        heads = [self.tr("worksheet.cut"), self.tr(f"measure.{measure}")]
        return [
            [list(row) for row in zip(heads, *cuts[start : start + PARTS_ACROSS], strict=True)]
            for start in range(0, n, PARTS_ACROSS)
        ]

    def _scoreboard(self, explanation: Explanation) -> list[CellTable]:
        if not (scores := explanation.scores):
            return []
        measures = dict.fromkeys([scores.cut_by, scores.deciding])
        grid = [[self.tr("board.candidate"), *(self.tr(f"measure.{m}") for m in measures)]]
        for candidate in scores.board.candidates:
            if self.blanks:
                grid.append([self._names.column(candidate.split), *[BLANK] * len(measures)])
                continue
            name = self._names.split(candidate.split)
            if not scores.board.feature_scores.allowed[candidate.split.column]:
                name += f" · {self.tr('board.ruled_out')}"
            grid.append([name, *(scores(candidate, m) for m in measures)])
        return [grid]

    def _verdict(self, step: TreeStep) -> Block:
        assert step.pruner
        explanation, method = self._explainer.explain(step), step.pruner.name
        lines = self._lines(explanation)
        if self.blanks:  # or the order of the choices would give the verdict away
            lines.sort(key=lambda line: line.label if line.is_choice else "")
        title = self.tr(f"method.{method}")
        if not self.blanks:
            title = f"{self._heading(step.node)} · {title}"
        return self._concluded(Block(title, lines=lines), explanation, "ask_verdict")

    def _whole_tree(self, step: TreeStep) -> Block:
        training = self.timeline.training
        tree = training.tree_at(step)
        block = Block(tree=Names(tree, self.tr))
        return self._concluded(block, self._explainer.explain(step), "ask_tree")
