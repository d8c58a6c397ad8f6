"""Reads Weka's ARFF format, keeping its declared types and orders of values.

A file is read as Weka 3.6 reads it. The tests in tests/programs/test_weka.py list the exceptions.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal

import numpy as np
import pyarrow as pa

from dtree_core.data.cells import SPACES
from dtree_core.data.dataset import Floats
from dtree_core.data.limits import (
    MAX_CELL_BYTES,
    MAX_LINE_BYTES,
    MAX_LINE_MEGABYTES,
    MAX_ROWS,
    check_size,
)
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.reading.header import unique_names
from dtree_core.data.reading.text_limits import long_cell
from dtree_core.data.table import Field, Table, Texts, among, excerpt, first_few, matches

MISSING = "?"  # in quotes, it is an ordinary value
BRACES = ("{", "}")
NUMERIC_TYPES = ("numeric", "real", "integer")  # all three may hold fractions
WEIGHT_COLUMN = "Row weight"
BATCH_CELLS = 200_000  # held as Python strings at one time
MAX_TOKENS = MAX_ROWS  # on one line
SNIFFED = 200_000  # characters searched for @relation, which may follow long comments

# A quote ends at its partner, or else with its line. A backslash escapes even a line break.
_QUOTED = r"""'(?:[^'\\\n]+|\\.?)*+'?|"(?:[^"\\\n]+|\\.?)*+"?"""
_LINE = re.compile(rf"""((?:[^'"%\n]+|{_QUOTED})*+)[^\n]*\n?""", re.DOTALL)  # then a % comment
# Commas, blanks and control characters separate tokens, however many there are.
_TOKEN = re.compile(rf"""[^\x00-\x20,'"{{}}]+|{_QUOTED}|[{{}}]""", re.DOTALL)
_NOT_PLAIN = re.compile(r"""[^\t -~]|['"{}]""")  # a line without these can simply be split
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)", re.DOTALL)
_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}

# Numbers as Java spells them, where 1.5f and 1.5d are 1.5.
_DECIMAL = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?[fFdD]?", re.ASCII)
_HEXADECIMAL = re.compile(r"(?ai)[+-]?0x[\da-f]{1,16}(\.[\da-f]*)?p[+-]?\d{1,2}[fd]?")
_NOT_FINITE = re.compile(r"[+-]?(NaN|Infinity)")
_PLAIN_NUMBER = r"-?\d{1,30}(\.\d+)?([eE][+-]?\d\d?)?"  # Arrow converts these in bulk


@dataclass(frozen=True)
class Attribute:
    """A column, as an @attribute line declares it."""

    name: str
    type: Literal["numeric", "nominal", "string", "date"]
    values: tuple[str, ...] = ()  # of a nominal attribute
    sparse_default: str = MISSING  # the token that a sparse row leaves out


@dataclass(frozen=True, slots=True)
class ArffLine:
    """A line of the file that holds at least one token."""

    number: int  # as an editor counts
    text: str  # without its comment

    def tokens(self) -> list[str]:
        """Words, braces and quoted texts, which still have their quotes."""
        if len(self.text) > MAX_CELL_BYTES // 4:  # a character takes up to four bytes
            self._check_limits()
        if _NOT_PLAIN.search(self.text):
            return _TOKEN.findall(self.text)
        return self.text.replace(",", " ").split()

    def _check_limits(self) -> None:
        for n, token in enumerate(_TOKEN.finditer(self.text, 0, MAX_LINE_BYTES), 1):
            if n > MAX_TOKENS:
                raise self.refusal("refusal.arff_long_line", limit=MAX_TOKENS)
            if len(token[0].encode()) > MAX_CELL_BYTES:
                raise long_cell(self.number, token[0])
        if len(self.text) > MAX_LINE_BYTES:  # several lines, joined by backslashes
            raise self.refusal("refusal.long_line", limit=MAX_LINE_MEGABYTES)

    def refusal(self, key: str, **args: object) -> Refusal:
        return Refusal(key, line=self.number, **args)


def is_arff(text: str) -> bool:
    first = next(_lines(text[:SNIFFED]), None)
    return first is not None and bool(re.match(r"""(?i)\s*@relation(?:[\s'"]|$)""", first.text))


