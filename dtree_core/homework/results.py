"""A class's marks: worked out from the answer files, and written as a spreadsheet or a report."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from dtree_core.data.notes import Note
from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.translator import Translator
from dtree_core.homework.answer_files import HandedIn, sort_files
from dtree_core.homework.class_set import ClassSet, Student
from dtree_core.homework.graded import Grade, GradedBox, credit_share
from dtree_core.homework.grading_numbers import NumberGrader
from dtree_core.homework.grading_trees import TreeGrader
from dtree_core.homework.sheet import Form, Sheet
from dtree_core.homework.spreadsheet import spreadsheet
from dtree_core.trees.cancellation import Progress, no_progress

BAR_LENGTH = 20  # characters


def grade_sheet(sheet: Sheet, form: Form, tr: Translator) -> list[GradedBox]:
    asked, boxes = sheet.set.marks, list[GradedBox]()
    scores, trees = NumberGrader(sheet, form, tr), TreeGrader(sheet, form, tr)
    if "impurity" in asked:
        boxes.append(scores.impurity())
    if "gains" in asked:
        boxes += scores.gains()
    if "winner" in asked:
        boxes.append(scores.winner())
    if "tree" in asked:
        boxes += trees.tree(scores.own_roots())
    if "prediction" in asked:
        boxes.append(trees.prediction())
    if "pruning" in asked:
        boxes += trees.pruning()
    return boxes


@dataclass(frozen=True)
class StudentResult:
    student: Student
    file: str  # none if nothing was handed in
    boxes: Sequence[GradedBox]
    marks: dict[str, float]  # by question

    @property
    def total(self) -> float:
        return sum(self.marks.values())

    @property
    def slips(self) -> list[str]:
        return list(dict.fromkeys(box.slip for box in self.boxes if box.slip))


def _marks(class_set: ClassSet, boxes: Sequence[GradedBox]) -> dict[str, float]:
    """To two decimals, so that the total is the sum of what is printed."""
    marks = {}
    for question, most in class_set.marks.items():
        share = credit_share([box for box in boxes if box.question == question])
        marks[question] = float(numbers.fixed(most * share, 2))
    return marks


def mark_text(x: float) -> str:
    return f"{round(x, 2):g}"


@dataclass(frozen=True)
class ClassResults:
    set: ClassSet
    students: list[StudentResult]  # in the roster's order
    notes: list[Note]  # on files that are missing or not marked
    tr: Translator

    @property
    def marked(self) -> list[StudentResult]:
        return [result for result in self.students if result.file]

    @property
    def commonest_slips(self) -> list[tuple[str, int]]:
        """Each slip's name, and how many students made it."""
        counts = Counter(slip for result in self.marked for slip in result.slips)
        return [(self.tr(f"slip.{slip}"), n) for slip, n in counts.most_common()]

    @property
    def summary(self) -> str:
        counts = {"n": len(self.marked), "students": len(self.students)}
        if not self.marked:
            return self.tr("results.none", students=len(self.students))
        mean = numbers.fixed(fmean(result.total for result in self.marked), 1)
        return self.tr("results.summary", mean=mean, total=self.set.total, **counts)

    def lines(self) -> list[str]:
        """For the terminal: the notes, the summary, and the slips as a bar chart."""
        lines = [*map(self.tr.note, self.notes), self.summary]
        if slips := self.commonest_slips:
            lines.append(self.tr("results.chart"))
        for name, n in slips:
            bar = "█" * math.ceil(BAR_LENGTH * n / slips[0][1])
            lines.append(f"{n:5} {bar:{BAR_LENGTH}} {name}")
        return lines

    def csv(self) -> bytes:
        """A student who handed nothing in has empty marks, which is not the same as 0."""
        questions = list(self.set.marks)
        header = [
            "id",
            "name",
            "status",
            "total",
            "out_of",
            *questions,
            "slips",
            "followed",
            "file",
        ]
        lines = []
        for result in self.students:
            marks = [""] * (2 + len(questions))
            if result.file:
                marks = list(map(mark_text, [result.total, self.set.total, *result.marks.values()]))
            slips = "; ".join(self.tr(f"slip.{slip}") for slip in result.slips)
            followed = [box.question for box in result.boxes if box.grade is Grade.FOLLOWS]
            who = [result.student.id, result.student.name, "marked" if result.file else "missing"]
            lines.append([*who, *marks, slips, "; ".join(dict.fromkeys(followed)), result.file])
        return spreadsheet(header, lines)

    def overview(self) -> str:
        """HTML with the chart of slips, the notes, and a line for each student."""
        return render("homework/overview.html", results=self, tr=self.tr, mark=mark_text)

    def report(self) -> bytes:
        """A page with the overview, and then every box of every student."""
        return render("homework/report.html", results=self, tr=self.tr, mark=mark_text).encode()


def mark_class(
    class_set: ClassSet, files: Iterable[HandedIn], tr: Translator, progress: Progress = no_progress
) -> ClassResults:
    submissions, notes = sort_files(class_set, files)
    results: list[StudentResult] = []
    for student in class_set.students:
        progress(len(results) / len(class_set.students))
        if submission := submissions.get(student.id):
            boxes = grade_sheet(Sheet(class_set, student), submission.file.answers, tr)
            marks = _marks(class_set, boxes)
            results.append(StudentResult(student, submission.file_name, boxes, marks))
        else:
            results.append(StudentResult(student, "", [], {}))
    return ClassResults(class_set, results, notes, tr)
