"""The differences between SQLite, PostgreSQL and MySQL."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from dtree_core.data.cells import NUMBER, PLAIN_NUMBER

TRIMMED = " \t\n\r\xa0\u200b\u3000\ufeff"  # the usual ones among `cells.SPACES`
TOO_LARGE = "[eE][+-]?0*([3-9][0-9]{2}|[0-9]{4})"  # an exponent near the limit of a float


class NamedExpression(NamedTuple):
    """An expression with a name, so that it is written and worked out once."""

    name: str
    sql: str
    numeric: bool = False


class Dialect(ABC):
    """Standard SQL, as far as it goes. Arguments called `sql` are expressions."""

    quote = '"'
    double = "DOUBLE PRECISION"

    def name(self, name: str) -> str:
        return self.quote + name.replace(self.quote, 2 * self.quote) + self.quote

    def string(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def strings(self, texts: Sequence[str]) -> str:
        return f"({', '.join(map(self.string, texts))})"

    def number(self, x: float) -> str:
        return repr(float(x))

    def concat(self, *sql: str) -> str:
        return " || ".join(sql)

    def length(self, sql: str) -> str:
        return f"CHAR_LENGTH({sql})"

    def greatest(self, sql: Sequence[str]) -> str:
        return f"GREATEST({', '.join(sql)})"

    def to_number(self, sql: str) -> str:
        return f"CAST({sql} AS {self.double})"

    def is_number(self, sql: str, digits: str, mark: str | None) -> str:
        """Whether text is a number with this decimal mark; with None, one with no separators.

        `digits` is the same text without separators, and with a point as its mark.
        """
        pattern = NUMBER[mark] if mark else PLAIN_NUMBER
        return f"{self.matches(sql, f'^(?:{pattern})$')} AND NOT {self.matches(sql, TOO_LARGE)}"

    def let(self, stages: Sequence[Sequence[NamedExpression]], sql: str) -> str:
        """An expression of the last stage's values. Each stage uses those of the one before."""
        tables = []
        source = ""
        for i, stage in enumerate(stages):
            values = ",\n".join(f"  {value.sql} AS {self.name(value.name)}" for value in stage)
            # The limit keeps the planner from copying each expression to wherever it is used.
            tables.append(f"stage_{i + 1} AS (SELECT\n{values}\n{source}LIMIT 1 OFFSET 0)")
            source = f"FROM stage_{i + 1} "
        stages_text = ",\n".join(tables)
        return f"(WITH {stages_text}\nSELECT {sql}\n{source.strip()})"

    @abstractmethod
    def text(self, column: str) -> str:
        """A cell of any type as trimmed text, with all of a number's digits."""

    @abstractmethod
    def is_stored_as_number(self, column: str) -> str: ...

    @abstractmethod
    def matches(self, sql: str, pattern: str) -> str:
        """Whether text holds a match. In SQLite the pattern must be one class of characters."""

    @abstractmethod
    def error(self, message: str, sql: str, numeric: bool) -> str:
        """An expression that stops the query, with an error that quotes the message."""


class SQLite(Dialect):
    """For SQLite, which has no regular expressions."""

    quote = "`"  # a name in double quotes is taken for a string if there is no such column
    double = "REAL"

    def string(self, text: str) -> str:
        parts = []
        for printable, run in groupby(text, str.isprintable):
            if printable:
                parts.append(super().string("".join(run)))
            else:
                parts.append(f"CHAR({', '.join(str(ord(c)) for c in run)})")
        if len(parts) > 1:
            return f"({self.concat(*parts)})"
        return parts[0] if parts else "''"

    def length(self, sql: str) -> str:
        return f"LENGTH({sql})"

    def greatest(self, sql: Sequence[str]) -> str:
        return f"MAX({', '.join(sql)})"

    def is_number(self, sql: str, digits: str, mark: str | None) -> str:
        """The number is printed again, and compared with the text."""
        number = self.to_number(digits)
        well_formed = f"{number} = {digits} AND ABS({number}) < 1e300"
        if not mark:
            return well_formed
        whole = f"CAST({digits} AS INTEGER)"
        grouped = f"PRINTF('%,d', {whole})"
        separator = f"SUBSTR({sql}, INSTR({grouped}, ','), 1)"
        fraction = f"REPLACE(SUBSTR({digits}, LENGTH({whole}) + 1), '.', '{mark}')"
        plain = f"REPLACE({digits}, '.', '{mark}')"
        separated = f"REPLACE({grouped}, ',', {separator}) || {fraction}"
        return f"{well_formed} AND {sql} IN ({plain}, {separated})"

    def text(self, column: str) -> str:
        trimmed = f"TRIM({column}, {self.string(TRIMMED)})"
        return f"CASE TYPEOF({column}) WHEN 'real' THEN QUOTE({column}) ELSE {trimmed} END"

    def is_stored_as_number(self, column: str) -> str:
        return f"TYPEOF({column}) = 'real'"

    def matches(self, sql: str, pattern: str) -> str:
        return f"{sql} GLOB {self.string(f'*{pattern}*')}"

    def error(self, message: str, sql: str, numeric: bool) -> str:
        return f"JSON_EXTRACT('{{}}', {self.concat(self.string(message), sql)})"


