"""The units, currency signs and percent signs that stand beside numbers."""

import re
from collections.abc import Sequence

import pyarrow.compute as pc

from dtree_core.data.cells import CURRENCY_OR_PERCENT, FORMULA, NUMBER, NUMBER_SIGNS, unit_pattern
from dtree_core.data.dataset import Bools, Ints
from dtree_core.data.limits import HEAD
from dtree_core.data.table import Texts, among, matches

ESCAPED_FORMULA = f"^'({FORMULA})$"  # as a download writes it
SIGN = f"{CURRENCY_OR_PERCENT}|％"
WITH_UNIT = r"^[+-]?[\d.,]*\d ?(?P<unit>[\pL°℃℉㎡‰][^\d.,]{0,11}[23.]?)$"
# A bound or a range, such as >50, 65+ or 18-25, which is a category and not a number.
BOUND = (
    r"(?:[<>≤≥＜＞]=?|(?i:over|under|above|below)) ?\p{Sc}?-?\d.*"
    r"|.*\d ?\pL* ?(?:[+＋]|以[上下内]|(?i:or (?:more|less)))"
    r"|\d[\d.]* ?[-–~～] ?\d[\d.]* ?\pL*"
)
SAME_SIGN = {"％": "%", "＄": "$", "US$": "$", "￥": "¥", "元": "¥", "円": "¥", "￡": "£"}


def strip_units(texts: Texts, units: tuple[str, ...] = (), only_those: bool = False) -> Texts:
    """Remove a leading apostrophe, full-width forms, a currency, a percent sign or `units`."""
    if pc.any(pc.starts_with(texts, "'")).as_py():
        texts = pc.replace_substring_regex(texts, ESCAPED_FORMULA, r"\1")
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        for wide, narrow in NUMBER_SIGNS.items():
            texts = pc.replace_substring(texts, chr(wide), chr(narrow))
    return pc.replace_substring_regex(texts, unit_pattern(units, only_those), r"\1")


def look_like_numbers(texts: Texts) -> Bools:
    return matches(strip_units(texts), f"{NUMBER['.']}|{NUMBER[',']}")


def shared_unit(typed: Texts, counts: Ints) -> tuple[str, ...]:
    """The spellings of a unit that follows every number but 0, if there is one."""
    if not matches(strip_units(typed.filter(counts > 0)[:HEAD]), WITH_UNIT).any():
        return ()
    cells = strip_units(typed.filter(counts > 0))
    if matches(cells, BOUND).any() or (look_like_numbers(cells) & ~among(cells, ("0",))).any():
        return ()
    units = pc.unique(pc.extract_regex(cells, WITH_UNIT).drop_null().field("unit")).to_pylist()
    return tuple(units) if len(set(map(_unit_meaning, units))) == 1 else ()


def _unit_meaning(unit: str) -> str:
    """A key that is equal for kg and KG, and for year and years, but not for mW and MW."""
    if len(unit) > 2:
        return unit.lower().removesuffix("s")
    return unit[0] + unit[1:].lower() if unit[0] in "mM" else unit.lower()


def mixed_signs(units: Sequence[str]) -> list[str]:
    """The currency and percent signs among a column's units, if they mean different things."""
    signs = [unit for unit in units if re.fullmatch(SIGN, unit)]
    return signs if len({SAME_SIGN.get(sign, sign) for sign in signs}) > 1 else []
