"""Reads printed rules and trees as a person would. It shares no code with the app.

A row is a dict, with None for a missing value. Names and labels have no spaces, but for a
target-encoded column's.
"""

import operator
import re

ORDER = ["S", "M", "L", "XL"]  # of the one ordered column
SIGNS = {"≤": operator.le, "<": operator.lt, ">": operator.gt, "≥": operator.ge}
NAME = r"\w+(?: → \S+)?"
LABEL = r"\(\S+, \S+?[\])]|[\w.]+"
SURROGATES = (
    r"Where (?P<case>.+?), “(?P<condition>.+?)” (?:counts as met\.|is decided by the first "
    r"surrogate that has a value: (?P<list>.+?)\. With none, it is (?P<otherwise>met|not met)\.)"
)
BRIEF_SURROGATES = (
    r"(?:^|, )(?P<case>[^:×]+): "
    r"(?:by the first known of (?P<list>.+?); else )?(?P<otherwise>met|not met)"
)


def number(text):
    return float(text.replace("−", "-").replace("∞", "inf"))


def last_digit(text):
    """What one in the last printed place is worth."""
    digits, _, exponent = text.partition("e")
    return 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))


def rounds_to(x, text):
    return abs(x - number(text)) <= 0.5001 * last_digit(text)


def is_label(value, label):
    if bounds := re.fullmatch(r"\((\S+), (\S+)[\])]", label):
        return number(bounds[1]) < value <= number(bounds[2])
    return value == label


def among(value, labels):
    return any(is_label(value, label) for label in re.findall(LABEL, labels))


def compare(a, sign, b):
    def place(x):
        return ORDER.index(x) if x in ORDER else number(x) if isinstance(x, str) else x

    return bool(SIGNS[sign](place(a), place(b)))


def column_of(condition):
    return re.match(rf"\(?(?:\S+ [<≤] (?={NAME} [<≤]))?({NAME})", condition)[1]


def meets(row, condition):
    """None if the row has no value, and the condition does not say what then."""
    name = column_of(condition)
    value = row[name]
    if either := re.fullmatch(r"\((.+) or missing\)|(.+) or missing", condition):
        return value is None or meets(row, either[1] or either[2])
    before, _, after = (part.strip() for part in condition.partition(name))
    if after in ("is missing", "has a value"):
        return (value is None) == (after == "is missing")
    if value is None:
        return None
    if before and not compare(*before.split(), value):
        return False
    sign, _, rest = after.partition(" ")
    return compare(value, sign, rest) if sign in SIGNS else among(value, rest) == (sign in "=∈")


def by_surrogates(row, note):
    for text in note["list"].split("; ") if note["list"] else ():
        condition, _, other = text.partition(" as against ")
        met = meets(row, condition)
        if met or (met is False and (not other or among(row[column_of(condition)], other))):
            return met
    return note["otherwise"] != "not met"


def applies(case, name, row):
    return column_of(case) == name and meets(row, case)


def share(row, conditions, notes):
    """How much of a row counts, by some conditions and the notes on missing values after them."""
    parts = re.findall(rf"({NAME} (?:is missing|= (?:{LABEL}))): ×([\d.e-]*\d)", notes)
    surrogates = [*re.finditer(SURROGATES, notes)] or [*re.finditer(BRIEF_SURROGATES, notes)]
    total = 1.0
    for condition in conditions:
        if meets(row, condition):
            continue

        name = column_of(condition)
        if own := [note for note in surrogates if applies(note["case"], name, row)]:
            total *= all(by_surrogates(row, note) for note in own)
        else:
            total *= next((float(part) for case, part in parts if applies(case, name, row)), 0.0)
    return total


def rules(lines):
    """Each rule's conditions, prediction and the rest of its line."""
    for line in lines:
        if rule := re.fullmatch(r"\d+\. (?:If (.+?), then|Always) y = (\S+)\. (.*)", line):
            yield rule[1].split(" and ") if rule[1] else [], rule[2], rule[3]


def branch(text):
    """A line of a tree's outline, as a condition and its note."""
    text = text.replace("<=", "≤").replace(">=", "≥").replace("  ", " ")
    noted = re.fullmatch(r"(.+?) \(((?:\w+ →|\w+ is|\w+ =) .*)\)", text)
    return (noted[1], noted[2]) if noted else (text, "")


def encodings(lines):
    """For each target-encoded column, the number that a new row's label stands for."""
    found = re.findall(r"For a new row, “(.+?)” is: (.+)\.", "\n".join(lines))
    return {
        name: {label: number(x) for label, x in re.findall(r"(\w+) = ([^,]+)", values)}
        for name, values in found
    }
