"""The rules of `data/cells.py` in SQL. A cell that SQL cannot read in the same way is an error."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache

from dtree_core.data import cells
from dtree_core.data.cells import BOOLEANS, PLAIN_NUMBER, Categorical, Numeric, lowered
from dtree_core.data.dataset import Column
from dtree_core.export.dialects import Dialect, NamedExpression

# Takes the names of what the step before made for a column, and gives one expression or several.
SqlStep = Callable[..., str | list[str]]
Markers = Collection[str]  # of a missing value
NEVER_IN_NUMBERS = "[a-df-yA-DFGI-JL-MO-QV-Z]"  # all letters but those of 1e3, US$, HK$, zł…


def case(branches: Iterable[tuple[str, str]], otherwise: str = "NULL") -> str:
    whens = "".join(f"\n    WHEN {test} THEN {result}" for test, result in branches)
    return f"CASE{whens}\n    ELSE {otherwise} END" if whens else otherwise


def reading_stages(
    columns: Sequence[Column], keep_case: bool, markers: Markers, sql: Dialect
) -> list[list[NamedExpression]]:
    """Steps from the table's cells to their values. The last step's are in the columns' order."""
    steps = [_steps(column, keep_case, markers, sql) for column in columns]
    stages = []
    inputs = [[column.name] for column in columns]  # for each column, the names made so far
    for k in range(max(map(len, steps))):
        stage = []
        for i, (column, own) in enumerate(zip(columns, steps, strict=True)):
            names = list(map(sql.name, inputs[i]))
            result = own[k](*names) if k < len(own) else names
            outputs = [result] if isinstance(result, str) else result
            numeric = column.numeric and k >= len(own) - 1
            inputs[i] = [f"dtree_{i + 1}{letter}{k + 1}" for letter in "ab"[: len(outputs)]]
            for name, output in zip(inputs[i], outputs, strict=True):
                stage.append(NamedExpression(name, output, numeric))
        stages.append(stage)
    return stages


def _steps(column: Column, keep_case: bool, markers: Markers, sql: Dialect) -> list[SqlStep]:
    if column.numeric:
        return _NumberSteps(column, markers, sql).all()
    return [sql.text, _LabelSteps(column, keep_case, markers, sql).label]


def _unreadable(column: Column, cell: str, sql: Dialect) -> str:
    return sql.error(f"The tree cannot read this cell of {column.name}: ", cell, column.numeric)


class _NumberSteps:
    """`cells.Numeric` in SQL."""

    def __init__(self, column: Column, markers: Markers, sql: Dialect) -> None:
        self.column, self.sql = column, sql
        self.reader = Numeric(column.format.decimal or ".", column.format.units, markers)
        self.units = sorted(column.format.units, key=len, reverse=True)
        self.currencies = [x for x in self.units if re.fullmatch(cells.CURRENCY_OR_PERCENT, x)]

    def all(self) -> list[SqlStep]:
        steps: list[SqlStep] = [self.text, self.without_words]
        if self.currencies:
            steps.append(self.without_prefix)
        if self.units:
            steps.append(self.without_suffix)
        return [*steps, self.with_digits, self.number]

    def text(self, column: str) -> str:
        text = self.sql.text(column)
        if self.reader.decimal == ".":
            return text
        stored = self.sql.is_stored_as_number(column)
        return case([(stored, f"REPLACE({text}, '.', ',')")], text)

    def without_words(self, cell: str) -> str:
        """Handle true, false and markers such as -999. Other markers are no numbers anyway."""
        sql = self.sql
        markers = sorted(self.reader.markers)
        like_numbers = [x for x in markers if re.search(r"(?i)\d|true|false", x)]
        words = [(f"{cell} IN {sql.strings(like_numbers)}", "NULL")] if like_numbers else []
        words += [(f"LOWER({cell}) = '{word}'", f"'{x}'") for word, x in BOOLEANS.items()]
        return case(words, f"REPLACE({cell}, {sql.string('−')}, '-')")

    def without_prefix(self, cell: str) -> str:
        sql, branches = self.sql, []
        for sign in ("", "-"):
            for unit in self.currencies:
                n = len(sign + unit)
                rest = self._trimmed(f"SUBSTR({cell}, {n + 1})", "LTRIM")
                starts = f"SUBSTR({cell}, 1, {n}) = {sql.string(sign + unit)}"
                branches.append((starts, sql.concat("'-'", rest) if sign else rest))
        return case(branches, cell)

    def without_suffix(self, cell: str) -> str:
        sql, branches = self.sql, []
        for unit in self.units:
            last = f"{sql.length(cell)} - {len(unit)}"
            ends = f"SUBSTR({cell}, {last} + 1) = {sql.string(unit)}"
            branches.append((ends, self._trimmed(f"SUBSTR({cell}, 1, {last})", "RTRIM")))
        return case(branches, cell)

    def _trimmed(self, text: str, function: str) -> str:
        no_break = self.sql.string("\xa0")
        return f"{function}(REPLACE({text}, {no_break}, ' '))"

    def with_digits(self, cell: str) -> list[str]:
        """The cell, and the same without separators and with a point as its decimal mark."""
        sql, mark = self.sql, self.reader.decimal
        digits = cell
        for separator in f"{cells.OTHER_MARK[mark]} \xa0\u202f'":
            digits = f"REPLACE({digits}, {sql.string(separator)}, '')"
        if mark == ",":
            digits = f"REPLACE({digits}, ',', '.')"
        return [cell, digits]

    def number(self, cell: str, digits: str) -> str:
        sql, mark = self.sql, self.reader.decimal
        number = sql.to_number(digits)
        for marker in self.reader.missing_numbers:
            number = f"NULLIF({number}, {sql.number(marker)})"
        has_digit, has_letter = sql.matches(cell, "[0-9０-９]"), sql.matches(cell, NEVER_IN_NUMBERS)
        branches = [
            (f"{cell} IS NULL OR NOT {has_digit} OR {has_letter}", "NULL"),
            (sql.is_number(cell, digits, mark), number),
        ]
        return case(branches, _unreadable(self.column, cell, sql))


