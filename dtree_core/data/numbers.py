"""Cells to numbers, with one decimal mark for a whole column."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dtree_core.data.dataset import Bools, Floats
from dtree_core.data.limits import HEAD
from dtree_core.data.notes import Note
from dtree_core.data.table import Field, Table, Texts, matches

NARROW = dict(zip("０１２３４５６７８９．，＋－−–％", "0123456789.,+---%", strict=True))
SPACE = r"[ \x{a0}\x{2009}\x{202f}]"
UNIT = r"(?:(?:US|HK|NT|R)?\p{Sc}|%|元|円|zł|Kč)"
OTHER_MARK = {".": ",", ",": "."}
EITHER = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"  # 1,250 and 1.250 are numbers under both marks


def _pattern(mark: str) -> str:
    group = f"[{OTHER_MARK[mark]}]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:(?:{SPACE}|['’])\d{{3}})+)"
    if mark == ".":
        whole += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # lakhs and crores
    return rf"[+-]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"


NUMBER = {mark: _pattern(mark) for mark in ".,"}
INFINITY = r"(?i)[+-]?(?:inf|infinity|∞)"


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats  # finite, or NaN
    gaps: Bools
    words: Bools  # cells that are neither gaps nor numbers; an infinity is a number
    notes: tuple[Note, ...] = ()  # worth telling if the column is used as numbers


def read_numbers(table: Table, field: Field) -> Numbers:
    gaps = table.gaps(field)
    notes: list[Note] = []
    if isinstance(field.cells, np.ndarray):
        values = np.where(gaps, np.nan, field.cells) if gaps.any() else field.cells
        words = np.zeros_like(gaps)
    else:
        values = _parse(table, field, gaps, notes)
        words = np.isnan(values) & ~gaps
    if (infinite := np.isinf(values)).any():
        values = np.where(infinite, np.nan, values)
    return Numbers(values, gaps, words, tuple(notes))


def look_like_numbers(texts: Texts) -> Bools:
    return matches(_bare(texts), f"{NUMBER['.']}|{NUMBER[',']}")


def shown_mark(fields: tuple[Field, ...]) -> str | None:
    """The decimal mark that the first rows of a text table show, if they agree on one."""
    bare = _bare(pa.concat_arrays([field.texts()[:HEAD] for field in fields]))
    point, comma = matches(bare, NUMBER["."]), matches(bare, NUMBER[","])
    shown = [mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()]
    return shown[0] if len(shown) == 1 else None


def _plain(table: Table, cells: Texts) -> Floats:
    """Numbers that need none of the rules, as most are. Raises ArrowInvalid for any other."""
    if table.decimal == "," or not table.decimal_known:
        cells = pc.replace_substring(cells, ".", "?")
    if table.decimal == "," and table.decimal_known:
        cells = pc.replace_substring(cells, ",", ".")
    return np.asarray(cells.cast(pa.float64()))


def _parse(table: Table, field: Field, gaps: Bools, notes: list[Note]) -> Floats:
    name = field.name
    cells = pc.if_else(gaps, None, field.cells) if gaps.any() else field.cells
    with suppress(pa.ArrowInvalid):
        _plain(table, cells[:HEAD])  # a column of words fails sooner
        return _plain(table, cells)
    typed, codes = field.coded
    bare = _bare(typed)
    fits = {mark: matches(bare, pattern) for mark, pattern in NUMBER.items()}
    lead = int(np.bincount(codes[~gaps], minlength=len(typed)) @ (1 * fits["."] - fits[","]))
    mark = "." if lead > 0 else "," if lead < 0 else table.decimal
    digits = pc.replace_substring_regex(bare, rf"[^\deE+\-{mark}]", "")
    digits = pc.if_else(fits[mark], pc.replace_substring(digits, mark, "."), None)
    values = np.where(matches(bare, INFINITY), np.inf, np.asarray(digits.cast(pa.float64())))

    if not lead and len(either := np.flatnonzero(matches(bare, EITHER))):
        text = typed[either[0]].as_py()
        if not (table.decimal_known and mark in text):
            value = f"{values[either[0]]:g}"
            notes.append(Note("note.either_mark", {"column": name, "text": text, "value": value}))
    units = pc.extract_regex(typed.filter(fits[mark]), f"(?P<unit>{UNIT}|％)").drop_null()
    if len(units):
        signs = pc.unique(units.field("unit")).to_pylist()
        notes.append(Note("note.signs", {"column": name, "signs": signs}))
    return np.where(gaps, np.nan, values.take(codes))


def _bare(texts: Texts) -> Texts:
    """Without full-width forms, and without one currency or percent sign."""
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        for wide, narrow in NARROW.items():
            texts = pc.replace_substring(texts, wide, narrow)
    around = f"^([+-]?){UNIT}{SPACE}*|{SPACE}*{UNIT}$"
    return pc.replace_substring_regex(texts, around, r"\1")
