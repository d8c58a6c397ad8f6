"""A class set as Moodle XML, with an embedded-answers (Cloze) question for each sheet."""

import html
from collections.abc import Sequence
from math import lcm
from xml.etree import ElementTree

from dtree_core.homework.quiz import QuizItem, introduction, paragraph, plain_html, quiz_items
from dtree_core.homework.sheet import Sheet


def _inside_gap(text: str) -> str:
    """Moodle decodes a gap's entities once as it reads it, and then shows the result as HTML."""
    return html.escape(plain_html(text), quote=False)


def _gap(item: QuizItem, weight: int, right: str) -> str:
    """As in `{2:NUMERICAL:=0.247:0.0015#Right~%0%0.171:0.0015#You used ln}`."""
    if item.choices:
        answers = [
            f"{'=' if place == item.answer else '%0%'}{_inside_gap(choice)}"
            for place, choice in enumerate(item.choices)
        ]
        return f"{{{weight}:MULTICHOICE_V:{'~'.join(answers)}}}"
    answers = [f"={item.answer:.6f}:{item.tolerance:.6f}#{_inside_gap(right)}"]
    answers += [f"%0%{x:.6f}:{item.tolerance:.6f}#{_inside_gap(text)}" for x, text in item.slips]
    return f"{{{weight}:NUMERICAL:{'~'.join(answers)}}}"


def _question_html(sheet: Sheet) -> str:
    items, right = quiz_items(sheet), sheet.names.tr("quiz.right")
    scale = lcm(*(item.marks.denominator for item in items))  # weights must be whole numbers
    parts = [introduction(sheet)]
    for item in items:
        gap = _gap(item, int(item.marks * scale), right)
        parts += [item.given, paragraph(item.prompt), f"<div>{gap}</div>"]
    return "".join(parts)


def _add_text(parent: ElementTree.Element, tag: str, text: str, **attributes: str) -> None:
    ElementTree.SubElement(ElementTree.SubElement(parent, tag, attributes), "text").text = text


def moodle_xml(sheets: Sequence[Sheet]) -> bytes:
    first = sheets[0]
    quiz = ElementTree.Element("quiz")
    category = f"$course$/top/DTree Lab {first.set.sheet_id(first.student)}"
    _add_text(ElementTree.SubElement(quiz, "question", type="category"), "category", category)
    for sheet in sheets:
        question = ElementTree.SubElement(quiz, "question", type="cloze")
        _add_text(question, "name", sheet.student.id)
        _add_text(question, "questiontext", _question_html(sheet), format="html")
    ElementTree.indent(quiz)
    content: bytes = ElementTree.tostring(quiz, "UTF-8", xml_declaration=True)
    return content
