"""A class set as a Canvas quiz, in QTI 1.2, written by text2qti from its own plain-text format.

A question in Canvas has one number or one choice. So each item is a group of questions, one from
every sheet, each with its own table, and Canvas picks one of each group for a student.
"""

import io
import zipfile
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import GroupStart, Quiz

from dtree_core.explain import numbers
from dtree_core.homework.quiz import (
    QuizItem,
    introduction,
    paragraph,
    quiz_items,
    tree_html,
)
from dtree_core.homework.sheet import Sheet
from dtree_core.homework.zipping import zipped

SMALLEST = 0.0001  # Canvas takes no limit that is nearer to 0


def _answer_lines(item: QuizItem) -> Iterator[str]:
    if item.choices:
        for place, choice in enumerate(item.choices):
            star = "*" if place == item.answer else ""
            yield f"{star}{ascii_lowercase[place]})  {paragraph(choice)}"
        return
    if item.slips:  # Canvas counts every listed number as right, so one comment names them all
        yield "-   " + "".join(paragraph(f"{numbers.fixed(x)}: {text}") for x, text in item.slips)
    low, high = item.answer - item.tolerance, item.answer + item.tolerance
    yield f"=   [{-SMALLEST if abs(low) < SMALLEST else low}, {high}]"


def _quiz_lines(sheets: Sequence[Sheet]) -> Iterator[str]:
    first = sheets[0]
    yield f"Quiz title: DTree Lab {first.set.sheet_id(first.student)}"
    introductions = list(map(introduction, sheets))
    for group in zip(*map(quiz_items, sheets), strict=True):
        yield "GROUP"
        for sheet, table, item in zip(sheets, introductions, group, strict=True):
            tree = tree_html(sheet) if item.needs_tree else ""
            yield f"Title: {sheet.set.sheet_id(sheet.student)}"
            yield f"1.  <div>{table}{tree}{item.given}{paragraph(item.prompt)}</div>"
            yield from _answer_lines(item)
        yield "END_GROUP"


def canvas_zip(sheets: Sequence[Sheet]) -> bytes:
    quiz = Quiz("\n".join(_quiz_lines(sheets)), config=Config())
    # The plain-text format has only whole points.
    groups = [part.group for part in quiz.questions_and_delims if isinstance(part, GroupStart)]
    for group, item in zip(groups, quiz_items(sheets[0]), strict=True):
        group.points_per_question = float(item.marks)
    quiz.points_possible = sheets[0].set.total
    with zipfile.ZipFile(io.BytesIO(QTI(quiz).zip_bytes())) as archive:
        return zipped({name: archive.read(name) for name in archive.namelist()})