def read_arff(text: str) -> Table:
    check_size(lines=text.count("\n"))
    attributes, rest = _read_header(_lines(text))
    rows = list(islice(rest, MAX_ROWS + 1))
    check_size(rows=len(rows), size=len(rows) * len(attributes))  # sparse rows are filled in
    if not rows:
        raise Refusal("refusal.no_rows")
    columns, weights = _read_rows(rows, attributes)

    notes: list[Note] = []
    names = unique_names([attribute.name for attribute in attributes], notes)
    fields = [_field(*column, notes) for column in zip(names, attributes, columns, strict=True)]
    lines = np.array([row.number for row in rows])
    if (weights != 1).any():
        name = unique_names([*names, WEIGHT_COLUMN], [])[-1]
        fields.insert(0, Field(name, weights, "ignore"))  # the last column is the usual target
        notes.append(Note("note.arff_weights", {"column": name}))
    return Table(tuple(fields), lines, tuple(notes), keep_case=True, markers=frozenset({""}))


def _lines(text: str) -> Iterator[ArffLine]:
    """The lines that hold a token."""
    number = 1
    for match in _LINE.finditer(text):
        if _TOKEN.search(content := match[1]):
            yield ArffLine(number, content)
        number += 1 + content.count("\n")


def _unquote(token: str) -> str:
    quote = token[0]
    if quote not in "'\"":
        return token
    inside = token[1:]
    if _ESCAPE.sub("_", inside).endswith(quote):  # a closing quote, not an escaped one
        inside = inside[:-1]
    return _ESCAPE.sub(_unescape, inside)


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code, 8)) if code[0] in "01234567" else _CONTROLS.get(code, code)


def _read_header(lines: Iterator[ArffLine]) -> tuple[list[Attribute], Iterator[ArffLine]]:
    """The attributes, and the lines of data that follow them."""
    line = next(lines)
    if len(line.tokens()) != 2:
        raise line.refusal("refusal.arff_relation")
    attributes: list[Attribute] = []
    for line in lines:
        first, *rest = line.tokens()
        keyword = _unquote(first).lower()
        if keyword == "@attribute":
            attributes.append(_read_attribute(line, rest))
        elif keyword == "@data" and attributes:
            check_size(columns=len(attributes))
            same_line = [ArffLine(line.number, line.text.partition(first)[2])] if rest else []
            return attributes, chain(same_line, lines)
        else:
            raise line.refusal("refusal.arff_keyword", text=excerpt(first))
    raise line.refusal("refusal.arff_no_data")


def _read_attribute(line: ArffLine, tokens: list[str]) -> Attribute:
    """Parse the tokens after @attribute. What follows a type, such as a range, is not used."""
    if len(tokens) < 2 or tokens[0] in BRACES:
        raise line.refusal("refusal.arff_attribute")
    name, kind = _unquote(tokens[0]), _unquote(tokens[1]).lower()
    if tokens[1] == "{":
        return _read_nominal(line, name, tokens[2:])
    if kind in NUMERIC_TYPES:
        return Attribute(name, "numeric", sparse_default="0")
    if kind == "string":
        return Attribute(name, "string")
    if kind == "date":
        return Attribute(name, "date")
    if kind == "relational":
        raise line.refusal("refusal.arff_relational", column=excerpt(name))
    raise line.refusal("refusal.arff_type", column=excerpt(name), text=excerpt(tokens[1]))


def _read_nominal(line: ArffLine, name: str, tokens: list[str]) -> Attribute:
    """Parse the tokens after the opening brace of a list of values."""
    listed = tokens[:-1]
    if tokens[-1:] != ["}"] or "{" in listed or "}" in listed:
        raise line.refusal("refusal.arff_values", column=excerpt(name))
    values: dict[str, None] = {}
    for value in map(_unquote, listed):
        if value in values:
            raise line.refusal("refusal.arff_repeated", column=excerpt(name), text=excerpt(value))
        values[value] = None
    if not listed:
        return Attribute(name, "nominal")
    first = f"'{MISSING}'" if listed[0] == MISSING else listed[0]
    return Attribute(name, "nominal", tuple(values), sparse_default=first)


def _read_rows(
    rows: list[ArffLine], attributes: list[Attribute]
) -> tuple[list[Texts | Floats], Floats]:
    """The cells of each attribute, and the weight of each row."""
    width = len(attributes)
    defaults = [attribute.sparse_default for attribute in attributes]
    batches, weights = [], []
    size = BATCH_CELLS // width
    for start in range(0, len(rows), size):
        cells: list[str] = []
        for row in rows[start : start + size]:
            tokens = row.tokens()
            if tokens[0] == "{":
                values, rest = _split_sparse(row, tokens, defaults)
            else:
                values, rest = _split_dense(row, tokens, width)
            cells += values
            weights.append(_weight(row, rest) if rest else 1.0)
        batches.append([pa.array(cells[j::width], pa.string()) for j in range(width)])
    columns = []
    for j, attribute in enumerate(attributes):
        convert = _numbers if attribute.type == "numeric" else _texts
        columns.append(convert(pa.concat_arrays([batch[j] for batch in batches]), attribute, rows))
    return columns, np.array(weights)


