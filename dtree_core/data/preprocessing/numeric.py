"""Reads a column of cells as numbers, by the patterns in `cells` and with one decimal mark."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dtree_core.data.cells import BOOLEANS, NUMBER, Numeric
from dtree_core.data.dataset import Bools, CellFormat, Floats, Ints
from dtree_core.data.digits import exact_text
from dtree_core.data.limits import HEAD
from dtree_core.data.notes import Note
from dtree_core.data.preprocessing.units import SIGN, look_like_numbers, shared_unit, strip_units
from dtree_core.data.table import MISSING_MARKERS, Field, Table, Texts, among, first_few, matches

FEW_VALUES = 10  # whole numbers: up to this many different ones may be categories
AMBIGUOUS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"  # 1,250 and 1.250 are numbers under both marks
INFINITY = r"(?i)[+-]?(?:inf|infinity|∞)"
# What programs write for a missing value. Beside numbers, these are never values.
NULLS = frozenset({
    "null", "(null)", "\\n", ".", "..", "...", "--", "---", "——", "－－",
    "na", "n/a", "nan", "n.a.",
})  # fmt: skip
# What people write. Among categories these are values, and beside a few whole numbers too.
MISSING_WORDS = NULLS | {
    "none", "nil", "nothing", "missing", "unknown", "undefined", "empty", "blank", "/",
    "no data", "no value", "no answer", "not available", "not applicable", "not recorded",
    "not known", "not given", "not measured", "not stated", "n.d.", "nd", "unk", "k.a.", "нет",
    "なし", "不明", "保密", "无", "無", "空", "缺", "缺失", "缺测", "缺測", "未知", "不详", "不詳",
    "暂无", "暫無", "未填", "未填写", "未测", "没有", "沒有", "空值", "空白", "缺失值", "无数据",
    "無數據", "缺考",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column of cells, read as numbers."""

    values: Floats  # finite, or NaN
    missing: Bools
    words: Bools  # cells that are neither missing nor numbers; an infinity is a number
    format: CellFormat
    notes: tuple[Note, ...] = ()  # worth telling if the column is used as numbers


def read_numbers(table: Table, field: Field, known: CellFormat | None = None) -> Numbers:
    """Read every cell as a number. For new rows, `known` is the training column's format."""
    missing = table.is_missing(field)
    if isinstance(field.cells, np.ndarray):
        values = np.where(missing, np.nan, field.cells) if missing.any() else field.cells
        numbers = Numbers(values, missing, np.zeros_like(missing), CellFormat())
    else:
        if known and known.decimal:
            table = replace(table, decimal=known.decimal, decimal_known=True)
        plain = _read_plain(table, field, missing)
        numbers = plain or _read_general(table, field, missing, known)
    values, missing = numbers.values, numbers.missing
    if codes := Numeric(
        numbers.format.decimal or ".", (), table.markers - MISSING_MARKERS
    ).missing_numbers:
        missing = missing | np.isin(values, codes)
        values = np.where(missing, np.nan, values)
    if np.isinf(values).any():
        values = np.where(np.isinf(values), np.nan, values)
    return replace(numbers, values=values, missing=missing)


def shown_mark(fields: tuple[Field, ...], strict: bool = False) -> str | None:
    """The decimal mark that the first rows of a text table show, if its columns agree on one."""
    marks = set()
    for cells in (field.texts()[:HEAD] for field in fields):
        if pc.any(pc.match_substring_regex(cells, "[.,．，]")).as_py():
            marks.add(_majority_mark(strip_units(cells), np.ones(len(cells), np.intp), strict))
    marks.discard(None)
    return marks.pop() if len(marks) == 1 else None


def _majority_mark(bare: Texts, counts: Ints, strict: bool) -> str | None:
    """The mark of most of the numbers that fit only one. `counts` says how often each cell occurs.

    A typo such as 17,25 among 18,250 and 19,250 shows nothing. It is taken for one if it is
    outnumbered by those that end in 0, which a decimal fraction would drop; if `strict`, by any.
    """
    point, comma = matches(bare, NUMBER["."]), matches(bare, NUMBER[","])
    lead = counts[point].sum() - counts[comma].sum()
    if not lead:
        return None
    mark, only = (".", point & ~comma) if lead > 0 else (",", comma & ~point)
    start = rf"[+-]?[1-9]\d{{0,2}}[{mark}]"
    thousands = counts @ matches(bare, start + (r"\d{3}" if strict else r"\d\d0"))
    if thousands > counts @ only and matches(bare.filter(only), start + r"\d+").all():
        return None
    return mark