class _LabelSteps:
    """`cells.Categorical` in SQL."""

    def __init__(self, column: Column, keep_case: bool, markers: Markers, sql: Dialect) -> None:
        self.column, self.sql = column, sql
        self.reader = Categorical(column.labels or (), column.format.spellings, keep_case, markers)
        self.has_numbers = any(
            re.fullmatch(PLAIN_NUMBER, BOOLEANS.get(text.lower(), text))
            for text in self.reader.tidied
        )

    def label(self, cell: str) -> str:
        sql, reader = self.sql, self.reader
        guarded = [f"'{text}" for text in reader.as_typed if re.fullmatch(cells.FORMULA, text)]
        known = {text: reader.read(text) for text in [*reader.as_typed, *reader.tidied, *guarded]}
        as_typed = [text for text, label in known.items() if text == label]
        branches = [(f"{cell} IN {sql.strings(as_typed)}", cell)] if as_typed else []
        branches += [
            (f"{cell} = {sql.string(text)}", sql.string(label))
            for text, label in known.items()
            if label and label != text
        ]
        if markers := [marker for marker in sorted(reader.markers) if self._could_be_read(marker)]:
            branches.append((f"{cell} IN {sql.strings(markers)}", "NULL"))
        branches += self._in_any_case(cell)
        error = _unreadable(self.column, cell, sql)
        if self.has_numbers:
            branches.append((sql.is_number(cell, cell, None), self._by_number(cell, error)))
        doubtful = sql.matches(cell, self._doubtful_characters(bool(guarded)))
        branches.append((f"{doubtful} OR REPLACE({cell}, '  ', '') <> {cell}", error))
        return case(branches)

    def _could_be_read(self, marker: str) -> bool:
        """Whether the tests that follow might read a missing-value marker as a label, or fail."""
        return not marker.isascii() or self.reader.value(marker) in self.reader.by_value

    def _in_any_case(self, cell: str) -> list[tuple[str, str]]:
        by_value = self.reader.by_value
        words = {word: by_value.get(float(number)) for word, number in BOOLEANS.items()}
        if not self.reader.keep_case:
            words |= {x: label for x, label in by_value.items() if isinstance(x, str)}
        return [
            (f"LOWER({cell}) = {self.sql.string(word)}", self.sql.string(label))
            for word, label in words.items()
            if label and word != word.upper()
        ]

    def _by_number(self, cell: str, error: str) -> str:
        sql = self.sql
        branches = [(f"{sql.length(cell)} > {cells.EXACT_DIGITS}", error)]
        branches += [
            (f"{sql.to_number(cell)} = {sql.number(x)}", sql.string(label) if label else error)
            for x, label in self.reader.by_value.items()
            if isinstance(x, float)
        ]
        return case(branches)

    def _doubtful_characters(self, guarded: bool) -> str:
        """A regex class of the characters with which a cell might respell a label."""
        spelled = "".join(map(lowered, self.reader.tidied))
        if self.has_numbers:
            spelled += "0123456789.+-e" + "".join(BOOLEANS)
        letters = set(unicodedata.normalize("NFD", spelled))
        found = {c for c, plain in _respelled().items() if plain <= letters}
        found |= {c for c in letters - set(spelled) if not c.isascii()}  # accents, on their own
        found |= set(cells.SPACES) - set(" \0")
        return "[" + ("'" if guarded else "") + _ranges(found) + "]"


@cache
def _respelled() -> dict[str, set[str]]:
    """Each character that folding changes, other than A to Z, and what it then consists of."""
    characters = (chr(code) for code in range(1, 0x10000) if not 0xD800 <= code < 0xE000)
    return {
        c: set(unicodedata.normalize("NFD", lowered(c)))
        for c in characters
        if lowered(c) != c and not (c.isascii() and c.isprintable())
    }


def _ranges(characters: Iterable[str]) -> str:
    """As in a regular expression's class: a-d for abcd."""
    runs: list[list[int]] = []
    for code in sorted(map(ord, characters)):
        if runs and runs[-1][1] == code - 1:
            runs[-1][1] = code
        else:
            runs.append([code, code])
    return "".join(chr(a) if a == b else f"{chr(a)}-{chr(b)}" for a, b in runs)