def _split_dense(row: ArffLine, tokens: list[str], width: int) -> tuple[list[str], list[str]]:
    """A row such as `1.5, yes`: a token for each attribute, and the tokens after those."""
    n = tokens.index("{") if "{" in tokens else len(tokens)
    if "}" in tokens[:n]:
        raise row.refusal("refusal.arff_weight")
    if n != width:
        key = "refusal.arff_short_row" if n < width else "refusal.arff_long_row"
        raise row.refusal(key, cells=n, width=width)
    return tokens[:n], tokens[n:]


def _split_sparse(
    row: ArffLine, tokens: list[str], defaults: list[str]
) -> tuple[list[str], list[str]]:
    """A row such as `{0 1.5, 3 yes}`: a token for each attribute, and the tokens after those."""
    end = tokens.index("}") if "}" in tokens else 0
    pairs = tokens[1:end]
    if not end or len(pairs) % 2 or "{" in pairs:
        raise row.refusal("refusal.arff_sparse")
    values, previous = defaults.copy(), -1
    for token, value in zip(pairs[::2], pairs[1::2], strict=True):
        try:
            index = int(token.strip("'\""))
        except ValueError:
            raise row.refusal("refusal.arff_sparse") from None
        if not previous < index < len(values):
            raise row.refusal("refusal.arff_index", text=excerpt(token), last=len(values) - 1)
        values[index] = value
        previous = index
    return values, tokens[end + 1 :]


def _weight(row: ArffLine, tokens: list[str]) -> float:
    match tokens:
        case ["{", token, "}"] if (weight := _number(token)) is not None:
            return weight
    raise row.refusal("refusal.arff_weight")


def _number(token: str) -> float | None:
    text = _unquote(token).strip()
    if _DECIMAL.fullmatch(text):
        return float(text.rstrip("fFdD"))
    if _HEXADECIMAL.fullmatch(text):
        return float.fromhex(text.rstrip("fFdD"))
    return float(text) if _NOT_FINITE.fullmatch(text) else None


def _numbers(tokens: Texts, attribute: Attribute, rows: list[ArffLine]) -> Floats:
    numbers = np.full(len(tokens), np.nan)
    plain = matches(tokens, _PLAIN_NUMBER)
    numbers[plain] = np.asarray(tokens.filter(plain).cast(pa.float64()))
    others = np.flatnonzero(~plain & ~among(tokens, (MISSING,)))
    for i, token in zip(others, tokens.take(others).to_pylist(), strict=True):
        if (number := _number(token)) is None:
            column, text = excerpt(attribute.name), excerpt(_unquote(token))
            raise rows[i].refusal("refusal.arff_number", column=column, text=text)
        numbers[i] = number
    return numbers


def _texts(tokens: Texts, attribute: Attribute, rows: list[ArffLine]) -> Texts:
    coded, declared = tokens.dictionary_encode(), set(attribute.values)
    texts = []
    for token in coded.dictionary.to_pylist():
        text = "" if token == MISSING else _unquote(token)
        if attribute.type == "nominal" and token != MISSING and text not in declared:
            raise rows[tokens.index(token).as_py()].refusal(
                "refusal.arff_undeclared",
                column=excerpt(attribute.name),
                text=excerpt(text),
                values="{" + ", ".join(first_few(attribute.values)) + "}",
            )
        texts.append(text.strip(SPACES))
    return pa.array(texts, pa.string()).take(coded.indices)


def _field(name: str, attribute: Attribute, cells: Texts | Floats, notes: list[Note]) -> Field:
    if attribute.type == "numeric":
        return Field(name, cells, "numeric")
    if attribute.type == "date":  # in a format such as yyyyMMdd, it would pass for a number
        return Field(name, cells, off="date")
    if not attribute.values:  # a string may be an ID, and `{}` makes an empty column
        return Field(name, cells)
    trimmed = [value.strip(SPACES) for value in attribute.values]
    order = tuple(value for value in dict.fromkeys(trimmed) if value)
    if len(order) < len(trimmed):
        notes.append(Note("note.arff_spaces", {"column": name}))
    return Field(name, cells, "categorical", order) if order else Field(name, cells)
