"""A sheet as a learning platform can ask it: numbers with tolerances, and choices from a list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from dtree_core.homework.keys import tree_rules
from dtree_core.homework.sheet import Sheet
from dtree_core.homework.sheet_page import CellTable, grid, new_row_grid, rules, task
from dtree_core.teaching.common_mistakes import Question
from dtree_core.teaching.marking import rounding_error

COUNT_TOLERANCE = 0.1


@dataclass(frozen=True)
class QuizItem:
    """With `choices`, the answer is a place among them."""

    prompt: str
    answer: float
    tolerance: float = COUNT_TOLERANCE
    slips: Sequence[tuple[float, str]] = ()  # wrong answers, each with its feedback
    choices: Sequence[str] = ()
    given: str = ""  # HTML that goes before it: further rows
    needs_tree: bool = False  # it asks what the finished tree does
    marks: Fraction = Fraction(0)


def plain_html(text: str) -> str:
    """Text in which neither HTML, Markdown, Moodle's gaps nor MathJax finds anything to act on."""
    text = "".join(filter(str.isprintable, " ".join(text.split())))
    text = re.sub(r"\$(?=\$)|\\(?=[(\[])", "\\g<0>\u2060", text)  # a word joiner, for MathJax
    return re.sub(r"""[!"#$%&'*<=>\[\\\]^_`{|}~]""", lambda mark: f"&#{ord(mark[0])};", text)


def paragraph(text: str) -> str:
    return f"<p>{plain_html(text)}</p>"


def _table_html(table: CellTable) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{plain_html(x)}</{tag}>" for x in cells) + "</tr>"

    body = "".join(row("td", cells) for cells in table[1:])
    return f'<table border="1" cellpadding="4">{row("th", table[0])}{body}</table>'


def introduction(sheet: Sheet) -> str:
    """The algorithm and the student's table."""
    tr = sheet.names.tr
    texts = (task(sheet), rules(sheet), tr("quiz.digits"))
    return "".join(map(paragraph, texts)) + _table_html(grid(sheet.data))


def tree_html(sheet: Sheet) -> str:
    items = "".join(f"<li>{plain_html(rule)}</li>" for rule in tree_rules(sheet))
    return paragraph(sheet.names.tr("quiz.tree")) + f"<ul>{items}</ul>"


def _number(sheet: Sheet, prompt: str, question: Question) -> QuizItem:
    """A slip is left out if it is too near the answer, or an earlier slip, to be told from it."""
    tr, tolerance = sheet.names.tr, rounding_error(question)
    impurity = tr(f"removes.{question.impurity.name}")
    taken, slips = [question.answer], []
    for mistake, x in sorted(question.mistakes()):
        if all(abs(x - other) > 2 * tolerance for other in taken):
            taken.append(x)
            slips.append((x, tr("mark.slip", slips=tr(f"mistake.{mistake}", impurity=impurity))))
    return QuizItem(prompt, question.answer, tolerance, slips)


def _items(sheet: Sheet, question: str) -> Iterator[QuizItem]:
    tr, data = sheet.names.tr, sheet.data
    if question == "impurity":
        yield _number(sheet, tr(f"sheet.ask_{sheet.impurity.name}"), sheet.impurity_question)
    elif question == "gains":
        deciding = sheet.measures[-1]
        for column, name in enumerate(data.feature_names):
            key = "quiz.best_cut" if sheet.has_cut(column) else "quiz.gain"
            prompt = tr(key, measure=tr(f"formula.{deciding}"), feature=name)
            yield _number(sheet, prompt, sheet.question(column, deciding))
    elif question == "winner":
        yield QuizItem(tr("sheet.ask_winner"), sheet.winner, choices=data.feature_names)
    elif question == "tree":
        paths = sheet.root.paths(data)
        longest = max(paths, key=len)
        assert longest[-2].split
        prompt = tr("quiz.last_split", row=paths.index(longest) + 1)
        yield QuizItem(tr("quiz.leaves"), sheet.tree.n_leaves)
        yield QuizItem(prompt, longest[-2].split.column, choices=data.feature_names)
    elif question == "prediction":
        item = QuizItem(tr("sheet.ask_prediction"), sheet.right_prediction, choices=data.classes)
        yield replace(item, given=_table_html(new_row_grid(sheet)), needs_tree=True)
    else:
        given = paragraph(tr("sheet.ask_pruning")) + _table_html(grid(sheet.validation, "V"))
        verdicts = [tr("sheet.verdict_keep"), tr("sheet.verdict_cut")]
        is_cut = sheet.right_trial.verdict == "cut"
        yield QuizItem(tr("sheet.verdict"), is_cut, choices=verdicts, given=given, needs_tree=True)


def quiz_items(sheet: Sheet) -> list[QuizItem]:
    """The same number for every sheet of a set. Those of one question share its marks."""
    items = []
    for question, marks in sheet.set.marks.items():
        own = list(_items(sheet, question))
        items += [replace(item, marks=Fraction(marks, len(own))) for item in own]
    return items
