"""A student's sheet: one HTML file to print or to type into. It is given none of the answers."""

from collections.abc import Sequence
from typing import NamedTuple

from dtree_core.data.dataset import Dataset
from dtree_core.draw.panels.rows import cell
from dtree_core.draw.style import render, width
from dtree_core.homework import answer_files
from dtree_core.homework.roster import file_stem
from dtree_core.homework.sheet import Sheet
from dtree_core.trees.splits import Split

CellTable = list[list[str]]  # its first row is the header
FONT_SCALE, CELL_PADDING = 1.15, 1.2  # a margin for wide fonts; in ems


class NodeChoice(NamedTuple):
    """What a node of the student's tree can be."""

    value: str
    label: str
    branches: list[str]  # the condition of each; the script adds a typed threshold
    has_threshold: bool = False


def grid(data: Dataset, prefix: str = "") -> CellTable:
    """Rows with their numbers, which start with the prefix."""
    columns = [*data.features, data.target]
    rows = [
        [f"{prefix}{i + 1}", *(cell(column, i) for column in columns)] for i in range(len(data))
    ]
    return [["#", *(column.name for column in columns)], *rows]


def _ems(table: CellTable) -> float:
    """About how wide a table is if only its header wraps."""
    ems = 0.0
    for name, *cells in zip(*table, strict=True):
        ems += max(width(text, FONT_SCALE) for text in (*name.split(), *cells)) + CELL_PADDING
    return ems


def new_row_grid(sheet: Sheet) -> CellTable:
    header, row = grid(sheet.new_row)
    return [header[1:], [*row[1:-1], "?"]]


def task(sheet: Sheet) -> str:
    tr, target = sheet.names.tr, sheet.data.target.name
    return tr("sheet.task", target=target, algorithm=tr(f"algorithm.{sheet.algorithm.name}"))


def rules(sheet: Sheet) -> str:
    """The algorithm's rules, as far as books differ over them."""
    tr, name = sheet.names.tr, sheet.algorithm.name
    numeric = [tr("sheet.thresholds")] if any(x.numeric for x in sheet.data.features) else []
    return tr("sheet.sentences").join([tr(f"sheet.{name}"), *numeric, tr("sheet.leaves")])


def _subset_label(sheet: Sheet, split: Split) -> str:
    return " | ".join(sheet.names.branch(split, branch) for branch in range(split.n_branches))


def _node_choices(sheet: Sheet) -> list[NodeChoice]:
    tr, choices = sheet.names.tr, []
    for column, feature in enumerate(sheet.data.features):
        name = feature.name
        if feature.numeric:
            label = tr("sheet.split", split=f"{name} ≤")
            choices.append(NodeChoice(f"split:{column}", label, [f"{name} ≤", f"{name} >"], True))
            continue
        for place, split in enumerate(sheet.subsets(column)):
            title = f"{name}: {_subset_label(sheet, split)}" if sheet.has_cut(column) else name
            branches = [sheet.names.condition(split, branch) for branch in range(split.n_branches)]
            label = tr("sheet.split", split=title)
            choices.append(NodeChoice(f"split:{column}:{place}", label, branches))
    for code, name in enumerate(sheet.data.classes):
        choices.append(NodeChoice(f"leaf:{code}", tr("sheet.leaf", label=name), []))
    return choices


def _questions(sheet: Sheet) -> str:
    data, student, tr = sheet.data, sheet.student, sheet.names.tr
    subsets = {
        column: [_subset_label(sheet, split) for split in sheet.subsets(column)]
        for column, feature in enumerate(data.features)
        if sheet.has_cut(column) and not feature.numeric
    }
    return render(
        "homework/questions.html",
        tr=tr,
        student=student,
        sheet_id=sheet.set.sheet_id(student),
        marks=sheet.set.marks,
        task=task(sheet),
        rules=rules(sheet),
        table=grid(data),
        ems=_ems,
        features=data.features,
        classes=data.classes,
        impurity=sheet.impurity.name,
        measures=sheet.measures,
        subsets=subsets,
        has_cuts=any(map(sheet.has_cut, range(len(data.features)))),
        choices=[choice._asdict() for choice in _node_choices(sheet)],
        new_row=new_row_grid(sheet) if "prediction" in sheet.set.marks else None,
        validation=grid(sheet.validation, "V"),
    )


def _footer(sheet: Sheet) -> str:
    """The student's ID for the foot of each page, with every character escaped for CSS."""
    return "".join(f"\\{ord(character):06x}" for character in sheet.student.id)


def printable_page(sheets: Sequence[Sheet]) -> str:
    """Sheets with no buttons and no script, each starting on a new page."""
    parts = [(_footer(sheet), _questions(sheet)) for sheet in sheets]
    return render("homework/sheets.html", tr=sheets[0].names.tr, sheets=parts, file=None)


def sheet_page(sheet: Sheet) -> str:
    student = sheet.student
    file = {"format": answer_files.FORMAT, "version": answer_files.VERSION}
    return render(
        "homework/sheets.html",
        tr=sheet.names.tr,
        sheets=[(_footer(sheet), _questions(sheet))],
        file=file | {"student": student.id, "sheet": sheet.set.sheet_id(student)},
        file_name=f"{file_stem(student.id)}.answers.json",
    )
