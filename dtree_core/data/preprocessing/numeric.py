"""A whole column of cells to numbers, by the patterns in `cells` and with one decimal mark."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dtree_core.data.cells import (
    BOOLEANS,
    CURRENCY_OR_PERCENT,
    FORMULA,
    NUMBER,
    NUMBER_SIGNS,
    Numeric,
    unit_pattern,
)
from dtree_core.data.dataset import Bools, CellFormat, Floats, Ints
from dtree_core.data.limits import HEAD
from dtree_core.data.notes import Note
from dtree_core.data.table import GAPS, Field, Table, Texts, among, first_few, matches

FEW = 10  # whole numbers: up to this many different ones may be categories
EITHER = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"  # 1,250 and 1.250 are numbers under both marks
INFINITY = r"(?i)[+-]?(?:inf|infinity|∞)"
WITH_UNIT = r"^[+-]?[\d.,]*\d ?(?P<unit>[\pL°℃℉㎡‰][^\d.,]{0,11}[23.]?)$"
BOUND = (
    r"(?:[<>≤≥＜＞]=?|(?i:over|under|above|below)) ?\p{Sc}?-?\d.*"
    r"|.*\d ?\pL* ?(?:[+＋]|以[上下内]|(?i:or (?:more|less)))"
    r"|\d[\d.]* ?[-–~～] ?\d[\d.]* ?\pL*"
)
SAME_SIGN = {"％": "%", "＄": "$", "US$": "$", "￥": "¥", "元": "¥", "円": "¥", "￡": "£"}
# What programs write for a gap. Beside numbers, these are never values.
NULLS = frozenset(
    {
        "null",
        "(null)",
        "\\n",
        ".",
        "..",
        "...",
        "--",
        "---",
        "——",
        "－－",
        "na",
        "n/a",
        "nan",
        "n.a.",
    }
)
# What people write. Among categories these are values, and beside a few whole numbers too.
NOTHING = NULLS | {
    *("none", "nil", "nothing", "missing", "unknown", "undefined", "empty", "blank", "/"),
    *("no data", "no value", "no answer", "not available", "not applicable", "not recorded"),
    *(
        "not known",
        "not given",
        "保密",
        "not measured",
        "not stated",
        "n.d.",
        "nd",
        "unk",
        "k.a.",
        "нет",
        "なし",
        "不明",
    ),
    *("无", "無", "空", "缺", "缺失", "缺测", "缺測", "未知", "不详", "不詳", "暂无", "暫無"),
    *(
        "未填",
        "未填写",
        "未测",
        "没有",
        "沒有",
        "空值",
        "空白",
        "缺失值",
        "无数据",
        "無數據",
        "缺考",
    ),
}


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats  # finite, or NaN
    gaps: Bools
    words: Bools  # cells that are neither gaps nor numbers; an infinity is a number
    format: CellFormat = field(default_factory=CellFormat)
    notes: tuple[Note, ...] = ()  # worth telling if the column is used as numbers


def read_numbers(table: Table, field: Field, known: CellFormat | None = None) -> Numbers:
    """For new rows, `known` is the format of the training column."""
    gaps = table.gaps(field)
    if isinstance(field.cells, np.ndarray):
        values = np.where(gaps, np.nan, field.cells) if gaps.any() else field.cells
        numbers = Numbers(values, gaps, np.zeros_like(gaps))
    else:
        if known and known.decimal:
            table = replace(table, decimal=known.decimal, decimal_known=True)
        numbers = _plain(table, field, gaps) or _formatted(table, field, gaps, known)
    values, gaps = numbers.values, numbers.gaps
    if codes := Numeric(numbers.format.decimal or ".", (), table.markers - GAPS).gap_numbers:
        gaps = gaps | np.isin(values, codes)
        values = np.where(gaps, np.nan, values)
    if (infinite := np.isinf(values)).any():
        values = np.where(infinite, np.nan, values)
    return replace(numbers, values=values, gaps=gaps)


def look_like_numbers(texts: Texts) -> Bools:
    return matches(_bare(texts), f"{NUMBER['.']}|{NUMBER[',']}")


def shown_mark(fields: tuple[Field, ...], doubting: bool = False) -> str | None:
    """The decimal mark that the first rows of a text table show, if its columns agree on one."""
    heads = (field.texts()[:HEAD] for field in fields)
    marked = (
        cells for cells in heads if pc.any(pc.match_substring_regex(cells, "[.,．，]")).as_py()
    )
    shown = {_own_mark(_bare(cells), np.ones(len(cells), np.intp), doubting) for cells in marked}
    return next(iter(marks)) if len(marks := shown - {None}) == 1 else None


def _own_mark(bare: Texts, counts: Ints, doubting: bool) -> str | None:
    """The mark of most of the numbers that fit only one. `counts` says how often each cell occurs.

    A slip such as 17,25 among 18,250 and 19,250 shows nothing. It is taken for one if it is
    outnumbered by those that end in 0, which a decimal fraction would drop; if `doubting`, by any.
    """
    point, comma = matches(bare, NUMBER["."]), matches(bare, NUMBER[","])
    if not (lead := int(counts @ (1 * point - comma))):
        return None
    mark, only = (".", point & ~comma) if lead > 0 else (",", comma & ~point)
    start = rf"[+-]?[1-9]\d{{0,2}}[{mark}]"
    thousands = counts @ matches(bare, start + (r"\d{3}" if doubting else r"\d\d0"))
    if thousands > counts @ only and matches(bare.filter(only), start + r"\d+").all():
        return None
    return mark


def _plain(table: Table, field: Field, gaps: Bools) -> Numbers | None:
    """The quick way, for a column that needs none of the rules, as most do."""
    mark = table.decimal

    def cast(cells: Texts) -> Floats:
        if mark == "," or not table.decimal_known:
            cells = pc.replace_substring(cells, ".", "?")
        if mark == "," and table.decimal_known:
            cells = pc.replace_substring(cells, ",", ".")
        return np.asarray(cells.cast(pa.float64()))

    cells = pc.if_else(gaps, None, field.cells) if gaps.any() else field.cells
    with suppress(pa.ArrowInvalid):
        cast(cells[:HEAD])  # a column of words fails sooner
        values = cast(cells)
        marked = pc.any(pc.match_substring(cells[:HEAD], mark)).as_py()
        marked = marked or (values > np.floor(values)).any()
        nans = np.isnan(values)  # as spelled in any case
        return Numbers(
            values, gaps | nans, np.zeros_like(gaps), CellFormat(mark if marked else None)
        )
    return None


def _formatted(table: Table, field: Field, gaps: Bools, known: CellFormat | None) -> Numbers:
    typed, codes = field.coded
    counts = np.bincount(codes[~gaps], minlength=len(typed))
    lower = pc.utf8_lower(typed)
    units = known.units if known else _shared_unit(typed, counts * ~among(lower, NOTHING))
    bare = _bare(typed, units, only_those=bool(known and units))
    fits = {mark: matches(bare, pattern) & (counts > 0) for mark, pattern in NUMBER.items()}
    own = _own_mark(bare, counts, doubting=bool(known and known.decimal))
    mark = own or table.decimal
    digits = pc.replace_substring_regex(bare, f"[^0-9eE+{mark}-]", "")
    digits = pc.if_else(fits[mark], pc.replace_substring(digits, mark, "."), None)
    values = np.where(matches(bare, INFINITY), np.inf, np.asarray(digits.cast(pa.float64())))

    notes = []
    if not own and len(either := np.flatnonzero(matches(bare, EITHER) & fits[mark])):
        text = typed[either[0]].as_py()
        if not (table.decimal_known and mark in text):
            facts = {"column": field.name, "text": text, "value": f"{values[either[0]]:g}"}
            notes.append(Note("note.either_mark", facts))
    signs = pc.extract_regex(typed.filter(fits[mark]), f"(?P<sign>{CURRENCY_OR_PERCENT}|％)")
    signs = pc.unique(signs.drop_null().field("sign")).to_pylist()
    if (
        known
        and not all(re.fullmatch(f"{CURRENCY_OR_PERCENT}|％", x) for x in units)
        and (look_like_numbers(typed) & fits[mark]).any()
    ):
        notes.append(Note("note.without_unit", {"column": field.name, "unit": units[0]}))
    elif units := tuple(dict.fromkeys([*units, *signs])):
        notes.append(Note("note.signs", {"column": field.name, "signs": list(units)}))
    nothing = among(lower, NOTHING if units or _are_measurements(values, counts) else NULLS) & (
        counts > 0
    )
    if nothing.any():
        texts = first_few(typed.filter(nothing).to_pylist())
        notes.append(Note("note.word_gaps", {"column": field.name, "texts": texts}))
    gaps = gaps | nothing[codes]
    words = np.isnan(values)[codes] & ~gaps
    for word, number in BOOLEANS.items():  # they count as words, but have these values
        values[among(lower, (word,))] = float(number)
    marked = matches(bare.filter(fits[mark]), ".*[.,].*").any()
    format = CellFormat(mark if marked else None, units)
    return Numbers(np.where(gaps, np.nan, values[codes]), gaps, words, format, tuple(notes))


def _are_measurements(values: Floats, counts: Ints) -> bool:
    """Whether the numbers are more than a few whole ones that come again and again."""
    found = ~np.isnan(values)
    distinct = pd.unique(values[found & np.isfinite(values)])
    repeats = 2 * len(distinct) <= counts[found].sum()
    return bool(len(distinct) > FEW or (distinct % 1).any() or (len(distinct) > 2 and not repeats))


def _shared_unit(typed: Texts, counts: Ints) -> tuple[str, ...]:
    """The spellings of a unit that follows every number but 0, if there is one."""
    if not matches(_bare(typed.filter(counts > 0)[:HEAD]), WITH_UNIT).any():
        return ()
    cells = _bare(typed.filter(counts > 0))
    if matches(cells, BOUND).any() or (look_like_numbers(cells) & ~among(cells, ("0",))).any():
        return ()
    units = pc.unique(pc.extract_regex(cells, WITH_UNIT).drop_null().field("unit")).to_pylist()
    return tuple(units) if len(set(map(_unit_meaning, units))) == 1 else ()


def _unit_meaning(unit: str) -> str:
    """The same for kg and KG, and for year and years; but not for mW and MW."""
    if len(unit) > 2:
        return unit.lower().removesuffix("s")
    return unit[0] + unit[1:].lower() if unit[0] in "mM" else unit.lower()


def mixed_signs(units: Sequence[str]) -> list[str]:
    """The currency and percent signs among a column's units, if they mean different things."""
    signs = [unit for unit in units if re.fullmatch(f"{CURRENCY_OR_PERCENT}|％", unit)]
    return signs if len({SAME_SIGN.get(sign, sign) for sign in signs}) > 1 else []


def _bare(texts: Texts, units: tuple[str, ...] = (), only_those: bool = False) -> Texts:
    """Without a guard, full-width forms, a currency, a percent sign or one of `units`."""
    if pc.any(pc.starts_with(texts, "'")).as_py():
        texts = pc.replace_substring_regex(texts, f"^'({FORMULA})$", r"\1")
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        for wide, narrow in NUMBER_SIGNS.items():
            texts = pc.replace_substring(texts, chr(wide), chr(narrow))
    return pc.replace_substring_regex(texts, unit_pattern(units, only_those), r"\1")
