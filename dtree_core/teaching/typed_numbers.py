"""One number, as someone types it into a box."""

import math
import re
import unicodedata
from typing import NamedTuple

_SIGNS = str.maketrans("。·٫−–⁄∕÷", "...--///")
_DECIMAL = re.compile(r"([+-]?(?:\d+\.?(\d*)|\.(\d+)))(?:e([+-]?\d{1,2}))?", re.ASCII)
_GROUPED = r"[+-]?[1-9]\d{{0,2}}(?:[{0}]\d{{3}})+(?:[{1}]\d*)?"
LONGEST = 60


class TypedNumber(NamedTuple):
    value: float
    unit: float  # of its last digit; 0 for a fraction
    exact: bool = False  # a fraction of whole numbers, which claims not to be rounded


def _decimals(text: str) -> list[TypedNumber]:
    """1,250 has two readings."""
    spellings = [text.replace(",", ".")]
    if re.fullmatch(_GROUPED.format(",", "."), text):
        spellings.append(text.replace(",", ""))
    elif "," in text and re.fullmatch(_GROUPED.format(".", ","), text):
        spellings.append(text.replace(".", "").replace(",", "."))
    return [
        TypedNumber(float(match[0]), 10.0 ** (int(match[4] or 0) - len(match[2] or match[3] or "")))
        for match in map(_DECIMAL.fullmatch, spellings)
        if match
    ]


def readings(text: str) -> list[TypedNumber]:
    """What a typed decimal, percentage or fraction may mean. Other text means nothing."""
    text = "".join(unicodedata.normalize("NFKC", text).translate(_SIGNS).lower().split())
    text = re.sub(r"^[=≈~]|(bits?|比特)$", "", text)
    if len(text) > LONGEST:
        return []
    if text.endswith("%"):
        return [TypedNumber(x.value / 100, x.unit / 100) for x in _decimals(text[:-1])]
    top, slash, bottom = text.partition("/")
    if not slash:
        return _decimals(text)
    return [
        TypedNumber(a.value / b.value, 0.0, exact=a.unit == b.unit == 1)
        for a in _decimals(top)
        for b in _decimals(bottom)
        if b.value and math.isfinite(a.value / b.value)
    ]