class Postgres(Dialect):
    """For PostgreSQL."""

    def string(self, text: str) -> str:
        if text.isprintable() and "\\" not in text:
            return super().string(text)
        escaped = (c if c.isprintable() and c != "\\" else f"\\+{ord(c):06X}" for c in text)
        return "U&" + super().string("".join(escaped))

    def text(self, column: str) -> str:
        return f'BTRIM(CAST({column} AS TEXT), {self.string(TRIMMED)}) COLLATE "C"'

    def is_stored_as_number(self, column: str) -> str:
        return f"CAST(PG_TYPEOF({column}) AS TEXT) IN ('real', 'double precision', 'numeric')"

    def matches(self, sql: str, pattern: str) -> str:
        return f"{sql} ~ {self.string(pattern)}"

    def error(self, message: str, sql: str, numeric: bool) -> str:
        failure = self.to_number(self.concat(self.string(message), sql))
        return failure if numeric else f"CAST({failure} AS TEXT)"


class MySQL(Dialect):
    """For MySQL 8.0.17 and MariaDB 10.6.9, or later."""

    quote = "`"
    double = "DOUBLE"

    def string(self, text: str) -> str:
        """What a backslash means depends on the server's mode, so text that has one is in hex."""
        if text.isprintable() and "\\" not in text:
            return ("" if text.isascii() else "_utf8mb4") + super().string(text)
        return f"_utf8mb4 X'{text.encode().hex()}'"

    def number(self, x: float) -> str:
        """Always with an exponent, which makes it a float and not a decimal of limited digits."""
        text = super().number(x)
        return text if "e" in text else f"{text}e0"

    def concat(self, *sql: str) -> str:
        return f"CONCAT({', '.join(sql)})"

    def let(self, stages: Sequence[Sequence[NamedExpression]], sql: str) -> str:
        """In MariaDB, JSON_TABLE is the one kind of table that can see the outer row."""
        text = "LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"  # case and accents matter
        for i, stage in reversed(list(enumerate(stages))):
            values = ",\n".join(f"  {value.sql}" for value in stage)
            columns = ",\n".join(
                f"  {self.name(value.name)} {self.double if value.numeric else text} PATH '$[{j}]'"
                for j, value in enumerate(stage)
            )
            table = f"JSON_TABLE(JSON_ARRAY(\n{values}\n), '$' COLUMNS (\n{columns}\n))"
            sql = f"(SELECT {sql}\nFROM {table} AS stage_{i + 1})"
        return sql

    def text(self, column: str) -> str:
        ends = self.string(f"^[{TRIMMED}]+|[{TRIMMED}]+$")
        return f"REGEXP_REPLACE(CONVERT({column} USING utf8mb4), {ends}, '')"

    def is_stored_as_number(self, column: str) -> str:
        return f"CHARSET({column}) = 'binary'"

    def matches(self, sql: str, pattern: str) -> str:
        return f"({sql} REGEXP {self.string(pattern)})"

    def error(self, message: str, sql: str, numeric: bool) -> str:
        """An overflow's error quotes its expression, though not the cell's value."""
        return f"EXP(1000 + {self.length(self.concat(self.string(message), sql))})"


DIALECTS = {"sqlite": SQLite(), "postgres": Postgres(), "mysql": MySQL()}