def _read_plain(table: Table, field: Field, missing: Bools) -> Numbers | None:
    """The fast path, for cells that Arrow can cast, as in most columns. None if it cannot."""
    mark = table.decimal

    def cast(cells: Texts) -> Floats:
        if mark == "," or not table.decimal_known:
            cells = pc.replace_substring(cells, ".", "?")
        if mark == "," and table.decimal_known:
            cells = pc.replace_substring(cells, ",", ".")
        return np.asarray(cells.cast(pa.float64()))

    cells = pc.if_else(missing, None, field.cells) if missing.any() else field.cells
    with suppress(pa.ArrowInvalid):
        cast(cells[:HEAD])  # a column of words fails sooner
        values = cast(cells)
        marked = pc.any(pc.match_substring(cells[:HEAD], mark)).as_py()
        marked = marked or (values > np.floor(values)).any()
        missing = missing | np.isnan(values)  # "nan", as spelled in any case
        format = CellFormat(mark if marked else None)
        return Numbers(values, missing, np.zeros_like(missing), format)
    return None


def _read_general(table: Table, field: Field, missing: Bools, known: CellFormat | None) -> Numbers:
    """Read cells that may have units, thousands separators or words for a missing value."""
    typed, codes = field.coded
    counts = np.bincount(codes[~missing], minlength=len(typed))
    lower = pc.utf8_lower(typed)
    units = known.units if known else shared_unit(typed, counts * ~among(lower, MISSING_WORDS))
    bare = strip_units(typed, units, only_those=bool(known and units))
    fits = {mark: matches(bare, pattern) & (counts > 0) for mark, pattern in NUMBER.items()}
    own = _majority_mark(bare, counts, strict=bool(known and known.decimal))
    mark = own or table.decimal
    digits = pc.replace_substring_regex(bare, f"[^0-9eE+{mark}-]", "")
    digits = pc.if_else(fits[mark], pc.replace_substring(digits, mark, "."), None)
    values = np.where(matches(bare, INFINITY), np.inf, np.asarray(digits.cast(pa.float64())))

    notes = []
    if not own and (ambiguous := matches(bare, AMBIGUOUS) & fits[mark]).any():
        first = int(ambiguous.argmax())
        text = typed[first].as_py()
        if not (table.decimal_known and mark in text):
            facts = {"column": field.name, "text": text, "value": exact_text(values[first])}
            notes.append(Note("note.either_mark", facts))
    signs = pc.extract_regex(typed.filter(fits[mark]), f"(?P<sign>{SIGN})")
    signs = pc.unique(signs.drop_null().field("sign")).to_pylist()
    expects_unit = known and not all(re.fullmatch(SIGN, unit) for unit in units)
    if expects_unit and (look_like_numbers(typed) & fits[mark]).any():
        notes.append(Note("note.without_unit", {"column": field.name, "unit": units[0]}))
    elif units := tuple(dict.fromkeys([*units, *signs])):
        notes.append(Note("note.signs", {"column": field.name, "signs": list(units)}))
    missing_words = MISSING_WORDS if units or _are_measurements(values, counts) else NULLS
    means_missing = among(lower, missing_words) & (counts > 0)
    if means_missing.any():
        texts = first_few(typed.filter(means_missing).to_pylist())
        notes.append(Note("note.word_gaps", {"column": field.name, "texts": texts}))
    missing = missing | means_missing[codes]
    words = np.isnan(values)[codes] & ~missing
    for word, number in BOOLEANS.items():  # they count as words, but have these values
        values[among(lower, (word,))] = float(number)
    marked = matches(bare.filter(fits[mark]), ".*[.,].*").any()
    format = CellFormat(mark if marked else None, units)
    return Numbers(np.where(missing, np.nan, values[codes]), missing, words, format, tuple(notes))


def is_continuous(distinct: Floats) -> bool:
    """Whether a column's distinct numbers are too many for categories, or not all whole."""
    return len(distinct) > FEW_VALUES or bool((distinct % 1).any())


def _are_measurements(values: Floats, counts: Ints) -> bool:
    """Whether the numbers are more than a few whole ones that come again and again."""
    found = ~np.isnan(values)
    distinct = pd.unique(values[np.isfinite(values)])
    repeats = 2 * len(distinct) <= counts[found].sum()
    return is_continuous(distinct) or (len(distinct) > 2 and not repeats)
