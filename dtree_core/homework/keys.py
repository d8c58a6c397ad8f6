"""The teacher's keys: a worked one for each sheet, and a spreadsheet of all the answers."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from dtree_core.explain import numbers
from dtree_core.export.worksheet import Block, Section, Worksheet
from dtree_core.homework.drawn_tree import DrawnNode, class_counts
from dtree_core.homework.sheet import Sheet
from dtree_core.homework.sheet_page import grid, new_row_grid
from dtree_core.homework.spreadsheet import spreadsheet
from dtree_core.training.timeline import Timeline

KEY_DIGITS = 6


def _conditions(sheet: Sheet, path: Sequence[DrawnNode]) -> str:
    texts = [
        sheet.names.condition(a.split, a.children.index(b)) for a, b in pairwise(path) if a.split
    ]
    return " › ".join(texts) or sheet.names.tr("node.root")


def tree_rules(sheet: Sheet) -> list[str]:
    """A line for each leaf: the conditions that lead to it, and its class."""
    names, leaves = sheet.names, (node for node in sheet.tree.root.walk() if not node.split)
    return [f"{names.where(leaf, leaf.depth)} → {names.prediction(leaf)}" for leaf in leaves]


class WorkedKey(Worksheet):
    """The sheet's answers, and then the tree's worked solution."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(Timeline.of(sheet.data, sheet.algorithm), sheet.names.tr, False, True)
        self._sheet, student = sheet, sheet.student
        self.title = self.tr("key.title", id=f"{student.id} {student.name}".strip())
        self.notes.insert(0, self.tr("sheet.number", sheet=sheet.set.sheet_id(student)))

    def sections(self) -> Iterator[Section]:
        tr, answers = self.tr, []
        for number, (question, marks) in enumerate(self._sheet.set.marks.items(), 1):
            title = f"{number}. {tr(f'question.{question}')} · {tr('sheet.marks', n=marks)}"
            answers.append(self._answer(question, title))
        yield Section(tr("key.answers"), answers)
        yield from super().sections()

    def _answer(self, question: str, title: str) -> Block:
        sheet = self._sheet
        if question == "impurity":
            return Block(title, conclusion=numbers.fixed(sheet.impurity_question.answer))
        if question == "gains":
            rows = [["", *(self.tr(f"measure.{measure}") for measure in sheet.measures)]]
            for candidate in sheet.board.candidates:
                scores = [numbers.fixed(candidate.measures[name]) for name in sheet.measures]
                rows.append([sheet.names.split(candidate.split), *scores])
            return Block(title, grids=[rows])
        if question == "winner":
            return Block(title, conclusion=sheet.data.features[sheet.winner].name)
        if question == "tree":
            return Block(title, tree_rules(sheet))
        if question == "prediction":
            path = _conditions(sheet, sheet.root.paths(sheet.new_row)[0])
            conclusion = f"{path} → {sheet.data.classes[sheet.right_prediction]}"
            return Block(title, grids=[new_row_grid(sheet)], conclusion=conclusion)
        return self._pruning(title)

    def _pruning(self, title: str) -> Block:
        sheet, tr, trial = self._sheet, self.tr, self._sheet.right_trial
        assert trial.node.split
        classes = sheet.data.classes
        text = tr(
            "key.pruned_node",
            split=sheet.names.split(trial.node.split),
            where=_conditions(sheet, sheet.root.paths(sheet.validation)[0][:-1]),
            mix=sheet.names.mix(class_counts(sheet.data, trial.node.rows).astype(float)),
            label=classes[trial.label],
        )
        header, *rows = grid(sheet.validation, "V")
        table = [[*header, tr("key.with_split"), tr("key.as_leaf")]]
        for row, *labels in zip(rows, trial.kept, trial.cut, strict=True):
            predicted = [classes[label] for label in labels]
            table.append([*row, *(f"{x} {'✓' if x == row[-1] else '✗'}" for x in predicted)])
        conclusion = tr(f"key.{trial.verdict}", kept=trial.errors_kept, cut=trial.errors_cut)
        return Block(title, [text], [table], conclusion=conclusion)


def _key_line(sheet: Sheet) -> dict[str, str]:
    def exact(x: float) -> str:
        return numbers.fixed(x, KEY_DIGITS)

    student, marks = sheet.student, sheet.set.marks
    line = {"id": student.id, "name": student.name, "sheet": sheet.set.sheet_id(student)}
    line["root"] = sheet.data.features[sheet.winner].name
    line |= {"splits": str(sheet.set.splits), "leaves": str(sheet.tree.n_leaves)}
    line["impurity"] = exact(sheet.impurity_question.answer)
    for column, candidate in enumerate(sheet.board.candidates):
        name = sheet.data.features[column].name
        if sheet.has_cut(column):
            line[f"cut({name})"] = sheet.names.branch(candidate.split, 0)
        line |= {f"{x}({name})": exact(candidate.measures[x]) for x in sheet.measures}
    line["tree"] = "; ".join(tree_rules(sheet))
    if "prediction" in marks:
        line["prediction"] = sheet.data.classes[sheet.right_prediction]
    if "pruning" in marks:
        trial = sheet.right_trial
        line |= {"errors_kept": str(trial.errors_kept), "errors_cut": str(trial.errors_cut)}
        line["verdict"] = trial.verdict
    return line


def key_csv(sheets: Sequence[Sheet]) -> bytes:
    lines = list(map(_key_line, sheets))
    return spreadsheet(list(lines[0]), [list(line.values()) for line in lines])
