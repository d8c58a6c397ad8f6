"""IDs, free text and dates: columns that tell rows apart, and teach nothing about new ones."""

import re

import numpy as np
import pyarrow.compute as pc

from dtree_core.data.dataset import Bools, Floats, Ints, drop_missing
from dtree_core.data.limits import HEAD
from dtree_core.data.preprocessing.numeric import FEW_VALUES
from dtree_core.data.preprocessing.units import WITH_UNIT
from dtree_core.data.table import Field, Texts, matches

TEXTBOOK_ROWS = 30  # a table this small may well have values that few rows share
MIN_VALUES = 20  # that a near-ID has
MIN_SHARED = 3  # rows for each value, on average, in a column of real categories
SENTENCE = 4  # words, on average, in free text
MIN_LONG_ID = 10**9  # the first number of ten digits, like a phone or account number

ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|no|nr|idx|index|serial)\.?$|^id[\W_]"
    r"|^(#|№|[cenoprstu]id|uu?id|s/?n|sno|row|rownames|unnamed: 0)$"
    r"|(row|user|customer|client|member|student|patient|passenger|employee|order|case|record)"
    r"[\W_]?(id|number)$)"
    r"|(?i:phone|mobile|(^|[\W_])(tel|ssn)$|(account|card|roll|ticket|serial)[\W_]?number$)"
    r"|[号號][码碼]?$|手机|手機|电话|電話|身份[证證]"
    r"|[a-z]I[dD]$|[^\x00-\x7f](?i:id)$|[编編序学學工单單账帳卡][号號]|编码|編碼|番号"
)
DATE_NAME = re.compile(r"(?i)date|日期")
WEEKDAY = r"(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?|(?:星期|周|週)."
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = r"\d\d?(?:st|nd|rd|th)?"
DATES = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    r"(?:19|20)\d\d[-/](?:0[1-9]|1[0-2])",
    r"\d\d?[/.]\d\d?[/.](?:\d\d){1,2}",
    r"\d\d?-\d\d?-(?:\d\d){1,2}",
    r"(?:\d+年)?\d\d?月\d\d?[日号號]|\d+年\d\d?月",
    rf"{DAY}[-/ ]?{MONTH}(?:[-/, ]*\d+)?",
    rf"{MONTH}[-/ ]{DAY}(?:[-/, ]+\d+)?|{MONTH}[-/, ]+\d{{4}}",
)
TIME = r"[ T,]+(?:at |[上下]午)?\d\d?:\d\d.*"
DATE = rf"(?:(?:{WEEKDAY}),? )?(?:{'|'.join(DATES)})(?:,? ?(?:{WEEKDAY}))?(?:{TIME})?"
DIGITS_DATE = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d"
CODE = r"\p{Lu}.*\d{3}.*"


def why_numbers_are_off(field: Field, values: Floats) -> str | None:
    """Returns "id" or "date" for whole numbers that are named like one, or are as long as one."""
    named_id = bool(ID_NAME.search(field.name))
    named_date = DATE_NAME.search(field.name)
    is_long = len(values) > TEXTBOOK_ROWS and np.fmin.reduce(values[:HEAD]) >= MIN_LONG_ID
    if not (named_id or named_date or is_long or field.name.lower().endswith("id")):
        return None
    known = drop_missing(values)
    if not len(known) or (known % 1).any():
        return None
    if is_long and len(f"{known.min():.0f}") == len(f"{known.max():.0f}"):
        named_id = True  # ten digits or more, and always as many
    if named_date and all(re.fullmatch(DIGITS_DATE, f"{x:.0f}") for x in known[:HEAD]):
        return "date"
    if not named_id:  # such as empid, but not a column of bids
        counts_rows = len(known) > FEW_VALUES and (np.diff(known) == 1).all()
        return "id" if counts_rows and not named_date else None
    counts = np.unique(known, return_counts=True)[1]
    return "id" if _nearly_all_differ(counts) or _values_are_rare(counts) else None


def why_text_is_off(field: Field, missing: Bools, words: Bools) -> str | None:
    """Returns "date", "id", "near_id", "text" or None. `words` marks the non-numbers."""
    distinct, codes = field.coded
    counts = np.bincount(codes[~missing], minlength=len(distinct))
    filled = counts.sum()
    cells, counts = distinct.filter(counts > 0), counts[counts > 0]
    if 10 * counts[matches(cells, DATE)].sum() >= 9 * filled:
        return "date"
    named_id = ID_NAME.search(field.name)
    if not named_id and 0 < 2 * words.sum() < filled and not _are_codes(field, words):
        return None  # numbers, but for some cells
    spellings = np.asarray(pc.utf8_lower(cells).dictionary_encode().indices)
    counts = np.bincount(spellings, counts).astype(np.intp)
    if named_id and filled > 1 and _nearly_all_differ(counts):
        return "id"
    all_differ = len(counts) == filled > 1 and 2 * filled > len(missing)
    if not ((all_differ and not matches(cells, WITH_UNIT).all()) or _values_are_rare(counts)):
        return None
    if _are_sentences(cells):
        return "text"
    return "id" if all_differ else "near_id"


def _nearly_all_differ(counts: Ints) -> bool:
    return bool(5 * len(counts) >= 4 * counts.sum())


def _values_are_rare(counts: Ints) -> bool:
    """Whether few rows share each value. The commonest, such as "none", is not counted."""
    if counts.sum() <= TEXTBOOK_ROWS or len(counts) < MIN_VALUES:
        return False
    return bool(counts.sum() - counts.max() < MIN_SHARED * (len(counts) - 1))


def _are_codes(field: Field, words: Bools) -> bool:
    """Whether the cells that are not numbers are codes such as PC 17599."""
    others = pc.unique(field.texts().filter(words))
    prefixes = pc.unique(pc.replace_substring_regex(others, r"\d+", ""))
    varied = len(others) > FEW_VALUES or len(prefixes) > 2
    return varied and bool(matches(others, CODE).mean() > 0.5)


def _are_sentences(cells: Texts) -> bool:
    """Whether the cells are free text. Two Chinese characters count as a word."""
    words = pc.count_substring_regex(cells[:HEAD], r"\p{Han}{1,2}|[^\s\p{Han}]+")
    return bool(pc.mean(words).as_py() > SENTENCE)
