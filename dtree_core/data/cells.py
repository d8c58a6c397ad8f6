"""What a cell means: a number, a category, or a missing value.

Training and prediction read cells by these rules, and a tree exported as Python carries a copy
of this file. So it uses only the standard library.
"""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from numbers import Real

# Spaces of every width, and the invisible characters that copying leaves behind.
SPACES = " \t\n\r\v\f\0\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
# What a spreadsheet would run as a formula. A download puts an apostrophe before it.
FORMULA = r"(?s:'*(?:[=@＝＠].*|[-+＋－].+))"
FULL_WIDTH = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
BOOLEANS = {"true": "1", "false": "0"}
EXACT_DIGITS = 15  # a float tells apart all numbers of this many digits
LARGEST_NUMBER = 1e300  # near the limit of a float; a larger label is compared as text

# The patterns of numbers are written so that Arrow can apply them to a whole column too.
NUMBER_SIGNS = str.maketrans("０１２３４５６７８９．，＋－−–％", "0123456789.,+---%")
BLANK = "[ \xa0\u2009\u202f]"
CURRENCY_OR_PERCENT = "(?:US|HK|NT|R)?[$¢£¤¥֏؋৳฿៛₠-⃀﷼﹩＄￠￡￥￦]|%|元|円|zł|Kč"
PLAIN_NUMBER = "[+-]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][+-]?[0-9]+)?"
OTHER_MARK = {".": ",", ",": "."}


def number_pattern(mark: str) -> str:
    """The regex of a number with this decimal mark, and optional thousands separators."""
    whole = [
        "[0-9]+",
        f"[1-9][0-9]{{0,2}}(?:[{OTHER_MARK[mark]}][0-9]{{3}})+",
        f"[1-9][0-9]{{0,2}}(?:(?:{BLANK}|['’])[0-9]{{3}})+",
    ]
    if mark == ".":
        whole.append("[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}")  # lakhs and crores
    return f"[+-]?(?:(?:{'|'.join(whole)})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?"


def unit_pattern(units: Sequence[str], only_those: bool) -> str:
    """The regex of a unit before or after a number. Group 1 is the sign in -$5."""
    own = [re.escape(unit.translate(NUMBER_SIGNS)) for unit in units]
    before = [re.escape(unit) for unit in units if re.fullmatch(CURRENCY_OR_PERCENT, unit)]
    general = [] if only_those else [CURRENCY_OR_PERCENT]
    suffix = "|".join(own + general)
    prefix = "|".join(before + general)
    if not prefix:
        prefix = "$"  # the end of the text, so that nothing before a number matches
    return f"^([+-]?)(?:{prefix}){BLANK}*|{BLANK}*(?:{suffix})$"


NUMBER = {mark: number_pattern(mark) for mark in ".,"}


def parse_number(text: str, mark: str, units: Sequence[str] = ()) -> float | None:
    """The number that some text spells with this decimal mark, if it spells one.

    In a column that has units, no other will do. In one that has none, any currency will.
    """
    bare = re.sub(unit_pattern(units, bool(units)), r"\1", text.translate(NUMBER_SIGNS))
    bare = BOOLEANS.get(text.lower(), bare)
    if not re.fullmatch(NUMBER[mark], bare):
        return None
    return float(re.sub(f"[^0-9eE+{mark}-]", "", bare).replace(mark, "."))


def cell_text(cell: object) -> str:
    """A cell of any type as text, without outer spaces."""
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    return str(cell).strip(SPACES)


def unguarded(text: str) -> str:
    """Remove the apostrophe that keeps a spreadsheet from running the text as a formula."""
    return text[1:] if text[:1] == "'" and re.fullmatch(FORMULA, text) else text


def tidy(text: str) -> str:
    """Normalise spacing, character width, accent encoding and a final .0."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(FULL_WIDTH)
    if re.fullmatch(r"[+-]?[0-9]+\.[0-9]*", text):
        return text.rstrip("0").removesuffix(".")
    return " ".join(text.split())


def lowered(text: str) -> str:
    """Tidy the text and put it in lower case."""
    return tidy(text).lower()


class Numeric:
    """Reads the cells of a column of numbers."""

    def __init__(self, decimal: str, units: Sequence[str], markers: Collection[str]) -> None:
        self.decimal, self.units, self.markers = decimal, units, markers
        numbers = (parse_number(marker, decimal) for marker in markers)
        self.missing_numbers = sorted({x for x in numbers if x is not None})  # such as -999

    def read(self, cell: object) -> float | None:
        """The cell's number, or None (a missing value) if it is not a finite number."""
        text = unguarded(cell_text(cell))
        if text in self.markers:
            return None
        if isinstance(cell, (Real, Decimal)):
            number: float | None = float(cell)
        else:
            number = parse_number(text, self.decimal, self.units)
            if number is None and parse_number(text, OTHER_MARK[self.decimal], self.units):
                # The mark is decided for a whole column, so one cell cannot settle it.
                raise ValueError(f"{text!r} does not have {self.decimal!r} as its decimal mark")
        if number is None or not math.isfinite(number) or number in self.missing_numbers:
            return None
        return number


class Categorical:
    """Reads the cells of a column of categories. `spellings` maps further cells to labels."""

    def __init__(
        self,
        labels: Sequence[str],
        spellings: Mapping[str, str],
        keep_case: bool,
        markers: Collection[str],
    ) -> None:
        self.keep_case, self.markers = keep_case, markers
        self.as_typed = {label: label for label in labels} | dict(spellings)
        self.tidied = {tidy(text): label for text, label in self.as_typed.items()}
        self.by_value: dict[str | float, str | None] = {}  # None where several labels share one
        for text, label in self.as_typed.items():
            value = self.value(text)
            self.by_value[value] = label if self.by_value.get(value, label) == label else None

    def value(self, text: str) -> str | float:
        """A key that is equal for True, 1, 1.0 and 01, and for Yes and yes unless case is kept."""
        text = BOOLEANS.get(lowered(text), tidy(unguarded(text)))
        is_short_number = len(text) <= EXACT_DIGITS and re.fullmatch(PLAIN_NUMBER, text)
        if is_short_number and abs(float(text)) < LARGEST_NUMBER:
            return float(text)
        return text if self.keep_case else text.lower()

    def read(self, cell: object) -> str | None:
        """The cell's label, or None for a missing value or one that training never saw."""
        text = cell_text(cell)
        if text in self.as_typed:
            return self.as_typed[text]
        if text in self.markers:
            return None
        return self.tidied.get(tidy(unguarded(text))) or self.by_value.get(self.value(text))
