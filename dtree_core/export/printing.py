"""A worksheet as a page to print, and as Markdown with LaTeX."""

import base64
import re
from collections.abc import Iterator, Sequence

from dtree_core.draw.style import render
from dtree_core.explain.formulas import SYMBOLS, Atom, Term
from dtree_core.explain.names import Names
from dtree_core.explain.text import tree_lines
from dtree_core.export.pictures import picture
from dtree_core.export.worksheet import BLANK, Block, Worksheet

_COMMANDS = {
    "−": "-",
    "×": r"\times ",
    "⋯": r"\cdots ",
    "Σ": r"\sum ",
    "ȳ": r"\bar{y}",
    "²": "^2",
    "ₜ": "_t",
    "₂": "_2",
    "%": r"\%",
    ",": r",\;",
    BLANK: r"\boxed{\phantom{00}}",
}
_UPRIGHT = re.compile("|".join(name for name in SYMBOLS.values() if len(name) > 1))
_SHAPES = {
    "fraction": r"\frac{{{0}}}{{{1}}}",
    "squared": r"\left(\frac{{{0}}}{{{1}}}\right)^2",
    "log": r"\log_2",
    "result": r"\mathbf{{{0}}}",
}
# What Markdown would act on: anywhere, at the start of a line, and in what looks like an address.
_MARKUP = re.compile(r"[\\`*_<>$|~#&^@]|^[-+=:]|:(?=//)|(?<=www)\.")
_NUMBERED = re.compile(r"^\d+(?=[.)]( |$))")


def page(sheet: Worksheet) -> str:
    def drawn(names: Names) -> str:
        return base64.b64encode(picture(names, "svg")).decode()

    return render("worksheet.html", sheet=sheet, tr=sheet.tr, drawn=drawn, BLANK=BLANK)


def latex(terms: Sequence[Term]) -> str:
    """A formula as LaTeX. It holds only numbers and our symbols, so nothing needs escaping."""

    def symbols(text: str) -> str:
        text = _UPRIGHT.sub(r"\\mathrm{\g<0>}", text).replace("log", r"\log")
        return text.translate(str.maketrans(_COMMANDS))

    def shaped(atom: Atom) -> str:
        return _SHAPES.get(atom.kind, "{0}").format(symbols(atom.text), symbols(atom.under))

    text = " ".join(shaped(atom) for term in terms for atom in term)
    return " ".join(re.sub(r"√ ?\((.*?)\)", r"\\sqrt{\1}", text).split())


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
        yield "\n".join(f"- {_escape(line.label)}: ${latex(line.terms)}$" for line in block.lines)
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
