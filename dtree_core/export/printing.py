"""A worksheet as a page to print, and as Markdown with LaTeX."""

import base64
import re
from collections.abc import Iterator

from dtree_core.draw.style import render
from dtree_core.explain.latex import latex
from dtree_core.explain.names import Names
from dtree_core.explain.text import tree_lines
from dtree_core.explain.workings import FormulaLine
from dtree_core.export.pictures import picture
from dtree_core.export.worksheet import BLANK, Block, Worksheet

# What Markdown would act on: anywhere, at the start of a line, and in what looks like an address.
_MARKUP = re.compile(r"[\\`*_<>$|~#&^@]|^[-+=:]|:(?=//)|(?<=www)\.")
_NUMBERED = re.compile(r"^\d+(?=[.)]( |$))")


def page(sheet: Worksheet) -> str:
    def drawn(names: Names) -> str:
        return base64.b64encode(picture(names, "svg")).decode()

    return render("worksheet.html", sheet=sheet, tr=sheet.tr, drawn=drawn, BLANK=BLANK)


def _formula(line: FormulaLine) -> str:
    return latex(line.terms).replace(BLANK, r"\boxed{\phantom{00}}")


def _escape(text: str) -> str:
    """Brackets become entities, since an escaped one starts a formula in some editors."""
    if text == BLANK:
        return r"\_" * 8
    one_line = " ".join(text.split())
    escaped = _MARKUP.sub(r"\\\g<0>", one_line)  # a backslash before each mark
    escaped = _NUMBERED.sub(r"\g<0>\\", escaped)  # and before the dot of "1.", which starts a list
    return escaped.replace("[", "&#91;").replace("]", "&#93;")


def _paragraphs(block: Block, sheet: Worksheet) -> Iterator[str]:
    if block.title:
        yield f"### {_escape(block.title)}"
    yield from map(_escape, block.texts)
    for grid in block.grids:
        head, *rows = ([_escape(cell) for cell in row] for row in grid)
        yield "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))
    if block.lines:
        yield "\n".join(f"- {_escape(line.label)}: ${_formula(line)}$" for line in block.lines)
    if block.conclusion:
        yield f"**{_escape(block.conclusion)}**"
    yield from map(_escape, block.remarks)
    if block.tree and not sheet.blanks:
        outline = tree_lines(block.tree.tree, None, sheet.tr)
        yield "\n".join(f"    {' '.join(line.splitlines())}" for line in outline)


def markdown(sheet: Worksheet) -> str:
    paragraphs = [f"# {_escape(sheet.title)}", *map(_escape, sheet.notes)]
    for section in sheet.sections():
        paragraphs.append(f"## {_escape(section.title)}")
        paragraphs += [text for block in section.blocks for text in _paragraphs(block, sheet)]
    return "\n\n".join(paragraphs) + "\n"
