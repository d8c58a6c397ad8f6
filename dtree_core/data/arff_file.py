"""Weka's ARFF to a table. Its declared types and orders of values are kept."""

import re

import arff
import numpy as np
import pyarrow as pa

from dtree_core.data.header import unique_names
from dtree_core.data.limits import HEAD, MAX_COLUMNS, check_size
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.table import Field, Table

_DATE = re.compile(r"""(?im)^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*$""")

_COMMENTED = re.compile(r"""(?m)^((?:[^'"%\n]|'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+")*+)%.*""")


def is_arff(text: str) -> bool:
    lines = (line.strip() for line in text[:200_000].split("\n"))
    return bool(re.match(r"(?i)@relation\s", next((x for x in lines if x and x[0] != "%"), "")))


def read_arff(text: str) -> Table:
    if "%" in text:  # the library knows only comments that have a line to themselves
        text = _COMMENTED.sub(r"\1", text)
    head, *body = re.split(r"(?im)^[ \t]*@data\b.*$", text, maxsplit=1)
    columns = len(re.findall(r"(?im)^\s*@attribute\b", head))
    check_size(rows=text.count("\n") // 2 - MAX_COLUMNS - HEAD, columns=columns)
    lines = enumerate("".join(body).split("\n"), head.count("\n") + 1)
    numbers = [number for number, line in lines if line.strip()]
    check_size(rows=len(numbers), size=len(numbers) * columns)  # sparse rows are filled in
    if not numbers:
        raise Refusal("refusal.no_rows")
    try:  # the library knows no dates, and wants a space after each keyword
        head = re.sub(r"(?im)^[ \t]*(@\w+)\t", r"\1 ", _DATE.sub(r"\1string", head))
        parsed = arff.load(f"{head}@data{body[0]}".split("\n"))
    except (arff.ArffException, ValueError) as error:
        raise Refusal("refusal.arff", line=max(getattr(error, "line", 1), 1)) from None

    notes: list[Note] = []
    names = unique_names([name for name, _ in parsed["attributes"]], notes)
    fields = []
    for name, (_, kind), cells in zip(
        names, parsed["attributes"], zip(*parsed["data"], strict=True), strict=True
    ):
        if isinstance(kind, list) or kind == "STRING":
            texts = pa.array(cells, pa.string()).fill_null("")
            fields.append(
                Field(name, texts)
                if kind == "STRING"
                else Field(name, texts, "categorical", tuple(kind))
            )
        else:
            fields.append(Field(name, np.array(cells, np.float64), "numeric"))
    return Table(
        tuple(fields), np.array(numbers), tuple(notes), keep_case=True, markers=frozenset({""})
    )
